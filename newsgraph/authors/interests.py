"""Learn how to weigh the bags from the graph's own authors, and give each author their topics with the reasons."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from newsgraph.authors.bags import Bag, bags_of
from newsgraph.authors.evidence import CHUNK, Evidence
from newsgraph.authors.inputs import UNDATED, Material
from newsgraph.authors.matrices import Matrix, filled, matrix, scaled, strongest, total
from newsgraph.authors.model import PairModel, learn
from newsgraph.core.arrays import Floats, Ints, take

MAX_TOPICS, MIN_SCORE, MAX_REASONS = 8, 0.15, 3
MIN_EXAMPLES = 50  # authors, below which the default weights stay
_MOST_EXAMPLES = 4000
_HIDDEN = 0.25  # the share of the labels, or of the latest articles, that the model learns to foretell


class Lesson(NamedTuple):
    """What may be seen, and what is to be foretold from it."""

    name: str
    seen: Material
    authors: Ints
    targets: Matrix
    say: Floats  # of each author


class Interests(NamedTuple):
    """A row for each."""

    author: Ints
    topic: Ints
    score: Floats
    reasons: Ints  # for each, up to MAX_REASONS of (bag, its percentage of the evidence, the topic's of it, its size)


def lesson_of(material: Material) -> Lesson | None:
    """Stated topics if there are enough, or else what authors went on to write."""
    random = np.random.default_rng(0)
    labelled = np.flatnonzero(filled(material.stated))
    if len(hidden := random.permutation(labelled)[: int(_HIDDEN * len(labelled))][:_MOST_EXAMPLES]) >= MIN_EXAMPLES:
        seen = replace(material, stated=scaled(material.stated, ~np.isin(np.arange(material.size), hidden)))
        return Lesson("stated topics", seen, hidden, material.stated[hidden], np.ones(len(hidden)))
    if not len(days := material.wrote.day[material.wrote.day != UNDATED]):
        return None
    day = int(np.quantile(days, 1 - _HIDDEN))
    later = written_since(material, day)
    authors = random.permutation(np.flatnonzero(filled(later)))[:_MOST_EXAMPLES]
    if len(authors) < MIN_EXAMPLES:
        return None
    # A fifth of them lose their earlier articles too, to teach what the other bags are worth to one who never posts.
    seen = material.before(day)
    seen.wrote = take(seen.wrote, ~np.isin(seen.wrote.author, authors[::5]))
    since = take(material.wrote, material.wrote.day >= day)
    return Lesson(
        "later articles", seen, authors, later[authors], np.sqrt(np.bincount(since.author, since.weight))[authors]
    )


def written_since(material: Material, day: int) -> Matrix:
    """Authors by topics: the share of their articles from that day on that have it."""
    wrote, topics = material.wrote, material.article_topics.sign()
    wrote = take(wrote, (wrote.day >= day) & filled(topics)[wrote.thing])
    signed = matrix(wrote.author, wrote.thing, (material.size, topics.shape[0]), wrote.weight)
    return scaled(signed, 1 / signed.sum(axis=1).clip(min=1e-9)) @ topics


def model_of(material: Material, lesson: Lesson | None, wanted: Callable[[Bag], bool] = bool) -> PairModel:
    if lesson and (bags := list(filter(wanted, bags_of(lesson.seen)))):
        learned = learn(bags, lesson.authors, lesson.targets, lesson.say, _prior(lesson.seen))
        return replace(learned, prior=_prior(material))
    # With nothing learned, the few authors that are known say nothing of the rest.
    return PairModel(np.zeros(material.stated.shape[1], np.float32))


def _prior(material: Material) -> Floats:
    own = Evidence(material).own
    return np.asarray((own.sum(axis=0) + 0.1) / (np.count_nonzero(filled(own)) + 1), np.float32)


def interests_of(model: PairModel, bags: Sequence[Bag], size: int) -> Iterator[Interests]:
    for first in range(0, size if bags else 0, CHUNK):
        authors = slice(first, first + CHUNK)
        shares, weights = [bag.shares(authors) for bag in bags], model.weights(bags, authors)
        scores = model.scores(shares, weights)
        if any(bag.source.hint for bag in bags):
            scores *= (
                total([0 * scores, *(each for each, bag in zip(shares, bags, strict=True) if not bag.source.hint)]) > 0
            )
        best = strongest(scores, MAX_TOPICS).tocoo()
        row, topic, score = (column[best.data >= MIN_SCORE] for column in (best.row, best.col, best.data))
        if not len(row):
            continue
        held = np.array([each[row, topic] for each in shares])
        parts, sizes = held * weights[:, row], np.array([bag.size[authors][row] for bag in bags])
        top = np.argsort(-parts, axis=0, kind="stable")[:MAX_REASONS]
        columns = (np.take_along_axis(each, top, 0) for each in (100 * parts / parts.sum(axis=0), 100 * held, sizes))
        yield Interests(first + row, topic, score, np.rint([top, *columns]).astype(np.int32).T)


def renown(material: Material) -> Floats:
    """How much each author writes and is heeded. Among those with a topic, it says who leads."""
    heeded = material.wrote.author, material.follows.thing, material.answered.thing, material.listed.author
    reacted_to = np.bincount(material.reacted.thing, minlength=len(material.outlet))[material.wrote.thing]
    counts = sum(np.bincount(each, minlength=material.size) for each in heeded)
    return np.asarray(np.sqrt(1 + counts + np.bincount(material.wrote.author, reacted_to, material.size)))
