"""The plain tables: entities, aliases, edges and articles, told apart by their columns."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, cast

import msgspec

from newsgraph.errors import BadInput
from newsgraph.ingest import cells
from newsgraph.ingest.rows import column_name
from newsgraph.records import RELATIONS, STATUSES, TYPES, Alias, Article, Edge, Entity, EntityType, Fact, Json
from newsgraph.records import digest as fingerprint

# In order: a table of edges may have an id and a name too.
NEEDED = {
    "edges": ("source", "type", "target"),
    "entities": ("id", "name"),
    "aliases": ("id", "alias"),
    "articles": ("text",),
}

_TYPE_WORDS: dict[EntityType, str] = {
    "person": "per people human individual",
    "organization": "org organisation company corporation business startup investor institution school university",
    "location": "loc gpe place city country region",
    "product": "brand",
}
_TYPES = {type: type for type in TYPES} | {word: type for type, words in _TYPE_WORDS.items() for word in words.split()}


def table_kind(columns: Collection[str]) -> str | None:
    return next((kind for kind, needed in NEEDED.items() if all(column in columns for column in needed)), None)


def unknown_table(columns: Collection[str], kinds: Collection[str]) -> BadInput:
    wanted = "; ".join(f"{kind} need {', '.join(NEEDED[kind])}" for kind in kinds)
    found = ", ".join(columns)
    return BadInput(f"no table that newsgraph knows has these columns: {found[:150]!r} ({wanted})")


class _Cells:
    """A row's known columns by name in any case. Those not taken are its properties."""

    def __init__(self, row: Mapping[str, Any]) -> None:
        self.rest = dict(row)
        self.written = {column_name(name): name for name in row}

    def take(self, column: str) -> tuple[Any, str]:
        name = column if column in self.rest else self.written.get(column, column)
        return self.rest.pop(name, None), column

    def properties(self) -> Json:
        kept = {name: cell for name, cell in self.rest.items() if not cells.is_empty(cell)}
        try:
            return cast(Json, msgspec.json.decode(msgspec.json.encode(kept, enc_hook=str))) if kept else {}
        except (TypeError, UnicodeError, OverflowError) as error:
            raise BadInput(f"a further column cannot be stored: {error}") from None


def entity(row: Mapping[str, Any], prefix: str) -> Entity:
    given = _Cells(row)
    stated_type = cells.text(*given.take("type"))
    type = _TYPES.get(stated_type.lower(), "other") if stated_type else None
    if stated_type and stated_type.lower() != type:
        given.rest["stated_type"] = stated_type
    return Entity(
        id=prefix + cells.required(*given.take("id")),
        name=cells.required(*given.take("name")),
        type=type,
        description=cells.text(*given.take("description")),
        popularity=cells.number(*given.take("popularity")),
        aliases=cells.texts(*given.take("aliases")),
        properties=given.properties(),
    )


def alias(row: Mapping[str, Any], prefix: str) -> Alias:
    given = _Cells(row)
    count = cells.number(*given.take("count"))
    if count is not None and not count.is_integer():
        raise BadInput(f"count must be a whole number, not {count}")
    id = prefix + cells.required(*given.take("id"))
    return Alias(id, cells.required(*given.take("alias")), None if count is None else int(count))


def edge(row: Mapping[str, Any], prefix: str) -> Edge:
    given = _Cells(row)
    head, tail = (prefix + cells.required(*given.take(end)) for end in ("source", "target"))
    stated_type = cells.required(*given.take("type"))
    type = re.sub(r"[\s-]+", "_", stated_type).upper()
    predicate = None if type in RELATIONS else stated_type
    status = (cells.text(*given.take("status")) or "current").lower()
    if status not in STATUSES:
        raise BadInput(f"status must be one of {', '.join(STATUSES)}, not {status!r}")
    properties = given.properties()
    # One investor joins two rounds: rows that differ in their further columns are different edges.
    distinct = properties.get("id") or properties
    statement = f"{fingerprint([predicate, distinct]) % 2**64:x}" if predicate or distinct else ""
    return Edge(head, "RELATED_TO" if predicate else type, tail, statement, status, predicate, properties)


def article(row: Mapping[str, Any], prefix: str = "") -> Article:
    given = _Cells(row)
    if "text" not in given.written:
        raise BadInput(f"there is no text among the fields {', '.join(row)[:150]!r}")
    authors, _ = given.take("author")
    source, _ = given.take("source")
    if isinstance(source, dict):  # as news APIs give it
        source = source.get("name")
    made = Article(
        text=_verbatim(*given.take("text")) or "",
        id=cells.text(*given.take("id")) or "",
        title=_verbatim(*given.take("title")),
        url=cells.text(*given.take("url")),
        published=cells.moment(*given.take("published")),
        author=cells.text(
            ", ".join(cells.texts(authors, "author")) if isinstance(authors, list) else authors, "author"
        ),
        source=cells.text(source, "source"),
        language=cells.text(*given.take("language")),
        properties=given.properties(),
    )
    made.id = prefix + made.id
    return made


def _verbatim(cell: object, column: str) -> str | None:
    """Offsets count in the text exactly as given, so nothing is trimmed."""
    return (cell or None) if isinstance(cell, str) else cells.text(cell, column)


FACT_READERS: dict[str, Callable[[Mapping[str, Any], str], Fact]] = {
    "entities": entity,
    "aliases": alias,
    "edges": edge,
}
