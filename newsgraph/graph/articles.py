"""Write articles and their mentions to the store: once each, a correction in place of what it corrects."""

from collections import Counter
from collections.abc import Sequence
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
    story: int

    def has_had(self, reading: Reading) -> bool:
        """This reading, or one with more stages."""
        return (self.models, self.facts) == reading[:2] and set(reading.stages) <= set(self.stages.split(","))


_HELD = """SELECT articles.key, id, url, title, origins.name, arrived, digest, models, facts, stages, story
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


class ArticleWriter:
    """One run of `link`. Each batch is one transaction."""

    def __init__(self, store: Store, reading: Reading, *, update: bool = False) -> None:
        self.store, self.reading, self.update = store, reading, update
        self._leads: dict[Any, int] = {}
        store.db.executescript("DROP TABLE IF EXISTS temp.met; CREATE TEMP TABLE met (article INTEGER PRIMARY KEY)")

    def write(self, articles: Sequence[Article], mentions: Sequence[Sequence[Mention]], origin: str) -> Outcome:
        outcome = Outcome()
        with self.store.write() as transaction:
            forget(transaction, "origin", origin)
            origin_key = transaction.origin(origin)
            removed = transaction.tombstones("article", (article.id for article in articles))
            # Entities may have been merged since the run pinned its revision.
            self._leads = leads_of(transaction, {mention[4] for found in mentions for mention in found})
            for at, (article, found) in enumerate(zip(articles, mentions, strict=True)):
                if article.id in removed or self._corrects_removed(article):
                    outcome.counts["removed"] += 1
                    continue
                fingerprint, held = digest(article), self._earlier(article)
                if held and held.digest == fingerprint and held.has_had(self.reading):
                    key, fate = held.key, "unchanged"
                elif held and not (held.digest == fingerprint or self.update or self._corrects(article, held)):
                    outcome.refused[at] = (
                        f"the id {article.id!r} already belongs to another article, from {held.origin}. "
                        "Keep both with --id-prefix, or replace it with --update"
                    )
                    continue
                else:
                    key = self._put(transaction, article, fingerprint, found, origin_key, held)
                    fate = "new" if not held else "relinked" if held.digest == fingerprint else "corrected"
                outcome.counts[fate] += 1
                transaction.db.execute("INSERT OR IGNORE INTO met VALUES (?)", [key])
        return outcome

    def _earlier(self, article: Article) -> _Held | None:
        db = self.store.db
        if row := db.execute(f"{_HELD} WHERE id = ?", [article.id]).fetchone():
            return _Held(*row)
        if not self._known_by_url(article):
            return None
        # Where several articles share a URL, or come in one run, only likeness tells a correction.
        sharing = [_Held(*row) for row in db.execute(f"{_HELD} WHERE url = ? LIMIT 20", [article.url])]
        if len(sharing) == 1 and not self.store.value("SELECT 1 FROM met WHERE article = ?", sharing[0].key):
            return sharing[0]
        return next((held for held in sharing if self._resembles(article, held)), None)

    @staticmethod
    def _known_by_url(article: Article) -> bool:
        """An id made from the content changes with a correction, so the URL must find the earlier version."""
        return _names_a_page(article.url) and article.id.endswith(article.content_id())

    def _corrects_removed(self, article: Article) -> bool:
        query = """SELECT 1 FROM removed_articles JOIN tombstones ON tombstones.key = tombstone
            WHERE url = ? AND kind = 'article'"""
        return bool(self.store.value(query, article.url)) and self._known_by_url(article)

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
        origin: int,
        held: _Held | None,
    ) -> int:
        db = transaction.db
        last_key = "SELECT seq FROM sqlite_sequence WHERE name = 'articles'"
        key = held.key if held else int(self.store.value(last_key) or 0) + 1
        db.execute(
            "REPLACE INTO articles VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, 0, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                key,
                article.id,
                origin,
                held.arrived if held else transaction.revision,
                fingerprint,
                self.reading.models,
                self.reading.facts,
                ",".join(self.reading.stages),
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
        lead = self._leads.get
        rows = [
            (key, field, start, end, type, lead(entity, entity), score, name, about, article.published, entity)
            for field, start, end, type, entity, score, name, about in mentions
        ]
        transaction.insert("INSERT OR FAIL INTO mentions", "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        transaction.changes.articles.add(key)
        return key
