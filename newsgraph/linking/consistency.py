"""Rules that make an article's links agree: a name means one thing, and a surname the person who was named in full."""

import numpy as np

from newsgraph.core.arrays import (
    Bools,
    Floats,
    Ints,
    group_max,
    group_sum,
    intern,
    numbers_of,
    pair_groups,
    pair_hashes,
)
from newsgraph.graph.index.layout import NAME
from newsgraph.graph.index.variants import LOCATION, PERSON
from newsgraph.linking.candidates import AS_WRITTEN
from newsgraph.linking.inputs import LinkerInput
from newsgraph.linking.spans import AS_LAST_WORD

_MOST = 0.95  # of a score that a rule has moved
_HOUSEHOLD_NAME = 0.9  # of a surname's uses. "Obama" is not Michelle, though she alone was named in full


def consistent(inputs: LinkerInput, scores: Floats) -> Floats:
    """The candidates' scores, after each rule in turn."""
    for rule in (_pooled, _summed, _following_full_names, _placed):
        scores = rule(inputs, scores)
    return scores


def _pooled(inputs: LinkerInput, scores: Floats) -> Floats:
    """The mean over a name's tagged spans. A span that the tagger doubts may be no name, and can only lose by it."""
    tagged, span = inputs.spans.tagged, inputs.candidates.span
    weight = inputs.say * tagged
    total = inputs.of_span(group_sum(weight, inputs.same_name))
    mean = group_sum(scores * weight[span], inputs.same_meaning) / np.maximum(total, 1e-9)
    return np.where(tagged[span], mean, np.where(total > 0, np.minimum(scores, mean), scores)).astype(np.float32)


def _summed(inputs: LinkerInput, scores: Floats) -> Floats:
    """Doubt between "The New York Times" and "New York Times" is no doubt of the entity, so the better gets both."""
    for edge in (inputs.spans.last, inputs.spans.first):
        nested = pair_groups(inputs.of_span(edge), inputs.candidates.entity)
        missed = np.exp(group_sum(np.log1p(-scores.clip(max=1 - 1e-6)), nested))
        best = (scores == group_max(scores, nested)) & (np.bincount(nested)[nested] > 1)
        scores = np.where(best, np.maximum(scores, 1 - missed), scores)
    return scores


def _following_full_names(inputs: LinkerInput, scores: Floats) -> Floats:
    """A surname gets the scores of its full name, so it is a stranger if that is."""
    span, entity = inputs.candidates.span, inputs.candidates.entity
    rows = np.flatnonzero(_is_plain_surname(inputs)[span])
    lookup, _ = intern(pair_hashes(span, entity))  # each pair stands once, so its number is its row
    of_full_name = numbers_of(lookup, pair_hashes(inputs.antecedents.span[span[rows]], entity[rows]))
    followed = scores.copy()
    followed[rows] = np.where(of_full_name < 0, 0, scores[of_full_name])
    return followed


def _placed(inputs: LinkerInput, scores: Floats) -> Floats:
    """In "Seattle, Washington" and "Cambridge, Md." the two places are those that the graph joins.

    The town's other mentions follow. The state's do not: Washington elsewhere in the article may well be the capital.
    """
    span = inputs.candidates.span
    best = scores == group_max(scores, span)
    town, state = _towns_and_states(inputs, best)
    meant = np.isin(inputs.same_meaning, inputs.same_meaning[town]) & inputs.of_span(inputs.spans.tagged)
    meant[state] = True
    taken_for_another = best & ~meant & (inputs.of_entity(inputs.index.entities.type) == LOCATION)
    mistaken = (group_max(meant, span) > 0) & (group_max(taken_for_another, span) > 0)
    winner = meant & (scores == group_max(scores * meant, span))
    return np.where(mistaken, winner * group_sum(scores, span).clip(max=_MOST), scores).astype(np.float32)


def _towns_and_states(inputs: LinkerInput, best: Bools) -> tuple[Ints, Ints]:
    """Candidates that stand on either side of a comma and have an edge. One of each pair is its span's best."""
    (town, state, joined), postings = inputs.adjacent_places, inputs.index.postings
    plain = (inputs.of_posting(postings.flags) & NAME > 0) | (best & (inputs.of_posting(postings.usual) > 0))
    plain &= inputs.of_span(inputs.spans.tagged) & (inputs.candidates.how & AS_WRITTEN > 0)
    between = inputs.texts.tokens.start[inputs.spans.last[inputs.candidates.span[town]]]
    kept = joined & (inputs.texts.characters.codes[between] == ord(","))
    kept &= plain[town] & plain[state] & (best[town] | best[state])
    return town[kept], state[kept]


def _is_plain_surname(inputs: LinkerInput) -> Bools:
    """Whether each span is a person's, and ends the one full name of a person that its article has for it."""
    spans, (longer, way, earliest) = inputs.spans, inputs.antecedents
    person = inputs.types_of_name[:, PERSON] > 0.5
    plain = spans.tagged & (way == AS_LAST_WORD) & person & person[longer] & (spans.key[longer] == spans.key[earliest])
    usual = np.zeros(len(plain), np.float32)
    own = inputs.of_posting(inputs.index.postings.usual) * inputs.candidates.is_own
    np.maximum.at(usual, inputs.candidates.span, own)
    plain &= usual < _HOUSEHOLD_NAME
    return np.asarray(plain & (group_max(spans.tagged & ~plain, inputs.same_name) == 0))
