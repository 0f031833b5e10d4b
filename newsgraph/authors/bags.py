"""The bags of topics: one for each source of evidence, window of time and network."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from newsgraph.authors.evidence import Evidence, TopicPath, back
from newsgraph.authors.inputs import UNDATED, AuthorData
from newsgraph.authors.matrices import Matrix, filled, matrix
from newsgraph.core.arrays import Floats, Ints, take


class Source(NamedTuple):
    name: str
    path: Callable[[Evidence], TopicPath]
    weight: float  # until there is enough to learn it from
    reason: str
    days: int | None = None
    hint: bool = False  # it weighs the topics that other sources bring, and brings none itself


# A new source, or a new window on one, is one line here.
SOURCES = (
    Source("written", lambda e: e.written, 10, "{share}% of what they wrote ({size})"),
    Source("written in 365 days", lambda e: e.written, 4, "{share}% of what they wrote in the last year ({size})", 365),
    Source("written in 30 days", lambda e: e.written, 2, "{share}% of what they wrote in 30 days ({size})", 30),
    Source("reacted to", lambda e: e.reacted, 4, "{share}% of the posts that they reacted to ({size})"),
    Source("reacted to in 30 days", lambda e: e.reacted, 2, "{share}% of their reactions in 30 days ({size})", 30),
    Source("answered", lambda e: e.via(e.of.answered), 3, "{share}% among the accounts that they react to ({size})"),
    Source("profile", lambda e: e.described, 6, "{share}% of what their profile says"),
    Source("lists", lambda e: e.listed, 10, "{share}% of the lists that others put them on ({size})"),
    Source("audience", lambda e: e.via(back(e.of.answered)), 1, "{share}% among those who react to them ({size})"),
    Source("followers", lambda e: e.via(back(e.of.follows)), 1, "{share}% among their followers ({size})"),
    Source("followed", lambda e: e.via(e.of.follows), 3, "{share}% among the accounts that they follow ({size})"),
    Source("circle", lambda e: e.peers(e.of.follows), 1, "{share}% among those who follow the same accounts"),
    Source("co-authors", lambda e: e.via(e.coauthors), 1, "{share}% among their co-authors ({size})", hint=True),
    Source("entities", lambda e: e.entities, 2, "{share}% of the news on their entities ({size})", hint=True),
    Source("outlets", lambda e: e.outlets, 1, "{share}% of what their outlets publish", hint=True),
)


class Bag:
    """For each author, each topic's mean score over their things. It is worked out for some authors at a time."""

    def __init__(self, source: Source, network: str, path: TopicPath, authors: int) -> None:
        self.source, self.network, self.topics = source, network, path.topics
        ties = path.ties
        reach = matrix(ties.author, ties.thing, (authors, path.topics.shape[0]), ties.weight)
        self.size: Ints = np.diff(reach.indptr)
        np.minimum(reach.data, np.sqrt(reach.data), out=reach.data)  # the hundredth reply says less than the first
        self.mass: Floats = reach.sum(axis=1)
        if path.importance is not None:
            reach.data *= path.importance[reach.indices]
        reach.data /= np.repeat(reach.sum(axis=1), self.size)
        self._reach = reach

    def shares(self, authors: Ints | slice) -> Matrix:
        return self._reach[authors] @ self.topics


def bags_of(data: AuthorData) -> Iterator[Bag]:
    """Those that hold anything."""
    evidence = Evidence(data)
    for source in SOURCES:
        path = source.path(evidence)
        ties, usable = path.ties, filled(path.topics)[path.ties.thing]
        if source.days:
            usable &= (ties.day != UNDATED) & (ties.day > data.today - source.days)
        for network in np.flatnonzero(np.bincount(ties.network[usable])).tolist():
            own = path._replace(ties=take(ties, usable & (ties.network == network)))
            yield Bag(source, data.networks[network], own, data.size)
