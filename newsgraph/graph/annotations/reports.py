"""Store the events that articles report."""

from collections import defaultdict
from functools import cached_property

from newsgraph.graph.annotations.excerpts import hash_and_excerpt
from newsgraph.graph.annotations.writer import ENTITY, AnnotatedArticle, MentionFields
from newsgraph.graph.store.database import Transaction, to_column

SUBJECT = "subject"  # as a role

_COLUMNS = "article, number, type, status, score, field, start, end, amount, currency, date, details, sentence, excerpt"
_Words = tuple[str, ...]


def write_reports(transaction: Transaction, articles: dict[int, AnnotatedArticle]) -> None:
    reports, parties = [], []
    for key, each in articles.items():
        names = _Names(each)
        for number, event in enumerate(each.findings.get("events") or ()):
            type, status, subject, others, *terms, details = event
            named = [(role, MentionFields(*each.mentions[at])) for role, at in [(SUBJECT, subject), *others]]
            sentence = hash_and_excerpt(each.article, event, [(it.field, it.start) for _, it in named])
            reports.append((key, number, type, status, *terms, to_column(details), *sentence))
            for rank, (role, mention) in enumerate(named):
                parties.append((key, number, rank, role, mention.field, mention.start, names.fullest(mention)))
    transaction.insert_rows("reports", _COLUMNS, reports)
    transaction.insert_rows("report_parties", "article, number, rank, role, field, start, name", parties)


class _Names:
    """Without an entity, "Quill" is the article's "Ada Quill", unless it has a "Bo Quill" too."""

    def __init__(self, annotated: AnnotatedArticle) -> None:
        self.annotated = annotated

    def fullest(self, mention: MentionFields) -> str:
        words = self._words(mention)
        fuller = self._fuller.get((mention.type, words), ()) if mention.entity is None else ()
        return " ".join(min(fuller) if len(fuller) == 1 else words)

    def _words(self, mention: MentionFields) -> _Words:
        return tuple(self.annotated.article.fields[mention.field][mention.start : mention.end].split())

    @cached_property
    def _fuller(self) -> dict[tuple[int, _Words], set[_Words]]:
        """The names without an entity, by their type and their first or last words."""
        fuller = defaultdict(set)
        for mention in (MentionFields(*row) for row in self.annotated.mentions if row[ENTITY] is None):
            words = self._words(mention)
            for part in (part for at in range(1, len(words)) for part in (words[:at], words[at:])):
                fuller[mention.type, part].add(words)
        return fuller
