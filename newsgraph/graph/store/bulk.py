"""Let the batches of a load, or of a run of `link`, share transactions, which grow with the store.

A batch's edges land all over the indexes. Were each batch committed, a large store would write most of its index pages
again for every one, and a load's time would grow with the square of its size.
"""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from filelock import FileLock, Timeout

from newsgraph.graph.store.database import VIEWS, Store, Transaction
from newsgraph.graph.store.disk_full import room_in

_CACHE = 3 * 2**20  # kilobytes at most: the pages that a transaction changes should not be written before its end
_KEYS_A_BATCH = 10_000  # a transaction takes one batch more for so many keys in the store: most of its size
_MOST_BATCHES = 250
_NEWS_WAITS, _NEWS_CACHE = 10, 2**19  # seconds, and kilobytes


class BulkStore(Store):
    """`write` may leave its transaction open for the next. It gives way at once to a writer that waits."""

    batches, begun = 0, 0.0  # in the open transaction, and since when
    longest = float("inf")  # seconds for which readers may go without what has been written

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        if not self.db.in_transaction:
            self._begin()
            self.batches, self.begun = 0, time.monotonic()
        try:
            with self._revising() as transaction:
                yield transaction
        except BaseException:
            self.db.rollback()
            raise
        self.batches += 1
        keys = self.key_count + self.value("SELECT coalesce(max(key), 0) FROM articles")
        full = self.batches >= min(keys // _KEYS_A_BATCH, _MOST_BATCHES)
        if full or time.monotonic() - self.begun > self.longest or self._is_awaited():
            self.db.commit()

    def _is_awaited(self) -> bool:
        try:
            with FileLock(self.folder / "locks" / "gate", timeout=0):
                return False
        except Timeout:
            return True


@contextmanager
def in_bulk(store: Store) -> Iterator[BulkStore]:
    """The same store, for a writer that never waits for its input. Whole batches are kept, however it ends."""
    with room_in(store.folder), closing(BulkStore(store.folder)) as bulk:
        bulk.db.execute(f"PRAGMA cache_size = -{_CACHE}")
        try:
            yield bulk
        finally:
            bulk.db.commit()


@contextmanager
def articles_in_bulk(store: Store) -> Iterator[Store]:
    """News is read while it is stored, and the run may last for days, so its waits and its memory are bounded."""
    with in_bulk(store) as bulk:
        bulk.longest = _NEWS_WAITS
        # To change where temporary things are kept drops them all.
        bulk.db.executescript(f"PRAGMA cache_size = -{_NEWS_CACHE}; PRAGMA temp_store = MEMORY; {VIEWS}")
        yield bulk
