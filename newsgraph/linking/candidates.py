"""The entities that each span may mean."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, absorb_all, group_offsets, join, number_of, ranges, take
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.core.prefetch import AHEAD, expect, prefetch
from newsgraph.graph.index.layout import INITIALS, WHOLE, Index
from newsgraph.graph.index.typos import MIN_LETTERS, near_names
from newsgraph.graph.index.variants import LOCATION, MAX_LETTERS, ORGANIZATION, spelling_bits
from newsgraph.linking.gazetteer.matches import is_spelled_so, whole_posting
from newsgraph.linking.spans import AS_FIRST_WORDS, Antecedents, Spans
from newsgraph.text import short_forms
from newsgraph.text.alphabet import finish_key, name_key, unstretched_key, write_letters
from newsgraph.text.tokens import HANDLE, Texts, case_of, is_hashtag, span_key

# How a span leads to a name of the graph: flags, the surest first.
AS_WRITTEN, TRIMMED, REWORDED, BY_ITS_END, UNINFLECTED, RESPELLED, REFERS_BACK = (1 << bit for bit in range(7))

# The forms in which a span is looked up, in order. Those after the first are of its core.
_FORMS = _WHOLE_SPAN, _CORE, _SHORTENED, _WORD_SET, _LAST_WORDS, _STEM = tuple(range(6))

MAX_POSTINGS = 8  # tried for a name as written; fewer by the other routes
_MAX_OTHERS = 3
_MAX_ORGANIZATIONS, _MAX_SEARCHED = 8, 64  # further postings, where a place may stand for its team
_MAY_BE_A_TEAM = 0.1  # the belief that a name is an organization's
_MAX_ENDING = 3  # letters: Brazil-ian
_MAX_DROPPED = 4  # tokens before a name: a title or a country
_MAX_WITH_MIDDLE_NAMES = 4  # tokens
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
    name: Ints  # the one that first led to it, and the entity's row among that name's postings
    posting: Ints
    how: Ints
    similarity: Floats
    spelled_so: Bools

    @property
    def is_own(self) -> Bools:
        """Whether the span's own words lead to each, and not only a longer name."""
        return self.how & (REFERS_BACK - 1) > 0


def find_candidates(index: Index, texts: Texts, spans: Spans, antecedents: Antecedents) -> Candidates:
    direct = _direct_routes(index, texts, spans)
    unmatched = spans.tagged & (antecedents.span < 0)
    unmatched[direct.span[(index.names.whole[direct.name] >= 0) & (direct.how <= TRIMMED)]] = False
    lost = np.flatnonzero(unmatched)
    starts, ends = texts.tokens.start[spans.first[lost]], texts.tokens.end[spans.last[lost] - 1]
    near = near_names(index.typos, texts.characters, starts, ends)
    respelled = Routes(lost[near.query], near.name, np.full(len(near.name), RESPELLED, np.uint8), near.similarity)
    own = _by_span([direct, respelled])

    # A short form may mean whatever its antecedents may.
    nearest = np.flatnonzero(antecedents.span >= 0)
    earliest = nearest[spans.key[antecedents.earliest[nearest]] != spans.key[antecedents.span[nearest]]]
    short = np.concatenate([nearest, earliest])
    longer = np.concatenate([antecedents.span[nearest], antecedents.earliest[earliest]])
    bounds = group_offsets(own.span, len(spans.first))
    starts, ends = bounds[longer], bounds[longer + 1]
    inherited = take(own, ranges(starts, ends))
    inherited = inherited._replace(span=np.repeat(short, ends - starts), how=np.full_like(inherited.how, REFERS_BACK))
    found, count = _postings(index, texts, spans, antecedents, _by_span([own, inherited]))
    # A hashtag cannot hold the spaces of a name, so to lack them is no misspelling.
    joined = is_hashtag(texts, spans.first) & (spans.last - spans.first > 1)
    found.spelled_so[:count] |= joined[found.span[:count]] & (found.how[:count] & AS_WRITTEN > 0)
    return take(found, slice(count))


def _by_span(parts: list[Routes]) -> Routes:
    routes = join(parts)
    return take(routes, np.argsort(routes.span, kind="stable"))


@kernel
def _direct_routes(index: Index, texts: Texts, spans: Spans) -> Routes:
    """The names that each span spells. A tagged span is tried in other forms too, until one is a whole name."""
    room, count = len(_FORMS) * len(spans.first), 0
    span_of, name_of = np.empty(room, np.int64), np.empty(room, np.int32)
    how, similarity = np.empty(room, np.uint8), np.empty(room, np.float32)
    letters = np.empty(MAX_LETTERS, np.int32)
    for span in range(len(spans.first)):
        expect(index.names.lookup, spans.key[min(span + AHEAD, len(spans.key) - 1)])
        known = False
        for form in range(len(_FORMS) if spans.tagged[span] else 1):
            key, route, alike = spans.key[span], AS_WRITTEN, 1.0
            if form != _WHOLE_SPAN:
                first, last = short_forms.core(texts, spans.first[span], spans.last[span])
                key, route, alike = _other_key(index, texts, first, last, form, letters)
            is_new = key != 0 and (form == _WHOLE_SPAN or key != spans.key[span])
            name = number_of(index.names.lookup, key) if is_new else -1
            if name >= 0:
                span_of[count], name_of[count], how[count], similarity[count] = span, name, route, alike
                known |= route <= TRIMMED and index.names.whole[name] >= 0
                count += 1
            if known and (form != _WHOLE_SPAN or short_forms.names_a_generation(texts, spans.last[span] - 1)):
                break
    return Routes(span_of[:count], name_of[:count], how[:count], similarity[:count])


@no_alloc
def _other_key(index: Index, texts: Texts, first: int, last: int, form: int, letters: Ints) -> tuple[int, int, float]:
    """The key of a name's core in one of the _FORMS, or 0; its route; and how much of the name it keeps."""
    text = texts.characters
    start, end = texts.tokens.start[first], texts.tokens.end[last - 1]
    size = last - first
    if form == _CORE:
        return name_key(text, start + (case_of(texts, first) == HANDLE), end), TRIMMED, 1.0
    if form == _SHORTENED and size == 1:  # Goooogle
        key = unstretched_key(text, start, end, 2)
        return key if whole_posting(index, key) >= 0 else unstretched_key(text, start, end, 1), RESPELLED, 0.99
    if form == _SHORTENED and size <= _MAX_WITH_MIDDLE_NAMES:
        return short_forms.first_and_last(texts, first, last), REWORDED, 2 / size
    if form == _WORD_SET:
        return short_forms.word_set(texts, first, last, letters), REWORDED, 1.0
    if form == _LAST_WORDS:  # US National Park Service
        for token in range(first + 1, min(last - 1, first + 1 + _MAX_DROPPED)):
            key = span_key(texts, token, last)
            if whole_posting(index, key) >= 0:
                return key, BY_ITS_END, (last - token) / size
    if form == _STEM:
        length = write_letters(text, start, end, letters)
        for kept in range(length - 1, max(MIN_LETTERS - 1, length - _MAX_ENDING) - 1, -1):
            key = finish_key(absorb_all(0, letters, 0, kept))
            if whole_posting(index, key) >= 0:
                return key, UNINFLECTED, kept / length
    return 0, 0, 0.0


@inlined
def _look_ahead(index: Index, starts: Ints, route: int) -> None:
    """Prefetch the first posting of a later route."""
    posting = starts[min(route + AHEAD, len(starts) - 1)]
    prefetch(index.postings.entity, posting)
    prefetch(index.postings.flags, posting)
    prefetch(index.postings.spellings, posting)


@no_alloc
def _add_teams(index: Index, start: int, stop: int, tried: Ints, size: int) -> int:
    """Where a name means a place first, try the organizations further down its postings too. Returns the new size."""
    if index.entities.type[index.postings.entity[start]] != LOCATION:
        return size
    most = size + _MAX_ORGANIZATIONS
    for posting in range(start + size, min(stop, start + _MAX_SEARCHED)):
        if size < most and index.entities.type[index.postings.entity[posting]] == ORGANIZATION:
            tried[size] = posting
            size += 1
    return size


@kernel
def _postings(
    index: Index, texts: Texts, spans: Spans, antecedents: Antecedents, routes: Routes
) -> tuple[Candidates, int]:
    """The likeliest entities of each route's name, once for each span; and how many rows they fill."""
    room = (MAX_POSTINGS + _MAX_ORGANIZATIONS) * len(routes.span)
    count = first_of_span = 0
    span_of, entity_of, name_of, posting_of = np.empty((4, room), np.int64)
    how_of, similarity, spelled_so = np.empty(room, np.uint8), np.empty(room, np.float32), np.empty(room, np.bool_)
    starts, tried = index.names.bounds[routes.name], np.empty(MAX_POSTINGS + _MAX_ORGANIZATIONS, np.int64)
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
        start, stop = starts[route], index.names.bounds[name + 1]
        size = min(stop - start, MAX_POSTINGS if how == AS_WRITTEN else _MAX_OTHERS)
        for at in range(size):
            tried[at] = start + at
        if may_be_short and spans.types[span, ORGANIZATION] > _MAY_BE_A_TEAM:
            size = _add_teams(index, start, stop, tried, size)
        for at in range(size):
            posting = tried[at]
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
    return Candidates(span_of, entity_of, name_of, posting_of, how_of, similarity, spelled_so), count
