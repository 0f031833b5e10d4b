"""How a span's words match a candidate's name."""

import numpy as np

from newsgraph.core.arrays import group_max, group_sum
from newsgraph.graph.index.layout import ALIAS, DEMONYM, MISSING, NAME, SHORT
from newsgraph.graph.index.variants import PERSON
from newsgraph.linking.candidates import AS_WRITTEN, REFERS_BACK
from newsgraph.linking.features.registry import Features
from newsgraph.linking.inputs import Column, LinkerInput
from newsgraph.text.short_forms import word_bit
from newsgraph.text.tokens import CAPITALISED, SMALL

feature = Features[LinkerInput]()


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
