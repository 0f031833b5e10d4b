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
    """Between 0 and 1, among themselves or among more. Equal values share the middle of their ranks."""
    ordered = np.sort(values if among is None else among)
    distinct, which = np.unique(values, return_inverse=True)
    ranks = ordered.searchsorted(distinct) + ordered.searchsorted(distinct, "right")
    return (ranks / 2 / max(len(ordered), 1)).astype(np.float32)[which]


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
    degree_pct = np.full(len(degree), MISSING, np.float32)
    degree_pct[degree > 0] = percentiles(degree[degree > 0], among)
    return degree_pct


def weight_of(popularity_pct: Floats, degree_pct: Floats) -> Floats:
    """Popularity has a long tail: the best-known hundredth is named about a hundred times as often as the rest."""
    return np.asarray(1 / (1.0001 - popularity_pct.clip(0)) + 1 / (1.0001 - degree_pct.clip(0)), np.float32)


def reweigh(files: Files, keys: Ints, stated: Ratings, rewired: Ints) -> Ints:
    """Follow the new ratings of some keys, and the new degrees of some. Returns the keys whose weight changed."""
    rerated, drift = _rerate(files, keys, stated)
    ratings = files.read(Ratings, "bookkeeping.ratings")
    own = take(ratings, rows_of(marked(rerated, files.lengths["entities.type"]), ratings.entity))
    own = take(own._replace(entity=rerated.searchsorted(own.entity)), own.origin > 0)
    files.put("entities.popularity_pct", rerated, popularity_pct_of(own, len(rerated)))
    if len(rewired):
        degree = files["bookkeeping.degree"]
        connected = degree[degree > 0]
        files.put("entities.degree_pct", rewired, degree_pct_of(degree[rewired], connected))
        drift = max(drift, len(rewired) / max(len(connected), 1))
    files["bookkeeping.drift"] = files["bookkeeping.drift"] + drift
    moved = np.union1d(rerated, rewired)
    weights = weight_of(files["entities.popularity_pct"][moved], files["entities.degree_pct"][moved])
    files.put("entities.weight", moved, weights)
    return moved


def _rerate(files: Files, keys: Ints, stated: Ratings) -> tuple[Ints, float]:
    """The keys whose popularity may have changed, and the most by which the others' is now further out."""
    ratings = files.read(Ratings, "bookkeeping.ratings")
    held = rows_of(marked(keys, files.lengths["entities.type"]), ratings.entity)
    before = take(ratings, held)
    rerated, drift = [keys[:0]], 0.0
    for origin in np.setdiff1d(np.union1d(before.origin, stated.origin), [0]):
        old, new = take(before, before.origin == origin), take(stated, stated.origin == origin)
        if not (changed := len(_contents(old) ^ _contents(new)) + abs(len(old.entity) - len(new.entity))):
            continue
        files.put("bookkeeping.ratings.origin", held[before.origin == origin], 0)
        first = files.append("bookkeeping.ratings", new)
        ratings = files.read(Ratings, "bookkeeping.ratings")
        members = np.flatnonzero(ratings.origin == origin)
        rows = members if len(members) <= _SMALL_ORIGIN else members[members.searchsorted(first) :]
        percentile = percentiles(ratings.popularity[rows], ratings.popularity[members])
        files.put("bookkeeping.ratings.percentile", rows, percentile)
        rerated += [old.entity, ratings.entity[rows]]
        if len(members) > _SMALL_ORIGIN:
            drift = max(drift, changed / len(members))
    return np.unique(np.concatenate(rerated)), drift


def _contents(ratings: Ratings) -> set[tuple[int, float]]:
    return set(zip(ratings.entity.tolist(), ratings.popularity.tolist(), strict=True))


def reweigh_all(files: Files) -> None:
    ratings = files["bookkeeping.ratings"] = rated(files.read(Ratings, "bookkeeping.ratings"))
    set_weights(files, popularity_pct_of(ratings, files.lengths["entities.type"]), files["bookkeeping.degree"])


def set_weights(files: Files, popularity_pct: Floats, degree: Ints) -> None:
    degree_pct = degree_pct_of(degree)
    files["entities.popularity_pct"], files["entities.degree_pct"] = popularity_pct, degree_pct
    files["entities.weight"] = weight_of(popularity_pct, degree_pct)
    files["bookkeeping.drift"] = np.zeros(1)
