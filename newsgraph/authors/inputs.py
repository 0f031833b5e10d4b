"""All that is known of the authors, as sparse matrices. Authors, articles and topics go by their positions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from newsgraph.authors.matrices import Matrix, scaled
from newsgraph.core.arrays import Bools, Floats, Ints, take

UNDATED = 0


class Ties(NamedTuple):
    """A row for each thing that an author did: wrote an article, followed an account, was put on a list."""

    author: Ints
    thing: Ints
    network: Ints
    day: Ints
    weight: Floats


@dataclass
class AuthorData:
    size: int  # authors
    networks: Sequence[str]
    wrote: Ties  # to articles
    reacted: Ties  # to articles
    follows: Ties  # this and the next, to authors
    answered: Ties  # reposted, mentioned or replied to
    listed: Ties  # this and the next, to phrases: the names of lists, and profiles
    described: Ties
    outlet: Ints  # of each article; -1 for a post
    about: Matrix  # articles by entities
    article_topics: Matrix
    phrase_topics: Matrix
    stated: Matrix  # authors by topics

    @cached_property
    def today(self) -> int:
        """Windows end at the latest post, so that an archive is read as it would have been then."""
        return int(max(self.wrote.day.max(initial=UNDATED), self.reacted.day.max(initial=UNDATED)))

    def before(self, day: int) -> "AuthorData":
        """Without what was written or done from that day on."""
        wrote, reacted, answered = (take(ties, ties.day < day) for ties in (self.wrote, self.reacted, self.answered))
        later = np.zeros(len(self.outlet), bool)
        later[self.wrote.thing[self.wrote.day >= day]] = True
        topics = scaled(self.article_topics, ~later)
        return replace(self, wrote=wrote, reacted=reacted, answered=answered, article_topics=topics)

    def within(self, topics: Bools) -> "AuthorData":
        names = "article_topics", "phrase_topics", "stated"
        return replace(self, **{name: scaled(getattr(self, name).T.tocsr(), topics).T.tocsr() for name in names})
