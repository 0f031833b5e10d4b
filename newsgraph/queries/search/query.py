"""A search for articles, as one query of the index, and the rows that it finds."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from newsgraph.core.findings import SENTIMENTS
from newsgraph.graph.search.fulltext import KEY_BITS, KEY_MASK, Tag, sort_key_at
from newsgraph.graph.store.database import Store
from newsgraph.queries.dates import minute_of
from newsgraph.queries.labels import entity_key
from newsgraph.queries.limits import BadSearch
from newsgraph.queries.search.parser import Query, all_of, parse, quoted, words_of
from newsgraph.queries.topics import topic_key

MAX_SORT_KEY = 2**63 - 1
MAX_ENTITIES = 20
_TONES = {name: tone for tone, name in SENTIMENTS.items()}


@dataclass(frozen=True, kw_only=True)
class Search:
    """An article must meet all of it."""

    q: str | None = None
    entity: tuple[str, ...] = ()  # ids
    about: bool = False  # whether it must be about them, not only name them
    topic: str | None = None  # an id or a name
    sentiment: str | None = None  # towards the entities if there are any, and else of the article
    source: str | None = None
    author: str | None = None  # words of the byline
    language: str | None = None
    since: str | date | None = None
    until: str | date | None = None  # which is included: 2024 lasts to the end of that year


class Hits(NamedTuple):
    store: Store
    match: str
    first: int = 0  # sort keys
    last: int = MAX_SORT_KEY
    entities: tuple[int, ...] = ()
    sought: re.Pattern[str] | None = None  # finds the words in a folded text
    in_rollups: bool = False  # whether the daily rollups count exactly these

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
        return self._replace(match=all_of([Query(self.match), *_sentiment(self.store, name, self.entities)]).match)


def hits_of(store: Store, search: Search) -> Hits:
    if len(search.entity) > MAX_ENTITIES:
        raise BadSearch(f"a search names at most {MAX_ENTITIES} entities")
    entities = tuple(dict.fromkeys(entity_key(store, id) for id in search.entity))
    words = parse(search.q or "")
    parts = [*filter(None, [words]), *_filters(store, search, entities)]
    in_rollups = not parts and len(entities) <= 1 and not (entities and search.about)
    parts += [entity_tags(store, Tag.about if search.about else Tag.named, key) for key in entities]
    if all(part.negated for part in parts):
        parts.append(_tagged(Tag.every))
    sought = re.compile("|".join(sorted(words.sought, key=len, reverse=True))) if words and words.sought else None
    first, last = _sort_key_range(search)
    whole_days = all(len(str(bound or "")) <= len("2024-03-31") for bound in (search.since, search.until))
    return Hits(store, all_of(parts).match, first, last, entities, sought, in_rollups and whole_days)


def entity_tags(store: Store, kind: Tag, entity: int) -> Query:
    """Articles are tagged by the id that they were linked to, which may have been merged since."""
    merged = store.column("SELECT entity FROM canonical WHERE canonical = ?", entity)
    return _tagged(*(f"{kind}{key}" for key in (entity, *merged)))


def _tagged(*tags: str) -> Query:
    return Query(f"(tags: ({' OR '.join(tags)}))")


def _filters(store: Store, search: Search, entities: tuple[int, ...]) -> list[Query]:
    filters = _sentiment(store, search.sentiment, entities) if search.sentiment else []
    if search.topic:
        filters.append(_tagged(f"{Tag.topic}{topic_key(store, search.topic)}"))
    if search.source:
        filters.append(_tagged(Tag.source + search.source.encode().lower().hex()))
    if search.language:
        filters.append(_tagged(Tag.language + re.split("[-_]", search.language)[0].encode().lower().hex()))
    if search.author:
        if not (name := re.findall(r"[^\W_]+", search.author)) or len(words_of(search.author)) > 30:
            raise BadSearch(f"{search.author[:80]!r} is not an author's name")
        filters.append(Query(f"(author: {quoted(name)})"))
    return filters


def _sentiment(store: Store, name: str, entities: tuple[int, ...]) -> list[Query]:
    if name not in _TONES:
        raise BadSearch(f"there is no sentiment {name!r}. They are: {', '.join(_TONES)}")
    if not entities:
        return [_tagged(f"{Tag.sentiment}{_TONES[name] + 1}")]
    if _TONES[name]:
        return [entity_tags(store, Tag[name], key) for key in entities]
    leaning = [entity_tags(store, kind, key) for key in entities for kind in (Tag.positive, Tag.negative)]
    rated = _tagged(*(f"{Tag.sentiment}{tone + 1}" for tone in SENTIMENTS))
    return [rated, *(each._replace(negated=True) for each in leaning)]


def _sort_key_range(search: Search) -> tuple[int, int]:
    """An undated article is within no dates."""
    first = sort_key_at(minute_of(search.since, "since")) if search.since else bool(search.until) << KEY_BITS
    last = sort_key_at(minute_of(search.until, "until", end=True)) | KEY_MASK if search.until else MAX_SORT_KEY
    if first > last:
        raise BadSearch(f"since ({search.since}) is later than until ({search.until})")
    return first, last
