"""Write articles and their mentions to the store: once each, a correction in place of what it corrects."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

from newsgraph.core.records import Article, content_hash
from newsgraph.graph.annotations.topics import write_topics
from newsgraph.graph.annotations.writer import AnnotatedArticle, erase_findings, write_analysis, write_mentions
from newsgraph.graph.articles import hooks
from newsgraph.graph.articles.duplicates import join_story
from newsgraph.graph.entities.writer import Outcome
from newsgraph.graph.facts.statements import write_statements
from newsgraph.graph.maintenance.remove import forget, trace_of
from newsgraph.graph.store.database import AMONG, Store, Transaction, to_column, to_json

ALIKE = 0.6  # the share of words in common from which a text is a version of another


class RunStamp(NamedTuple):
    """What decided an article's mentions, besides its text."""

    models: str
    facts: int
    stages: tuple[str, ...]


class _Held(NamedTuple):
    key: int
    id: str
    url: str | None
    title: str | None
    origin: str
    arrived: int
    content_hash: int
    models: str
    facts: int
    stages: str
    decided: int
    story: int

    def has_had(self, reading: RunStamp) -> bool:
        """This reading, or one with more stages."""
        return (self.models, self.facts) == reading[:2] and set(reading.stages) <= set(self.stages.split(","))


_HELD = """SELECT articles.key, id, url, title, origins.name, arrived, digest, models, facts, stages, decided, story
    FROM articles JOIN origins ON origins.key = origin"""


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
        sharing = store.db.execute("SELECT id FROM articles WHERE url = ? LIMIT 20", [article.url])
        return [article.id, *(id for (id,) in sharing)]
    return [article.id]


def is_behind(store: Store) -> bool:
    """Whether the entities have changed since the first article was linked or checked."""
    return bool(store.value("SELECT max(facts, checked) < ? FROM articles LIMIT 1", store.entity_revision))


def stored_articles(store: Store, keys: Iterable[int]) -> Iterator[tuple[int, Article]]:
    """As much of each as linking needs. One that was removed meanwhile is left out."""
    query = "SELECT text, id, title, published, language FROM articles JOIN texts ON article = key WHERE key = ?"
    for key in keys:
        for text, id, title, published, language in store.db.execute(query, [key]).fetchall():
            yield key, Article(text, id, title, published=published, language=language)


class ArticleWriter:
    """One run of `link`. Each batch is one transaction."""

    def __init__(self, store: Store, reading: RunStamp, *, update: bool = False) -> None:
        self.store, self.reading, self.update = store, reading, update
        self._written: dict[int, AnnotatedArticle] = {}
        store.db.executescript("DROP TABLE IF EXISTS temp.met; CREATE TEMP TABLE met (article INTEGER PRIMARY KEY)")

    def write(self, read: Sequence[AnnotatedArticle], origin: str) -> Outcome:
        outcome = Outcome()
        with self._batch() as transaction:
            forget(transaction, "origin", origin)
            origin_key = transaction.origin(origin)
            removed = transaction.tombstones("article", (each.article.id for each in read))
            for at, (article, *_, decided) in enumerate(read):
                if article.id in removed or self._corrects_removed(article):
                    outcome.counts["removed"] += 1
                    continue
                fingerprint, held = content_hash(article), self._earlier(article)
                if held and self._is_current(held, fingerprint, decided):
                    key, fate = held.key, "unchanged"
                elif held and not (held.content_hash == fingerprint or self.update or self._corrects(article, held)):
                    outcome.refused[at] = (
                        f"the id {article.id!r} already belongs to another article, from {held.origin}. "
                        "Keep both with --id-prefix, or replace it with --update"
                    )
                    continue
                else:
                    key = self._put(transaction, read[at], fingerprint, origin_key, held)
                    self._written[key] = read[at]
                    fate = "new" if not held else "relinked" if held.content_hash == fingerprint else "corrected"
                outcome.counts[fate] += 1
                transaction.db.execute("INSERT OR IGNORE INTO met VALUES (?)", [key])
        return outcome

    def counts_if_held(self, articles: Sequence[Article], decided: Callable[[int], int]) -> tuple[int, int] | None:
        """Their mentions and links, if the store has every one just as this run would leave it."""
        keys = []
        for at, article in enumerate(articles):
            held = self._earlier(article)
            if not held or not self._is_current(held, content_hash(article), decided(at)):
                return None
            keys.append((held.key,))
        self.store.db.executemany("INSERT OR IGNORE INTO met VALUES (?)", keys)
        query = f"SELECT count(*), count(entity) FROM mentions WHERE article {AMONG}"
        mentions, linked = self.store.db.execute(query, [to_json([key for (key,) in keys])]).fetchone()
        return mentions, linked

    def reread(self, read: Sequence[AnnotatedArticle]) -> int:
        """Replace what was found in stored articles, unless they were corrected meanwhile. Returns how many changed."""
        update = """UPDATE articles SET models = ?, facts = ?, stages = ?, decided = ?, checked = 0
            WHERE id = ? AND title IS ? AND published IS ? AND (SELECT text FROM texts WHERE article = key) = ?
            RETURNING key"""
        held = "SELECT field, start, end, entity FROM mentions WHERE article = ?"
        changed, reading = 0, (*self.reading[:2], ",".join(self.reading.stages))
        with self._batch() as transaction:
            for each in read:
                article = each.article
                same = article.id, article.title, article.published, article.text
                for (key,) in transaction.db.execute(update, [*reading, each.decided, *same]).fetchall():
                    changed += set(transaction.db.execute(held, [key])) != {(*m[:3], m[4]) for m in each.mentions}
                    self._written[key] = each
            hooks.withdraw(transaction, self._written)
            erase_findings(transaction, self._written)
        return changed

    @contextmanager
    def _batch(self) -> Iterator[Transaction]:
        """At its end, what was found in the articles that it wrote is stored all at once."""
        with self.store.write() as transaction:
            self._written = {}
            yield transaction
            for write in (write_mentions, write_analysis, write_topics, write_statements):
                write(transaction, self._written)
            hooks.enter(transaction, self._written)
            transaction.changes.articles.update(self._written)

    def _is_current(self, held: _Held, fingerprint: int, decided: int) -> bool:
        return held.content_hash == fingerprint and held.has_had(self.reading) and held.decided == decided

    def _earlier(self, article: Article) -> _Held | None:
        db = self.store.db
        if row := db.execute(f"{_HELD} WHERE id = ?", [article.id]).fetchone():
            return _Held(*row)
        if not _known_by_url(article):
            return None
        # Where several articles share a URL, or come in one run, only likeness tells a correction.
        sharing = [_Held(*row) for row in db.execute(f"{_HELD} WHERE url = ? LIMIT 20", [article.url])]
        if len(sharing) == 1 and not self.store.value("SELECT 1 FROM met WHERE article = ?", sharing[0].key):
            return sharing[0]
        return next((held for held in sharing if self._resembles(article, held)), None)

    def _corrects_removed(self, article: Article) -> bool:
        query = """SELECT 1 FROM removed_articles JOIN tombstones ON tombstones.key = tombstone
            WHERE url IN (?, ?) AND kind = 'article'"""
        return bool(self.store.value(query, article.url, trace_of(article.url))) and _known_by_url(article)

    def _corrects(self, article: Article, held: _Held) -> bool:
        return (article.url == held.url and _names_a_page(article.url)) or self._resembles(article, held)

    def _resembles(self, article: Article, held: _Held) -> bool:
        text = self.store.value("SELECT text FROM texts WHERE article = ?", held.key)
        return alike(f"{article.title or ''} {article.text}", f"{held.title or ''} {text}")

    def _put(
        self,
        transaction: Transaction,
        read: AnnotatedArticle,
        fingerprint: int,
        origin: int,
        held: _Held | None,
    ) -> int:
        db, article = transaction.db, read.article
        last_key = "SELECT seq FROM sqlite_sequence WHERE name = 'articles'"
        key = held.key if held else int(self.store.value(last_key) or 0) + 1
        if held and key not in self._written:
            hooks.withdraw(transaction, [key])
            erase_findings(transaction, [key])
        db.execute(
            "REPLACE INTO articles VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                key,
                article.id,
                origin,
                held.arrived if held else transaction.revision,
                fingerprint,
                self.reading.models,
                self.reading.facts,
                ",".join(self.reading.stages),
                read.decided,
                article.title,
                article.url,
                article.published,
                article.author,
                article.source,
                read.language,
                to_column(article.properties),
                held.story if held and held.content_hash == fingerprint else join_story(db, key, article.text),
            ),
        )
        db.execute("REPLACE INTO texts VALUES (?, ?)", [key, article.text])
        if held and held.id != article.id:
            db.execute("UPDATE decisions SET article = ? WHERE article = ?", [article.id, held.id])
        return key
