"""Score the candidates in two passes, and choose the links."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, join, take
from newsgraph.core.kernels import kernel
from newsgraph.graph.index.layout import NAME, UNTYPED
from newsgraph.graph.index.variants import OTHER
from newsgraph.linking.candidates import AS_WRITTEN
from newsgraph.linking.consistency import consistent
from newsgraph.linking.features.agreement import was_read
from newsgraph.linking.features.coherence import FirstPass, joint
from newsgraph.linking.features.context import Fits, contextual
from newsgraph.linking.features.local import feature
from newsgraph.linking.features.priors import popularity_share
from newsgraph.linking.inputs import LinkerInput
from newsgraph.linking.spans import is_identifier
from newsgraph.models import Arrays, outdated
from newsgraph.models.forest import Forest, probabilities

FEATURE_NAMES = [*feature.functions, *joint.functions, *contextual.functions]
FAST_FEATURES = [name for name in (*feature.functions, *joint.functions) if name != was_read.__name__]
SHORTLISTED = 0.01  # the first score from which a candidate gets a second
THRESHOLD = 0.5  # the score that a link needs. Held-out F1 is level from 0.4 to 0.6
UNLINKED = -1
MAX_MAYBE = 3
_POSSIBLE = 0.2  # the score from which an unlinked name is "unsure", and not "not in the graph"
_IDENTIFIED = 0.99
_PLAIN = 0.95  # the tagger's belief in a type


class Links(NamedTuple):
    """The mentions of a batch, in order. They do not overlap."""

    first: Ints
    last: Ints
    type: Ints
    entity: Ints
    score: Floats
    key: Ints
    maybe: Ints  # MAX_MAYBE columns: what an unlinked name may well mean, the likeliest first; then UNLINKED


class Scored(NamedTuple):
    """The shortlisted candidates."""

    inputs: LinkerInput
    rows: Ints  # among all candidates
    features: Floats
    scores: Floats  # the probability that each is the link


class Linker(NamedTuple):
    features: list[str]  # the first forest's, then those that the second adds
    first: Forest
    second: Forest
    typical: Floats  # each feature's median in training, against which explanations measure

    def link(self, inputs: LinkerInput) -> Links:
        scored = self.score(inputs)
        return choose(scored.inputs, scored.scores)

    def score(self, inputs: LinkerInput) -> Scored:
        features = first_features(inputs, self.features)
        scores = _identified(inputs, probabilities(self.first, features))
        inputs, features, rows = second_features(inputs, self.features, features, scores)
        scores = consistent(inputs, probabilities(self.second, features))
        return Scored(inputs, rows, features, _identified(inputs, scores))

    def to_arrays(self) -> Arrays:
        arrays = {"features": np.array(self.features), "typical": self.typical}
        for name, forest in (("first", self.first), ("second", self.second)):
            arrays |= {f"{name}_{part}": values for part, values in forest._asdict().items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Linker":
        if not set(features := arrays["features"].tolist()).issubset(FEATURE_NAMES):
            raise outdated("the linker model")
        first, second = (Forest(*(arrays[f"{name}_{part}"] for part in Forest._fields)) for name in ("first", "second"))
        return cls(features, first, second, arrays["typical"])


def _identified(inputs: LinkerInput, scores: Floats) -> Floats:
    """A handle or a ticker is an identifier, not a name: it means the entity that lists it."""
    listed = inputs.of_span(is_identifier(inputs.texts, inputs.spans)) & (inputs.candidates.how == AS_WRITTEN)
    if listed.any():
        scores[listed] = _IDENTIFIED * popularity_share(inputs)[listed]
    return scores


def first_features(inputs: LinkerInput, names: list[str]) -> Floats:
    names = [name for name in names if name in feature.functions]
    return feature.fill(inputs, np.empty((len(names), len(inputs.candidates.span)), np.float32), names)


def second_features(
    inputs: LinkerInput, names: list[str], features: Floats, scores: Floats
) -> tuple[LinkerInput, Floats, Ints]:
    """The shortlisted candidates, their features old and new, and their rows among all."""
    rows = np.flatnonzero(scores >= SHORTLISTED)
    inputs = inputs.keeping(rows)
    both, first_pass = np.empty((len(names), len(rows)), np.float32), FirstPass(inputs, scores[rows])
    features.take(rows, axis=1, out=both[: len(features)], mode="clip")
    joint.fill(first_pass, both, names)
    if inputs.contexts.entities:
        contextual.fill(Fits(inputs, inputs.contexts.entities), both, names)
    return inputs, both, rows


def choose(inputs: LinkerInput, scores: Floats) -> Links:
    """The best links that do not overlap, then the tagger's other names as unknown ones."""
    spans, candidates, entities = inputs.spans, inputs.candidates, inputs.index.entities
    # The other languages' taggers are weaker, so there a name of the graph outranks theirs even if it is unsure.
    rows = np.flatnonzero(scores >= (THRESHOLD if inputs.english else min(THRESHOLD, _POSSIBLE)))
    rows = rows[np.lexsort((entities.rank[candidates.entity[rows]], -scores[rows]))]
    span, entity = candidates.span[rows], entities.credited[candidates.entity[rows]]
    seeming, known = inputs.types_of_name[span].argmax(axis=1), entities.type[entity]
    # A mention has its entity's type, unless the text is plain: "French" leads to France without being a location.
    derived = (seeming == OTHER) & (inputs.index.postings.flags[candidates.posting[rows]] & NAME == 0)
    plain = (inputs.types_of_name[span].max(axis=1) > _PLAIN) & spans.tagged[span]
    type = np.where((known == UNTYPED) | derived | plain, seeming, known)
    sure, maybes = scores[rows] >= THRESHOLD, _maybes(inputs, scores)
    entity, score = np.where(sure, entity, UNLINKED), np.where(sure, scores[rows], 1 - scores[rows])
    maybe = np.where(sure[:, None], no_maybes(len(span)), maybes[span])
    linked = Links(spans.first[span], spans.last[span], type, entity, score, spans.key[span], maybe)

    names, tagged = inputs.tagging.names, np.flatnonzero(spans.tagged)
    best = np.zeros(len(spans.first), np.float32)
    np.maximum.at(best, candidates.span, scores)
    score = names.score * (1 - best[tagged])
    type = inputs.types_of_name[tagged].argmax(axis=1)
    nothing = np.full(len(tagged), UNLINKED)
    unknown = Links(names.first, names.last, type, nothing, score, spans.key[tagged], maybes[tagged])

    links = join([linked, unknown])
    kept = np.flatnonzero(_first_come(links.first, links.last, len(inputs.texts.tokens.word)))
    return take(links, kept[np.argsort(links.first[kept])])


def no_maybes(count: int) -> Ints:
    return np.full((count, MAX_MAYBE), UNLINKED, np.int32)


def _maybes(inputs: LinkerInput, scores: Floats) -> Ints:
    """For each span, the candidates that fell short of a link and cannot be ruled out."""
    (span, entity, *_), entities = inputs.candidates, inputs.index.entities
    rows = np.flatnonzero((scores >= _POSSIBLE) & (scores < THRESHOLD))
    rows = rows[np.lexsort((entities.rank[entity[rows]], -scores[rows], span[rows]))]
    place = np.arange(len(rows)) - span[rows].searchsorted(span[rows])
    rows, place = rows[place < MAX_MAYBE], place[place < MAX_MAYBE]
    maybe = no_maybes(len(inputs.spans.first))
    maybe[span[rows], place] = entities.credited[entity[rows]]
    return maybe


@kernel
def _first_come(first: Ints, last: Ints, tokens: int) -> Bools:
    """Whether each span is kept: it overlaps no earlier one that was."""
    taken, kept = np.zeros(tokens, np.bool_), np.ones(len(first), np.bool_)
    for span in range(len(first)):
        for token in range(first[span], last[span]):
            kept[span] &= not taken[token]
        for token in range(first[span], last[span]):
            taken[token] |= kept[span]
    return kept
