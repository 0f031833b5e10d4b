"""An entity's page: what is known of it, and the articles that name it."""

from newsgraph.errors import NotFound
from newsgraph.graph.store import Store, from_column
from newsgraph.records import FIELDS, RELATIONS, Json

MAX_RELATIONS = 25  # of each type in each direction
MAX_ARTICLES = 20
_AROUND = 90  # characters on each side of a mention in an excerpt


def entity_page(store: Store, id: str) -> Json:
    with store.snapshot() as db:
        found = store.rows("SELECT * FROM entities WHERE id = ?", id)
        if not found:
            removed = store.value("SELECT 1 FROM tombstones WHERE kind = 'entity' AND id = ?", id)
            raise NotFound(f"the entity {id!r} was removed" if removed else f"there is no entity {id!r}")
        page = found[0]
        key = page.pop("key")
        names = db.execute("SELECT DISTINCT text FROM names WHERE entity = ?", [key])
        profiles = db.execute(
            """SELECT origins.name, properties FROM profiles JOIN origins ON origins.key = origin
            WHERE entity = ? ORDER BY revision""",
            [key],
        ).fetchall()
        articles, mentions = db.execute(
            "SELECT count(DISTINCT article), count(*) FROM mentions WHERE entity = ?", [key]
        ).fetchone()
        relations, relation_counts = _relations(store, key)
        return page | {
            "aliases": [name for (name,) in names if name != page["name"]],
            "properties": {name: value for _, stated in profiles for name, value in from_column(stated).items()},
            "origins": [origin for origin, _ in profiles],
            "relations": relations,
            "relation_counts": relation_counts,
            "article_count": articles,
            "mention_count": mentions,
            "articles": _latest_articles(store, key),
        }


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
                row["properties"] = from_column(row["properties"])
                relations.append({"type": type, "direction": direction, "entity": entity, **row})
    return relations, counts


def _latest_articles(store: Store, key: int) -> list[Json]:
    articles = store.rows(
        f"""SELECT key, id, title, url, articles.published, source FROM articles JOIN (
            SELECT DISTINCT published, article FROM mentions WHERE entity = ?
            ORDER BY published DESC, article DESC LIMIT {MAX_ARTICLES}
        ) ON article = key ORDER BY articles.published DESC, key DESC""",
        key,
    )
    for article in articles:
        article_key = article.pop("key")
        query = (
            "SELECT field, start, end, score FROM mentions WHERE article = ? AND +entity = ? ORDER BY field DESC, start"
        )
        mentions = store.db.execute(query, [article_key, key]).fetchall()
        field, start, end, _ = mentions[0]
        in_title = FIELDS[field] == "title"
        text = article["title"] if in_title else store.value("SELECT text FROM texts WHERE article = ?", article_key)
        article |= {"count": len(mentions), "score": max(m[3] for m in mentions), "excerpt": _excerpt(text, start, end)}
    return articles


def _excerpt(text: str, start: int, end: int) -> str:
    before, after = text[max(start - _AROUND, 0) : start], text[end : end + _AROUND]
    if start > _AROUND:
        before = "… " + before.split(" ", 1)[-1]
    if end + _AROUND < len(text):
        after = after.rsplit(" ", 1)[0] + " …"
    return " ".join((before + text[start:end] + after).split())
