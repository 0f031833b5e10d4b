"""The spans that may be mentions: what the tagger found, and what spells a name of the graph."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, claim, mix, new_table, slot_of, take
from newsgraph.core.kernels import inlined, kernel
from newsgraph.graph.index.variants import spelling_bits
from newsgraph.linking.abbreviations import defined_form
from newsgraph.linking.gazetteer.matches import GazetteerMatches
from newsgraph.ner import crf
from newsgraph.ner.crf import BEGINS, CONTINUES, KINDS, OUTSIDE
from newsgraph.ner.tagger import Tagging
from newsgraph.text import short_forms
from newsgraph.text.alphabet import name_key
from newsgraph.text.articles import article_of
from newsgraph.text.tokens import CAPITALS, HANDLE, Texts, case_of, span_key

_HOPELESS = 0.003  # the tagger's belief in a match under which it is not worth scoring
_SURE = 0.9


class Spans(NamedTuple):
    """By first token, then by length. They may overlap."""

    first: Ints  # a token
    last: Ints  # one past the last token
    article: Ints
    key: Ints
    spelling: Ints
    tagged: Bools  # whether the tagger found exactly this
    matched: Bools  # whether it spells a whole name of the graph
    ticker: Bools  # whether it stands where a ticker does, and the graph lists it
    inside: Floats  # the tagger's belief that its tokens are in names,
    unbroken: Floats  # that no new name begins within it,
    spills_left: Floats  # and that the name goes on beyond it
    spills_right: Floats
    types: Floats  # a column for each

    @property
    def whole(self) -> Floats:
        """The tagger's belief that each is in a name, and that no name goes on beyond it."""
        return self.inside * (1 - self.spills_left) * (1 - self.spills_right)


def propose(texts: Texts, tagging: Tagging, matches: GazetteerMatches) -> Spans:
    names = tagging.names
    both = np.concatenate([names.first << 32 | names.last, matches.first << 32 | matches.last])
    distinct, which = np.unique(both, return_inverse=True)
    tagged, matched, ticker = np.zeros((3, len(distinct)), np.bool_)
    tagged[which[: len(names.first)]] = matched[which[len(names.first) :]] = True
    ticker[which[len(names.first) :]] = matches.ticker
    first, last = distinct >> 32, distinct & 0xFFFFFFFF
    key, spelling = _keys(texts, first, last)
    key[which[len(names.first) :]], spelling[which[len(names.first) :]] = matches.key, matches.spelling
    beliefs = _beliefs(tagging.belief, tagging.row, first, last)
    spans = Spans(first, last, article_of(texts, first), key, spelling, tagged, matched, ticker, *beliefs)
    # "York" in a "New York" that both the tagger and the graph are sure of
    sure = tagged & matched & (spans.unbroken > _SURE) & (spans.inside > _SURE)
    within = (np.maximum.accumulate(last * sure)[np.searchsorted(first, first, "right") - 1] >= last) & ~tagged
    return take(spans, np.flatnonzero(~within & ((spans.inside > _HOPELESS) | is_identifier(texts, spans))))


def is_identifier(texts: Texts, spans: Spans) -> Bools:
    """Whether each span is an @handle or a ticker that the graph lists."""
    case, single = texts.words.case[texts.tokens.word[spans.first]], spans.last - spans.first == 1
    identifiers: Bools = spans.ticker | (spans.matched & single & (case == HANDLE))
    return identifiers


@kernel
def _keys(texts: Texts, first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """The key and the `spelling_bits` of each span."""
    text, tokens = texts.characters, texts.tokens
    key, spelling = np.empty((2, len(first)), np.int64)
    for span in range(len(first)):
        start, end = tokens.start[first[span]], tokens.end[last[span] - 1]
        key[span], spelling[span] = name_key(text, start, end), spelling_bits(text, start, end)
    return key, spelling


@kernel
def _beliefs(belief: Floats, row: Ints, first: Ints, last: Ints) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """The columns of `Spans` that come from the tagger's beliefs."""
    count = len(first)
    types = np.zeros((count, KINDS), np.float32)
    inside, unbroken = np.zeros(count, np.float32), np.ones(count, np.float32)
    left, right = np.empty(count, np.float32), np.empty(count, np.float32)
    for span in range(count):
        start, end = first[span], last[span]
        left[span], right[span] = crf.chance(belief, row[start], CONTINUES), crf.chance(belief, row[end], CONTINUES)
        for token in range(start, end):
            inside[span] += (1 - belief[row[token], OUTSIDE]) / (end - start)
            if token > start:
                unbroken[span] = min(unbroken[span], crf.chance(belief, row[token], CONTINUES))
            for kind in range(KINDS):
                types[span, kind] += belief[row[token], BEGINS + kind] + belief[row[token], CONTINUES + kind]
        total = max(types[span].sum(), 1e-9)
        for kind in range(KINDS):
            types[span, kind] /= total
    return inside, unbroken, left, right, types


# How a short name can stand for a longer one in the same article.
AS_FIRST_WORDS, AS_LAST_WORD, AS_INITIALS, AS_DEFINED = 1, 2, 3, 4


class Antecedents(NamedTuple):
    span: Ints  # the longer name that each span may stand for, or -1
    way: Ints
    earliest: Ints  # the article's first such name, which is often the one that it is about


@kernel
def no_antecedents(count: int) -> Antecedents:
    """For so many spans."""
    return Antecedents(np.full(count, -1, np.int32), np.zeros(count, np.uint8), np.full(count, -1, np.int32))


@kernel
def find_antecedents(texts: Texts, spans: Spans) -> Antecedents:
    """The nearest earlier long name that fits, or else the first later one: titles come before their bodies."""
    count = len(spans.first)
    table = new_table(6 * count)  # of short forms, six to a name
    holder, found = no_antecedents(len(table)), no_antecedents(count)  # by slot, and by span
    letter = np.empty(1, np.int32)
    earliest = holder.span
    for step in range(-count, count):  # backwards, so that each form starts with its first name; then forwards
        span = step if step >= 0 else -step - 1
        if step == 0:
            earliest = holder.span.copy()
        if step >= 0:
            first, last = short_forms.core(texts, spans.first[span], spans.last[span])
            whole = last - first == spans.last[span] - spans.first[span]
            slot = slot_of(table, mix(spans.article[span], spans.key[span] if whole else span_key(texts, first, last)))
            if holder.way[slot] < AS_INITIALS or case_of(texts, first) == CAPITALS:
                found.span[span], found.way[span] = holder.span[slot], holder.way[slot]
                found.earliest[span] = earliest[slot]
        _add_short_forms(texts, spans, span, table, holder, letter)
    return found


@inlined
def _add_short_forms(texts: Texts, spans: Spans, span: int, table: Ints, holder: Antecedents, letter: Ints) -> None:
    """Make a tagged name the holder of its short forms, within its article."""
    if not spans.tagged[span]:
        return
    first, last = short_forms.core(texts, spans.first[span], spans.last[span])
    surname = short_forms.surname_start(texts, first, last)
    if surname > first:
        for key, way in (
            (span_key(texts, first, first + 1), AS_FIRST_WORDS),
            (span_key(texts, first, first + min(2, max(last - first - 1, 1))), AS_FIRST_WORDS),
            (short_forms.initials(texts, first, last, letter), AS_INITIALS),
            (span_key(texts, max(min(surname, last - 2), first + 1), last), AS_LAST_WORD),
            (span_key(texts, surname, last), AS_LAST_WORD),
        ):
            slot = claim(table, mix(spans.article[span], key))
            holder.span[slot], holder.way[slot] = span, way
    defined = defined_form(texts, spans.first[span], spans.last[span])
    if defined and defined != span_key(texts, first, last):
        slot = claim(table, mix(spans.article[span], defined))
        holder.span[slot], holder.way[slot] = span, AS_DEFINED
