"""What speaks for a candidate once every name has had a first score: its rivals, its other mentions, and graph hops."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newsgraph.core.arrays import Floats, Ints, group_max, group_sum, ranges
from newsgraph.graph.index.layout import MISSING
from newsgraph.linking.descriptions import description_overlap
from newsgraph.linking.features.registry import Features
from newsgraph.linking.hops import Hops, count_hops
from newsgraph.linking.inputs import Column, LinkerInput

SURE = 0.5


@dataclass
class FirstPass:
    inputs: LinkerInput
    score: Floats

    @property
    def span(self) -> Ints:
        return self.inputs.candidates.span

    @cached_property
    def best_of_span(self) -> Floats:
        best = np.zeros(len(self.inputs.spans.first), np.float32)
        best[self.span] = group_max(self.score, self.span)
        return best

    @cached_property
    def hops(self) -> Hops:
        e = self.inputs
        sure = (self.score >= SURE) & (self.score == e.of_span(self.best_of_span))
        article, name = e.of_span(e.spans.article), e.of_span(e.spans.key)
        return count_hops(e.index.entities, article, name, e.candidates.entity, sure)

    @cached_property
    def overlap(self) -> Floats:
        e = self.inputs
        return description_overlap(e.index.entities.words, e.texts, e.word_stats.rarity, e.spans, e.candidates)

    @cached_property
    def elsewhere(self) -> Floats:
        """The sum of the entity's best scores under each of its other names in the article."""
        e = self.inputs
        same = e.same_meaning
        share = group_max(self.score, same) / np.bincount(same)[same]
        return (group_sum(share, e.same_entity) - group_sum(share, same)).round(4)

    def if_connected(self, count: Floats) -> Column:
        """Having no hops says nothing of an entity without edges."""
        return np.where(self.inputs.of_entity(self.inputs.index.entities.degree_pct) == MISSING, MISSING, count)


joint = Features[FirstPass]()


@joint
def first_score(p: FirstPass) -> Column:
    return p.score


@joint
def share_of_scores(p: FirstPass) -> Column:
    return p.score / group_sum(p.score, p.span)


@joint
def best_score_of_span(p: FirstPass) -> Column:
    return p.inputs.of_span(p.best_of_span)


@joint
def lead_over_overlapping(p: FirstPass) -> Column:
    """Against the best score of any span that shares a token with this one."""
    spans = p.inputs.spans
    token, span = ranges(spans.first, spans.last), np.repeat(np.arange(len(spans.first)), spans.last - spans.first)
    best = np.zeros(len(spans.first), np.float32)
    np.maximum.at(best, span, group_max(p.best_of_span[span], token))
    return p.score / p.inputs.of_span(best)


@joint
def best_score_of_entity(p: FirstPass) -> Column:
    """Anywhere in the article."""
    return group_max(p.score, p.inputs.same_entity)


@joint
def score_under_other_names(p: FirstPass) -> Column:
    return p.elsewhere


@joint
def rivals_under_other_names(p: FirstPass) -> Column:
    """How surely the article names the span's other candidates in other words: Hillary Clinton, against Bill."""
    return (group_sum(p.elsewhere, p.span) - p.elsewhere).round(4)


@joint
def score_of_antecedent(p: FirstPass) -> Column:
    """The best score of the longer name that the span may stand for: if low, that is not in the graph."""
    longer = p.inputs.antecedents.span
    return p.inputs.of_span(np.where(longer < 0, MISSING, p.best_of_span[longer]))


@joint
def description_fit(p: FirstPass) -> Column:
    """How many, and how rare, are the words that its description shares with the article."""
    return p.overlap


@joint
def description_lead(p: FirstPass) -> Column:
    return _share(p.overlap.clip(0), p.span)


@joint
def other_entities(p: FirstPass) -> Column:
    return p.hops.context_entities


@joint
def one_hop(p: FirstPass) -> Column:
    """How many of the article's other entities are its neighbours."""
    return p.if_connected(p.hops.one)


@joint
def one_hop_closeness(p: FirstPass) -> Column:
    return p.if_connected(p.hops.close)


@joint
def one_hop_lead(p: FirstPass) -> Column:
    """Its part of the closeness of all the span's candidates."""
    return _share(p.hops.close, p.span)


@joint
def two_hops(p: FirstPass) -> Column:
    """The share of the article's other entities that have a neighbour in common with it."""
    return p.if_connected(p.hops.two / (p.hops.context_entities + 1))


@joint
def shared_neighbours(p: FirstPass) -> Column:
    return p.if_connected(p.hops.shared)


@joint
def shared_neighbours_lead(p: FirstPass) -> Column:
    return _share(p.hops.shared, p.span)


def _share(values: Floats, span: Ints) -> Column:
    total = group_sum(values, span)
    return np.where(total > 0, values / np.maximum(total, 1e-9), MISSING)
