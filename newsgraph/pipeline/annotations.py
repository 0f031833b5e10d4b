"""What the pipeline found in a batch, as columns, and as the records that users get."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from math import isnan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Floats, Ints, group_offsets
from newsgraph.core.findings import SENTIMENTS, Findings, SentimentResult, Statement
from newsgraph.core.records import RELEVANT, TYPES, Article, Json
from newsgraph.graph.annotations.writer import AnnotatedArticle
from newsgraph.graph.index.layout import Index
from newsgraph.linking.linker import UNLINKED
from newsgraph.text.articles import TITLE, fields_of, text_number

EXPLAIN = "explain"  # asked for like a stage


class Mentions(NamedTuple):
    """A row for each, by article and then in order."""

    article: Ints
    field: Ints
    start: Ints
    end: Ints
    type: Ints
    entity: Ints
    score: Floats
    name_key: Ints
    relevance: Floats  # of its entity to its article; NaN if it has none, or the stage did not run
    candidates: NDArray[np.object_]  # its explanation, if one was asked for


class Annotations(NamedTuple):
    found: Mentions
    findings: list[Findings]
    languages: list[str | None]
    words: int
    decided: list[int]  # for each article, the fingerprint of the overrides that were applied

    @property
    def entity(self) -> Ints:
        return self.found.entity

    def of(self, articles: Sequence[Article]) -> list[AnnotatedArticle]:
        """As the store takes them."""
        article, *columns, _ = self.found
        field, start, end, type, entity, score, name_key, about = (column.tolist() for column in columns)
        entity = [None if key == UNLINKED else key for key in entity]
        rows = list(zip(field, start, end, type, entity, score, name_key, about, strict=True))
        mentions = (rows[start:end] for start, end in pairwise(group_offsets(article, len(articles)).tolist()))
        return list(map(AnnotatedArticle, articles, mentions, self.findings, self.languages, self.decided))


def records_of(
    articles: Sequence[Article], annotations: Annotations, index: Index, stages: Collection[str]
) -> Iterator[Json]:
    found = annotations.found
    keys, which = np.unique(found.entity, return_inverse=True)
    linked = keys[keys != UNLINKED]
    ids: list[str | None] = [*[None] * (len(keys) - len(linked)), *index.entities.id.texts(linked)]
    names = dict(zip(reversed(ids), reversed(index.entities.name.texts(linked)), strict=False))
    entity_ids = np.array(ids, np.object_)[which].tolist()
    mentions = _mentions(articles, found, entity_ids, EXPLAIN in stages)
    ratings = found.relevance.tolist()
    bounds = pairwise(group_offsets(found.article, len(articles)).tolist())
    each = zip(articles, annotations.languages, annotations.findings, bounds, strict=True)
    for article, language, findings, (first, last) in each:
        rated = dict(zip(entity_ids[first:last], ratings[first:last], strict=True))
        entities = [_entity(id, names[id], rating) for id, rating in rated.items() if id is not None]
        record = {"id": article.id, "language": language, "mentions": mentions[first:last], "entities": entities}
        _add_findings(record, article, findings, stages)
        yield record


def _mentions(articles: Sequence[Article], found: Mentions, ids: list[str | None], explained: bool) -> list[Json]:
    fields = fields_of(articles)
    columns = (each.tolist() for each in (text_number(found.article, found.field), found.start, found.end, found.type))
    mentions: list[Json] = [
        {"start": start, "end": end, "text": fields[at][start:end], "type": TYPES[type], "entity": id, "score": score}
        for id, score, at, start, end, type in zip(ids, found.score.tolist(), *columns, strict=True)
    ]
    for row in np.flatnonzero(found.field == TITLE).tolist():
        mentions[row]["field"] = "title"
    if explained:
        for mention, candidates in zip(mentions, found.candidates, strict=True):
            mention["candidates"] = candidates
    return mentions


def _entity(id: str, name: str, rating: float) -> Json:
    if isnan(rating):
        return {"id": id, "name": name}
    return {"id": id, "name": name, "relevance": rating, "relevant": rating >= RELEVANT}


def _add_findings(record: Json, article: Article, findings: Findings, stages: Collection[str]) -> None:
    """A stage that did not run has no key. One that has no model for the language has null."""
    if "relations" in stages:
        record["relations"] = findings.relations and [_relation(each, record) for each in findings.relations]
    if "sentiment" in stages:
        _add_sentiment(record, article, findings.sentiment)
    if "topics" in stages:
        record["topics"] = findings.topics and [topic._asdict() for topic in findings.topics]
    if "phrases" in stages:
        record["phrases"] = findings.phrases
    if "summary" in stages:
        record["summary"] = findings.summary and [
            {"start": start, "end": end, "text": article.text[start:end]} for start, end in findings.summary
        ]


def _relation(statement: Statement, record: Json) -> Json:
    ends = record["mentions"][statement.head], record["mentions"][statement.tail]
    head, tail = ({key: end[key] for key in ("start", "end", "field", "text", "entity") if key in end} for end in ends)
    terms = {"amount": statement.amount, "currency": statement.currency, "date": statement.date}
    return {
        "type": statement.type,
        "head": head,
        "tail": tail,
        "status": statement.status,
        "score": statement.score,
        "evidence": _offsets(statement.field, statement.start, statement.end),
    } | {name: value for name, value in terms.items() if value is not None}


def _add_sentiment(record: Json, article: Article, sentiment: SentimentResult | None) -> None:
    mentions, entities = record["mentions"], record["entities"]
    if sentiment is None:
        for each in (record, *mentions, *entities):
            each["sentiment"] = None
        return
    record["sentiment"] = SENTIMENTS[sentiment.article]
    overall = {}
    for mention, own, of_entity in zip(mentions, sentiment.mentions, sentiment.entities, strict=True):
        mention["sentiment"], overall[mention["entity"]] = SENTIMENTS[own], of_entity
    for entity in entities:
        entity["sentiment"] = SENTIMENTS[overall[entity["id"]]]
    if sentiment.aspects:
        fields = article.fields
        record["aspects"] = [
            {
                "aspect": name,
                **_offsets(field, start, end),
                "text": fields[field][start:end],
                "sentiment": SENTIMENTS[it],
            }
            for name, it, field, start, end in sentiment.aspects
        ]


def _offsets(field: int, start: int, end: int) -> Json:
    return {"start": start, "end": end} | ({"field": "title"} if field == TITLE else {})
