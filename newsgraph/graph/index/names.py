"""Group the forms of names by key, and put each name's postings in order."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, Lookup, group_offsets, intern, numbers_of, owners, take
from newsgraph.graph.index.layout import FIRST_WORDS, GIVEN, NAME, WHOLE, Forms, Postings, claim_to_name
from newsgraph.graph.index.ordering import best_first, packed, starts_of
from newsgraph.graph.index.variants import ORGANIZATION

_USUAL_PRIOR = np.float32(10_000)  # times as likely is the entity that a name always means in news


class Grouped(NamedTuple):
    lookup: Lookup
    key: Ints  # by name
    bounds: Ints
    postings: Postings  # in no order within a name, and without priors


class Totals(NamedTuple):
    """The columns of `Names` that follow from the order and the weights of its postings."""

    weight: Floats
    uses: Floats
    usual: Floats
    whole: Ints


def take_shadowed(forms: Forms, types: Ints) -> Forms:
    """Where there is an Intel, "Intel" is not short for Intel Capital, however well known that is.

    Such forms lose their flag, and are returned.
    """
    companies = types[forms.entity] == ORGANIZATION
    lookup, _ = intern(forms.key[companies & (forms.flags & NAME > 0)])
    rows = np.flatnonzero(companies & (forms.flags & FIRST_WORDS > 0))
    rows = rows[numbers_of(lookup, forms.key[rows]) >= 0]
    forms.flags[rows] ^= FIRST_WORDS
    flags, uses = np.full(len(rows), FIRST_WORDS, np.uint16), np.zeros(len(rows), np.float32)
    return take(forms, rows)._replace(flags=flags, uses=uses, usual=uses)


def group(forms: Forms) -> Grouped:
    """One row for each entity that has a name, however many of its forms come to that key."""
    rows = np.flatnonzero(forms.flags).astype(np.int32)
    lookup, name = intern(forms.key[rows])
    pairs = packed(name, forms.entity[rows])
    order = np.argsort(pairs)
    starts = np.flatnonzero(starts_of(pairs[order]))
    rows, name = rows[order], name[order[starts]]
    del pairs, order
    flags, spellings = (np.bitwise_or.reduceat(bits[rows], starts) for bits in (forms.flags, forms.spellings))
    uses, usual = np.add.reduceat(forms.uses[rows], starts), np.maximum.reduceat(forms.usual[rows], starts)
    bounds = group_offsets(name, 0)
    rows = rows[starts]
    postings = Postings(forms.entity[rows], flags, uses, usual, spellings, uses)
    return Grouped(lookup, forms.key[rows[bounds[:-1]]], bounds, postings)


def ranked(bounds: Ints, postings: Postings, weights: Floats, ranks: Ints) -> tuple[Postings, Totals]:
    """Each name's likeliest entity first. The weights and ranks are by entity."""
    name, count = owners(bounds), len(bounds) - 1
    weight = weights[postings.entity] * claim_to_name(postings.flags)
    prior = weight * (1 + 10 * postings.uses) * _USUAL_PRIOR**postings.usual
    rivals = np.flatnonzero((np.diff(bounds) > 1)[name])
    order = np.arange(len(name), dtype=np.int32)
    # A positive float's bits sort as it does.
    order[rivals] = rivals[best_first(name[rivals], prior[rivals].view(np.int32), ranks[postings.entity[rivals]])]
    postings = take(postings._replace(prior=prior), order)
    whole = np.full(count, -1, np.int32)
    rows = np.flatnonzero(postings.flags & WHOLE)[::-1]
    whole[name[rows]] = rows
    summed = weight[order], postings.uses, postings.usual
    total, uses, usual = (np.bincount(name, each, count).astype(np.float32) for each in summed)
    return postings, Totals(total, uses, usual, whole)


def given_names(postings: Postings) -> Ints:
    """An entity for each name that it was given."""
    return postings.entity[postings.flags & GIVEN > 0]
