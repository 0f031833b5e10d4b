"""Keep what was found in articles, and all that follows from it, in step with them."""

from collections.abc import Collection, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from newsgraph.core.findings import Findings
from newsgraph.core.records import Article, Mention
from newsgraph.graph.store.database import NULL, Transaction, to_json
from newsgraph.graph.store.ids import canonical_keys

# Each has an `article` column. Their rows are replaced, removed and restored with the article.
FINDING_TABLES = ("mentions", "gists", "aspects", "article_topics", "statements")


class AnnotatedArticle(NamedTuple):
    """An article with what the pipeline made of it."""

    article: Article
    mentions: Sequence[Mention]
    findings: Findings
    language: str | None  # as given, or else as detected
    decided: int


def write_mentions(transaction: Transaction, read: dict[int, AnnotatedArticle]) -> None:
    # Entities may have been merged since the run pinned its revision.
    leads: dict[Any, int] = canonical_keys(
        transaction, {mention[4] for each in read.values() for mention in each.mentions}
    )
    lead = leads.get
    rows: list[tuple[object, ...]] = []
    spellings: dict[int, str] = {}
    for key, (article, mentions, findings, *_) in read.items():
        fields, published = (article.title or "", article.text), article.published or NULL
        opinions = findings.sentiment
        own, overall = (opinions.mentions, opinions.entities) if opinions else (repeat(NULL), repeat(NULL))
        rows += [
            (key, field, start, end, type, lead(entity, entity), score, name, about, published, entity, sentiment, tone)
            for (field, start, end, type, entity, score, name, about), sentiment, tone in zip(
                mentions, own, overall, strict=False
            )
        ]
        spellings |= {name: fields[field][start:end] for field, start, end, _, _, _, name, _ in mentions}
    transaction.insert("INSERT OR FAIL INTO mentions", f"({', '.join('?' * 13)})", rows)
    transaction.insert("INSERT OR IGNORE INTO spellings", "(?, ?)", sorted(spellings.items()))


def write_analysis(transaction: Transaction, read: dict[int, AnnotatedArticle]) -> None:
    gists, aspects = [], []
    for key, (_, _, found, *_) in read.items():
        opinions = found.sentiment
        if opinions or found.phrases or found.summary:
            lists = (to_json(each) if each else NULL for each in (found.phrases, found.summary))
            gists.append((key, opinions.article if opinions else NULL, *lists))
        if opinions:
            aspects += [(key, field, start, end, name, it) for name, it, field, start, end in opinions.aspects]
    transaction.insert("INSERT OR FAIL INTO gists", "(?, ?, ?, ?)", gists)
    transaction.insert("INSERT OR IGNORE INTO aspects", "(?, ?, ?, ?, ?, ?)", aspects)


def erase_findings(transaction: Transaction, articles: Collection[int]) -> None:
    for table in FINDING_TABLES:
        transaction.among(f"DELETE FROM {table} WHERE article {{}}", articles)
