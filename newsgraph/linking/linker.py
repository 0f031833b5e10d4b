"""Score the candidates in two passes, and choose the links."""

from typing import NamedTuple

import numpy as np

from newsgraph.arrays import Bools, Floats, Ints, join, take
from newsgraph.graph.index.layout import NAME, UNTYPED
from newsgraph.kernels import kernel
from newsgraph.linking.coherence import FirstPass, joint
from newsgraph.linking.evidence import Evidence
from newsgraph.linking.features import feature
from newsgraph.models import Arrays, outdated
from newsgraph.models.forest import Forest, probabilities
from newsgraph.records import TYPES

FEATURE_NAMES = [*feature.functions, *joint.functions]
SHORTLISTED = 0.01  # the first score from which a candidate gets a second
UNLINKED = -1


class Links(NamedTuple):
    """The mentions of a batch, in order. They do not overlap."""

    first: Ints
    last: Ints
    type: Ints
    entity: Ints
    score: Floats
    key: Ints


class Linker(NamedTuple):
    first: Forest
    second: Forest
    threshold: float  # the score under which a name is "not in the graph"

    def link(self, evidence: Evidence) -> Links:
        features = first_features(evidence)
        evidence, features, _ = second_features(evidence, features, probabilities(self.first, features))
        return choose(evidence, probabilities(self.second, features), self.threshold)

    def to_arrays(self) -> Arrays:
        arrays = {"features": np.array(FEATURE_NAMES), "threshold": np.array(self.threshold)}
        for name, forest in (("first", self.first), ("second", self.second)):
            arrays |= {f"{name}_{part}": values for part, values in forest._asdict().items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Linker":
        if arrays["features"].tolist() != FEATURE_NAMES:
            raise outdated("the linker model")
        first, second = (Forest(*(arrays[f"{name}_{part}"] for part in Forest._fields)) for name in ("first", "second"))
        return cls(first, second, float(arrays["threshold"]))


def first_features(evidence: Evidence) -> Floats:
    return feature.fill(evidence, np.empty((len(feature), len(evidence.candidates.span)), np.float32))


def second_features(evidence: Evidence, features: Floats, scores: Floats) -> tuple[Evidence, Floats, Ints]:
    """The shortlisted candidates, their features old and new, and their rows among all."""
    rows = np.flatnonzero(scores >= SHORTLISTED)
    evidence = evidence.keeping(rows)
    both = np.empty((len(FEATURE_NAMES), len(rows)), np.float32)
    features.take(rows, axis=1, out=both[: len(feature)], mode="clip")
    joint.fill(FirstPass(evidence, scores[rows]), both[len(feature) :])
    return evidence, both, rows


def choose(evidence: Evidence, scores: Floats, threshold: float) -> Links:
    """The best links that do not overlap, then the tagger's other names as unknown ones."""
    spans, candidates, entities = evidence.spans, evidence.candidates, evidence.index.entities
    rows = np.flatnonzero(scores >= threshold)
    rows = rows[np.lexsort((entities.rank[candidates.entity[rows]], -scores[rows]))]
    span, entity = candidates.span[rows], candidates.entity[rows]
    seeming, known = spans.types[span].argmax(axis=1), entities.type[entity]
    # "French" leads to France without being a place.
    derived = (seeming == TYPES.index("other")) & (evidence.index.bearers.flags[candidates.bearer[rows]] & NAME == 0)
    type = np.where((known == UNTYPED) | (derived & (known == TYPES.index("location"))), seeming, known)
    linked = Links(spans.first[span], spans.last[span], type, entity, scores[rows], spans.key[span])

    names, tagged = evidence.tagging.names, np.flatnonzero(spans.tagged)
    doubt = np.zeros(len(spans.first), np.float32)
    np.maximum.at(doubt, candidates.span, scores)
    score = names.score * (1 - doubt[tagged])
    unknown = Links(names.first, names.last, names.type, np.full(len(tagged), UNLINKED), score, spans.key[tagged])

    links = join([linked, unknown])
    kept = np.flatnonzero(_first_come(links.first, links.last, len(evidence.texts.tokens.word)))
    return take(links, kept[np.argsort(links.first[kept])])


@kernel
def _first_come(first: Ints, last: Ints, tokens: int) -> Bools:
    taken, kept = np.zeros(tokens, np.bool_), np.ones(len(first), np.bool_)
    for span in range(len(first)):
        for token in range(first[span], last[span]):
            kept[span] &= not taken[token]
        for token in range(first[span], last[span]):
            taken[token] |= kept[span]
    return kept
