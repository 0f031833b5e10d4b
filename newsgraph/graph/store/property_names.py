"""Which properties have been spelled in more than one case. The store keeps each as it was written."""

import sqlite3
from collections.abc import Iterable
from itertools import chain

from newsgraph.core.records import Json

_NOTE = """INSERT INTO property_names (kind, name, spelling) VALUES (?, ?, ?)
    ON CONFLICT DO UPDATE SET spelling = NULL WHERE spelling != excluded.spelling RETURNING spelling IS NULL"""
_TABLES = {"entities": "profiles", "relations": "edges", "articles": "articles"}


def note_names(db: sqlite3.Connection, kind: str, rows: Iterable[Json | None]) -> bool:
    """Returns whether a property has got its second spelling, which renames it in every copy of the graph."""
    return _note(db, kind, set(chain.from_iterable(filter(None, rows))))


def note_stored_names(db: sqlite3.Connection) -> None:
    for kind, table in _TABLES.items():
        for prefix in ("", "removed_"):
            query = f"""SELECT DISTINCT property.key FROM {prefix}{table}, json_each(properties) AS property
                WHERE properties NOT NULL"""
            _note(db, kind, [name for (name,) in db.execute(query)])


def names_in_two_cases(db: sqlite3.Connection, kind: str) -> set[str]:
    """In small letters."""
    query = "SELECT name FROM property_names WHERE kind = ? AND spelling IS NULL"
    return {name for (name,) in db.execute(query, [kind])}


def _note(db: sqlite3.Connection, kind: str, names: Iterable[str]) -> bool:
    return any([db.execute(_NOTE, [kind, name.lower(), name]).fetchall() == [(1,)] for name in names])  # noqa: C419
