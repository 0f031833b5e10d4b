"""The entities that each span may mean."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, absorb, group_offsets, join, number_of, ranges, take
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.core.prefetch import AHEAD, expect, prefetch
from newsgraph.graph.index.layout import INITIALS, WHOLE, Index
from newsgraph.graph.index.typos import MIN_LETTERS, near_names
from newsgraph.graph.index.variants import MAX_LETTERS, spelling_bits
from newsgraph.linking.gazetteer import is_spelled_so, whole_posting
from newsgraph.linking.spans import AS_FIRST_WORDS, Antecedents, Spans
from newsgraph.text import short_forms
from newsgraph.text.alphabet import finish_key, name_key, unstretched_key, write_letters
from newsgraph.text.tokens import HANDLE, Texts

# How a span leads to a name of the graph: flags, the surest first.
AS_WRITTEN, TRIMMED, REWORDED, BY_ITS_END, UNINFLECTED, RESPELLED, REFERS_BACK = (1 << bit for bit in range(7))

MAX_POSTINGS = 8  # tried for a name as written; fewer by the other routes
_MAX_OTHERS = 3
_MAX_ENDING = 3  # letters: Brazil-ian
_MAX_ROUTES = 6
_KNOWN_BY_INITIALS = 30  # the weight from which an entity may go by initials that the article never spells out


class Routes(NamedTuple):
    span: Ints
    name: Ints
    how: Ints
    similarity: Floats


class Candidates(NamedTuple):
    """A row for each entity that a span may mean, by span."""

    span: Ints
    entity: Ints
    name: Ints  # the one that first led to it, and the entity's row among that name's bearers
    posting: Ints
    how: Ints
    similarity: Floats
    spelled_so: Bools


def find_candidates(index: Index, texts: Texts, spans: Spans, antecedents: Antecedents) -> Candidates:
    direct = _direct_routes(index, texts, spans)
    unmatched = spans.tagged & (antecedents.span < 0)
    unmatched[direct.span[(index.names.whole[direct.name] >= 0) & (direct.how <= TRIMMED)]] = False
    lost = np.flatnonzero(unmatched)
    starts, ends = texts.tokens.start[spans.first[lost]], texts.tokens.end[spans.last[lost] - 1]
    near = near_names(index.typos, texts.characters, starts, ends)
    respelled = Routes(lost[near.query], near.name, np.full(len(near.name), RESPELLED, np.uint8), near.similarity)
    own = _by_span([direct, respelled])

    # A short form may mean whatever its antecedent may.
    short = np.flatnonzero(antecedents.span >= 0)
    bounds = group_offsets(own.span, len(spans.first))
    starts, ends = bounds[antecedents.span[short]], bounds[antecedents.span[short] + 1]
    inherited = take(own, ranges(starts, ends))
    inherited = inherited._replace(span=np.repeat(short, ends - starts), how=np.full_like(inherited.how, REFERS_BACK))
    return _postings(index, texts, spans, antecedents, _by_span([own, inherited]))


def _by_span(parts: list[Routes]) -> Routes:
    routes = join(parts)
    return take(routes, np.argsort(routes.span, kind="stable"))


@kernel
def _direct_routes(index: Index, texts: Texts, spans: Spans) -> Routes:
    room, count, letters = _MAX_ROUTES * len(spans.first), 0, np.empty(MAX_LETTERS, np.int32)
    span_of, name_of = np.empty(room, np.int64), np.empty(room, np.int32)
    how, similarity = np.empty(room, np.uint8), np.empty(room, np.float32)
    for span in range(len(spans.first)):
        expect(index.names.lookup, spans.key[min(span + AHEAD, len(spans.key) - 1)])
        key, first, last = spans.key[span], spans.first[span], spans.last[span]
        known = False
        for way in range(_MAX_ROUTES if spans.tagged[span] else 1):
            route, alike = AS_WRITTEN, 1.0
            if way:
                first, last = short_forms.core(texts, first, last)
                key, route, alike = _detour(index, texts, first, last, way, letters)
            name = number_of(index.names.lookup, key) if key and (way == 0 or key != spans.key[span]) else -1
            if name >= 0:
                span_of[count], name_of[count], how[count], similarity[count] = span, name, route, alike
                known |= route <= TRIMMED and index.names.whole[name] >= 0
                count += 1
            if known and way:
                break
    return Routes(span_of[:count], name_of[:count], how[:count], similarity[:count])


@no_alloc
def _detour(index: Index, texts: Texts, first: int, last: int, way: int, letters: Ints) -> tuple[int, int, float]:
    """Another key for the core of a name, or 0; its route; and how much of the name it keeps."""
    text, start, end = texts.characters, texts.tokens.start[first], texts.tokens.end[last - 1]
    if way == 1:
        return name_key(text, start + (short_forms.case_of(texts, first) == HANDLE), end), TRIMMED, 1.0
    if way == 2 and last - first == 1:
        key = unstretched_key(text, start, end, 2)
        return key if whole_posting(index, key) >= 0 else unstretched_key(text, start, end, 1), RESPELLED, 0.99
    if way == 2:
        return short_forms.first_and_last(texts, first, last) if last - first <= 4 else 0, REWORDED, 2 / (last - first)
    if way == 3:
        return short_forms.word_set(texts, first, last, letters), REWORDED, 1.0
    if way == 4:  # after a title or a country: US National Park Service
        for token in range(first + 1, min(last, first + 5)):
            if whole_posting(index, short_forms.span_key(texts, token, last)) >= 0 and last - token > 1:
                return short_forms.span_key(texts, token, last), BY_ITS_END, (last - token) / (last - first)
        return 0, BY_ITS_END, 0.0
    length, state, stem, kept = write_letters(text, start, end, letters), 0, 0, 0
    for at in range(length - 1):
        state = absorb(state, letters[at])
        if at + 1 >= max(MIN_LETTERS - 1, length - _MAX_ENDING) and whole_posting(index, finish_key(state)) >= 0:
            stem, kept = finish_key(state), at + 1
    return stem, UNINFLECTED, kept / max(length, 1)


@inlined
def _look_ahead(index: Index, starts: Ints, route: int) -> None:
    posting = starts[min(route + AHEAD, len(starts) - 1)]
    prefetch(index.postings.entity, posting)
    prefetch(index.postings.flags, posting)
    prefetch(index.postings.spellings, posting)


@kernel
def _postings(index: Index, texts: Texts, spans: Spans, antecedents: Antecedents, routes: Routes) -> Candidates:
    room, count, first_of_span = MAX_POSTINGS * len(routes.span), 0, 0
    span_of, entity_of, name_of, posting_of = np.empty((4, room), np.int64)
    how_of, similarity, spelled_so = np.empty(room, np.uint8), np.empty(room, np.float32), np.empty(room, np.bool_)
    starts = index.names.bounds[routes.name]
    for route in range(len(routes.span)):
        _look_ahead(index, starts, route)
        span, name, how = routes.span[route], routes.name[route], routes.how[route]
        if route and span != routes.span[route - 1]:
            first_of_span = count
        bits = spans.spelling[span]
        if how == TRIMMED:
            first, last = short_forms.core(texts, spans.first[span], spans.last[span])
            bits = spelling_bits(texts.characters, texts.tokens.start[first], texts.tokens.end[last - 1])
        # After "Harriet Cook", "Cook" is her and no other Cook.
        may_be_short = spans.tagged[span] and how <= REWORDED and antecedents.way[span] <= AS_FIRST_WORDS
        start = starts[route]
        end = min(index.names.bounds[name + 1], start + (MAX_POSTINGS if how == AS_WRITTEN else _MAX_OTHERS))
        for posting in range(start, end):
            flags, entity = index.postings.flags[posting], index.postings.entity[posting]
            if not flags & WHOLE and not may_be_short:
                continue
            if flags == INITIALS and index.entities.weight[entity] < _KNOWN_BY_INITIALS:
                continue
            row = first_of_span
            while row < count and entity_of[row] != entity:
                row += 1
            if row == count:
                span_of[row], entity_of[row] = span, entity
                name_of[row], posting_of[row], how_of[row] = name, posting, how
                similarity[row], spelled_so[row] = routes.similarity[route], is_spelled_so(index, posting, bits)
                count += 1
            how_of[row] |= how & REFERS_BACK
    return Candidates(
        span_of[:count],
        entity_of[:count],
        name_of[:count],
        posting_of[:count],
        how_of[:count],
        similarity[:count],
        spelled_so[:count],
    )
