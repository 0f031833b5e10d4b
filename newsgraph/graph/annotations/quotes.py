"""Store the direct quotations of articles."""

from typing import Any

from newsgraph.graph.annotations.writer import ENTITY, AnnotatedArticle
from newsgraph.graph.store.database import NULL, Transaction
from newsgraph.graph.store.ids import canonical_keys

_COLUMNS = """article, number, field, start, end, speaker_field, speaker_start, score, text, published,
    source_key, entity"""


def write_quotes(transaction: Transaction, articles: dict[int, AnnotatedArticle]) -> None:
    rows: list[tuple[Any, ...]] = []
    for key, (article, mentions, findings, *_) in articles.items():
        for number, (field, start, end, at, score) in enumerate(findings.get("quotes") or ()):
            said = *mentions[at][:2], score, article.fields[field][start:end], article.published or NULL
            rows.append((key, number, field, start, end, *said, mentions[at][ENTITY]))
    merged = canonical_keys(transaction, {row[-1] for row in rows})
    transaction.insert_rows("quotes", _COLUMNS, [(*row, merged.get(row[-1], row[-1])) for row in rows])
