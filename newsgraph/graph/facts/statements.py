"""Store the relations that articles state."""

from newsgraph.core.findings import Statement
from newsgraph.graph.annotations.excerpts import hash_and_excerpt
from newsgraph.graph.annotations.writer import AnnotatedArticle, MentionFields
from newsgraph.graph.store.database import NULL, Transaction

EXTRACTED = "extracted"  # the origin of the edges that they make

_COLUMNS = """article, number, relation, head_field, head_start, tail_field, tail_start, status, score,
    field, start, end, amount, currency, date, sentence, excerpt"""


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
    terms = [NULL if term is None else term for term in terms]
    sentence = hash_and_excerpt(annotated.article, statement, ends)
    return relation, *ends[0], *ends[1], status, score, field, start, end, *terms, *sentence
