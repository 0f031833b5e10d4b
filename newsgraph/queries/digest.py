"""What is new about some entities: their stories, and the events and edges that articles have added."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from newsgraph.core.errors import BadInput, option
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.queries.dates import iso_date, minute_of, published_between
from newsgraph.queries.entities.coverage import ABOUT
from newsgraph.queries.events import EventFilter, event_keys, events_of
from newsgraph.queries.facts import fact_keys, fact_of
from newsgraph.queries.labels import entities_of, headlines_of
from newsgraph.queries.listing import list_articles
from newsgraph.queries.subsidiaries import with_subsidiaries
from newsgraph.queries.trends import latest_day
from newsgraph.queries.types.briefing import Briefing, Digest, DigestSection
from newsgraph.queries.types.common import Headline

LAST = "last"
RECENT = 30  # days by which an article may trail the latest and still be news

Item = int | str  # as in the table `digest_items`


class _Start(NamedTuple):
    """As in the table `digest_starts`. Without a revision, only the date of publication counts."""

    revision: int | None
    article: int | None
    since: str | None


class Digester:
    """Reads one digest, within one snapshot, and knows what to remember once that is delivered."""

    def __init__(
        self, store: Store, name: str, since: str | date, until: str | date | None, subsidiaries: bool
    ) -> None:
        self.subsidiaries, self.until = subsidiaries, iso_date(until, "until") if until else None
        self.store, self.name, self.is_last = store, name, since == LAST
        self.day, self.listed, self.starts = latest_day(store) or 0, set[Item](), dict[int, _Start]()
        self.last: int = (self.is_last and store.value("SELECT revision FROM digests WHERE name = ?", name)) or 0
        if self.is_last and until:
            raise BadInput(f"{option('until')} needs a date in {option('since')}")
        if self.is_last:
            self.since = date.fromordinal(max(self.day - RECENT, 1)).isoformat()
        else:
            self.since = minute_of(since, "since").isoformat(timespec="minutes").removesuffix("T00:00")
        self.end = published_between(self.since, until)[1]
        self.now = _Start(store.revision, store.value("SELECT coalesce(max(key), 0) FROM articles"), self.since)

    def read(self, entities: Iterable[int], limit: int) -> Digest:
        """Of the entities that have news, those with the most come first."""
        from newsgraph.queries.briefing import briefing

        store, named = self.store, entities_of(self.store, dict.fromkeys(entities))
        self.starts = self._starts(named)
        sections, news = list[DigestSection](), dict[int, list[int]]()
        for key, entity in named.items():
            start = self.starts[key]
            group = with_subsidiaries(store, key) if self.subsidiaries else [key]
            stories = self._untold(self._stories(group, start))
            edges = self._untold({item: it for each in group for item, it in self._edges(each, start).items()})
            happened = self._untold({item: it for each in group for item, it in self._events(each, start).items()})
            if stories or edges or happened:
                news[key] = list(stories.values())
                articles = list_articles(store, self._take(stories, limit), key)
                events = events_of(store, self._take(happened, limit))
                facts = [fact_of(store, each) for each in self._take(edges, limit)]
                more = len(stories) - len(articles)
                sections.append({**entity, "articles": articles, "more": more, "events": events, "edges": facts})
        sections.sort(key=lambda each: (-len(each["articles"]) - each["more"] - len(each["edges"]), each["name"]))
        opening = briefing(store, list(named), news, sections, self._days(), self.subsidiaries)
        last = datetime.fromtimestamp(self.last // 10**6, UTC)
        return {
            "name": self.name,
            "since": self.since,
            "until": self.until,
            "arrived_after": f"{last:%Y-%m-%dT%H:%MZ}" if self.last else None,
            "undated": self.is_last,
            "watched": len(named),
            **opening,
            "entities": sections,
            "cited": self._cited(opening, sections),
        }

    def remember(self, *, catch_up: bool) -> None:
        """With `catch_up`, what it had no room for counts as told too."""
        starts = dict.fromkeys(self.starts, self.now._replace(since=None)) if catch_up else self.starts
        with self.store.write() as transaction:
            transaction.db.execute("REPLACE INTO digests VALUES (?, ?, ?)", [self.name, self.now.revision, self.day])
            rows = [(self.name, entity, *start) for entity, start in starts.items()]
            transaction.insert_rows("digest_starts", "digest, entity, revision, article, since", rows, "REPLACE")
            transaction.insert_rows("digest_items", "digest, item", [(self.name, it) for it in self.listed], "IGNORE")

    def _cited(self, opening: Briefing, sections: list[DigestSection]) -> dict[str, Headline]:
        ids = [said["article"] for it in sections for claim in it["events"] for said in claim["evidence"]]
        ids += [said["article"] for it in sections for claim in it["edges"] for said in claim["evidence"]]
        ids += [quote["article"] for quote in opening["quotes"]]
        ids += [article["id"] for change in opening["changes"] for article in change["evidence"]]
        return headlines_of(self.store, ids)

    def _days(self) -> range:
        """Those in which volume, tone and share of voice are counted. With `last`, from the latest day of the last."""
        from newsgraph.queries.signals.days import first_day

        first = max(minute_of(self.since, "since").toordinal(), first_day(self.store) or self.day + 1)
        if self.last:
            first = max(first, self.store.value("SELECT day FROM digests WHERE name = ?", self.name))
        last = min(minute_of(self.until, "until", end=True).toordinal(), self.day) if self.until else self.day
        return range(first, last + 1)

    def _starts(self, entities: Iterable[int]) -> dict[int, _Start]:
        if not self.is_last:
            return dict.fromkeys(entities, _Start(None, None, self.since))
        query = "SELECT entity, revision, article, since FROM digest_starts WHERE digest = ?"
        known = {entity: _Start(*start) for entity, *start in self.store.db.execute(query, [self.name])}
        first = self.now
        if self.last:  # an entity that is new to it is owed all that has arrived since then too
            query = "SELECT key FROM articles WHERE arrived <= ? ORDER BY key DESC"
            # Format 1 did not note what a digest had listed.
            first = _Start(self.last, self.store.value(query, self.last) or 0, self.since if known else None)
        return {entity: known.get(entity, first) for entity in entities}

    def _untold(self, found: dict[Item, int]) -> dict[Item, int]:
        query = f"SELECT item FROM digest_items WHERE digest = ? AND item {AMONG}"
        told = set(self.store.column(query, self.name, to_json(list(found))) if self.is_last and found else ())
        return {item: key for item, key in found.items() if item not in told}

    def _take(self, found: dict[Item, int], limit: int) -> list[int]:
        self.listed.update(islice(found, limit))
        return list(islice(found.values(), limit))

    def _stories(self, entities: list[int], start: _Start) -> dict[Item, int]:
        """The first article of each. Recent news comes first, then what has just arrived, then the most relevant."""
        rows = self.store.db.execute(
            f"""SELECT key, story, key > :article OR :since NOT NULL, coalesce(published >= :recent, 1),
            arrived > :last, relevance FROM (
                SELECT article, max(relevance) AS relevance FROM mentions
                WHERE entity IN (SELECT value FROM json_each(:entities)) AND {ABOUT}
                AND (published >= :since OR :article NOT NULL AND (article > :article OR published IS NULL)
                    OR :since IS NULL) AND coalesce(published, '') <= :end GROUP BY article
            ) CROSS JOIN articles ON key = article ORDER BY published IS NULL, published, key""",
            {
                "entities": to_json(entities),
                "recent": self.since,
                "last": self.last,
                "end": self.end,
                **start._asdict(),
            },
        ).fetchall()
        told, firsts = {story for _, story, is_owed, *_ in rows if not is_owed}, dict[int, tuple[float, ...]]()
        for key, story, _, is_recent, is_new, relevance in rows:
            if story not in told:
                firsts.setdefault(story, (is_recent, is_new, relevance or 0, key))
        return {story: int(rank[-1]) for story, rank in sorted(firsts.items(), key=itemgetter(1), reverse=True)}

    def _edges(self, entity: int, start: _Start) -> dict[Item, int]:
        period = partial(fact_keys, since=start.since, until=self.until, undated=not self.until)
        keys = period(self.store, entity, new=True) if start.since else []
        keys += fact_keys(self.store, entity, new=True, after_revision=start.revision) if start.revision else []
        return self._items("printf('%d %s %d %s', head, relation, tail, status) FROM extracted", keys)

    def _events(self, entity: int, start: _Start) -> dict[Item, int]:
        """The most reported first."""
        dated = EventFilter(entity, since=start.since, until=self.until, undated=self.is_last)
        filters = [dated] if start.since else []
        filters += [EventFilter(entity, after_revision=start.revision)] if start.revision else []
        keys = [key for wanted in filters for key, _ in event_keys(self.store, wanted, None, 0)]
        # A past period has only what was news then, whatever later reports date to it.
        query = f"""SELECT key FROM events WHERE key {AMONG}
            AND (? IS NULL OR last_published >= ? AND first_published <= ?)
            ORDER BY stories DESC, date DESC, key DESC"""
        keys = self.store.column(query, to_json(keys), self.until, self.since, self.end)
        return self._items("id || ' ' || status FROM events", keys)

    def _items(self, item: str, keys: list[int]) -> dict[Item, int]:
        items = dict(self.store.db.execute(f"SELECT key, {item} WHERE key {AMONG}", [to_json(keys)]))
        return {items[key]: key for key in keys}
