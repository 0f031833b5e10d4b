"""How well known each entity is, from its stated popularity and its number of neighbours."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Floats, Ints, take
from newsgraph.graph.index.files import Files
from newsgraph.graph.index.layout import MISSING, Ratings
from newsgraph.graph.index.ordering import marked, rows_of

_SMALL_ORIGIN = 20_000  # ratings. Each one moves the percentiles of the rest, so those are all worked out again


def percentiles(values: NDArray[Any], among: NDArray[Any] | None = None) -> Floats:
    """Between 0 and 1, among themselves or among more. Equal values share the middle of their places."""
    ordered = np.sort(values if among is None else among)
    distinct, which = np.unique(values, return_inverse=True)
    places = ordered.searchsorted(distinct) + ordered.searchsorted(distinct, "right")
    return (places / 2 / max(len(ordered), 1)).astype(np.float32)[which]


def rated(ratings: Ratings) -> Ratings:
    """Those that stand, each with its percentile within its origin."""
    ratings = take(ratings, ratings.origin > 0)
    for own in (ratings.origin == each for each in np.unique(ratings.origin)):
        ratings.percentile[own] = percentiles(ratings.popularity[own])
    return ratings


def popularity_pct_of(ratings: Ratings, size: int) -> Floats:
    popularity_pct = np.full(size, MISSING, np.float32)
    np.maximum.at(popularity_pct, ratings.entity, ratings.percentile)
    return popularity_pct


def degree_pct_of(degree: Ints, among: Ints | None = None) -> Floats:
    reach = np.full(len(degree), MISSING, np.float32)
    reach[degree > 0] = percentiles(degree[degree > 0], among)
    return reach


def weight_of(popularity_pct: Floats, reach: Floats) -> Floats:
    """Fame has a long tail: the best-known hundredth is named about a hundred times as often as the rest."""
    return np.asarray(1 / (1.0001 - popularity_pct.clip(0)) + 1 / (1.0001 - reach.clip(0)), np.float32)


def reweigh(files: Files, keys: Ints, stated: Ratings, rewired: Ints) -> Ints:
    """Follow the new ratings of some keys, and the new degrees of some. Returns the keys whose weight changed."""
    rerated, drift = _rerate(files, keys, stated)
    ratings = files.read(Ratings, "ledger.ratings")
    own = take(ratings, rows_of(marked(rerated, files.lengths["entities.popularity_pct"]), ratings.entity))
    own = take(own, own.origin > 0)
    files.put(
        "entities.popularity_pct",
        rerated,
        popularity_pct_of(own._replace(entity=rerated.searchsorted(own.entity)), len(rerated)),
    )
    if len(rewired):
        degree = files["ledger.degree"]
        connected = degree[degree > 0]
        files.put("entities.reach", rewired, degree_pct_of(degree[rewired], connected))
        drift = max(drift, len(rewired) / max(len(connected), 1))
    files["ledger.drift"] = files["ledger.drift"] + drift
    moved = np.union1d(rerated, rewired)
    files.put(
        "entities.weight", moved, weight_of(files["entities.popularity_pct"][moved], files["entities.reach"][moved])
    )
    return moved


def _rerate(files: Files, keys: Ints, stated: Ratings) -> tuple[Ints, float]:
    """The keys whose fame may have changed, and the most by which the others' is now further out."""
    ratings = files.read(Ratings, "ledger.ratings")
    held = rows_of(marked(keys, files.lengths["entities.popularity_pct"]), ratings.entity)
    before, rerated, drift = take(ratings, held), [keys[:0]], 0.0
    for origin in np.setdiff1d(np.union1d(before.origin, stated.origin), [0]):
        old, new = take(before, before.origin == origin), take(stated, stated.origin == origin)
        if not (changed := len(_contents(old) ^ _contents(new)) + abs(len(old.entity) - len(new.entity))):
            continue
        files.put("ledger.ratings.origin", held[before.origin == origin], 0)
        first = files.append("ledger.ratings", new)
        ratings = files.read(Ratings, "ledger.ratings")
        members = np.flatnonzero(ratings.origin == origin)
        rows = members if len(members) <= _SMALL_ORIGIN else members[members.searchsorted(first) :]
        files.put("ledger.ratings.percentile", rows, percentiles(ratings.popularity[rows], ratings.popularity[members]))
        rerated += [old.entity, ratings.entity[rows]]
        if len(members) > _SMALL_ORIGIN:
            drift = max(drift, changed / len(members))
    return np.unique(np.concatenate(rerated)), drift


def _contents(ratings: Ratings) -> set[tuple[int, float]]:
    return set(zip(ratings.entity.tolist(), ratings.popularity.tolist(), strict=True))


def reweigh_all(files: Files) -> None:
    ratings = files["ledger.ratings"] = rated(files.read(Ratings, "ledger.ratings"))
    popularity_pct = files["entities.popularity_pct"] = popularity_pct_of(
        ratings, files.lengths["entities.popularity_pct"]
    )
    reach = files["entities.reach"] = degree_pct_of(files["ledger.degree"])
    files["entities.weight"], files["ledger.drift"] = weight_of(popularity_pct, reach), np.zeros(1)
