"""The pairs that a sentence may relate: of its names, and of the pronouns that bring in names from before it."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, join, take
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.core.records import TYPES
from newsgraph.graph.index.layout import UNTYPED
from newsgraph.graph.index.variants import LOCATION, ORGANIZATION, PERSON
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.coreference import PERSONAL, UNRESOLVED
from newsgraph.linking.linker import UNLINKED
from newsgraph.text.alphabet import is_among, keys_of
from newsgraph.text.articles import article_of
from newsgraph.text.tokens import Texts, first_code, key_of

NAME = -1  # an end's `form`, where it is no pronoun or description
REACH = 14  # an end is paired with so many after it, so a list of names costs in proportion to its length
_WIDEST = 30  # tokens between two ends, or between the lists that they are in
_CONJUNCTIONS = keys_of("and or &")
_THE = keys_of("the")[0]


class Ends(NamedTuple):
    """A row for each name, pronoun or description, in order."""

    first: Ints  # tokens
    last: Ints
    type: Ints
    form: Ints  # NAME, or `Coreference.kind`
    link: Ints  # its name's row among the batch's links, or UNRESOLVED
    chain: Ints  # the same for the ends that mean one thing
    chance: Floats  # that it stands for that name: 1 for a name itself, and 0 for a pronoun that is not clear
    known_as: Ints  # its entity's type in the graph, or UNTYPED


class Lists(NamedTuple):
    """For each end, the first and the last of "A, B and C". One that is in no list has itself."""

    opener: Ints
    closer: Ints


class Candidates(NamedTuple):
    ends: Ends
    lists: Lists
    sentence: Ints  # of each end
    usable: Bools  # whether each end may take part in anything
    left: Ints  # a row for each pair, by its left end
    right: Ints

    def keeping(self, pairs: Ints | Bools) -> "Candidates":
        return self._replace(left=self.left[pairs], right=self.right[pairs])


def find_candidates(batch: LinkedBatch, pairable: Bools, *, unresolved: bool = False) -> Candidates:
    """`pairable` is by the two ends' types. A pronoun whose name is in doubt is of no use, but can be trained on."""
    ends = _ends(batch)
    sentence = np.searchsorted(batch.sentences, ends.first, "right") - 1
    lists = Lists(*_lists(batch.texts, ends, sentence))
    usable = np.full(len(sentence), unresolved) | (ends.chance > 0)
    usable &= ~batch.boilerplate[sentence]
    return Candidates(ends, lists, sentence, usable, *_pairs(ends, lists, sentence, usable, pairable))


def every_pairing() -> Bools:
    return np.ones((len(TYPES), len(TYPES)), np.bool_)


def _ends(batch: LinkedBatch) -> Ends:
    links, count = batch.links, len(batch.links.first)
    linked, known_as = np.flatnonzero(links.entity != UNLINKED), np.full(count + 1, UNTYPED)
    known_as[linked] = batch.index.entities.type[links.entity[linked]]
    # A text may treat China as an organization, but nobody founded it or is its chief executive.
    type = np.where((known_as[:-1] == LOCATION) & (links.type <= ORGANIZATION), LOCATION, links.type)
    form, certain = np.full(count, NAME), np.ones(count)
    names = Ends(links.first, links.last, type, form, np.arange(count), batch.chains, certain, known_as[:-1])

    english = batch.english[article_of(batch.texts, batch.coreference.first)]
    first, last, form, link, chance = pronouns = take(batch.coreference, english)
    chain = np.where(link == UNRESOLVED, count + np.arange(len(link)), np.append(batch.chains, 0)[link])
    type = np.where(np.isin(form, PERSONAL), PERSON, ORGANIZATION)
    ends = join([names, Ends(first, last, type, form, link, chain, chance * pronouns.clear, known_as[link])])
    ends = take(ends, np.argsort(ends.first, kind="stable"))
    return Ends._make(column.astype(np.int32) for column in ends)._replace(chance=ends.chance)


_APART, _COMMA, _CONJOINED = range(3)


@kernel
def _lists(texts: Texts, ends: Ends, sentence: Ints) -> tuple[Ints, Ints]:
    """The columns of `Lists`."""
    count = len(sentence)
    opener, closer = np.arange(count), np.arange(count)
    start = 0
    for end in range(count):
        tie = _tie(texts, ends, end) if end + 1 < count and sentence[end] == sentence[end + 1] else _APART
        closes = end > start and _tie(texts, ends, end - 1) == _CONJOINED and tie == _COMMA
        if tie == _APART or closes:
            # Two names with a comma between are seldom a list, but "Austin, Texas" behaves as one.
            if end - start != 1 or _tie(texts, ends, start) == _CONJOINED or ends.type[end] == LOCATION:
                opener[start : end + 1], closer[start : end + 1] = start, end
            start = end + 1
    return opener, closer


@no_alloc
def _tie(texts: Texts, ends: Ends, end: int) -> int:
    """What joins an end to the next: _COMMA, _CONJOINED, or _APART for anything else."""
    mine, next = ends.type[end], ends.type[end + 1]
    if ends.form[end] != NAME or ends.form[end + 1] != NAME or (mine == LOCATION) != (next == LOCATION):
        return _APART
    token, tie = ends.last[end], _APART
    if first_code(texts, token) == ord(",") and token < ends.first[end + 1]:
        token, tie = token + 1, _COMMA if (mine == PERSON) == (next == PERSON) else _APART
    if token < ends.first[end + 1] and is_among(key_of(texts, token), _CONJUNCTIONS):
        token, tie = token + 1, _CONJOINED
    if token < ends.first[end + 1] and key_of(texts, token) == _THE:
        token += 1
    return tie if token == ends.first[end + 1] else _APART


@kernel
def _pairs(ends: Ends, lists: Lists, sentence: Ints, usable: Bools, pairable: Bools) -> tuple[Ints, Ints]:
    """The left and right ends of each pair: near each other in one sentence, for two things, and one a name."""
    pairs, count = np.empty((2, REACH * len(sentence)), np.int32), 0
    for left in range(len(sentence)):
        for right in range(left + 1, min(left + 1 + REACH, len(sentence))):
            gap = ends.first[lists.opener[right]] - ends.last[lists.closer[left]]
            if sentence[right] != sentence[left] or gap > _WIDEST or not usable[left]:
                break
            apart = ends.chain[left] != ends.chain[right] and (lists.opener[right] > left or right == left + 1)
            named = ends.form[left] == NAME or ends.form[right] == NAME
            if apart and named and usable[right] and pairable[ends.type[left], ends.type[right]]:
                pairs[0, count], pairs[1, count] = left, right
                count += 1
    return pairs[0, :count], pairs[1, :count]
