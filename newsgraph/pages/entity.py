"""An entity's page: what is known of it, and the articles that are about it."""

from newsgraph.errors import NotFound
from newsgraph.graph.ids import EVENT, LEAD_OF_ID, lead_of
from newsgraph.graph.merges import Reason
from newsgraph.graph.projection.items import HOME
from newsgraph.graph.removal import REMOVED_ENTITIES
from newsgraph.graph.store import Store, from_column
from newsgraph.pages.coverage import article_count, coverage
from newsgraph.records import RELATIONS, Json

MAX_RELATIONS = 25  # of each type in each direction


def entity_page(store: Store, id: str) -> Json:
    with store.snapshot() as db:
        found = store.rows("SELECT * FROM entities WHERE key = ?", lead := store.value(LEAD_OF_ID, id))
        if not found:
            removed = store.value(f"SELECT 1 FROM ({REMOVED_ENTITIES}) WHERE lead = ?", lead)
            raise NotFound(f"the entity {id!r} was removed" if removed else f"there is no entity {id!r}")
        page = found[0]
        key = page.pop("key")
        names = db.execute("SELECT DISTINCT text FROM names WHERE entity = ?", [key])
        profiles = db.execute(
            """SELECT origins.name, properties FROM ranked JOIN origins ON origins.key = origin
            WHERE entity = ? ORDER BY standing DESC, age DESC""",
            [key],
        ).fetchall()
        properties = {name: value for _, stated in profiles for name, value in from_column(stated).items()}
        others = db.execute(
            """SELECT id, details FROM canonical JOIN ids ON key = entity LEFT JOIN events ON member = entity
            WHERE canonical = ? ORDER BY json_extract(details, '$.date'), id""",
            [key],
        ).fetchall()
        relations, relation_counts = _relations(store, key)
        return page | {
            "aliases": [name for (name,) in names if name != page["name"]],
            "properties": _without_home(properties),
            "origins": list(dict.fromkeys(origin for origin, _ in profiles)),
            "same_as": [other for other, _ in others if not other.startswith(EVENT)],
            "twins": _twins(store, key),
            "events": [from_column(details) for _, details in others if details],
            "relations": relations,
            "relation_counts": relation_counts,
            **coverage(store, key),
        }


def _without_home(properties: Json) -> Json:
    """Where a node stands in its owner's Neo4j is a note for `sync`, not a fact about it."""
    return {name: value for name, value in properties.items() if name != HOME}


def _twins(store: Store, key: int) -> list[Json]:
    """Namesakes in other sources that may be this entity, and may hold articles that are meant for it."""
    query = f"""SELECT key, id, name, description FROM entities WHERE key != ?1 AND key IN (
        SELECT {lead_of("other")} FROM merges WHERE member = ?1 AND reason = ?2
        UNION SELECT {lead_of("member")} FROM merges WHERE other = ?1 AND reason = ?2)"""
    twins = store.rows(query, key, Reason.name)
    for twin in twins:
        twin["article_count"] = article_count(store, twin.pop("key"))
    return twins


def _relations(store: Store, key: int) -> tuple[list[Json], list[Json]]:
    """Some edges of each type and direction, and how many there are."""
    relations, counts = [], []
    for direction, own, other in (("out", "head", "tail"), ("in", "tail", "head")):
        query = f"SELECT type, count(*) FROM relations WHERE {own} = ? GROUP BY type"
        for type, count in sorted(store.db.execute(query, [key]), key=lambda row: RELATIONS.index(row[0])):
            counts.append({"type": type, "direction": direction, "count": count})
            for row in store.rows(
                f"""SELECT entities.id, entities.name, entities.type, status, origins.name AS origin, predicate,
                    coalesce(label, predicate) AS label, properties
                FROM (SELECT * FROM relations WHERE {own} = ? AND type = ? LIMIT {MAX_RELATIONS}) AS edge
                JOIN entities ON entities.key = {other}
                JOIN origins ON origins.key = edge.origin
                LEFT JOIN predicates ON predicates.id = predicate
                ORDER BY label, status = 'past', entities.name""",
                key,
                type,
            ):
                entity = {column: row.pop(column) for column in ("id", "name", "type")}
                row["properties"] = _without_home(from_column(row["properties"]))
                relations.append({"type": type, "direction": direction, "entity": entity, **row})
    return relations, counts
