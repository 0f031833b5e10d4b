"""Write articles and their mentions to the store: once each, a correction in place of what it corrects."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

from newsgraph.core.records import DEFAULT_EFFORT, EFFORTS, Article, Effort, content_hash
from newsgraph.graph.annotations import writer
from newsgraph.graph.annotations.quotes import write_quotes
from newsgraph.graph.annotations.reports import write_reports
from newsgraph.graph.annotations.topics import write_topics
from newsgraph.graph.annotations.writer import ANNOTATION_TABLES, EFFORT, AnnotatedArticle, MentionFields
from newsgraph.graph.articles import hooks
from newsgraph.graph.articles.duplicates import join_story
from newsgraph.graph.facts.statements import write_statements
from newsgraph.graph.store.database import AMONG, Outcome, Store, Transaction, to_column, to_json
from newsgraph.graph.store.tombstones import drop_tombstone, hashed_url

ALIKE = 0.6  # the share of words in common from which a text is a version of another
CURRENT_AT = "max(entity_revision, checked_revision)"  # the revision that an article's links are known to fit
# Whether an article lacks one of the stages in the third of a stamp's columns. It may have others, such as a user's.
LACKS_A_STAGE = """EXISTS (SELECT 1 FROM json_each('["' || replace(?3, ',', '","') || '"]')
    WHERE NOT instr(',' || stages || ',', ',' || value || ','))"""
_COLUMNS = """key, origin, arrived, story, content_hash, model_version, entity_revision, stages, overrides_hash,
    effort, id, title, url, published, author, source, language, properties"""
_WRITERS = (
    writer.write_mentions,
    writer.write_maybes,
    writer.write_analysis,
    write_topics,
    write_statements,
    write_reports,
    write_quotes,
)
_SEE = "INSERT OR IGNORE INTO seen (article) VALUES (?)"  # notes that this run has had it
_STORED = f"""SELECT articles.key, id, url, title, origins.name, arrived, story, content_hash, overrides_hash,
    model_version, entity_revision, stages, {EFFORT} FROM articles JOIN origins ON origins.key = origin"""


class RunStamp(NamedTuple):
    """What decided an article's mentions, besides its text."""

    model_version: str
    entity_revision: int
    stages: tuple[str, ...]

    def as_columns(self) -> tuple[str, int, str]:
        return self.model_version, self.entity_revision, ",".join(self.stages)


class _StoredVersion(NamedTuple):
    key: int
    id: str
    url: str | None
    title: str | None
    origin: str
    arrived: int
    story: int
    content_hash: int
    overrides_hash: int
    model_version: str
    entity_revision: int
    stages: str
    effort: Effort


def alike(text: str, other: str) -> bool:
    words, others = Counter(text.lower().split()), Counter(other.lower().split())
    return 2 * (words & others).total() >= ALIKE * (words.total() + others.total())


def _names_a_page(url: str | None) -> bool:
    """A site's front page, or a placeholder, is the URL of many articles and identifies none."""
    try:
        parts = urlsplit(url or "")
    except ValueError:
        return False
    return bool(parts.netloc and (parts.path.strip("/") or parts.query))


def _known_by_url(article: Article) -> bool:
    """An id made from the content changes with a correction, so the URL must find the earlier version."""
    return _names_a_page(article.url) and article.id.endswith(article.content_id())


def earlier_ids(store: Store, article: Article) -> list[str]:
    """The ids under which the store may hold this article, or a version that it corrects."""
    if _known_by_url(article) and not store.value("SELECT 1 FROM articles WHERE id = ?", article.id):
        return [article.id, *store.column("SELECT id FROM articles WHERE url = ? LIMIT 20", article.url)]
    return [article.id]


def is_behind(store: Store) -> bool:
    """Whether the entities have changed since the first article was linked or checked."""
    return bool(store.value(f"SELECT {CURRENT_AT} < ? FROM articles LIMIT 1", store.entity_revision))


def stored_articles(store: Store, keys: Iterable[int]) -> Iterator[tuple[int, Article]]:
    """As much of each as linking needs. One that was removed meanwhile is left out."""
    query = "SELECT text, id, title, published, language FROM articles JOIN texts ON article = key WHERE key = ?"
    for key in keys:
        for text, id, title, published, language in store.db.execute(query, [key]).fetchall():
            yield key, Article(text, id, title, published=published, language=language)


def stored_effort(store: Store, article: Article) -> Effort:
    effort: Effort | None = store.value(f"SELECT {EFFORT} FROM articles WHERE id = ?", article.id)
    return effort or DEFAULT_EFFORT


def usual_effort(store: Store, newest: int) -> Effort:
    """That of most of the newest articles."""
    query = f"""SELECT used FROM (SELECT {EFFORT} AS used FROM articles ORDER BY key DESC LIMIT ?)
        GROUP BY used ORDER BY count(*) DESC"""
    effort: Effort | None = store.value(query, newest)
    return effort or DEFAULT_EFFORT


class ArticleWriter:
    """One run of `link`. Each batch is one transaction. An article read with less than `effort` is outdated."""

    def __init__(self, store: Store, stamp: RunStamp, *, update: bool = False, effort: Effort | None = None) -> None:
        self.store, self.stamp, self.update, self.effort = store, stamp, update, effort
        self._written: dict[int, AnnotatedArticle] = {}
        store.temp_table("seen", "(article INTEGER PRIMARY KEY)")

    def effort_for(self, article: Article, overrides_hash: int) -> Effort:
        """The one that was asked for, or else its own. What replaces a stored version has no less than that had."""
        if not (stored := self._earlier(article)):
            return self.effort or DEFAULT_EFFORT
        if self.effort and self._is_current(stored, content_hash(article), overrides_hash):
            return self.effort  # it is read only for its record
        return self._due_effort(stored)

    def write(self, batch: Sequence[AnnotatedArticle], origin: str) -> Outcome:
        outcome = Outcome()
        with self._batch() as transaction:
            drop_tombstone(transaction, "origin", origin)
            origin_key = transaction.origin(origin)
            removed = transaction.tombstones("article", (each.article.id for each in batch))
            for at, (article, _, _, _, overrides_hash, *_) in enumerate(batch):
                if article.id in removed or self._corrects_removed(article):
                    outcome.counts["removed"] += 1
                    continue
                hashed, stored = content_hash(article), self._earlier(article)
                if stored and self._is_current(stored, hashed, overrides_hash):
                    key, result = stored.key, "unchanged"
                elif stored and not (stored.content_hash == hashed or self.update or self._corrects(article, stored)):
                    outcome.refuse_id(at, article.id, f"another article, from {stored.origin}")
                    continue
                else:
                    key = self._put(transaction, batch[at], hashed, origin_key, stored)
                    self._written[key] = batch[at]
                    result = "new" if not stored else "relinked" if stored.content_hash == hashed else "corrected"
                outcome.counts[result] += 1
                transaction.db.execute(_SEE, [key])
        return outcome

    def counts_if_held(self, articles: Sequence[Article], hash_at: Callable[[int], int]) -> dict[str, int] | None:
        """Their mentions by outcome, events and quotes, if the store has every one just as this run would leave it."""
        keys = []
        for at, article in enumerate(articles):
            stored = self._earlier(article)
            if not stored or not self._is_current(stored, content_hash(article), hash_at(at)):
                return None
            keys.append(stored.key)
        self.store.db.executemany(_SEE, zip(keys))
        query = f"""SELECT count(*) AS mentions, count(entity) AS linked,
            (SELECT count(*) FROM maybes WHERE article {AMONG} AND rank = 0) AS unsure,
            (SELECT count(*) FROM reports WHERE article {AMONG}) AS events,
            (SELECT count(*) FROM quotes WHERE article {AMONG}) AS quotes
            FROM mentions WHERE article {AMONG}"""
        return self.store.rows(query, *[to_json(keys)] * 4)[0]

    def rewrite(self, batch: Sequence[AnnotatedArticle]) -> int:
        """Replace stored articles' annotations, unless they were corrected meanwhile. Returns how many changed."""
        update = """UPDATE articles SET (model_version, entity_revision, stages, overrides_hash, effort)
            = (?, ?, ?, ?, ?), checked_revision = 0 WHERE id = ? AND title IS ? AND published IS ?
            AND (SELECT text FROM texts WHERE article = key) = ? RETURNING key"""
        stored = "SELECT field, start, end, entity FROM mentions WHERE article = ?"
        changed, stamp = 0, self.stamp.as_columns()
        with self._batch() as transaction:
            for each in batch:
                same = each.article.id, each.article.title, each.article.published, each.article.text
                links = {(it.field, it.start, it.end, it.entity) for it in map(MentionFields._make, each.mentions)}
                read = *stamp, each.overrides_hash, each.effort
                for (key,) in transaction.db.execute(update, [*read, *same]).fetchall():
                    changed += set(transaction.db.execute(stored, [key])) != links
                    self._written[key] = each
            _delete_annotations(transaction, self._written)
        return changed

    @contextmanager
    def _batch(self) -> Iterator[Transaction]:
        """At its end, what was found in the articles that it wrote is stored all at once."""
        with self.store.write() as transaction:
            self._written = {}
            yield transaction
            for write in _WRITERS:
                write(transaction, self._written)
            hooks.after_write(transaction, self._written)
            transaction.changes.articles.update(self._written)

    def _is_current(self, stored: _StoredVersion, hashed: int, overrides_hash: int) -> bool:
        """Whether it is stored as this run would leave it, or with more stages or effort."""
        has = stored.content_hash, stored.overrides_hash, stored.model_version, stored.entity_revision, stored.effort
        due = hashed, overrides_hash, self.stamp.model_version, self.stamp.entity_revision, self._due_effort(stored)
        return has == due and set(self.stamp.stages) <= set(stored.stages.split(","))

    def _due_effort(self, stored: _StoredVersion) -> Effort:
        return max(stored.effort, self.effort or stored.effort, key=EFFORTS.index)

    def _earlier(self, article: Article) -> _StoredVersion | None:
        db = self.store.db
        if row := db.execute(f"{_STORED} WHERE id = ?", [article.id]).fetchone():
            return _StoredVersion(*row)
        if not _known_by_url(article):
            return None
        # Where several articles share a URL, or come in one run, only likeness tells a correction.
        sharing = [_StoredVersion(*row) for row in db.execute(f"{_STORED} WHERE url = ? LIMIT 20", [article.url])]
        if len(sharing) == 1 and not self.store.value("SELECT 1 FROM seen WHERE article = ?", sharing[0].key):
            return sharing[0]
        return next((stored for stored in sharing if self._resembles(article, stored)), None)

    def _corrects_removed(self, article: Article) -> bool:
        query = """SELECT 1 FROM removed_articles JOIN tombstones ON tombstones.key = tombstone
            WHERE url IN (?, ?) AND kind = 'article'"""
        return bool(self.store.value(query, article.url, hashed_url(article.url))) and _known_by_url(article)

    def _corrects(self, article: Article, stored: _StoredVersion) -> bool:
        return (article.url == stored.url and _names_a_page(article.url)) or self._resembles(article, stored)

    def _resembles(self, article: Article, stored: _StoredVersion) -> bool:
        text = self.store.value("SELECT text FROM texts WHERE article = ?", stored.key)
        return alike(f"{article.title or ''} {article.text}", f"{stored.title or ''} {text}")

    def _put(
        self,
        transaction: Transaction,
        annotated: AnnotatedArticle,
        hashed: int,
        origin: int,
        stored: _StoredVersion | None,
    ) -> int:
        db, article = transaction.db, annotated.article
        last_key = "SELECT seq FROM sqlite_sequence WHERE name = 'articles'"
        key = stored.key if stored else int(self.store.value(last_key) or 0) + 1
        if stored and key not in self._written:
            _delete_annotations(transaction, [key])
        story = stored.story if stored and stored.content_hash == hashed else join_story(db, key, article.text)
        arrived = stored.arrived if stored else transaction.revision
        provenance = key, origin, arrived, story, hashed, *self.stamp.as_columns(), annotated.overrides_hash
        given = article.id, article.title, article.url, article.published, article.author, article.source
        row = *provenance, annotated.effort, *given, annotated.language, to_column(article.properties)
        transaction.insert_rows("articles", _COLUMNS, [row], "REPLACE")
        db.execute("REPLACE INTO texts (article, text) VALUES (?, ?)", [key, article.text])
        if stored and stored.id != article.id:
            db.execute("UPDATE decisions SET article = ? WHERE article = ?", [article.id, stored.id])
        return key


def _delete_annotations(transaction: Transaction, articles: Collection[int]) -> None:
    hooks.before_delete(transaction, articles)
    for table in ANNOTATION_TABLES:
        transaction.among(f"DELETE FROM {table} WHERE article {{}}", articles)
