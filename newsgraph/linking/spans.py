"""The stretches of text that may be mentions: what the tagger found, and what spells a name of the graph."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, claim, mix, new_table, slot_of, take
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.graph.index.variants import spelling_bits
from newsgraph.linking.gazetteer import Matches
from newsgraph.ner import crf
from newsgraph.ner.crf import BEGINS, CONTINUES, KINDS, OUTSIDE
from newsgraph.ner.tagger import Tagging
from newsgraph.text import short_forms as forms
from newsgraph.text.tokens import CAPITALS, HANDLE, Texts

_HOPELESS = 0.003  # the tagger's belief in a match under which it is not worth scoring


class Spans(NamedTuple):
    """By first token, then by length. They may overlap."""

    first: Ints
    last: Ints
    article: Ints
    key: Ints
    spelling: Ints
    tagged: Bools  # whether the tagger found exactly this
    matched: Bools  # whether it spells a whole name of the graph
    inside: Floats  # the tagger's belief that its tokens are in names,
    unbroken: Floats  # that no new name begins within it,
    spills_left: Floats  # and that the name goes on beyond it
    spills_right: Floats
    types: Floats  # a column for each


def propose(texts: Texts, tagging: Tagging, matches: Matches) -> Spans:
    names = tagging.names
    both = np.concatenate([names.first << 32 | names.last, matches.first << 32 | matches.last])
    distinct, which = np.unique(both, return_inverse=True)
    tagged, matched = np.zeros((2, len(distinct)), np.bool_)
    tagged[which[: len(names.first)]] = matched[which[len(names.first) :]] = True
    first, last = distinct >> 32, distinct & 0xFFFFFFFF
    article = (np.searchsorted(texts.first_token, first, "right") - 1) // 2
    key, spelling, *beliefs = _beliefs(texts, tagging, first, last)
    key[which[len(names.first) :]], spelling[which[len(names.first) :]] = matches.key, matches.spelling
    spans = Spans(first, last, article, key, spelling, tagged, matched, *beliefs)
    # "York" in a "New York" that both the tagger and the graph are sure of
    sure = tagged & matched & (spans.unbroken > 0.9) & (spans.inside > 0.9)
    within = (np.maximum.accumulate(last * sure)[np.searchsorted(first, first, "right") - 1] >= last) & ~tagged
    return take(spans, np.flatnonzero(~within & ((spans.inside > _HOPELESS) | is_identifier(texts, spans))))


def is_identifier(texts: Texts, spans: Spans) -> Bools:
    """Whether each span is an @handle or a ticker that the graph lists."""
    word = texts.tokens.word[spans.first]
    case, single = texts.words.case[word], spans.matched & (spans.last - spans.first == 1)
    after_exchange = (case == CAPITALS) & (texts.characters.codes[texts.tokens.start[spans.first - 1]] == ord(":"))
    identifiers: Bools = single & ((case == HANDLE) | (after_exchange & (spans.key != texts.words.key[word])))
    return identifiers


@kernel
def _beliefs(
    texts: Texts, tagging: Tagging, first: Ints, last: Ints
) -> tuple[Ints, Ints, Floats, Floats, Floats, Floats, Floats]:
    count, belief, row = len(first), tagging.belief, tagging.row
    key, types = np.empty(count, np.int64), np.zeros((count, KINDS), np.float32)
    spelling = np.empty(count, np.int64)
    inside, unbroken = np.zeros(count, np.float32), np.ones(count, np.float32)
    left, right = np.empty(count, np.float32), np.empty(count, np.float32)
    for span in range(count):
        start, end = first[span], last[span]
        key[span] = forms.span_key(texts, start, end)
        spelling[span] = spelling_bits(texts.characters, texts.tokens.start[start], texts.tokens.end[end - 1])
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
    return key, spelling, inside, unbroken, left, right, types


# How a short name can stand for a longer one in the same article.
AS_FIRST_WORDS, AS_LAST_WORD, AS_INITIALS, AS_DEFINED = 1, 2, 3, 4


class Antecedents(NamedTuple):
    span: Ints  # the longer name that each span may stand for, or -1
    way: Ints


@kernel
def find_antecedents(texts: Texts, spans: Spans) -> Antecedents:
    """The nearest earlier long name that fits, or else the first later one: titles come before their bodies."""
    count, letter = len(spans.first), np.empty(1, np.int32)
    table = new_table(6 * count)
    holder, held_as = np.full(len(table), -1, np.int32), np.zeros(len(table), np.uint8)
    found, way = np.full(count, -1, np.int32), np.zeros(count, np.uint8)
    for step in range(-count, count):  # backwards to file the first of each, then forwards
        span = step if step >= 0 else -step - 1
        first, last = forms.core(texts, spans.first[span], spans.last[span])
        whole = last - first == spans.last[span] - spans.first[span]
        if step >= 0:
            slot = slot_of(
                table, mix(spans.article[span], spans.key[span] if whole else forms.span_key(texts, first, last))
            )
            if held_as[slot] < AS_INITIALS or forms.case_of(texts, first) == CAPITALS:
                found[span], way[span] = holder[slot], held_as[slot]
        surname = forms.surname_start(texts, first, last)
        if spans.tagged[span] and surname > first:
            defined = _defined_form(texts, spans.last[span])
            short_forms = (
                (forms.span_key(texts, first, first + 1), AS_FIRST_WORDS),
                (forms.span_key(texts, first, first + min(2, max(last - first - 1, 1))), AS_FIRST_WORDS),
                (forms.initials(texts, first, last, letter), AS_INITIALS),
                (forms.span_key(texts, max(min(surname, last - 2), first + 1), last), AS_LAST_WORD),
                (forms.span_key(texts, surname, last), AS_LAST_WORD),
                (defined, AS_DEFINED),
            )
            for key, how in short_forms:
                slot = claim(table, mix(spans.article[span], key))
                holder[slot], held_as[slot] = span, how
    return Antecedents(found, way)


@no_alloc
def _defined_form(texts: Texts, token: int) -> int:
    """The key of the "(ABC)" that starts at this token, or 0."""
    codes, tokens = texts.characters.codes, texts.tokens
    if tokens.opens[token] or tokens.opens[token + 1] or tokens.opens[token + 2]:
        return 0
    bracketed = codes[tokens.start[token]] == ord("(") and codes[tokens.start[token + 2]] == ord(")")
    return forms.key_of(texts, token + 1) if bracketed and forms.case_of(texts, token + 1) == CAPITALS else 0
