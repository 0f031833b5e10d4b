"""What keeps a question's work bounded."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

from newsgraph.core.errors import BadInput
from newsgraph.graph.store.database import Store

SECONDS = 10.0
_STEPS = 5000  # of SQLite's, between two looks at the clock


class BadSearch(BadInput):
    """A search that makes no sense, or asks too much."""


@contextmanager
def in_time(store: Store, **counts: int | None) -> Iterator[None]:
    """Read one revision, for a limited time. `counts` are arguments that must be 1 or more."""
    at_least_one(**counts)
    deadline = time.monotonic() + SECONDS
    with store.snapshot() as db:
        db.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS)
        try:
            yield
        except sqlite3.OperationalError:
            if time.monotonic() <= deadline:
                raise
            raise BadSearch(f"the search took over {SECONDS:g} seconds. Add dates, or use rarer words") from None
        finally:
            db.set_progress_handler(None, 0)


def at_least_one(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < 1:
            raise BadInput(f"{name} must be 1 or more, not {count}")
