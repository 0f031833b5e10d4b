"""Whether an article is about an entity, or only names it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, group_max, group_sum, pair_groups, take
from newsgraph.graph.index.layout import Index
from newsgraph.graph.index.variants import LOCATION, ORGANIZATION
from newsgraph.linking.features.registry import Features
from newsgraph.linking.hops import count_hops
from newsgraph.linking.inputs import Column
from newsgraph.linking.linker import UNLINKED, Links
from newsgraph.models import Arrays, outdated
from newsgraph.models.forest import Forest, probabilities
from newsgraph.text.alphabet import keys_of
from newsgraph.text.articles import BODY, TITLE, article_bounds, article_of, text_number
from newsgraph.text.tokens import SIGN, SMALL, Texts

_PREPOSITIONS = keys_of("in at from near of on to by for with")


@dataclass
class LinkedMentions:
    """The links of a batch outside its boilerplate.

    A feature has a value for each, which is the same for one entity in one article.
    """

    index: Index
    texts: Texts
    links: Links
    in_boilerplate: Bools  # for each token. These count in no position or length

    @cached_property
    def article(self) -> Ints:
        return article_of(self.texts, self.links.first)

    @cached_property
    def group(self) -> Ints:
        return pair_groups(self.article, self.links.entity)

    @cached_property
    def count(self) -> Floats:
        return self.total(np.ones(len(self.group)))

    @cached_property
    def skipped(self) -> Ints:
        return np.flatnonzero(self.in_boilerplate)

    @cached_property
    def position(self) -> Ints:
        """In tokens from the start of the title."""
        return self.rank(self.links.first) - self.rank(article_bounds(self.texts))[self.article]

    @cached_property
    def length(self) -> Ints:
        return np.diff(self.rank(article_bounds(self.texts)))[self.article]

    @cached_property
    def sentence(self) -> Ints:
        """0 in the title, also where the body starts by repeating it, and from 1 in the body."""
        title, body = (self.texts.first_token[text_number(self.article, field)] for field in (TITLE, BODY))
        copy_end = body + (body - title)
        repeated = (self.word_at(title) == self.word_at(body)) & (self.word_at(body - 1) == self.word_at(copy_end - 1))
        repeated &= (body > title) & (copy_end <= article_bounds(self.texts)[self.article + 1])
        starts = np.flatnonzero(self.texts.tokens.opens[:-1] & ~self.in_boilerplate)
        before = starts.searchsorted(np.where(repeated, copy_end, body))
        return np.asarray(starts.searchsorted(self.links.first, "right") - before).clip(0)

    def rank(self, tokens: Ints) -> Ints:
        """Among the tokens that count."""
        return tokens - self.skipped.searchsorted(tokens)

    def total(self, values: Column) -> Floats:
        return group_sum(values, self.group)

    def least(self, values: Column) -> Floats:
        return 2**22 - group_max(2**22 - values.clip(max=2**22), self.group)

    def word_at(self, tokens: Ints) -> Ints:
        return self.texts.tokens.word.take(tokens, mode="clip")


salience = Features[LinkedMentions]()


@salience
def first_sentence(m: LinkedMentions) -> Column:
    return m.least(m.sentence)


@salience
def first_position(m: LinkedMentions) -> Column:
    return m.least(m.position)


@salience
def named_before_it(m: LinkedMentions) -> Column:
    return m.least(np.arange(len(m.article)) - m.article.searchsorted(m.article))


@salience
def mentions(m: LinkedMentions) -> Column:
    return m.count


@salience
def mentions_in_the_lead(m: LinkedMentions) -> Column:
    return m.total((m.sentence > 0) & (m.sentence <= 3))


@salience
def share_of_mentions(m: LinkedMentions) -> Column:
    return m.count / group_sum(np.ones(len(m.article)), m.article)


@salience
def against_the_most_named(m: LinkedMentions) -> Column:
    return m.count / group_max(m.count, m.article)


@salience
def spread(m: LinkedMentions) -> Column:
    """The part of the article between its first mention and its last."""
    return (group_max(m.position, m.group) - first_position(m)) / m.length


@salience
def as_subject(m: LinkedMentions) -> Column:
    """Its mentions that open a sentence or a clause, and are followed by a word in small letters."""
    case = m.texts.words.case
    opens = m.texts.tokens.opens[m.links.first] | (case[m.word_at(m.links.first - 1)] == SIGN)
    return m.total(opens & (case[m.word_at(m.links.last)] == SMALL) & ~m.texts.tokens.opens[m.links.last])


@salience
def after_prepositions(m: LinkedMentions) -> Column:
    follows = (m.texts.words.key[m.word_at(m.links.first - 1)] == _PREPOSITIONS[:, None]).any(axis=0)
    return m.total(follows & ~m.texts.tokens.opens[m.links.first]) / m.count


@salience
def as_adjective(m: LinkedMentions) -> Column:
    """The share of its mentions that are of another type than it is: "French"."""
    return m.total(m.links.type != m.index.entities.type[m.links.entity]) / m.count


@salience
def kind(m: LinkedMentions) -> Column:
    return m.least(m.links.type)


@salience
def ties(m: LinkedMentions) -> Column:
    """The share of the article's other entities that are its neighbours in the graph."""
    rows = np.unique(m.group, return_index=True)[1]
    entity = m.links.entity[rows]
    hops = count_hops(m.index.entities, m.article[rows], entity, entity, np.ones(len(rows), np.bool_))
    return (hops.one / (hops.context_entities + 1))[m.group]


@salience
def article_length(m: LinkedMentions) -> Column:
    return m.length


def salience_features(index: Index, texts: Texts, links: Links, in_boilerplate: Bools) -> tuple[LinkedMentions, Floats]:
    linked = LinkedMentions(index, texts, take(links, _counted(texts, links, in_boilerplate)), in_boilerplate)
    return linked, salience.fill(linked, np.empty((len(salience), len(linked.links.first)), np.float32))


def relevance(forest: Forest, index: Index, texts: Texts, links: Links, in_boilerplate: Bools) -> Floats:
    """For each mention, its entity's relevance to its article: NaN if it has none, 0 if only boilerplate names it."""
    counted, features = salience_features(index, texts, links, in_boilerplate)
    scores = np.zeros(len(links.first), np.float32)
    scores[links.first.searchsorted(counted.links.first)] = probabilities(forest, features)
    scores = group_max(scores, pair_groups(article_of(texts, links.first), links.entity))
    return np.where(links.entity == UNLINKED, np.float32(np.nan), scores)


def _counted(texts: Texts, links: Links, in_boilerplate: Bools) -> Bools:
    return np.asarray((links.entity != UNLINKED) & ~in_boilerplate[links.first] & ~_is_credit(texts, links))


def _is_credit(texts: Texts, links: Links) -> Bools:
    """The agency of a dateline that no dash parts from its sentence: "(CNN) The", "Washington (CNN) The"."""
    tokens, codes = texts.tokens, texts.characters.codes
    before, after = (codes[tokens.start.take(token, mode="clip")] for token in (links.first - 1, links.last))
    bracketed = (before == ord("(")) & (after == ord(")")) & ~tokens.opens[links.first] & ~tokens.opens[links.last]
    first, last, type = (np.roll(column, 1) for column in (links.first, links.last, links.type))  # of the name before
    placed = tokens.opens[first] & (last == links.first - 1) & (type == LOCATION)
    return np.asarray(bracketed & (links.type == ORGANIZATION) & (tokens.opens[links.first - 1] | placed))


def to_arrays(forest: Forest) -> Arrays:
    return {"features": np.array(list(salience.functions)), **forest._asdict()}


def from_arrays(arrays: Arrays) -> Forest:
    if arrays.pop("features").tolist() != list(salience.functions):
        raise outdated("the relevance model")
    return Forest(**arrays)
