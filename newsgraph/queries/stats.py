"""How much the graph holds."""

from collections import Counter
from datetime import date

from newsgraph.graph.search.rollups import ALL
from newsgraph.graph.store.database import FORMAT, Store
from newsgraph.graph.store.ids import FIRST_UNKNOWN, PROVISIONAL
from newsgraph.queries.timelines import daily_counts
from newsgraph.queries.trends import latest_day
from newsgraph.queries.types.upkeep import BlockedAliases, Stats, Totals

_ABSENT = f"""SELECT key FROM ids WHERE (key < {FIRST_UNKNOWN} OR key IN (SELECT head FROM edge_decisions
        UNION SELECT tail FROM edge_decisions))
    AND NOT EXISTS (SELECT 1 FROM profiles WHERE entity = key) AND key NOT IN (SELECT entity FROM canonical)"""
_MERGED = "SELECT count(DISTINCT source_key) FROM profiles WHERE source_key != entity AND content_hash"  # no stubs
_EXAMPLES = 3


def stats(store: Store) -> Stats:
    with store.snapshot() as db:
        origins: dict[str, dict[str, int]] = {}
        totals: Counter[str] = Counter()
        tables = {"entities": "profiles", "aliases": "aliases", "edges": "edges", "articles": "articles"}
        for shown, table in tables.items():
            counted = "DISTINCT entity" if table == "profiles" else "*"
            query = f"""SELECT name, count FROM origins
                JOIN (SELECT origin, count({counted}) AS count FROM {table} GROUP BY origin) ON origin = key"""
            for origin, count in db.execute(query):
                origins.setdefault(origin, {})[shown] = count
                totals[shown] += count
        # Counted from the few ids that are absent, which is far quicker than checking every edge.
        db.execute(f"CREATE TEMP TABLE absent AS {_ABSENT}")
        waiting = store.value("SELECT count(*) FROM edges WHERE head IN absent OR tail IN absent")
        linked = store.value("SELECT count(*) FROM mentions WHERE entity < ? AND entity NOT IN absent", FIRST_UNKNOWN)
        unsure = store.value(
            "SELECT count(*) FROM (SELECT DISTINCT article, field, start FROM maybes WHERE +entity NOT IN absent)"
        )
        redundant = store.value("SELECT 1 FROM canonical") and store.value(
            "SELECT count(*) FROM merged_edges WHERE redundant AND head NOT IN absent AND tail NOT IN absent"
        )
        db.execute("DROP TABLE absent")
        # An accepted edge stands among the loaded ones as well.
        extracted, accepted = db.execute("SELECT count(*), count(accepted) FROM news_relations").fetchone()
        return {
            "entities": store.value("SELECT count(DISTINCT entity) FROM profiles WHERE entity < ?", FIRST_UNKNOWN),
            "provisional_entities": origins.pop(PROVISIONAL, {}).get("entities", 0),
            "edges": totals["edges"] - waiting - (redundant or 0) + extracted - accepted,
            "extracted_edges": extracted,
            "events": store.value("SELECT count(*) FROM news_events"),
            "quotes": store.value("SELECT count(*) FROM quotes"),
            "articles": totals["articles"],
            "stories": store.value("SELECT count(DISTINCT story) FROM articles"),
            "mentions": store.value("SELECT count(*) FROM mentions"),
            "linked_mentions": linked,
            "provisional_mentions": store.value("SELECT count(*) FROM mentions WHERE entity >= ?", FIRST_UNKNOWN),
            "unsure_mentions": unsure,
            "topics": store.value("SELECT count(*) FROM topics WHERE articles"),
            "authors": store.value("SELECT count(*) FROM authors"),
            "waiting_edges": waiting,
            "removed": store.value("SELECT count(*) FROM tombstones WHERE kind != 'reopened'"),
            "merged": store.value(_MERGED),
            "set_aside": _blocked_aliases(store),
            "origins": dict(sorted(origins.items())),
            "format": FORMAT,
        }


def _blocked_aliases(store: Store) -> dict[str, BlockedAliases]:
    """How many aliases are kept from becoming links, by reason, with examples."""
    examples = f"SELECT id, alias FROM blocked_aliases JOIN ids ON key = entity WHERE reason = ? LIMIT {_EXAMPLES}"
    counts = store.db.execute("SELECT reason, count(*) FROM blocked_aliases GROUP BY reason").fetchall()
    return {reason: {"count": count, "examples": store.select(dict, examples, reason)} for reason, count in counts}


def totals(store: Store) -> Totals:
    """What the rollups know at once."""
    days = daily_counts(store, ALL)
    first = next(filter(None, days.day), None)
    return {
        "articles": sum(days.articles),
        "first_published": str(date.fromordinal(first)) if first else None,
        "last_published": str(date.fromordinal(latest_day(store) or first)) if first else None,
        "has_entities": bool(store.value("SELECT 1 FROM profiles WHERE entity < ?", FIRST_UNKNOWN)),
        "provisional": bool(store.meta(PROVISIONAL)),
    }
