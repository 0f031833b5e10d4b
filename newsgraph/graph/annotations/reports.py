"""Store the events that articles report."""

from collections.abc import Iterator

from newsgraph.graph.annotations.excerpts import hash_and_excerpt
from newsgraph.graph.annotations.writer import ENTITY, AnnotatedArticle, MentionFields
from newsgraph.graph.store.database import Transaction, to_column

SUBJECT = "subject"  # as a role

_COLUMNS = "article, number, type, status, score, field, start, end, amount, currency, date, details, sentence, excerpt"


def write_reports(transaction: Transaction, articles: dict[int, AnnotatedArticle]) -> None:
    reports, parties = [], []
    for key, each in articles.items():
        for number, event in enumerate(each.findings.get("events") or ()):
            type, status, subject, others, *terms, details = event
            named = [(role, MentionFields(*each.mentions[at])) for role, at in [(SUBJECT, subject), *others]]
            sentence = hash_and_excerpt(each.article, event, [(it.field, it.start) for _, it in named])
            reports.append((key, number, type, status, *terms, to_column(details), *sentence))
            for rank, (role, mention) in enumerate(named):
                parties.append((key, number, rank, role, mention.field, mention.start, _fullest_name(each, mention)))
    transaction.insert_rows("reports", _COLUMNS, reports)
    transaction.insert_rows("report_parties", "article, number, rank, role, field, start, name", parties)


def _fullest_name(annotated: AnnotatedArticle, mention: MentionFields) -> str:
    """Without an entity, "Quill" is the article's "Ada Quill", unless it has a "Bo Quill" too."""
    name = " ".join(annotated.article.fields[mention.field][mention.start : mention.end].split())
    if mention.entity is not None:
        return name
    unlinked = _unlinked_names(annotated, mention.type)
    fuller = {other for other in unlinked if other.endswith(f" {name}") or other.startswith(f"{name} ")}
    return fuller.pop() if len(fuller) == 1 else name


def _unlinked_names(annotated: AnnotatedArticle, type: int) -> Iterator[str]:
    fields = annotated.article.fields
    for mention in (MentionFields(*row) for row in annotated.mentions if row[ENTITY] is None):
        if mention.type == type:
            yield " ".join(fields[mention.field][mention.start : mention.end].split())
