"""One edge for each fact that articles state. The work is the same however much evidence a fact has already."""

from collections.abc import Collection

from newsgraph.graph.decisions.stored import REVIEW_IS_REMOVED
from newsgraph.graph.facts.aggregate import aggregate
from newsgraph.graph.facts.statements import EXTRACTED
from newsgraph.graph.facts.withholding import judge, judge_rivals, log_deal
from newsgraph.graph.store.database import Transaction, from_column
from newsgraph.graph.store.triples import KEY_OF_TRIPLE, Triple, triple, type_and_predicate

# A weaker statement, or one with an uncertain link, is in its article's record but makes no edge. So too for events.
MIN_SCORE, MIN_LINK = 0.95, 0.7
_SURE = f"said.score >= {MIN_SCORE} AND min(head.score, tail.score) >= {MIN_LINK}"
_SURE_IN_FORMAT_1 = "said.score >= 0.8 AND min(head.score, tail.score) >= 0.6"  # whose edges stay as they were
_LINKED = f"""SELECT said.article, number, relation, sentence, coalesce(articles.published, ''), arrived,
        head_id.id, head_id.key, tail_id.id, tail_id.key
    FROM statements AS said CROSS JOIN articles ON articles.key = said.article
    CROSS JOIN mentions AS head ON (head.article, head.field, head.start) = (said.article, head_field, head_start)
    CROSS JOIN mentions AS tail ON (tail.article, tail.field, tail.start) = (said.article, tail_field, tail_start)
    CROSS JOIN ids AS head_id ON head_id.key = head.entity CROSS JOIN ids AS tail_id ON tail_id.key = tail.entity
    WHERE said.article {{}} AND head.entity != tail.entity AND iif(effort IS NULL, {_SURE_IN_FORMAT_1}, {_SURE})"""
_INSERT_FIRST_REPORT = """INSERT INTO first_reports
    (edge, sentence, article, number, story, published, status, has_amount, has_date)
    SELECT edge, evidence.sentence, article, number, story, evidence.published, status, amount NOT NULL, date NOT NULL
    FROM evidence CROSS JOIN statements USING (article, number) CROSS JOIN articles ON key = article
    WHERE edge = ? AND evidence.sentence = ?
    ORDER BY evidence.published = '', evidence.published, evidence.article, evidence.number LIMIT 1"""


def before_delete(transaction: Transaction, articles: Collection[int]) -> None:
    gone = transaction.among("DELETE FROM evidence WHERE article {} RETURNING edge, sentence", articles)
    _update_first_reports(transaction, set(gone))


def after_write(transaction: Transaction, articles: Collection[int], *, news: bool = True) -> None:
    """Unless it is `news`, a fact that they bring counts from when its article arrived."""
    db, keys, rows = transaction.db, dict[Triple, int](), []
    for article, number, relation, sentence, published, arrived, *ends in transaction.among(_LINKED, articles):
        fact = triple((ends[0], ends[1]), relation, (ends[2], ends[3]))
        if fact not in keys:
            stored = db.execute(KEY_OF_TRIPLE, fact).fetchone()
            keys[fact] = stored[0] if stored else _add(transaction, fact, transaction.revision if news else arrived)
        rows.append((article, number, keys[fact], sentence, published))
    if rows:
        transaction.origin(EXTRACTED)
        transaction.insert_rows("evidence", "article, number, edge, sentence, published", rows, "IGNORE")
        _update_first_reports(transaction, {row[2:4] for row in rows})


def after_merge(transaction: Transaction, articles: Collection[int]) -> None:
    """After their mentions have moved to other entities."""
    before_delete(transaction, articles)
    after_write(transaction, articles, news=False)


def rebuild(transaction: Transaction) -> None:
    db = transaction.db
    db.execute("DELETE FROM evidence")
    db.execute("DELETE FROM first_reports")
    db.execute("DELETE FROM consulted")
    blank = "UPDATE extracted SET sentences = 0, stories = 0, properties = NULL RETURNING key"
    transaction.at_end[reaggregate].update(*db.execute(blank))
    articles = db.execute("SELECT DISTINCT article FROM statements")
    while batch := articles.fetchmany(10_000):
        after_write(transaction, [key for (key,) in batch], news=False)


def reaggregate(transaction: Transaction, edges: Collection[int]) -> None:
    """Make these edges what their evidence says, and log those that differ."""
    db = transaction.db
    query = f"""SELECT key, head, tail, relation, sentences, stories, revision, status, since, properties, (
        SELECT iif(holds AND {REVIEW_IS_REMOVED}, NULL, holds) FROM edge_decisions
        WHERE (head, tail, relation) = (edge.head, edge.tail, edge.relation)
        ORDER BY decision DESC) FROM extracted AS edge WHERE key {{}}"""
    update = """UPDATE extracted SET (revision, accepted, status, score, since, properties) = (?, ?, ?, ?, ?, ?)
        WHERE key = ?"""
    transaction.at_end[judge].update(edges)
    for key, *row, accepted in transaction.among(query, edges).fetchall():
        fact, (sentences, stories, revision, *stored) = Triple(*row[:3]), row[3:]
        status = properties = None
        if not sentences:
            db.execute("DELETE FROM extracted WHERE key = ?", [key])
            log_deal(transaction, fact)
        else:
            status, score, since, properties = aggregate(db, key, sentences, stories, accepted)
            if stored == [status, since, properties]:
                continue
            revision = revision if stored[0] in (None, status) else transaction.revision
            db.execute(update, [revision, accepted, status, score, since, properties, key])
        transaction.changes.extracted.add(fact[:2])
        if _standing(status, properties) != _standing(stored[0], stored[2]):
            judge_rivals(transaction, fact)


def _standing(status: str | None, properties: str | None) -> object:
    """All of an edge that bears on its rivals: nothing, if one story says that it holds."""
    held = from_column(properties)
    several = held.get("stories", 0) > 1
    return (status, several, held.get("review")) if several or status == "past" else None


def _add(transaction: Transaction, fact: Triple, revision: int) -> int:
    insert = "INSERT INTO extracted (head, tail, relation, type, predicate, revision) VALUES (?, ?, ?, ?, ?, ?)"
    return transaction.db.execute(insert, [*fact, *type_and_predicate(fact.relation), revision]).lastrowid or 0


def _update_first_reports(transaction: Transaction, sentences: set[tuple[int, int]]) -> None:
    """Each is an edge and a sentence whose evidence has changed."""
    transaction.db.executemany("DELETE FROM first_reports WHERE edge = ? AND sentence = ?", sentences)
    transaction.db.executemany(_INSERT_FIRST_REPORT, sentences)
    # Only at the end, so that an article that is read again leaves its edges as they were.
    transaction.at_end[reaggregate].update(edge for edge, _ in sentences)
