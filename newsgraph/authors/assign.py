"""`authors`: work out every author's topics, and store them in place of the last run's."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec
import numpy as np

from newsgraph.authors.bags import bags_of
from newsgraph.authors.inputs import AuthorData
from newsgraph.authors.interests import MAX_REASONS, Interests, examples_of, influence_of, interests_of, model_of
from newsgraph.authors.read_store import StoredAuthors, read_authors
from newsgraph.core.findings import Topic
from newsgraph.core.records import OnProgress, Progress
from newsgraph.graph.annotations.topics import topic_keys
from newsgraph.graph.authors.authorship import ALL_AUTHORS
from newsgraph.graph.store.database import Store, Transaction
from newsgraph.stages.topics.stage import TopicStage

_STATED = 0  # the key of this bag
_BagNames = list[tuple[str, str, str]]  # of each: its source, its network and the wording of its reason


@dataclass
class AuthorsReport:
    authors: int
    with_topics: int = 0
    interests: int = 0
    learned_from: list[str] = field(default_factory=list)  # empty where the default weights were used


def assign_topics(store: Store, topic_stage: TopicStage, progress: OnProgress) -> AuthorsReport:
    progress(Progress("Reading the authors"))
    stored = read_authors(store, topic_stage)
    report, names = AuthorsReport(stored.data.size), [("stated", "", "stated for them")]
    found = list(_stated(stored.data))
    # Labels from outside the taxonomy are predicted apart: no article has them, so they would discredit writing.
    for topics in (~stored.foreign, stored.foreign):
        if topics.any() and report.authors:
            found += _inferred(stored.data.within(topics), names, report, progress)
    with store.write() as transaction:
        _write(transaction, stored, found, names, progress)
    report.interests = store.value("SELECT count(*) FROM interests")
    report.with_topics = store.value("SELECT count(DISTINCT author) FROM interests")
    return report


def _stated(data: AuthorData) -> Iterator[Interests]:
    cells = data.stated.tocoo()
    reasons = np.zeros((cells.nnz, MAX_REASONS, 4), np.int32)
    reasons[:, 0] = _STATED, 100, 100, 1
    yield Interests(cells.row, cells.col, cells.data, reasons)


def _inferred(data: AuthorData, names: _BagNames, report: AuthorsReport, progress: OnProgress) -> Iterator[Interests]:
    """Adds its bags to `names`, and numbers them by their positions there."""
    progress(Progress("Weighing the sources"))
    examples = examples_of(data)
    model = model_of(data, examples)
    report.learned_from += [examples.name] if examples and model.bags else []
    del examples
    bags, first = list(bags_of(data)), len(names)
    names += [(bag.source.name, bag.network, bag.source.reason) for bag in bags]
    for interests in interests_of(model, bags, data.size):
        interests.reasons[:, :, 0] += first
        done = int(interests.author[-1]) + 1
        progress(Progress("Finding topics", done, "authors", done / data.size))
        yield interests


def _write(
    transaction: Transaction, stored: StoredAuthors, found: list[Interests], names: _BagNames, progress: OnProgress
) -> None:
    used = np.unique(np.concatenate([each.topic for each in found]))
    by_id = {topic.id: topic for topic in stored.topics}
    topics = [stored.topics[at] for at in used.tolist() if at not in stored.topic_keys]
    keys = topic_keys(transaction, [each for topic in topics for each in _lineage(topic, by_id)])
    topic_key = np.array([stored.topic_keys.get(at) or keys.get(it.id, 0) for at, it in enumerate(stored.topics)], int)
    influence = influence_of(stored.data)
    transaction.db.execute("DELETE FROM bags")
    transaction.db.execute("DELETE FROM interests")
    transaction.insert_rows("bags", "key, name, network, reason", [(key, *name) for key, name in enumerate(names)])
    # An index is made much faster after its rows than along with them.
    (index,) = transaction.db.execute("SELECT sql FROM sqlite_schema WHERE name = 'interests_by_topic'").fetchone()
    transaction.db.execute("DROP INDEX interests_by_topic")
    for done, interests in enumerate(found):
        progress(Progress("Storing topics", fraction=done / len(found)))
        score = interests.score.astype(np.float64)
        weighted = score * influence[interests.author]
        columns = stored.authors[interests.author], topic_key[interests.topic], score.round(3), weighted.round(3)
        rows = list(zip(*(column.tolist() for column in columns), _reasons(interests), strict=True))
        transaction.insert_rows("interests", "author, topic, score, influence, reasons", rows, "IGNORE")
    transaction.db.execute(index)
    transaction.changes.articles.add(ALL_AUTHORS)


def _lineage(topic: Topic, by_id: dict[str, Topic]) -> list[Topic]:
    return [topic, *(_lineage(by_id[topic.parent], by_id) if topic.parent in by_id else ())]


def _reasons(interests: Interests) -> list[str]:
    """As JSON, without those that count for next to nothing."""
    counts = (interests.reasons[:, :, 1] >= 5).sum(axis=1).clip(min=1)
    texts = np.empty(len(counts), object)
    for count in np.unique(counts).tolist():
        lines = msgspec.json.Encoder().encode_lines(interests.reasons[counts == count, :count].tolist())
        texts[counts == count] = lines.decode().splitlines()
    return list(texts)
