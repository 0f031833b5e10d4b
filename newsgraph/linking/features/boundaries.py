"""Whether a span is a name, and the whole of one."""

import numpy as np

from newsgraph.core.arrays import group_max
from newsgraph.linking.features.registry import Features
from newsgraph.linking.inputs import Column, LinkerInput
from newsgraph.text.tokens import is_hashtag

feature = Features[LinkerInput]()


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
