"""`authors`: work out every author's topics, and store them in place of the last run's."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec
import numpy as np

from newsgraph.authors.bags import bags_of
from newsgraph.authors.inputs import Material
from newsgraph.authors.interests import MAX_REASONS, Interests, interests_of, lesson_of, model_of, renown
from newsgraph.authors.read_store import Stock, read_stock
from newsgraph.core.arrays import Floats
from newsgraph.core.findings import Topic
from newsgraph.core.records import OnProgress, Progress
from newsgraph.graph.annotations.topics import topic_keys
from newsgraph.graph.authors.authorship import ALL_AUTHORS
from newsgraph.graph.store.database import Store, Transaction
from newsgraph.stages.topics.stage import TopicStage

_STATED = 0  # the key of this bag


@dataclass
class AuthorsReport:
    authors: int
    with_topics: int = 0
    interests: int = 0
    learned_from: list[str] = field(default_factory=list)  # empty where the default weights were used


def assign_topics(store: Store, classifier: TopicStage, progress: OnProgress) -> AuthorsReport:
    progress(Progress("Reading the authors"))
    stock = read_stock(store, classifier)
    report, names = AuthorsReport(stock.material.size), [("stated", "", "stated for them")]
    found = list(_stated(stock.material))
    # Labels from outside the taxonomy are foretold apart: no article has them, so they would discredit what is written.
    for family in (~stock.foreign, stock.foreign):
        if family.any() and report.authors:
            found += _inferred(stock.material.within(family), names, report, progress)
    with store.write() as transaction:
        _write(transaction, stock, found, names, progress)
    report.interests = store.value("SELECT count(*) FROM interests")
    report.with_topics = store.value("SELECT count(DISTINCT author) FROM interests")
    return report


def _stated(material: Material) -> Iterator[Interests]:
    cells = material.stated.tocoo()
    reasons = np.zeros((cells.nnz, MAX_REASONS, 4), np.int32)
    reasons[:, 0] = _STATED, 100, 100, 1
    yield Interests(cells.row, cells.col, cells.data, reasons)


def _inferred(
    material: Material, names: list[tuple[str, str, str]], report: AuthorsReport, progress: OnProgress
) -> Iterator[Interests]:
    """Adds its bags to `names`, and numbers them by their places there."""
    progress(Progress("Weighing the sources"))
    lesson = lesson_of(material)
    model = model_of(material, lesson)
    report.learned_from += [lesson.name] if lesson and model.bags else []
    del lesson
    bags, first = list(bags_of(material)), len(names)
    names += [(bag.source.name, bag.network, bag.source.reason) for bag in bags]
    for interests in interests_of(model, bags, material.size):
        interests.reasons[:, :, 0] += first
        done = int(interests.author[-1]) + 1
        progress(Progress("Finding topics", done, "authors", done / material.size))
        yield interests


def _write(
    transaction: Transaction,
    stock: Stock,
    found: list[Interests],
    names: list[tuple[str, str, str]],
    progress: OnProgress,
) -> None:
    used = np.unique(np.concatenate([each.topic for each in found]))
    by_id = {topic.id: topic for topic in stock.topics}
    topics = [stock.topics[at] for at in used.tolist() if at not in stock.topic_keys]
    keys = topic_keys(transaction, [each for topic in topics for each in _lineage(topic, by_id)])
    topic_key = np.array(
        [stock.topic_keys.get(at) or keys.get(each.id, 0) for at, each in enumerate(stock.topics)], int
    )
    popularity_pct = renown(stock.material)
    transaction.db.execute("DELETE FROM bags")
    transaction.db.execute("DELETE FROM interests")
    transaction.insert("INSERT INTO bags", "(?, ?, ?, ?)", [(key, *name) for key, name in enumerate(names)])
    # An index is made much faster after its rows than along with them.
    (index,) = transaction.db.execute("SELECT sql FROM sqlite_schema WHERE name = 'interests_by_topic'").fetchone()
    transaction.db.execute("DROP INDEX interests_by_topic")
    for done, interests in enumerate(found):
        progress(Progress("Storing topics", fraction=done / len(found)))
        columns = stock.authors[interests.author], topic_key[interests.topic], *_rounded(interests, popularity_pct)
        rows = list(zip(*(column.tolist() for column in columns), _reasons(interests), strict=True))
        transaction.insert("INSERT OR IGNORE INTO interests", "(?, ?, ?, ?, ?)", rows)
    transaction.db.execute(index)
    transaction.changes.articles.add(ALL_AUTHORS)


def _lineage(topic: Topic, by_id: dict[str, Topic]) -> list[Topic]:
    return [topic, *(_lineage(by_id[topic.parent], by_id) if topic.parent in by_id else ())]


def _rounded(interests: Interests, popularity_pct: Floats) -> tuple[Floats, Floats]:
    score = interests.score.astype(np.float64)
    return score.round(3), (score * popularity_pct[interests.author]).round(3)


def _reasons(interests: Interests) -> list[str]:
    """As JSON, without those that count for next to nothing."""
    counts = (interests.reasons[:, :, 1] >= 5).sum(axis=1).clip(min=1)
    texts = np.empty(len(counts), object)
    for count in np.unique(counts).tolist():
        lines = msgspec.json.Encoder().encode_lines(interests.reasons[counts == count, :count].tolist())
        texts[counts == count] = lines.decode().splitlines()
    return list(texts)
