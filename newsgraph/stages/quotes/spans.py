"""Which of the things between quotation marks may be somebody's words."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints, take
from newsgraph.linking.coreference import words as w
from newsgraph.linking.coreference.discourse import Discourse
from newsgraph.text.tokens import CAPITALISED, SIGN

_MIN_WORDS = 5  # of a quotation that is no whole utterance: shorter ones are mostly terms, titles and irony


class Spans(NamedTuple):
    """A row for each quotation. One that runs over several paragraphs has a part in each."""

    first_part: Ints  # rows of `Discourse.quotations`
    last_part: Ints  # one past it
    first: Ints  # tokens
    last: Ints
    words: Ints
    capitals: Ints  # of its words
    opening: Bools  # whether it starts a sentence
    ending: Ints  # COMMA, QUESTION or STOP, on either side of its closing mark; or OTHER
    single: Ints


def spans_in(discourse: Discourse) -> Spans:
    parts, (texts, _, _, kind) = discourse.quotations, discourse.tagged
    opens = texts.tokens.opens
    starts = np.ones(len(parts.first) + 1, np.bool_)
    starts[1:-1] = (parts.closed[:-1] == 1) | (parts.first[1:] != parts.last[:-1] + 1)
    bounds = np.flatnonzero(starts)
    first, last = parts.first[bounds[:-1]], parts.last[bounds[1:] - 1]

    case, edges = texts.words.case.take(texts.tokens.word), np.column_stack([first, last]).ravel()
    counted = (case > SIGN) & (kind[:-1] != w.APOSTROPHE), case >= CAPITALISED
    words, capitals = (np.add.reduceat(each, edges, dtype=np.int32)[::2] for each in counted)
    ending = np.full(len(first), w.OTHER)
    for sign in (np.where(opens[last + 1], w.EDGE, kind[last + 1]), kind[last - 1]):
        ending = np.where((sign == w.COMMA) | (sign == w.QUESTION) | (sign == w.STOP), sign, ending)
    opening, before = opens[first - 1] | opens[first], kind[first - 2]
    introduced = opening | (before == w.COMMA) | (before == w.COLON) | (before == w.SAID)
    utterance = introduced & (case[first] >= CAPITALISED) & (ending != w.OTHER)

    spans = Spans(bounds[:-1], bounds[1:], first, last, words, capitals, opening, ending, parts.single[bounds[:-1]])
    return take(spans, ((words >= _MIN_WORDS) | utterance) & ~discourse.boilerplate[first])
