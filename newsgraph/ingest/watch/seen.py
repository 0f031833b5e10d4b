"""What `watch` has taken. It is kept in the store, so that a restart takes nothing again."""

from collections.abc import Mapping

from newsgraph.core.records import Json
from newsgraph.graph.store.database import Store, from_column, to_json


class WatchState:
    def __init__(self, store: Store) -> None:
        self.store = store

    def of(self, address: str) -> Json:
        return from_column(self.store.value("SELECT state FROM watched WHERE address = ?", address))

    def keep(self, states: Mapping[str, Json]) -> None:
        if states:
            with self.store.write() as transaction:
                rows = [(address, to_json(state)) for address, state in states.items()]
                transaction.db.executemany("REPLACE INTO watched VALUES (?, ?)", rows)
