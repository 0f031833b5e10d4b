"""Store the topics of articles."""

from collections.abc import Collection, Iterable

from newsgraph.core.findings import Topic
from newsgraph.graph.annotations.writer import AnnotatedArticle
from newsgraph.graph.store.database import Transaction

# Readers see a topic only while something has it.
IN_USE = """(articles > 0 OR EXISTS (
    SELECT 1 FROM interests CROSS JOIN authors ON authors.key = author WHERE topic = topics.key))"""


def write_topics(transaction: Transaction, articles: dict[int, AnnotatedArticle]) -> None:
    found = [(key, *it) for key, each in articles.items() for it in enumerate(each.findings.get("topics") or ())]
    keys = topic_keys(transaction, (topic for *_, topic in found))
    rows = [(article, keys[topic.id], topic.score, rank) for article, rank, topic in found]
    transaction.insert_rows("article_topics", "article, topic, score, rank", rows)


def topic_keys(transaction: Transaction, topics: Iterable[Topic]) -> dict[str, int]:
    """By id. A topic that is new gets a key."""
    db, keys, wanted = transaction.db, {}, {topic.id: (topic.name, topic.parent, topic.root) for topic in topics}
    stored = transaction.among("SELECT key, id, name, parent, root FROM topics WHERE id {}", wanted).fetchall()
    for key, id, *described in stored:
        if tuple(described) == wanted[id]:
            keys[id] = key
        else:  # another taxonomy has taken the id, and earlier articles must not change their subject with it
            former = id, f"{id}~{key}", transaction.revision
            db.execute("UPDATE topics SET id = ?2, revision = ?3 WHERE id = ?1", former)
            db.execute("UPDATE topics SET parent = ?2, revision = ?3 WHERE parent = ?1", former)
            return topic_keys(transaction, [Topic(id, name, 0, root, up) for id, (name, up, root) in wanted.items()])
    insert = "INSERT INTO topics (id, name, parent, root, revision) VALUES (?, ?, ?, ?, ?) RETURNING key"
    for id in sorted(wanted.keys() - keys):
        (keys[id],) = db.execute(insert, [id, *wanted[id], transaction.revision]).fetchone()
    return keys


def count_articles(transaction: Transaction, articles: Collection[int], sign: int) -> None:
    transaction.among(
        f"""UPDATE topics SET articles = articles + {sign} * count FROM (
            SELECT topic, count(*) AS count FROM article_topics WHERE article {{}} GROUP BY topic
        ) WHERE topic = key""",
        articles,
    )
