"""Write articles and their mentions to the store: once each, a correction in place of what it corrects."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from newsgraph.graph.facts import Outcome
from newsgraph.graph.ids import leads_of
from newsgraph.graph.removal import forget
from newsgraph.graph.store import Store, Transaction, to_column
from newsgraph.graph.stories import join_story
from newsgraph.records import Article, Mention, digest

ALIKE = 0.6  # the share of words in common from which a text is a version of another


class Reading(NamedTuple):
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
    digest: int
    models: str
    facts: int
    stages: str
    decided: int
    story: int

    def has_had(self, reading: Reading) -> bool:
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
    return bool(store.value("SELECT max(facts, checked) < ? FROM articles LIMIT 1", store.facts_revision))


def stored_articles(store: Store, keys: Iterable[int]) -> Iterator[tuple[int, Article]]:
    """As much of each as linking needs. One that was removed meanwhile is left out."""
    query = "SELECT text, id, title, published, language FROM articles JOIN texts ON article = key WHERE key = ?"
    for key in keys:
        for text, id, title, published, language in store.db.execute(query, [key]).fetchall():
            yield key, Article(text, id, title, published=published, language=language)


class ArticleWriter:
    """One run of `link`. Each batch is one transaction."""

    def __init__(self, store: Store, reading: Reading, *, update: bool = False) -> None:
        self.store, self.reading, self.update = store, reading, update
        self._leads: dict[Any, int] = {}
        self._spellings: dict[int, str] = {}
        store.db.executescript("DROP TABLE IF EXISTS temp.met; CREATE TEMP TABLE met (article INTEGER PRIMARY KEY)")

    def write(
        self, articles: Sequence[Article], mentions: Sequence[Sequence[Mention]], decided: Sequence[int], origin: str
    ) -> Outcome:
        outcome = Outcome()
        with self._batch(mentions) as transaction:
            forget(transaction, "origin", origin)
            origin_key = transaction.origin(origin)
            removed = transaction.tombstones("article", (article.id for article in articles))
            for at, (article, found) in enumerate(zip(articles, mentions, strict=True)):
                if article.id in removed or self._corrects_removed(article):
                    outcome.counts["removed"] += 1
                    continue
                fingerprint, held = digest(article), self._earlier(article)
                if held and held.digest == fingerprint and held.has_had(self.reading) and held.decided == decided[at]:
                    key, fate = held.key, "unchanged"
                elif held and not (held.digest == fingerprint or self.update or self._corrects(article, held)):
                    outcome.refused[at] = (
                        f"the id {article.id!r} already belongs to another article, from {held.origin}. "
                        "Keep both with --id-prefix, or replace it with --update"
                    )
                    continue
                else:
                    key = self._put(transaction, article, fingerprint, found, decided[at], origin_key, held)
                    fate = "new" if not held else "relinked" if held.digest == fingerprint else "corrected"
                outcome.counts[fate] += 1
                transaction.db.execute("INSERT OR IGNORE INTO met VALUES (?)", [key])
        return outcome

    def reread(self, articles: Sequence[Article], mentions: Sequence[Sequence[Mention]], decided: Sequence[int]) -> int:
        """Replace the mentions of stored articles, unless they were corrected meanwhile. Returns how many changed."""
        update = """UPDATE articles SET models = ?, facts = ?, stages = ?, decided = ?, checked = 0
            WHERE id = ? AND title IS ? AND published IS ? AND (SELECT text FROM texts WHERE article = key) = ?
            RETURNING key"""
        delete = "DELETE FROM mentions WHERE article = ? RETURNING field, start, end, entity"
        changed, reading = 0, (*self.reading[:2], ",".join(self.reading.stages))
        with self._batch(mentions) as transaction:
            for article, found, rulings in zip(articles, mentions, decided, strict=True):
                same = article.id, article.title, article.published, article.text
                for (key,) in transaction.db.execute(update, [*reading, rulings, *same]).fetchall():
                    changed += set(transaction.db.execute(delete, [key])) != {(*each[:3], each[4]) for each in found}
                    self._put_mentions(transaction, key, article, found)
        return changed

    @contextmanager
    def _batch(self, mentions: Sequence[Sequence[Mention]]) -> Iterator[Transaction]:
        with self.store.write() as transaction:
            # Entities may have been merged since the run pinned its revision.
            self._leads = leads_of(transaction, {mention[4] for found in mentions for mention in found})
            self._spellings = {}
            yield transaction
            transaction.insert("INSERT OR IGNORE INTO spellings", "(?, ?)", sorted(self._spellings.items()))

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
            WHERE url = ? AND kind = 'article'"""
        return bool(self.store.value(query, article.url)) and _known_by_url(article)

    def _corrects(self, article: Article, held: _Held) -> bool:
        return (article.url == held.url and _names_a_page(article.url)) or self._resembles(article, held)

    def _resembles(self, article: Article, held: _Held) -> bool:
        text = self.store.value("SELECT text FROM texts WHERE article = ?", held.key)
        return alike(f"{article.title or ''} {article.text}", f"{held.title or ''} {text}")

    def _put(
        self,
        transaction: Transaction,
        article: Article,
        fingerprint: int,
        mentions: Sequence[Mention],
        decided: int,
        origin: int,
        held: _Held | None,
    ) -> int:
        db = transaction.db
        last_key = "SELECT seq FROM sqlite_sequence WHERE name = 'articles'"
        key = held.key if held else int(self.store.value(last_key) or 0) + 1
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
                decided,
                article.title,
                article.url,
                article.published,
                article.author,
                article.source,
                article.language,
                to_column(article.properties),
                held.story if held and held.digest == fingerprint else join_story(db, key, article.text),
            ),
        )
        db.execute("REPLACE INTO texts VALUES (?, ?)", [key, article.text])
        if held:
            db.execute("DELETE FROM mentions WHERE article = ?", [key])
            if held.id != article.id:
                db.execute("UPDATE decisions SET article = ? WHERE article = ?", [article.id, held.id])
        self._put_mentions(transaction, key, article, mentions)
        return key

    def _put_mentions(self, transaction: Transaction, key: int, article: Article, mentions: Sequence[Mention]) -> None:
        lead, fields = self._leads.get, (article.title or "", article.text)
        rows = [
            (key, field, start, end, type, lead(entity, entity), score, name, about, article.published, entity)
            for field, start, end, type, entity, score, name, about in mentions
        ]
        transaction.insert("INSERT OR FAIL INTO mentions", "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        self._spellings |= {name: fields[field][start:end] for field, start, end, _, _, _, name, _ in mentions}
        transaction.changes.articles.add(key)
