"""A name means one thing throughout its article, and a surname means the person who was named in full."""

import numpy as np

from newsgraph.core.arrays import Bools, Floats, group_max, group_sum, intern, numbers_of, pair_groups, pair_hashes
from newsgraph.graph.index.variants import PERSON
from newsgraph.linking.inputs import LinkerInput
from newsgraph.linking.spans import AS_LAST_WORD

_HOUSEHOLD_NAME = 0.9  # of a surname's uses. "Obama" is not Michelle, though she alone was named in full


def consistent(inputs: LinkerInput, scores: Floats) -> Floats:
    """The candidates' scores, made the same for all the mentions of a name."""
    return _following_full_names(inputs, _pooled(inputs, scores))


def _pooled(inputs: LinkerInput, scores: Floats) -> Floats:
    """The mean over a name's tagged spans. A span that the tagger doubts may be no name, and can only lose by it."""
    tagged, span = inputs.spans.tagged, inputs.candidates.span
    weight = inputs.say * tagged
    name, total = inputs.of_span(inputs.same_name), inputs.of_span(group_sum(weight, inputs.same_name))
    mean = group_sum(scores * weight[span], pair_groups(name, inputs.candidates.entity)) / np.maximum(total, 1e-9)
    return np.where(tagged[span], mean, np.where(total > 0, np.minimum(scores, mean), scores)).astype(np.float32)


def _following_full_names(inputs: LinkerInput, scores: Floats) -> Floats:
    """A surname gets the scores of its full name, so it is a stranger if that is."""
    span, entity = inputs.candidates.span, inputs.candidates.entity
    rows = np.flatnonzero(_is_plain_surname(inputs)[span])
    lookup, _ = intern(pair_hashes(span, entity))  # each pair stands once, so its number is its row
    of_full_name = numbers_of(lookup, pair_hashes(inputs.antecedents.span[span[rows]], entity[rows]))
    followed = scores.copy()
    followed[rows] = np.where(of_full_name < 0, 0, scores[of_full_name])
    return followed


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
