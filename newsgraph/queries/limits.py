"""What keeps a question's work bounded."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from newsgraph.core.errors import BadInput
from newsgraph.graph.store.database import Store

SECONDS = 10.0
_PAGE = 1000  # items of a list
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


def listing(store: Store, limit: int | None, offset: int) -> AbstractContextManager[object]:
    """Read one revision. A page of a list has a search's time, and a longer list takes as long as it needs."""
    check_page(limit, offset)
    return in_time(store) if limit is not None and limit <= _PAGE else store.snapshot()


def check_page(limit: int | None, offset: int) -> None:
    for name, count in (("limit", limit or 0), ("offset", offset)):
        if count < 0:
            raise BadInput(f"{name} must be 0 or more, not {count}")


def at_least_one(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < 1:
            raise BadInput(f"{name} must be 1 or more, not {count}")
