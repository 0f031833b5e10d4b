"""The entities that each span may mean."""

from typing import NamedTuple

import numpy as np

from newsgraph.arrays import Bools, Floats, Ints, absorb, group_offsets, join, number_of, ranges, take
from newsgraph.graph.index.layout import WHOLE, Index
from newsgraph.graph.index.typos import MIN_LETTERS, near_names
from newsgraph.graph.index.variants import MAX_LETTERS, spelling_bits
from newsgraph.kernels import kernel
from newsgraph.linking.matches import is_spelled_so
from newsgraph.linking.spans import Antecedents, Spans
from newsgraph.text import forms
from newsgraph.text.alphabet import finish_key, write_letters
from newsgraph.text.tokens import Texts

# How a span leads to a name of the graph: flags.
AS_WRITTEN, TRIMMED, UNINFLECTED, RESPELLED, REFERS_BACK = (1 << bit for bit in range(5))

MAX_BEARERS = 8  # tried for a name as written; fewer by the other routes
_MAX_OTHERS = 3
_MAX_ENDING = 3  # letters: Merkel-s, Nokia-n, Brazil-ian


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
    bearer: Ints
    how: Ints
    similarity: Floats
    spelled_so: Bools


def find_candidates(index: Index, texts: Texts, spans: Spans, antecedents: Antecedents) -> Candidates:
    direct = _direct_routes(index, texts, spans)
    unmatched = spans.tagged & (antecedents.span < 0)
    unmatched[direct.span[index.names.whole[direct.name] >= 0]] = False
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
    return _bearers(index, texts, spans, _by_span([own, inherited]))


def _by_span(parts: list[Routes]) -> Routes:
    routes = join(parts)
    return take(routes, np.argsort(routes.span, kind="stable"))


@kernel
def _direct_routes(index: Index, texts: Texts, spans: Spans) -> Routes:
    room, count = 4 * len(spans.first), 0
    span_of, name_of = np.empty(room, np.int64), np.empty(room, np.int32)
    how, similarity = np.empty(room, np.uint8), np.ones(room, np.float32)
    letters, names = np.empty(MAX_LETTERS, np.int32), index.names
    for span in range(len(spans.first)):
        first, last = forms.core(texts, spans.first[span], spans.last[span])
        keys = (spans.key[span], forms.span_key(texts, first, last), forms.first_and_last(texts, first, last))
        known = False
        for way in range(3 if spans.tagged[span] else 1):
            name = number_of(names.lookup, keys[way])
            if name < 0 or (way == 1 and keys[1] == keys[0]) or (way == 2 and (known or not 3 <= last - first <= 4)):
                continue
            span_of[count], name_of[count], how[count] = span, name, TRIMMED if way else AS_WRITTEN
            known |= way == 0 and names.whole[name] >= 0
            count += 1
        if known or not spans.tagged[span]:
            continue
        length = write_letters(texts.characters, texts.tokens.start[first], texts.tokens.end[last - 1], letters)
        state, stem = 0, -1
        for at in range(length - 1):
            state = absorb(state, letters[at])
            if at + 1 >= max(MIN_LETTERS - 1, length - _MAX_ENDING):
                name = number_of(names.lookup, finish_key(state))
                if name >= 0 and (names.whole[name] >= 0 or at + 2 == length):
                    stem, similarity[count] = name, (at + 1) / length
        if stem >= 0:
            span_of[count], name_of[count], how[count] = span, stem, UNINFLECTED
            count += 1
    return Routes(span_of[:count], name_of[:count], how[:count], similarity[:count])


@kernel
def _bearers(index: Index, texts: Texts, spans: Spans, routes: Routes) -> Candidates:
    room, count, first_of_span = MAX_BEARERS * len(routes.span), 0, 0
    span_of, entity_of = np.empty(room, np.int64), np.empty(room, np.int64)
    name_of, bearer_of = np.empty(room, np.int64), np.empty(room, np.int64)
    how_of, similarity, spelled_so = np.empty(room, np.uint8), np.empty(room, np.float32), np.empty(room, np.bool_)
    for route in range(len(routes.span)):
        span, name, how = routes.span[route], routes.name[route], routes.how[route]
        if route and span != routes.span[route - 1]:
            first_of_span = count
        first, last = spans.first[span], spans.last[span]
        if how == TRIMMED:
            first, last = forms.core(texts, first, last)
        bits = spelling_bits(texts, first, last)
        start = index.names.bounds[name]
        end = min(index.names.bounds[name + 1], start + (MAX_BEARERS if how == AS_WRITTEN else _MAX_OTHERS))
        for bearer in range(start, end):
            if not index.bearers.flags[bearer] & WHOLE and (how >= RESPELLED or not spans.tagged[span]):
                continue
            row = first_of_span
            while row < count and entity_of[row] != index.bearers.entity[bearer]:
                row += 1
            if row == count:
                span_of[row], entity_of[row] = span, index.bearers.entity[bearer]
                name_of[row], bearer_of[row], how_of[row] = name, bearer, 0
                similarity[row], spelled_so[row] = routes.similarity[route], is_spelled_so(index, bearer, bits)
                count += 1
            how_of[row] |= how
    return Candidates(
        span_of[:count],
        entity_of[:count],
        name_of[:count],
        bearer_of[:count],
        how_of[:count],
        similarity[:count],
        spelled_so[:count],
    )
