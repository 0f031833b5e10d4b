"""Read back what the pipeline made of a stored article."""

import json
from collections.abc import Callable
from functools import partial
from math import nan
from typing import Any

from newsgraph.core.findings import Aspect, SentimentResult, Statement, Topic
from newsgraph.core.records import Article
from newsgraph.graph.annotations.writer import EFFORT, AnnotatedArticle, Maybes, MentionFields
from newsgraph.graph.store.database import Store


def read_annotated(store: Store, key: int, article: Article) -> AnnotatedArticle:
    query = f"SELECT stages, overrides_hash, {EFFORT} FROM articles WHERE key = ?"
    ((stages, overrides_hash, effort),) = store.db.execute(query, [key])
    rows = map(MentionFields._make, store.db.execute(_of("mentions", MentionFields, "field, start"), [key]))
    mentions = [row._replace(relevance=nan) if row.relevance is None else row for row in rows]
    as_json = dict(store.db.execute("SELECT stage, result FROM stage_results WHERE article = ?", [key]))
    findings = {
        name: json.loads(as_json[name]) if name in as_json else _READERS[name](store, key)
        for name in stages.split(",")
        if name in as_json or name in _READERS
    }
    maybes = _maybes(store, key, mentions)
    return AnnotatedArticle(article, mentions, findings, article.language, overrides_hash, effort, maybes)


def _maybes(store: Store, key: int, mentions: list[MentionFields]) -> Maybes:
    position, maybes = {(each.field, each.start): at for at, each in enumerate(mentions)}, dict[int, list[int]]()
    query = "SELECT field, start, entity FROM maybes WHERE article = ? ORDER BY field, start, rank"
    for field, start, entity in store.db.execute(query, [key]):
        maybes.setdefault(position[field, start], []).append(entity)
    return maybes


def _of(table: str, row: Any, order: str) -> str:
    """The query for one article's rows, with the columns that a named tuple has."""
    return f"SELECT {', '.join(row._fields)} FROM {table} WHERE article = ? ORDER BY {order}"


def _statements(store: Store, key: int) -> list[Statement]:
    before = "(SELECT count(*) FROM mentions WHERE article = said.article AND (field, start) < ({0}_field, {0}_start))"
    ends = f"{before.format('head')} AS head, {before.format('tail')} AS tail"
    table = f"(SELECT *, relation AS type, {ends} FROM statements AS said)"
    return list(map(Statement._make, store.db.execute(_of(table, Statement, "number"), [key])))


def _sentiment(store: Store, key: int) -> SentimentResult:
    query = "SELECT {} FROM mentions WHERE article = ? ORDER BY field, start"
    mentions, entities = (store.column(query.format(column), key) for column in ("sentiment", "tone"))
    aspects = list(map(Aspect._make, store.db.execute(_of("aspects", Aspect, "field, start"), [key])))
    article = store.value("SELECT sentiment FROM article_analysis WHERE article = ?", key)
    return SentimentResult(article, mentions, entities, aspects)


def _topics(store: Store, key: int) -> list[Topic]:
    order = "rank, score DESC, parent NOT NULL, id"  # what format 1 stored has no rank
    return list(
        map(Topic._make, store.db.execute(_of("article_topics JOIN topics ON key = topic", Topic, order), [key]))
    )


def _listed(column: str, store: Store, key: int) -> Any:
    return json.loads(store.value(f"SELECT {column} FROM article_analysis WHERE article = ?", key) or "[]")


# One for each of the writer's IN_OWN_TABLES.
_READERS: dict[str, Callable[[Store, int], Any]] = {
    "relations": _statements,
    "sentiment": _sentiment,
    "topics": _topics,
    "phrases": partial(_listed, "phrases"),
    "summary": partial(_listed, "summary"),
}
