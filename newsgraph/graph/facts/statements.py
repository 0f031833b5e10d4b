"""Store the relations that articles state."""

import re

from newsgraph.core.findings import Statement
from newsgraph.core.records import content_hash
from newsgraph.graph.annotations.writer import AnnotatedArticle, MentionFields
from newsgraph.graph.store.database import NULL, Transaction

EXTRACTED = "extracted"  # the origin of the edges that they make

_COLUMNS = """article, number, relation, head_field, head_start, tail_field, tail_start, status, score,
    field, start, end, amount, currency, date, sentence, quote"""
_LONGEST = 500  # characters of a quote
_DATELINE = re.compile(r".{1,60}(?:\s-+\s|[–—])")
_NO_LETTER = re.compile(r"\W+")


def write_statements(transaction: Transaction, articles: dict[int, AnnotatedArticle]) -> None:
    rows = [
        (key, number, *_row(each, statement))
        for key, each in articles.items()
        for number, statement in enumerate(each.findings.get("relations") or ())
    ]
    transaction.insert_rows("statements", _COLUMNS, rows)


def _row(annotated: AnnotatedArticle, statement: Statement) -> tuple[object, ...]:
    relation, head, tail, status, score, field, start, end, *terms = statement
    ends = [(each.field, each.start) for each in (MentionFields(*annotated.mentions[at]) for at in (head, tail))]
    text = annotated.article.fields[field]
    named = min((at for within, at in ends if within == field and start <= at < end), default=start)
    dateline = _DATELINE.match(text, start, named)  # which each outlet writes in its own way
    sentence = content_hash(_NO_LETTER.sub("", text[dateline.end() if dateline else start : end].lower()))
    terms = [NULL if term is None else term for term in terms]
    quote = _quote(text, start, end, named)
    return relation, *ends[0], *ends[1], status, score, field, start, end, *terms, sentence, quote


def _quote(text: str, start: int, end: int, named: int) -> str:
    first = max(start, min(named - _LONGEST // 5, end - _LONGEST))
    last = min(end, first + _LONGEST)
    return " ".join(f"{'… ' * (first > start)}{text[first:last]}{' …' * (last < end)}".split())
