"""A search for articles, as one query of the index, and the rows that it finds."""

import re
from collections.abc import Iterable
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from newsgraph.core.errors import BadInput
from newsgraph.core.findings import SENTIMENTS
from newsgraph.graph.search.fulltext import KEY_BITS, KEY_MASK, Tag, sort_key_at
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.ids import is_provisional
from newsgraph.queries.dates import minutes_between
from newsgraph.queries.events import event_type
from newsgraph.queries.labels import article_key, entity_key
from newsgraph.queries.limits import BadSearch
from newsgraph.queries.search.names import is_name
from newsgraph.queries.search.parser import Query, all_of, finder, parse, quoted, words_of
from newsgraph.queries.search.publishers import language_tags, source_tags
from newsgraph.queries.subsidiaries import with_subsidiaries
from newsgraph.queries.topics import topic_key
from newsgraph.queries.types.articles import Filters

MAX_SORT_KEY = 2**63 - 1
MAX_VALUES = 20  # of one filter
_TONES = {name: tone for tone, name in SENTIMENTS.items()}


class Hits(NamedTuple):
    store: Store
    match: str
    first: int = 0  # sort keys
    last: int = MAX_SORT_KEY
    entities: tuple[int, ...] = ()
    sought: re.Pattern[str] | None = None  # finds the words in a folded text
    in_rollups: bool = False  # whether the daily rollups count exactly these
    groups: tuple[list[int], ...] = ()  # each entity, with those that count as it
    naming: tuple[int, ...] = ()

    @property
    def subject(self) -> int | None:
        """The entity towards which sentiment and tone are given. Of several of which any will do, none."""
        return self.entities[0] if self.entities and len(self.groups) == len(self.entities) else None

    def newest(self, limit: int, columns: str = "rowid AS sort_key", order: str = "DESC") -> tuple[str, list[object]]:
        """SQL and its parameters."""
        where = "search MATCH ? AND rowid BETWEEN ? AND ?"
        query = f"SELECT {columns} FROM search WHERE {where} ORDER BY rowid {order} LIMIT ?"
        return query, [self.match, self.first, self.last, limit]

    def docs(self, limit: int, columns: str, order: str = "DESC") -> list[tuple[Any, ...]]:
        """Columns of the `search_docs` of the newest so many, or of their articles."""
        query, parameters = self.newest(limit, "rowid AS hit", order)
        joined = f"""SELECT {columns} FROM ({query}) CROSS JOIN search_docs ON article = hit & {KEY_MASK}
            LEFT JOIN articles ON key = article"""
        return self.store.db.execute(joined, parameters).fetchall()

    def count(self, limit: int) -> int:
        query, parameters = self.newest(limit)
        return int(self.store.value(f"SELECT count(*) FROM ({query})", *parameters))

    def includes(self, sort_key: int) -> bool:
        return self.first <= sort_key <= self.last and bool(self._replace(first=sort_key, last=sort_key).count(1))

    def with_sentiment(self, name: str) -> "Hits":
        return self._replace(match=all_of([Query(self.match), *_sentiment(self.store, name, self.groups)]).match)


def hits_of(store: Store, q: str | None, filters: Filters) -> Hits:
    if unknown := filters.keys() - Filters.__annotations__:
        raise BadInput(f"there is no filter {min(unknown)!r}. They are: {', '.join(Filters.__annotations__)}")
    about, dates = filters.get("about"), (filters.get("since"), filters.get("until"))
    entities, naming = (_entity_keys(store, ids) for ids in (filters.get("entity"), filters.get("naming")))
    words = parse(q or "", partial(is_name, store))
    groups = tuple(with_subsidiaries(store, key) if filters.get("subsidiaries") else [key] for key in entities)
    if filters.get("either") and groups:
        groups = ([key for group in groups for key in group],)
    parts = [*filter(None, [words]), *_queries(store, filters, groups)]
    parts += [entity_tags(store, Tag.named, key) for key in naming]
    in_rollups = not parts and sum(map(len, groups)) <= 1 and not (entities and about)
    parts += [entity_tags(store, Tag.about if about else Tag.named, *group) for group in groups]
    if all(part.negated for part in parts):
        parts.append(_tagged(Tag.every))
    first, last = sort_key_range(*dates)
    in_rollups &= all(len(str(bound or "")) <= len("2024-03-31") for bound in dates)
    if oldest := filters.get("back_to"):
        query = "SELECT sort_key FROM search_docs WHERE article = ?"
        first, in_rollups = max(first, store.value(query, article_key(store, oldest))), False
    return Hits(store, all_of(parts).match, first, last, entities, finder(words), in_rollups, groups, naming)


def _entity_keys(store: Store, ids: str | Iterable[str] | None) -> tuple[int, ...]:
    return tuple(dict.fromkeys(entity_key(store, id) for id in _each(ids, "entities")))


def _each(given: str | Iterable[str] | None, things: str) -> list[str]:
    if len(values := [given] if isinstance(given, str) else list(given or ())) > MAX_VALUES:
        raise BadSearch(f"a search names at most {MAX_VALUES} {things}")
    return list(filter(None, values))


def entity_tags(store: Store, kind: str, *entities: int) -> Query:
    return _tagged(*(f"{kind}{key}" for entity in entities for key in source_keys(store, entity)))


def source_keys(store: Store, entity: int) -> list[int]:
    """Articles are tagged by the id that they were linked to, which may have been merged since."""
    others = store.column("SELECT entity FROM canonical WHERE canonical = ?", entity)
    return [entity, *(key for key in others if is_provisional(key) == is_provisional(entity))]


def tag_named(written: str) -> str:
    """Of a picture, as it is stored."""
    return " ".join(written.lower().split())


def _tagged(*tags: str) -> Query:
    return Query(f"(tags: ({' OR '.join(tags)}))")


def _queries(store: Store, filters: Filters, groups: tuple[list[int], ...]) -> list[Query]:
    queries = _sentiment(store, sentiment, groups) if (sentiment := filters.get("sentiment")) else []
    if event := filters.get("event"):
        kind = Tag.event + event_type(event)
        queries += [entity_tags(store, kind, *group) for group in groups] or [_tagged(kind)]
    if speaker := filters.get("speaker"):
        queries.append(entity_tags(store, Tag.quoted, entity_key(store, speaker)))
    queries += [_tagged(f"{Tag.topic}{topic_key(store, topic)}") for topic in _each(filters.get("topic"), "topics")]
    if picture := filters.get("picture"):
        queries.append(_tagged(Tag.picture + tag_named(picture).encode(errors="replace").hex()))
    if source := filters.get("source"):
        queries.append(_tagged(*source_tags(store, source)))
    if language := filters.get("language"):
        queries.append(_tagged(*language_tags(language)))
    if author := filters.get("author"):
        if not (name := re.findall(r"[^\W_]+", author)) or len(words_of(author)) > 30:
            raise BadSearch(f"{author[:80]!r} is not an author's name")
        queries.append(Query(f"(author: {quoted(name)})"))
    return queries


def _sentiment(store: Store, name: str, groups: tuple[list[int], ...]) -> list[Query]:
    if name not in _TONES:
        raise BadSearch(f"there is no sentiment {name!r}. They are: {', '.join(_TONES)}")
    if not groups:
        return [_tagged(f"{Tag.sentiment}{_TONES[name] + 1}")]
    if _TONES[name]:
        return [entity_tags(store, Tag[name], *group) for group in groups]
    leaning = [entity_tags(store, kind, *group) for group in groups for kind in (Tag.positive, Tag.negative)]
    rated = _tagged(*(f"{Tag.sentiment}{tone + 1}" for tone in SENTIMENTS))
    return [rated, *(each._replace(negated=True) for each in leaning)]


def sort_key_range(since: str | date | None, until: str | date | None) -> tuple[int, int]:
    """An undated article is within no dates."""
    first, last = minutes_between(since, until)
    lowest = sort_key_at(first) if first else bool(last) << KEY_BITS
    return lowest, sort_key_at(last) | KEY_MASK if last else MAX_SORT_KEY
