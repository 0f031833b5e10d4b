"""The store's formats, and the way from each released one to the next."""

import logging
import shutil
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path

from newsgraph.core.errors import NewsgraphError
from newsgraph.graph.store.backups import BACKUPS, back_up

log = logging.getLogger("newsgraph")

# The first leads from format 1 to 2. They share one transaction, so none may call `executescript`, which commits.
STEPS: list[Callable[[sqlite3.Connection], object]] = []
FORMAT = 1 + len(STEPS)


def format_of(db: sqlite3.Connection, path: Path) -> int:
    """Refuses one that is too new."""
    (format,) = db.execute("PRAGMA user_version").fetchone()
    if format > FORMAT:
        raise NewsgraphError(f"{path} has format {format} and this newsgraph reads up to {FORMAT}. Upgrade it")
    return int(format)


def is_old(db: sqlite3.Connection, path: Path) -> bool:
    return format_of(db, path) < FORMAT


def migrate(db: sqlite3.Connection, path: Path) -> None:
    """Within a write transaction, so that the backup is of the very store that migrates."""
    if (format := format_of(db, path)) == FORMAT:
        return  # another process was first
    backup = path.parent / BACKUPS / f"format-{format}-{time.time_ns()}"
    log.info("Bringing %s from format %s to %s. The old one is kept in %s.", path, format, FORMAT, backup)
    backup.parent.mkdir(exist_ok=True)
    back_up(path, backup)
    try:
        for step in STEPS[format - 1 :]:
            step(db)
    except sqlite3.Error as error:
        shutil.rmtree(backup)  # or each try would leave another
        raise NewsgraphError(f"{path} cannot be brought to format {FORMAT}, and stays as it was: {error}") from None
    db.execute(f"PRAGMA user_version = {FORMAT}")
