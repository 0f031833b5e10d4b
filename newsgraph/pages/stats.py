"""How much the graph holds."""

from collections import Counter

from newsgraph.graph.store import FORMAT, Store
from newsgraph.records import Json

_ABSENT = "SELECT key FROM ids WHERE NOT EXISTS (SELECT 1 FROM profiles WHERE entity = key)"


def stats(store: Store) -> Json:
    with store.snapshot() as db:
        origins: dict[str, dict[str, int]] = {}
        totals: Counter[str] = Counter()
        tables = {"entities": "profiles", "aliases": "aliases", "edges": "edges", "articles": "articles"}
        for shown, table in tables.items():
            query = f"""SELECT name, count FROM origins
                JOIN (SELECT origin, count(*) AS count FROM {table} GROUP BY origin) ON origin = key"""
            for origin, count in db.execute(query):
                origins.setdefault(origin, {})[shown] = count
                totals[shown] += count
        # Counted from the few ids that are absent, which is far quicker than checking every edge.
        db.execute(f"CREATE TEMP TABLE absent AS {_ABSENT}")
        waiting = store.value("SELECT count(*) FROM edges WHERE head IN absent OR tail IN absent")
        linked = store.value("SELECT count(*) FROM mentions WHERE entity NOT NULL AND entity NOT IN absent")
        db.execute("DROP TABLE absent")
        return {
            "entities": store.value("SELECT count(DISTINCT entity) FROM profiles"),
            "edges": totals["edges"] - waiting,
            "articles": totals["articles"],
            "mentions": store.value("SELECT count(*) FROM mentions"),
            "linked_mentions": linked,
            "waiting_edges": waiting,
            "removed": store.value("SELECT count(*) FROM tombstones"),
            "origins": dict(sorted(origins.items())),
            "format": FORMAT,
        }
