"""Store the events that articles report."""

from newsgraph.graph.annotations.excerpts import hash_and_excerpt
from newsgraph.graph.annotations.full_names import FullNames
from newsgraph.graph.annotations.writer import AnnotatedArticle, MentionFields
from newsgraph.graph.store.database import Transaction, to_column

SUBJECT = "subject"  # as a role

_COLUMNS = "article, number, type, status, score, field, start, end, amount, currency, date, details, sentence, excerpt"


def write_reports(transaction: Transaction, articles: dict[int, AnnotatedArticle]) -> None:
    reports, parties = [], []
    for key, each in articles.items():
        names = FullNames(each)
        for number, event in enumerate(each.findings.get("events") or ()):
            type, status, subject, others, *terms, details = event
            named = [(role, MentionFields(*each.mentions[at])) for role, at in [(SUBJECT, subject), *others]]
            sentence = hash_and_excerpt(each.article, event, [(it.field, it.start) for _, it in named])
            reports.append((key, number, type, status, *terms, to_column(details), *sentence))
            for rank, (role, mention) in enumerate(named):
                parties.append((key, number, rank, role, mention.field, mention.start, names.fullest(mention)))
    transaction.insert_rows("reports", _COLUMNS, reports)
    transaction.insert_rows("report_parties", "article, number, rank, role, field, start, name", parties)
