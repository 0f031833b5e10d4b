"""What happened: the events that articles report, and the sentences that report them."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple, cast

from newsgraph.core.errors import BadInput, NotFound, remedy
from newsgraph.core.record_types import ArticleEvent
from newsgraph.core.records import EVENT_STATUSES, EVENT_TYPES, EventStatus, EventType
from newsgraph.display.events import event_line
from newsgraph.graph.events.lookup import event_key
from newsgraph.graph.store.database import AMONG, FIRST_UNKNOWN, Store, from_column, to_json
from newsgraph.queries.labels import REVIEW, entities_of, linked_or_named
from newsgraph.queries.types.statements import Event, EventCount, EventEvidence, EventPage, Party

MAX_COUNTED = 100  # of an entity's latest events, on its page
_DAY = len("2024-03-31")
_SINCE = "found.date >= substr(:since, 1, 4) AND found.date >= substr(:since, 1, length(found.date))"


class EventFilter(NamedTuple):
    entity: int | None = None
    types: Collection[EventType] = ()
    status: EventStatus | None = None
    since: str | None = None  # ISO 8601
    until: str | None = None
    after_revision: int | None = None  # in which it appeared, or got its present status
    undated: bool = False  # whether those without a date are within `since`
    provisional: bool = True  # whether their subject may be


def event_type(written: str) -> EventType:
    if (type := written.strip().lower()) not in EVENT_TYPES:
        raise BadInput(f"there is no type of event {written[:40]!r}. They are: {', '.join(EVENT_TYPES)}")
    return type


def event_status(written: str) -> EventStatus:
    if (status := written.strip().lower()) not in EVENT_STATUSES:
        raise BadInput(f"there is no status {written[:40]!r}. They are: {', '.join(EVENT_STATUSES)}")
    return status


def events(store: Store, wanted: EventFilter, limit: int | None, offset: int = 0) -> list[Event]:
    """The latest first, and the undated last."""
    with store.snapshot():
        return events_of(store, [key for key, _ in event_keys(store, wanted, limit, offset)])


def latest_events(store: Store, entity: int, limit: int) -> tuple[list[Event], list[EventCount]]:
    """For an entity's page: a few, and how many there are of each type."""
    found = event_keys(store, EventFilter(entity), MAX_COUNTED + 1, 0)
    whole, counts = len(found) <= MAX_COUNTED, Counter(type for _, type in found[:MAX_COUNTED])
    by_type = [EventCount(type=type, count=count, counted_all=whole) for type, count in counts.most_common()]
    return events_of(store, [key for key, _ in found[:limit]]), by_type


def event_page(store: Store, id: str, limit: int, offset: int) -> EventPage:
    """Even if it was rejected."""
    with store.snapshot():
        if not (key := event_key(store, id)) or not (found := events_of(store, [key])):
            raise NotFound(f"there is no event {id[:80]!r}" + remedy("`events` lists them with their ids"))
        return cast(EventPage, {**found[0], "evidence": _evidence(store, key, limit, offset)})


def article_events(store: Store, article: int) -> list[ArticleEvent]:
    """For each event of a stored article's record that is one of the graph's, or was until it was rejected."""
    query = f"""SELECT number, id, {REVIEW} AS review FROM event_evidence CROSS JOIN events ON key = event
        WHERE article = ? AND (accepted = 0 OR EXISTS (SELECT 1 FROM news_events WHERE news_events.key = event))"""
    return store.select(ArticleEvent, query, article)


def event_keys(store: Store, wanted: EventFilter, limit: int | None, offset: int) -> list[tuple[int, EventType]]:
    """Keys and types, in the order of an index. A date such as "2024" is within any period that overlaps it."""
    if wanted.entity is None:
        source, key = "news_events AS found", "key"
    else:
        source, key = "event_parties AS found CROSS JOIN news_events ON key = event", "event"
    conditions = {
        "entity = :entity": wanted.entity is not None,
        f"found.type IN ({', '.join(map(repr, wanted.types))})": wanted.types,
        f"{'+' * (wanted.status == 'current')}status = :status": wanted.status,  # most are, so a type narrows more
        f"({_SINCE} OR found.date IS NULL)" if wanted.undated else _SINCE: wanted.since,
        f"found.date < substr(:until, 1, {_DAY}) || '~'": wanted.until,
        "revision > :after_revision": wanted.after_revision,
        f"+subject < {FIRST_UNKNOWN}": not wanted.provisional,
    }
    where = " AND ".join(condition for condition, asked in conditions.items() if asked) or "1"
    query = f"""SELECT {key}, found.type FROM {source} WHERE {where}
        ORDER BY found.date DESC, {key} DESC LIMIT :limit OFFSET :offset"""
    page = {"limit": -1 if limit is None else limit, "offset": offset}
    return store.db.execute(query, wanted._asdict() | page).fetchall()


def events_of(store: Store, keys: Sequence[int]) -> list[Event]:
    """In the same order, without any whose subject has been removed."""
    if not keys:
        return []
    parties, found = _parties(store, keys), list[Event]()
    query = f"""SELECT events.key, events.id, events.type, status, date, amount, currency, details, score, stories,
            sentences, first_published, last_published, EXISTS (
                SELECT 1 FROM event_evidence AS said
                WHERE event = events.key AND said.status = events.status AND NOT repeated AND has_date
            ) AS date_stated,
            {REVIEW} AS review, evidence
        FROM json_each(?) CROSS JOIN events ON events.key = value"""
    for event in store.rows(query, to_json(keys)):
        subject, *others = parties[event.pop("key")]
        if subject["id"]:
            evidence = [{"article": id, "sentence": sentence} for id, sentence in json.loads(event.pop("evidence"))]
            event |= {"subject": {name: value for name, value in subject.items() if name != "role"}, "parties": others}
            event |= {"details": from_column(event["details"]), "date_stated": bool(event["date_stated"])}
            found.append(cast(Event, {"id": None, "summary": event_line(event), **event, "evidence": evidence}))
    return found


def _parties(store: Store, keys: Sequence[int]) -> dict[int, list[Party]]:
    """Of each event, the subject first."""
    query = f"SELECT event, role, entity, name FROM event_parties WHERE event {AMONG} ORDER BY event, rank"
    rows = store.db.execute(query, [to_json(keys)]).fetchall()
    named, parties = entities_of(store, {entity for _, _, entity, _ in rows}), dict[int, list[Party]]()
    for event, role, entity, name in rows:
        parties.setdefault(event, []).append({"role": role, **linked_or_named(named.get(entity), name)})
    return parties


def _evidence(store: Store, event: int, limit: int, offset: int) -> list[EventEvidence]:
    query = """SELECT id AS article, title, url, articles.published, source, excerpt AS sentence,
            iif(field, 'text', 'title') AS field, start, end, status, score, amount, currency, date, details, repeated
        FROM (
            SELECT article, number, published, repeated FROM event_evidence WHERE event = ?
            ORDER BY published DESC, article DESC LIMIT ? OFFSET ?
        ) AS said CROSS JOIN reports USING (article, number) CROSS JOIN articles ON key = said.article
        ORDER BY said.published DESC, said.article DESC, said.number"""
    return [
        cast(EventEvidence, row | {"details": from_column(row["details"]), "repeated": bool(row["repeated"])})
        for row in store.rows(query, event, limit, offset)
    ]
