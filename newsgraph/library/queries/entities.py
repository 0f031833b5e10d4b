"""Find entities, and read their pages."""

from collections.abc import Collection, Sequence
from typing import cast, get_args

from newsgraph.core.errors import BadInput, NotFound, option
from newsgraph.graph.store.ids import key_of
from newsgraph.library.session import Session, log
from newsgraph.queries.clusters.chains import Clusters
from newsgraph.queries.clusters.listing import one_for_each
from newsgraph.queries.entities.neighbours import loaded_relations
from newsgraph.queries.entities.own_rows import OwnRows
from newsgraph.queries.entities.page import entity_page
from newsgraph.queries.facts import as_relation
from newsgraph.queries.labels import entity_key
from newsgraph.queries.limits import at_least_one, listing
from newsgraph.queries.types.entities import Direction, EntityPage, FoundEntity, Match, Relations

_FITS = get_args(Match)  # the best first


def identify(session: Session, entity: str) -> str:
    """The id that an id or a name stands for. Raises NotFound.

    Of several namesakes, it is the one that the stored articles mostly mean, or else the likeliest.
    """
    if key := key_of(session.store, entity):
        return str(session.store.value("SELECT id FROM ids WHERE key = ?", key))
    found = entities(session, entity, 3, complete=False)
    if not found or found[0]["match"] == "typo":
        guess = "".join(f". Perhaps you mean {each['name']} ({each['id']})" for each in found[:1])
        raise NotFound(f"no entity has the id or name {entity!r}{guess}")
    best = found[0]
    if any(other["id"] != best["id"] and other["match"] == found[0]["match"] for other in found):
        log.info("%r is taken to be %s (%s). For another, give its id.", entity, best["name"], best["id"])
    return best["id"]


def key_named(session: Session, entity: str) -> int:
    return entity_key(session.store, identify(session, entity))


def keys_listed(session: Session, listed: Sequence[tuple[str, str]]) -> dict[str, int]:
    """Of ids and names, each with its file's name. One that the graph lacks is reported, and holds up no other."""
    keys, own = {}, OwnRows(session.store, {each for each, _ in listed})
    for entity, file in dict.fromkeys(listed):
        try:
            keys[entity] = own.key_of(entity, file) or key_named(session, entity)
        except (NotFound, BadInput) as cause:
            log.warning("Left out: %s", cause)
    return keys


def entity(session: Session, id: str, *, limit: int = 10, clusters: bool = False) -> EntityPage:
    """An entity's details, its `limit` best articles, and what they come to. Raises NotFound.

    With `clusters`, no two of those articles are of one cluster.
    """
    at_least_one(limit=limit)
    if not clusters:
        return entity_page(session.store, id, limit)
    with session.store.snapshot():
        page = entity_page(session.store, id, limit)
        return page | {"articles": one_for_each(Clusters(session.store), page["articles"])}


def entities(
    session: Session,
    name: str,
    limit: int = 10,
    *,
    type: str | Collection[str] = (),
    complete: bool = True,
    provisional: bool = True,
) -> list[FoundEntity]:
    """The entities with this id, name or short form, or with a name a typo away. The likeliest come first.

    The stored articles say which those are. `complete` adds those with a name that starts so.
    """
    from newsgraph.queries.entities.lookup import find_entities
    from newsgraph.queries.provisional import find_provisional

    at_least_one(limit=limit)
    types = [type] if isinstance(type, str) else type
    found = find_entities(session.store, session.pipeline().index, name, limit, types, complete, provisional)
    for each in find_provisional(session.store, name, limit, types, complete) if provisional else ():
        as_good = (at for at, other in enumerate(found, 1) if _FITS.index(other["match"]) <= _FITS.index(each["match"]))
        if all(each["id"] != other["id"] for other in found):
            found.insert(max(as_good, default=0), each)
    return found[:limit]


def relations(
    session: Session,
    entity: str,
    *,
    type: str | None = None,
    direction: str | None = None,
    limit: int | None = 100,
    offset: int = 0,
) -> Relations:
    """A page of an entity's loaded "relations", and their "total". `facts` has those that articles state.

    `type` may be the predicate of a RELATED_TO, and `direction` is "out" or "in".
    """
    if direction and direction not in get_args(Direction):
        raise BadInput(f'{option("direction")} must be "out" or "in", not {direction[:40]!r}')
    key, relation = key_named(session, entity), as_relation(type or "") or None
    with listing(session.store, limit, offset):
        return loaded_relations(session.store, key, relation, cast(Direction, direction or None), limit, offset)


def popularity(session: Session, id: str) -> float:
    """0 if its sources give none."""
    return session.store.value("SELECT popularity FROM entities WHERE key = ?", key_of(session.store, id)) or 0
