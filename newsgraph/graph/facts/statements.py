"""Store the relations that articles state, and say which fact each one is."""

import re
from typing import NamedTuple

from newsgraph.core.findings import Statement
from newsgraph.core.records import RELATIONS, content_hash
from newsgraph.graph.annotations.writer import AnnotatedArticle
from newsgraph.graph.store.database import NULL, Transaction

EXTRACTED = "extracted"  # the origin of the edges that they make
SYMMETRIC = ("COMPETES_WITH", "PARTNERS_WITH", "SPOUSE_OF")

_LONGEST = 500  # characters of a quote
_DATELINE = re.compile(r".{1,60}(?:\s-+\s|[–—])")
_NO_LETTER = re.compile(r"\W+")


class Triple(NamedTuple):
    """A fact, by the keys of the entities that lead."""

    head: int
    tail: int
    relation: str


def triple(head: tuple[str, int], relation: str, tail: tuple[str, int]) -> Triple:
    """Each end is an id and its key. A symmetric fact starts at the lesser id, whichever way it was said."""
    if relation in SYMMETRIC and tail < head:
        head, tail = tail, head
    return Triple(head[1], tail[1], relation)


def type_and_predicate(relation: str) -> tuple[str, str | None]:
    return (relation, None) if relation in RELATIONS else ("RELATED_TO", relation)


def write_statements(transaction: Transaction, read: dict[int, AnnotatedArticle]) -> None:
    rows = [
        (key, number, *_row(each, statement))
        for key, each in read.items()
        for number, statement in enumerate(each.findings.relations or ())
    ]
    transaction.insert("INSERT OR FAIL INTO statements", f"({', '.join('?' * 17)})", rows)


def _row(read: AnnotatedArticle, statement: Statement) -> tuple[object, ...]:
    relation, head, tail, status, score, field, start, end, *terms = statement
    places = read.mentions[head][:2], read.mentions[tail][:2]
    text = (read.article.title or "", read.article.text)[field]
    named = min((at for within, at in places if within == field and start <= at < end), default=start)
    dateline = _DATELINE.match(text, start, named)  # which each outlet writes in its own way
    sentence = content_hash(_NO_LETTER.sub("", text[dateline.end() if dateline else start : end].lower()))
    terms = [NULL if term is None else term for term in terms]
    quote = _quote(text, start, end, named)
    return relation, *places[0], *places[1], status, score, field, start, end, *terms, sentence, quote


def _quote(text: str, start: int, end: int, named: int) -> str:
    first = max(start, min(named - _LONGEST // 5, end - _LONGEST))
    last = min(end, first + _LONGEST)
    return " ".join(f"{'… ' * (first > start)}{text[first:last]}{' …' * (last < end)}".split())
