"""Let the batches of a load share transactions, which grow with the store.

A batch's edges land all over the indexes. Were each batch committed, a large store would write most of its index pages
again for every one, and a load's time would grow with the square of its size.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from filelock import FileLock, Timeout

from newsgraph.graph.disk import room_in
from newsgraph.graph.store import Store, Transaction

_CACHE = 3 * 2**20  # kilobytes at most: the pages that a transaction changes should not be written before its end
_KEYS_A_BATCH = 30_000  # a transaction takes one batch more for so many keys in the store: about a quarter of it
_MOST_BATCHES = 250


class BulkStore(Store):
    """`write` may leave its transaction open for the next. It gives way at once to a writer that waits."""

    held = 0  # batches

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        if not self.db.in_transaction:
            with self.lock("gate"):
                self._begin()
            self.held = 0
        try:
            with self._revising() as transaction:
                yield transaction
        except BaseException:
            self.db.rollback()
            raise
        self.held += 1
        if self.held >= min(self.key_count // _KEYS_A_BATCH, _MOST_BATCHES) or self._is_awaited():
            self.db.commit()

    def _is_awaited(self) -> bool:
        try:
            with FileLock(self.folder / "locks" / "gate", timeout=0):
                return False
        except Timeout:
            return True


@contextmanager
def in_bulk(store: Store) -> Iterator[Store]:
    """The same store, for a writer that never waits for its input. Whole batches are kept, however it ends."""
    with room_in(store.folder), closing(BulkStore(store.folder)) as bulk:
        bulk.db.execute(f"PRAGMA cache_size = -{_CACHE}")
        try:
            yield bulk
        finally:
            bulk.db.commit()
