"""The ways in which an author is tied to topics: by their own articles, or through others."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from newsgraph.authors.inputs import AuthorData, Ties
from newsgraph.authors.matrices import Matrix, filled, matrix, scaled, strongest, total
from newsgraph.core.arrays import Floats, Ints, take

CHUNK = 20_000  # authors at a time
_PASSED_ON = 16  # topics that a thing hands to the authors who are tied to it


class TopicPath(NamedTuple):
    """How authors reach topics: through things, each of which has some."""

    ties: Ties
    topics: Matrix  # things by topics
    importance: Floats | None = None  # of each thing; 1 by default


class Evidence:
    """The paths that sources are made of."""

    def __init__(self, data: AuthorData) -> None:
        self.of = data
        self.written = TopicPath(data.wrote, data.article_topics)
        self.reacted = TopicPath(data.reacted, data.article_topics)
        self.listed = TopicPath(data.listed, data.phrase_topics)
        self.described = TopicPath(data.described, data.phrase_topics)

    @cached_property
    def own(self) -> Matrix:
        """What is known of each author without a look at anyone else. Stated topics replace the rest."""
        paths = self.written, self.listed, self.described
        shares = [self._mean(path.ties.author, path.ties.thing, path.topics, self.of.size) for path in paths]
        known = np.sum([filled(each) for each in shares], axis=0).clip(min=1)
        return scaled(total(shares), ~filled(self.of.stated) / known) + self.of.stated

    def via(self, ties: Ties) -> TopicPath:
        """Through other authors. One whom everybody is tied to says little of any of them."""
        return TopicPath(ties, self.own, self._rarity(ties))

    def peers(self, ties: Ties) -> TopicPath:
        """Through the others who are tied to the same authors, which need have no topics themselves."""
        known = filled(self.own)[ties.author]
        topics = self._mean(ties.thing, ties.author, self.own, self.of.size, self._rarity(back(ties)))
        crowd = np.bincount(ties.thing[known], minlength=self.of.size)
        # An author is not their own peer: where they are the only one, there are none.
        return TopicPath(take(ties, crowd[ties.thing] > known), topics, self._rarity(ties))

    @cached_property
    def coauthors(self) -> Ties:
        together = self._signed @ self._signed.T
        return _plain_ties(together - sparse.diags_array(together.diagonal()))

    @cached_property
    def entities(self) -> TopicPath:
        about = self.of.about.tocoo()
        topics = self._mean(about.col, about.row, self.of.article_topics, about.shape[1])
        # An entity that is always in the news says little of who writes on it.
        weights = np.asarray(np.bincount(about.col, minlength=about.shape[1]).clip(min=1) ** -0.5, np.float32)
        return TopicPath(_plain_ties(self._signed @ self.of.about), topics, weights)

    @cached_property
    def outlets(self) -> TopicPath:
        wrote, outlet = self.of.wrote, self.of.outlet
        printed = np.flatnonzero(outlet >= 0)
        topics = self._mean(outlet[printed], printed, self.of.article_topics, outlet.max(initial=0) + 1)
        return TopicPath(take(wrote._replace(thing=outlet[wrote.thing]), outlet[wrote.thing] >= 0), topics)

    @cached_property
    def _signed(self) -> Matrix:
        wrote = self.of.wrote
        return matrix(wrote.author, wrote.thing, (self.of.size, len(self.of.outlet)), wrote.weight)

    def _rarity(self, ties: Ties) -> Floats:
        return np.asarray((1.0 + np.bincount(ties.thing, minlength=self.of.size)) ** -0.5, np.float32)

    def _mean(self, groups: Ints, things: Ints, topics: Matrix, count: int, weights: Floats | None = None) -> Matrix:
        """For each group, the strongest of the mean topics of its things that have any."""
        usable = filled(topics)[things]
        members = matrix(groups[usable], things[usable], (count, topics.shape[0]))
        if weights is not None:
            members.data *= weights[members.indices]
        members.data /= np.repeat(members.sum(axis=1), np.diff(members.indptr))
        parts = [strongest(members[at : at + CHUNK] @ topics, _PASSED_ON) for at in range(0, max(count, 1), CHUNK)]
        return sparse.vstack(parts, format="csr")


def back(ties: Ties) -> Ties:
    return ties._replace(author=ties.thing, thing=ties.author)


def _plain_ties(weights: Matrix) -> Ties:
    """Ties that belong to no network or day."""
    weights.eliminate_zeros()
    cells, nowhere = weights.tocoo(), np.zeros(weights.nnz, np.int8)
    return Ties(cells.row, cells.col, nowhere, nowhere, cells.data)
