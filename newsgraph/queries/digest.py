"""What is new about some entities: their stories, and the events and edges that articles have added."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import NamedTuple

from newsgraph.graph.store.database import Store
from newsgraph.queries.dates import minute_of
from newsgraph.queries.entities.coverage import ABOUT
from newsgraph.queries.events import EventFilter, events
from newsgraph.queries.facts import facts
from newsgraph.queries.labels import entities_of
from newsgraph.queries.listing import list_articles
from newsgraph.queries.trends import latest_day
from newsgraph.queries.types import Digest, DigestSection

LAST = "last"
LATE = 30  # days by which an article may trail the news and still be news, not an archive


class _Period(NamedTuple):
    after: int | None  # the revision after which an article must have arrived. None if that plays no part
    since: str  # when it must have been published, if it has a date


def digest(store: Store, entities: Iterable[int], name: str, since: str | date, limit: int) -> Digest:
    """Of the entities that have news, those with the most come first. Read within one snapshot."""
    period, named = _period(store, name, since), entities_of(store, dict.fromkeys(entities))
    sections: list[DigestSection] = []
    for key, entity in named.items():
        stories = _stories(store, key, period)
        edges = facts(store, key, new=True, since=period.since, after_revision=period.after, limit=limit)
        new = EventFilter(key, since=period.since, after_revision=period.after, undated=period.after is not None)
        happened = events(store, new, limit)
        if stories or edges or happened:
            articles = list_articles(store, stories[:limit], key)
            more = len(stories) - len(articles)
            sections.append({**entity, "articles": articles, "more": more, "events": happened, "edges": edges})
    sections.sort(key=lambda each: (-len(each["articles"]) - each["more"] - len(each["edges"]), each["name"]))
    last = datetime.fromtimestamp((period.after or 0) // 10**6, UTC)
    return {
        "name": name,
        "since": period.since,
        "arrived_after": f"{last:%Y-%m-%dT%H:%MZ}" if period.after else None,
        "undated": period.after is not None,
        "watched": len(named),
        "entities": sections,
    }


def remember(store: Store, name: str, reached: tuple[int, int]) -> None:
    with store.write() as transaction:
        transaction.db.execute("REPLACE INTO digests (name, revision, day) VALUES (?, ?, ?)", [name, *reached])


def _period(store: Store, name: str, since: str | date) -> _Period:
    if since != LAST:
        return _Period(None, minute_of(since, "since").isoformat(timespec="minutes").removesuffix("T00:00"))
    revision, day = store.db.execute("SELECT revision, day FROM digests WHERE name = ?", [name]).fetchone() or (0, 0)
    return _Period(revision, date.fromordinal(max((day or latest_day(store) or 0) - LATE, 1)).isoformat())


def _stories(store: Store, entity: int, period: _Period) -> list[int]:
    """An article for each story that no earlier digest had, the most relevant first."""
    about = f"SELECT article, relevance FROM mentions WHERE entity = :entity AND {ABOUT} AND published"
    rows = store.db.execute(
        f"""SELECT key, story, arrived > coalesce(:after, 0), max(relevance) FROM (
            {about} >= :since UNION ALL {about} IS NULL AND :after NOT NULL
        ) CROSS JOIN articles ON key = article GROUP BY key ORDER BY published IS NULL, published, key""",
        {"entity": entity, **period._asdict()},
    ).fetchall()
    told, firsts = {story for _, story, is_new, _ in rows if not is_new}, dict[int, tuple[float, int]]()
    for key, story, _, relevance in rows:
        if story not in told:
            firsts.setdefault(story, (relevance or 0, key))
    return [key for _, key in sorted(firsts.values(), reverse=True)]
