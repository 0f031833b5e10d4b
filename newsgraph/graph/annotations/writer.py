"""Write the mentions and the analysis of articles."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple

from newsgraph.core.findings import Findings
from newsgraph.core.records import Article, Mention
from newsgraph.graph.store.database import NULL, Transaction, to_json
from newsgraph.graph.store.ids import canonical_keys

# Each has an `article` column. Their rows are replaced, removed and restored with the article.
ANNOTATION_TABLES = ("mentions", "article_analysis", "aspects", "article_topics", "statements")


class AnnotatedArticle(NamedTuple):
    """An article with what the pipeline made of it."""

    article: Article
    mentions: Sequence[Mention]
    findings: Findings
    language: str | None  # as given, or else as detected
    overrides_hash: int


class MentionFields(NamedTuple):
    """The fields of a `Mention`, which for speed is a plain tuple."""

    field: int
    start: int
    end: int
    type: int
    entity: int | None
    score: float
    name_key: int
    relevance: float


_ENTITY = MentionFields._fields.index("entity")
_MENTION_COLUMNS = "article, field, start, end, type, entity, score, name_key, relevance, published, source_key"


def write_mentions(transaction: Transaction, articles: dict[int, AnnotatedArticle]) -> None:
    # Entities may have been merged since the run pinned its revision.
    linked: set[Any] = {mention[_ENTITY] for each in articles.values() for mention in each.mentions}
    merged: dict[Any, int] = canonical_keys(transaction, linked)
    rows, spellings = [], {}
    for key, (article, mentions, findings, *_) in articles.items():
        fields, published, found = article.fields, article.published or NULL, findings.sentiment
        sentiments = zip(found.mentions, found.entities, strict=False) if found else repeat((NULL, NULL))
        for (field, start, end, type, entity, score, name, relevance), both in zip(mentions, sentiments, strict=False):
            canonical = merged.get(entity, entity)
            rows.append((key, field, start, end, type, canonical, score, name, relevance, published, entity, *both))
            spellings[name] = fields[field][start:end]
    transaction.insert_rows("mentions", f"{_MENTION_COLUMNS}, sentiment, tone", rows)
    transaction.insert_rows("spellings", "name_key, text", sorted(spellings.items()), "IGNORE")


def write_analysis(transaction: Transaction, articles: dict[int, AnnotatedArticle]) -> None:
    rows, aspects = [], []
    for key, (_, _, found, *_) in articles.items():
        if (sentiment := found.sentiment) or found.phrases or found.summary:
            lists = (to_json(each) if each else NULL for each in (found.phrases, found.summary))
            rows.append((key, sentiment.article if sentiment else NULL, *lists))
        aspects += [(key, *aspect) for aspect in sentiment.aspects] if sentiment else []
    transaction.insert_rows("article_analysis", "article, sentiment, phrases, summary", rows)
    transaction.insert_rows("aspects", "article, aspect, sentiment, field, start, end", aspects, "IGNORE")
