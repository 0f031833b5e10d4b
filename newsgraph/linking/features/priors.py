"""How well known a candidate is, beside its namesakes."""

import numpy as np

from newsgraph.core.arrays import group_max, group_sum
from newsgraph.graph.index.layout import GIVEN, MISSING, claim_to_name
from newsgraph.linking.features.registry import Features
from newsgraph.linking.inputs import Column, LinkerInput

feature = Features[LinkerInput]()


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
