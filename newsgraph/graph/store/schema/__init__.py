"""The schema of the present format, which the SQL files of this folder define."""

import sqlite3
from contextlib import closing
from pathlib import Path


def script() -> str:
    """The core comes first, since the other parts refer to it."""
    parts = sorted(Path(__file__).parent.glob("*.sql"), key=lambda part: (part.stem != "core", part))
    return "".join(part.read_text() for part in parts)


def blank_store() -> closing[sqlite3.Connection]:
    """In memory, to compare a store with."""
    db = sqlite3.connect(":memory:")
    db.executescript(script())
    return closing(db)
