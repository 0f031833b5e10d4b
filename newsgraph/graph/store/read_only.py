"""Read a database folder that cannot be written to: a backup, a mounted image, or another user's."""

import os
import sqlite3
import tempfile
from functools import cache
from pathlib import Path
from typing import Any


def is_read_only(store_file: Path) -> bool:
    return store_file.exists() and not all(os.access(path, os.W_OK) for path in (store_file, store_file.parent))


@cache
def scratch_for(folder: Path) -> "tempfile.TemporaryDirectory[str]":
    """For the locks and the derived files that the folder cannot take. It goes when the process ends."""
    return tempfile.TemporaryDirectory(prefix="newsgraph-")


def log_of(store_file: Path) -> Path:
    return store_file.with_name(f"{store_file.name}-wal")


def state_of(store_file: Path) -> int | None:
    """The time of a file that is all of its store. None where it has a log, as while somebody writes."""
    return None if log_of(store_file).exists() else store_file.stat().st_mtime_ns


def connect(store_file: Path, **options: Any) -> sqlite3.Connection:
    """SQLite makes a log even to read, unless it is told that the file does not change."""
    mode = "" if not is_read_only(store_file) else "?mode=ro" if state_of(store_file) is None else "?immutable=1"
    db: sqlite3.Connection = sqlite3.connect(
        store_file.absolute().as_uri() + mode if mode else store_file, uri=bool(mode), isolation_level=None, **options
    )
    return db
