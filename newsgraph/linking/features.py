"""What speaks for a candidate before any other name is linked.

A feature is one function, whose name the model file records. None knows an entity's id, so the shipped model
works on a graph that it never saw. What is unknown is -1.
"""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, group_max, group_sum
from newsgraph.core.records import TYPES
from newsgraph.graph.index.layout import ALIAS, DEMONYM, GIVEN, MISSING, NAME, SHORT, UNTYPED, claim_to_name
from newsgraph.graph.index.variants import LOCATION, ORGANIZATION, PERSON
from newsgraph.linking.candidates import AS_WRITTEN, REFERS_BACK
from newsgraph.linking.inputs import Column, LinkerInput
from newsgraph.text.short_forms import word_bit
from newsgraph.text.tokens import CAPITALISED, SMALL, is_hashtag

Subject = TypeVar("Subject")


class Features(Generic[Subject]):
    """A list of features, which a function joins by being decorated with it."""

    def __init__(self) -> None:
        self.functions: dict[str, Callable[[Subject], Column]] = {}

    def __call__(self, function: Callable[[Subject], Column]) -> Callable[[Subject], Column]:
        self.functions[function.__name__] = function
        return function

    def fill(self, subject: Subject, matrix: Floats, names: Iterable[str] | None = None) -> Floats:
        """Fills the row of each of the named features that is in this list. A column is a candidate."""
        for row, name in zip(matrix, names or self.functions, strict=True):
            if function := self.functions.get(name):
                row[:] = function(subject)
        return matrix

    def __len__(self) -> int:
        return len(self.functions)


feature = Features[LinkerInput]()

# Is the span a name, and the whole of one?


@feature
def tagged(e: LinkerInput) -> Column:
    """Whether the tagger found exactly this span."""
    return e.of_span(e.spans.tagged)


@feature
def matched(e: LinkerInput) -> Column:
    """Whether the span as it stands is a whole name of the graph, of this entity or another."""
    return e.of_span(e.spans.matched)


@feature
def inside_a_name(e: LinkerInput) -> Column:
    return e.of_span(e.spans.inside)


@feature
def unbroken(e: LinkerInput) -> Column:
    return e.of_span(e.spans.unbroken)


@feature
def spills_left(e: LinkerInput) -> Column:
    return e.of_span(e.spans.spills_left)


@feature
def spills_right(e: LinkerInput) -> Column:
    return e.of_span(e.spans.spills_right)


@feature
def inside_a_name_elsewhere(e: LinkerInput) -> Column:
    """The tagger's best belief in the same words anywhere in the article."""
    return e.of_span(group_max(e.spans.whole, e.same_name))


@feature
def within_a_name(e: LinkerInput) -> Column:
    """By how many tokens the name that the tagger found around the span is longer: "Iran" in "Iran-Contra"."""
    names, spans = e.tagging.names, e.spans
    if not len(names.first):
        return np.zeros(len(e.candidates.span))
    around = (names.first.searchsorted(spans.first, "right") - 1).clip(0)
    within = (names.first[around] <= spans.first) & (spans.last <= names.last[around])
    return e.of_span(within * (names.last[around] - names.first[around] - (spans.last - spans.first)))


@feature
def within_a_match(e: LinkerInput) -> Column:
    """Whether a longer name of the graph contains the span."""
    first, ends = e.spans.first, e.spans.last * e.spans.matched
    from_before = np.concatenate([[0], np.maximum.accumulate(ends)])[np.searchsorted(first, first)]
    from_here = np.maximum.accumulate(ends)[np.searchsorted(first, first, "right") - 1]
    return e.of_span((from_before >= e.spans.last) | (from_here > e.spans.last))


@feature
def tokens(e: LinkerInput) -> Column:
    return e.of_span(e.spans.last - e.spans.first)


@feature
def characters(e: LinkerInput) -> Column:
    return e.of_span(e.texts.tokens.end[e.spans.last - 1] - e.texts.tokens.start[e.spans.first])


@feature
def case_before(e: LinkerInput) -> Column:
    """0 at the start of a sentence."""
    return e.of_word(e.case, e.spans.first - 1) * ~e.of_span(e.texts.tokens.opens[e.spans.first])


@feature
def case_after(e: LinkerInput) -> Column:
    return e.of_word(e.case, e.spans.last) * ~e.of_span(e.texts.tokens.opens[e.spans.last])


@feature
def first_word_case(e: LinkerInput) -> Column:
    return e.of_word(e.case, e.spans.first)


@feature
def last_word_case(e: LinkerInput) -> Column:
    return e.of_word(e.case, e.spans.last - 1)


@feature
def first_word_capitals(e: LinkerInput) -> Column:
    """How often the language capitalises the word."""
    return e.of_word(e.word_stats.capitals, e.spans.first)


@feature
def last_word_capitals(e: LinkerInput) -> Column:
    return e.of_word(e.word_stats.capitals, e.spans.last - 1)


@feature
def first_word_rarity(e: LinkerInput) -> Column:
    return e.of_word(e.word_stats.rarity, e.spans.first)


@feature
def last_word_rarity(e: LinkerInput) -> Column:
    return e.of_word(e.word_stats.rarity, e.spans.last - 1)


@feature
def last_word_role(e: LinkerInput) -> Column:
    """Its usual position in names: roles are numbered by type, so that near numbers are alike."""
    return e.of_word(e.word_stats.role, e.spans.last - 1)


@feature
def name_before(e: LinkerInput) -> Column:
    """The tagger's belief that another name ends just before the span. A hashtag's sign is not another name."""
    apart = e.texts.tokens.opens[e.spans.first] | is_hashtag(e.texts, e.spans.first)
    return e.of_span(e.tagging.inside(e.spans.first - 1) * ~apart)


@feature
def name_after(e: LinkerInput) -> Column:
    return e.of_span(e.tagging.inside(e.spans.last) * ~e.texts.tokens.opens[e.spans.last])


# How does it match?


@feature
def route(e: LinkerInput) -> Column:
    """As written, trimmed, uninflected or respelled; 0 if only through a longer name in the article."""
    return e.candidates.how & (REFERS_BACK - 1)


@feature
def similarity(e: LinkerInput) -> Column:
    return e.candidates.similarity


@feature
def spelled_so(e: LinkerInput) -> Column:
    """Whether case and punctuation agree too."""
    return e.candidates.spelled_so


@feature
def sentence_capitals(e: LinkerInput) -> Column:
    """The share of the sentence's words with a capital: where none or all have one, case says little."""
    case, sentence = e.texts.words.case.take(e.texts.tokens.word), np.flatnonzero(e.texts.tokens.opens)
    own = sentence.searchsorted(e.spans.first, "right") - 1
    words, capitals = (np.add.reduceat(case >= least, sentence[:-1], dtype=np.int32) for least in (SMALL, CAPITALISED))
    return e.of_span(capitals[own] / np.maximum(words[own], 1))


@feature
def own_name(e: LinkerInput) -> Column:
    return e.of_posting(e.index.postings.flags) & NAME


@feature
def alias(e: LinkerInput) -> Column:
    return e.of_posting(e.index.postings.flags) & (ALIAS | DEMONYM)


@feature
def short_form(e: LinkerInput) -> Column:
    """Without a suffix, a surname, a first word or initials."""
    return e.of_posting(e.index.postings.flags) & SHORT


@feature
def words_in_own_name(e: LinkerInput) -> Column:
    """The share of the span's words that the entity's own name has. An alias with none is often a wrong one."""
    written = e.of_span(e.word_bits)
    shared = np.bitwise_count(written & e.of_entity(e.index.entities.name_bits))
    return np.asarray(shared / np.bitwise_count(written).clip(1))


@feature
def rarity_of_other_words(e: LinkerInput) -> Column:
    """Of the span's first or last word, if the entity's name lacks it: "Ivana" is a word, and no typo for "Ivanka"."""
    rarity, bits = np.full(len(e.candidates.span), MISSING, np.float32), word_bit(e.texts.words.key)
    for token in (e.spans.first, e.spans.last - 1):
        lacking = e.of_word(bits, token) & ~e.of_entity(e.index.entities.name_bits) != 0
        rarity = np.where(lacking, np.maximum(rarity, e.of_word(e.word_stats.rarity, token)), rarity)
    return rarity


@feature
def words_left_out(e: LinkerInput) -> Column:
    """How many words of the entity's own name the span lacks, such as a middle name."""
    return np.asarray(np.bitwise_count(~e.of_span(e.word_bits) & e.of_entity(e.index.entities.name_bits)))


@feature
def rival_owns_name(e: LinkerInput) -> Column:
    """The popularity of another candidate whose own name this is, against this one's."""
    weight = e.of_entity(e.index.entities.weight)
    owns = (own_name(e) > 0) & (e.candidates.how & AS_WRITTEN > 0) & e.candidates.spelled_so
    return np.asarray(group_max(weight * owns, e.candidates.span) * ~owns / weight)


@feature
def refers_back(e: LinkerInput) -> Column:
    """Whether a longer name in the article, for which the span may stand, has this candidate too."""
    return e.candidates.how & REFERS_BACK


@feature
def short_for(e: LinkerInput) -> Column:
    """In which way the span may stand for a longer name, whoever that is."""
    return e.of_span(e.antecedents.way)


@feature
def short_for_a_person(e: LinkerInput) -> Column:
    longer = e.antecedents.span
    return e.of_span(np.where(longer < 0, MISSING, e.spans.types[longer, PERSON]))


@feature
def times_named(e: LinkerInput) -> Column:
    """In these words, in the article."""
    return e.of_span(group_sum(e.spans.tagged, e.same_name))


# How well known is the entity, and how well by this name?


@feature
def uses(e: LinkerInput) -> Column:
    """How often the name was seen to mean this entity; unknown if it was never counted for any."""
    return np.where(e.of_name(e.index.names.uses) > 0, e.of_posting(e.index.postings.uses), MISSING)


@feature
def share_of_uses(e: LinkerInput) -> Column:
    total = e.of_name(e.index.names.uses)
    return np.where(total > 0, e.of_posting(e.index.postings.uses) / (total + 0.5), MISSING)


@feature
def usual_meaning(e: LinkerInput) -> Column:
    """How much of this name's use in news means this entity; unknown unless the table lists the two together."""
    usual = _usual(e)
    return np.where((usual > 0) & _table_applies(e), usual, MISSING)


@feature
def usual_rivals(e: LinkerInput) -> Column:
    """How much of this name's use in news means other entities of the graph."""
    return np.where(_table_applies(e), (e.of_name(e.index.names.usual) - _usual(e)).round(2).clip(0, 1), 0)


def _table_applies(e: LinkerInput) -> Bools | bool:
    """English keeps "Sevilla" for the club. In other languages that says nothing against a well-known town."""
    if e.english:
        return True
    type, weight, span = entity_type(e), popularity(e), e.candidates.span
    club = group_max(weight * (type == ORGANIZATION) * (_usual(e) > 0), span)
    return np.asarray((club == 0) | (group_max(weight * (type == LOCATION), span) < club / 2))


def _usual(e: LinkerInput) -> Floats:
    usual, spelled_so = e.of_posting(e.index.postings.usual), e.candidates.spelled_so
    return np.asarray(usual * (spelled_so | (group_max(usual * spelled_so, e.candidates.span) == 0)))  # La. is not LA


@feature
def popularity(e: LinkerInput) -> Column:
    """From its stated popularity and its edges: about one in how many entities is as well known."""
    return e.of_entity(e.index.entities.weight)


@feature
def unrated(e: LinkerInput) -> Column:
    """1 if it has no stated popularity, 2 if no edges, 3 if neither: its `popularity` is then unknown, not low."""
    no_popularity = e.of_entity(e.index.entities.popularity_pct) == MISSING
    return np.asarray(no_popularity + 2 * (e.of_entity(e.index.entities.degree_pct) == MISSING))


@feature
def popularity_share(e: LinkerInput) -> Column:
    """A candidate's part of the popularity of all that have this name: the same on a graph of any size."""
    return popularity(e) * claim_to_name(e.of_posting(e.index.postings.flags)) / e.of_name(e.index.names.weight)


@feature
def popularity_lead(e: LinkerInput) -> Column:
    """Its popularity against the span's most popular candidate."""
    weight = e.of_entity(e.index.entities.weight)
    return weight / group_max(weight, e.candidates.span)


@feature
def prior_lead(e: LinkerInput) -> Column:
    """Its popularity and its uses of the name together, against the name's likeliest entity."""
    prior = e.index.postings.prior
    return e.of_posting(prior) / prior[e.of_name(e.index.names.bounds)]


@feature
def namesakes(e: LinkerInput) -> Column:
    """How many of the span's candidates were given this very name."""
    given = (e.of_posting(e.index.postings.flags) & GIVEN > 0) & e.candidates.spelled_so
    return group_sum(given, e.candidates.span)


@feature
def names(e: LinkerInput) -> Column:
    return e.of_entity(e.index.entities.name_count)


@feature
def graph_size(e: LinkerInput) -> Column:
    """A match in a short list of a user's own is worth more than one among everything."""
    return np.full(len(e.candidates.span), e.index.size[0])


# Does it fit?


@feature
def entity_type(e: LinkerInput) -> Column:
    return e.of_entity(e.index.entities.type)


@feature
def common_noun(e: LinkerInput) -> Column:
    return e.of_entity(e.index.entities.common)


@feature
def type_agreement(e: LinkerInput) -> Column:
    """The tagger's belief that the name is of the entity's type."""
    type = entity_type(e)
    return np.where(type == UNTYPED, MISSING, e.spans.types[e.candidates.span, type % UNTYPED])


@feature
def type_agreement_of_name(e: LinkerInput) -> Column:
    """The same, over all its mentions in the article."""
    type = entity_type(e)
    return np.where(type == UNTYPED, MISSING, e.types_of_name[e.candidates.span, type % UNTYPED])


@feature
def name_seems_person(e: LinkerInput) -> Column:
    return e.of_span(e.types_of_name[:, PERSON])


@feature
def in_the_next_place(e: LinkerInput) -> Column:
    """Whether it is a place with an edge to the one that follows, as in "Durango, Colorado"."""
    return _joined(e, e.adjacent_places.earlier)


@feature
def holds_the_place_before(e: LinkerInput) -> Column:
    """The same for the state in "Redmond, Washington"."""
    return _joined(e, e.adjacent_places.later)


@feature
def placed(e: LinkerInput) -> Column:
    """2 if it has an edge to an adjacent place at any mention of this name, 0 if only its rivals have, and else 1."""
    own = group_max(np.maximum(in_the_next_place(e), holds_the_place_before(e)), e.same_meaning) == 2
    return np.where(own, 2, 1 - group_max(own, e.candidates.span))


def _joined(e: LinkerInput, side: Ints) -> Column:
    """2 if so, 0 if not, and 1 if no place stands there."""
    column = np.ones(len(e.candidates.span), np.int8)
    column[side] = 0
    column[side[e.adjacent_places.joined]] = 2
    return column


@feature
def was_read(e: LinkerInput) -> Column:
    """Whether the encoder read the sentence, which makes the beliefs about its names surer."""
    return e.of_span(e.contexts.retagged)


def _seems(type: int) -> Callable[[LinkerInput], Column]:
    return lambda e: e.of_span(e.spans.types[:, type])


feature.functions |= {f"seems_{name}": _seems(type) for type, name in enumerate(TYPES)}
