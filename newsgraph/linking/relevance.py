"""Whether an article is about an entity, or only names it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newsgraph.core.arrays import Floats, Ints, group_max, group_sum, pair_groups, take
from newsgraph.graph.index.layout import Index
from newsgraph.linking.features import Features
from newsgraph.linking.hops import count_hops
from newsgraph.linking.inputs import Column
from newsgraph.linking.linker import UNLINKED, Links
from newsgraph.models import Arrays, outdated
from newsgraph.models.forest import Forest, probabilities
from newsgraph.text.alphabet import keys_of
from newsgraph.text.tokens import SIGN, SMALL, Texts

_PREPOSITIONS = keys_of("in at from near of on to by for with")


@dataclass
class Naming:
    """The links of a batch. A feature has a value for each, which is the same for one entity in one article."""

    index: Index
    texts: Texts
    links: Links

    @cached_property
    def article(self) -> Ints:
        return (np.searchsorted(self.texts.first_token, self.links.first, "right") - 1) // 2

    @cached_property
    def group(self) -> Ints:
        return pair_groups(self.article, self.links.entity)

    @cached_property
    def count(self) -> Floats:
        return self.total(np.ones(len(self.group)))

    @cached_property
    def position(self) -> Ints:
        """In tokens from the start of the title."""
        return self.links.first - self.texts.first_token[2 * self.article]

    @cached_property
    def length(self) -> Ints:
        return np.diff(self.texts.first_token[::2])[self.article]

    @cached_property
    def sentence(self) -> Ints:
        """0 in the title, also where the body starts by repeating it, and from 1 in the body."""
        title, body = (self.texts.first_token[2 * self.article + field] for field in (0, 1))
        repeated = (self.word_at(title) == self.word_at(body)) & (
            self.word_at(body - 1) == self.word_at(2 * body - title - 1)
        )
        repeated &= (body > title) & (2 * body - title <= self.texts.first_token[2 * self.article + 2])
        starts = np.flatnonzero(self.texts.tokens.opens)
        before = starts.searchsorted(np.where(repeated, 2 * body - title, body))
        return np.asarray(starts.searchsorted(self.links.first, "right") - before).clip(0)

    def total(self, values: Column) -> Floats:
        return group_sum(values, self.group)

    def least(self, values: Column) -> Floats:
        return 2**22 - group_max(2**22 - values.clip(max=2**22), self.group)

    def word_at(self, tokens: Ints) -> Ints:
        return self.texts.tokens.word.take(tokens, mode="clip")


salience = Features[Naming]()


@salience
def first_sentence(n: Naming) -> Column:
    return n.least(n.sentence)


@salience
def first_position(n: Naming) -> Column:
    return n.least(n.position)


@salience
def named_before_it(n: Naming) -> Column:
    return n.least(np.arange(len(n.article)) - n.article.searchsorted(n.article))


@salience
def mentions(n: Naming) -> Column:
    return n.count


@salience
def mentions_in_the_lead(n: Naming) -> Column:
    return n.total((n.sentence > 0) & (n.sentence <= 3))


@salience
def share_of_mentions(n: Naming) -> Column:
    return n.count / group_sum(np.ones(len(n.article)), n.article)


@salience
def against_the_most_named(n: Naming) -> Column:
    return n.count / group_max(n.count, n.article)


@salience
def spread(n: Naming) -> Column:
    """The part of the article between its first mention and its last."""
    return (group_max(n.position, n.group) - first_position(n)) / n.length


@salience
def as_subject(n: Naming) -> Column:
    """Its mentions that open a sentence or a clause, and are followed by a word in small letters."""
    case = n.texts.words.case
    opens = n.texts.tokens.opens[n.links.first] | (case[n.word_at(n.links.first - 1)] == SIGN)
    return n.total(opens & (case[n.word_at(n.links.last)] == SMALL) & ~n.texts.tokens.opens[n.links.last])


@salience
def after_prepositions(n: Naming) -> Column:
    follows = (n.texts.words.key[n.word_at(n.links.first - 1)] == _PREPOSITIONS[:, None]).any(axis=0)
    return n.total(follows & ~n.texts.tokens.opens[n.links.first]) / n.count


@salience
def as_adjective(n: Naming) -> Column:
    """The share of its mentions that are of another type than it is: "French"."""
    return n.total(n.links.type != n.index.entities.type[n.links.entity]) / n.count


@salience
def kind(n: Naming) -> Column:
    return n.least(n.links.type)


@salience
def ties(n: Naming) -> Column:
    """The share of the article's other entities that are its neighbours in the graph."""
    rows = np.unique(n.group, return_index=True)[1]
    entity = n.links.entity[rows]
    hops = count_hops(n.index.entities, n.article[rows], entity, entity, np.ones(len(rows), np.bool_))
    return (hops.one / (hops.anchors + 1))[n.group]


@salience
def article_length(n: Naming) -> Column:
    return n.length


def salience_features(index: Index, texts: Texts, links: Links) -> tuple[Naming, Floats]:
    """For the mentions that are linked."""
    naming = Naming(index, texts, take(links, links.entity != UNLINKED))
    return naming, salience.fill(naming, np.empty((len(salience), len(naming.links.first)), np.float32))


def relevance(forest: Forest, index: Index, texts: Texts, links: Links) -> Floats:
    """For each mention, its entity's relevance to its article; NaN if it has none."""
    scores = np.full(len(links.first), np.nan, np.float32)
    scores[links.entity != UNLINKED] = probabilities(forest, salience_features(index, texts, links)[1])
    return scores


def to_arrays(forest: Forest) -> Arrays:
    return {"features": np.array(list(salience.functions)), **forest._asdict()}


def from_arrays(arrays: Arrays) -> Forest:
    if arrays.pop("features").tolist() != list(salience.functions):
        raise outdated("the relevance model")
    return Forest(**arrays)
