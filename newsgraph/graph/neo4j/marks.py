"""How newsgraph tells what it wrote from what the database's owner did."""

from collections.abc import Collection

import msgspec

from newsgraph.core.records import Json
from newsgraph.graph.projection.items import OWN_PREFIX, Arc, Node
from newsgraph.graph.projection.kinds import ENTITY, TYPE_LABELS, NodeKind
from newsgraph.graph.store.database import to_json

STATE = "NewsgraphState"  # the label of the one node that says which store and revision the database holds
STATE_ID = "state"

ID = f"{OWN_PREFIX}id"
PROPERTIES = f"{OWN_PREFIX}properties"  # those that newsgraph wrote (on an edge, beyond the schema's), as JSON
LABELS = f"{OWN_PREFIX}labels"  # those that newsgraph gave
ADOPTED = f"{OWN_PREFIX}adopted"  # set on a node that was the owner's before it stood for an entity
ALL = (ID, PROPERTIES, LABELS, ADOPTED)


def marker(kind: NodeKind) -> str:
    """The owner may have nodes labelled Article too, so newsgraph finds its own by a label that is its alone."""
    return f"Newsgraph{kind.label}"


def by_id(variable: str, kind: NodeKind, id: str) -> str:
    return f"({variable}:{marker(kind)} {{{ID}: {id}}})"


def match_ids(kind: NodeKind) -> str:
    """The clauses that find, as `n`, the node of each `id` in `$ids`."""
    return f"UNWIND $ids AS id MATCH {by_id('n', kind, 'id')}"


def labels_of(kind: NodeKind, node: Node) -> list[str]:
    second = TYPE_LABELS.get(node.properties.get("type", "")) if kind is ENTITY else None
    return [kind.label, second] if second else [kind.label]


def marked_node(id: str, properties: Json, labels: list[str]) -> Json:
    return {**properties, ID: id, PROPERTIES: to_json(sorted(properties)), LABELS: labels}


def marked_edge(arc: Arc, declared: Collection[str]) -> Json:
    return {**arc.properties, PROPERTIES: to_json(sorted(arc.properties.keys() - declared))}


def own_names(properties: Json) -> list[str]:
    """They are kept as text, since neo4j-admin cannot import an empty list."""
    return msgspec.json.decode(properties.get(PROPERTIES, "[]"), type=list[str])


def ours_to_write(wanted: Json, held: Json, own: Collection[str]) -> Json:
    """A property that the owner set first stays the owner's."""
    return {name: value for name, value in wanted.items() if name in own or name not in held}


def holds(held: Json, own: Collection[str], wanted: Json) -> bool:
    """Whether newsgraph's share of these properties is as wanted. True is not 1 here."""
    names = {*own, *wanted}
    return all(held.get(n) == wanted.get(n) and type(held.get(n)) is type(wanted.get(n)) for n in names)


def owners_share(properties: Json) -> Json:
    own = {*ALL, *own_names(properties)}
    return {name: value for name, value in properties.items() if name not in own}
