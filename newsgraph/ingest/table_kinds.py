"""Tell the tables that `load` reads apart by their columns. `link` asks too, to say where one belongs."""

from collections.abc import Collection

UNNUMBERED = "entities without ids"
# In order: a table of edges may have an id and a name too.
NEEDED = {
    "edges": ("source", "type", "target"),
    "entities": ("id", "name"),
    "aliases": ("id", "alias"),
    UNNUMBERED: ("name",),
}


def table_kind(columns: Collection[str]) -> str | None:
    return next((kind for kind, needed in NEEDED.items() if all(column in columns for column in needed)), None)
