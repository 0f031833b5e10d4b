"""Learn how to weigh the bags from the graph's own authors, and give each author their topics with the reasons."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from newsgraph.authors.bags import Bag, bags_of
from newsgraph.authors.evidence import CHUNK, Evidence
from newsgraph.authors.inputs import UNDATED, AuthorData
from newsgraph.authors.matrices import Matrix, filled, matrix, scaled, strongest, total
from newsgraph.authors.model import PairModel, learn
from newsgraph.core.arrays import Floats, Ints, take

MAX_TOPICS, MIN_SCORE, MAX_REASONS = 8, 0.15, 3
MIN_EXAMPLES = 50  # authors, below which the default weights stay
_MOST_EXAMPLES = 4000
_HIDDEN = 0.25  # the share of the labels, or of the latest articles, that the model learns to predict


class Examples(NamedTuple):
    """What may be seen, and what is to be predicted from it."""

    name: str
    seen: AuthorData
    authors: Ints
    targets: Matrix
    importance: Floats  # of each author


class Interests(NamedTuple):
    """A row for each."""

    author: Ints
    topic: Ints
    score: Floats
    reasons: Ints  # for each, up to MAX_REASONS of (bag, its percentage of the evidence, the topic's of it, its size)


def examples_of(data: AuthorData) -> Examples | None:
    """Stated topics if there are enough, or else what authors went on to write."""
    random = np.random.default_rng(0)
    labelled = np.flatnonzero(filled(data.stated))
    if len(hidden := random.permutation(labelled)[: int(_HIDDEN * len(labelled))][:_MOST_EXAMPLES]) >= MIN_EXAMPLES:
        seen = replace(data, stated=scaled(data.stated, ~np.isin(np.arange(data.size), hidden)))
        return Examples("stated topics", seen, hidden, data.stated[hidden], np.ones(len(hidden)))
    if not len(days := data.wrote.day[data.wrote.day != UNDATED]):
        return None
    day = int(np.quantile(days, 1 - _HIDDEN))
    later = written_since(data, day)
    authors = random.permutation(np.flatnonzero(filled(later)))[:_MOST_EXAMPLES]
    if len(authors) < MIN_EXAMPLES:
        return None
    # A fifth of them lose their earlier articles too, to teach what the other bags are worth to one who never posts.
    seen = data.before(day)
    seen.wrote = take(seen.wrote, ~np.isin(seen.wrote.author, authors[::5]))
    since = take(data.wrote, data.wrote.day >= day)
    importance = np.sqrt(np.bincount(since.author, since.weight))[authors]
    return Examples("later articles", seen, authors, later[authors], importance)


def written_since(data: AuthorData, day: int) -> Matrix:
    """Authors by topics: the share of their articles from that day on that have it."""
    wrote, topics = data.wrote, data.article_topics.sign()
    wrote = take(wrote, (wrote.day >= day) & filled(topics)[wrote.thing])
    signed = matrix(wrote.author, wrote.thing, (data.size, topics.shape[0]), wrote.weight)
    return scaled(signed, 1 / signed.sum(axis=1).clip(min=1e-9)) @ topics


def model_of(data: AuthorData, examples: Examples | None, wanted: Callable[[Bag], bool] = bool) -> PairModel:
    if examples and (bags := list(filter(wanted, bags_of(examples.seen)))):
        learned = learn(bags, examples.authors, examples.targets, examples.importance, _prior(examples.seen))
        return replace(learned, prior=_prior(data))
    # With nothing learned, the few authors that are known say nothing of the rest.
    return PairModel(np.zeros(data.stated.shape[1], np.float32))


def _prior(data: AuthorData) -> Floats:
    own = Evidence(data).own
    return np.asarray((own.sum(axis=0) + 0.1) / (np.count_nonzero(filled(own)) + 1), np.float32)


def interests_of(model: PairModel, bags: Sequence[Bag], size: int) -> Iterator[Interests]:
    for first in range(0, size if bags else 0, CHUNK):
        authors = slice(first, first + CHUNK)
        shares, weights = [bag.shares(authors) for bag in bags], model.weights(bags, authors)
        scores = model.scores(shares, weights)
        if any(bag.source.hint for bag in bags):
            firm = (each for each, bag in zip(shares, bags, strict=True) if not bag.source.hint)
            scores *= total([0 * scores, *firm]) > 0
        best = strongest(scores, MAX_TOPICS).tocoo()
        row, topic, score = (column[best.data >= MIN_SCORE] for column in (best.row, best.col, best.data))
        if not len(row):
            continue
        held = np.array([each[row, topic] for each in shares])
        parts, sizes = held * weights[:, row], np.array([bag.size[authors][row] for bag in bags])
        top = np.argsort(-parts, axis=0, kind="stable")[:MAX_REASONS]
        columns = (np.take_along_axis(each, top, 0) for each in (100 * parts / parts.sum(axis=0), 100 * held, sizes))
        yield Interests(first + row, topic, score, np.rint([top, *columns]).astype(np.int32).T)


def influence_of(data: AuthorData) -> Floats:
    """How much each author writes and is followed or answered. Among those with a topic, it says who leads."""
    attention = data.wrote.author, data.follows.thing, data.answered.thing, data.listed.author
    reacted_to = np.bincount(data.reacted.thing, minlength=len(data.outlet))[data.wrote.thing]
    counts = sum(np.bincount(each, minlength=data.size) for each in attention)
    return np.asarray(np.sqrt(1 + counts + np.bincount(data.wrote.author, reacted_to, data.size)))
