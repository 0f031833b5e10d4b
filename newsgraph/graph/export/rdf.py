"""Write the graph as Turtle or JSON-LD, from which `load` reads back the same entities and edges."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

from newsgraph.core.records import Json
from newsgraph.graph.projection import items
from newsgraph.graph.projection.kinds import EDGES, ENTITY, NODES, PARTY_TO, RELATION, NodeKind
from newsgraph.graph.store.database import Store, from_column, to_json
from newsgraph.graph.store.ids import EVENT, IRI, WIKIDATA, authority

OWN_ID = "urn:newsgraph:id:"  # before an id that is no IRI
NG = "urn:newsgraph:vocabulary:"  # for what no common vocabulary has a word for
PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "schema": "https://schema.org/",
    "wd": "http://www.wikidata.org/entity/",
    "ng": NG,
}
CLASSES = {
    "person": "Person",
    "organization": "Organization",
    "location": "Place",
    "product": "Product",
    "other": "Thing",
}

_SAFE_IRI = re.compile(r"[a-z][a-z0-9+.-]*:(//[\w.-]+)?([\w.~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*(#[\w.-]*)?")

# A node in the form of JSON-LD: lists of texts, numbers, references {"@id": IRI} and nested nodes, by prefixed name.
Node = dict[str, Any]


def write_json_ld(store: Store, path: Path) -> None:
    with store.snapshot(), path.open("w", encoding="utf-8") as file:
        file.write(f'{{"@context": {to_json(PREFIXES)},\n"@graph": [')
        for number, node in enumerate(chain(_entities(store), _news(store))):
            file.write(("\n" if not number else ",\n") + to_json(node))
        file.write("\n]}\n")


def write_turtle(store: Store, path: Path) -> None:
    with store.snapshot(), path.open("w", encoding="utf-8") as file:
        file.writelines(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
        for node in chain(_entities(store), _news(store)):
            file.write(f"\n{_term(node)}\n    " + " ;\n    ".join(_pairs(node)) + " .\n")


def _term(value: Any) -> str:
    if not isinstance(value, dict):
        return to_json(value)  # JSON's strings and numbers are Turtle's too
    if "@id" not in value:
        return f"[ {' ; '.join(_pairs(value))} ]"
    return str(value["@id"]) if value["@id"].startswith("_:") else f"<{value['@id']}>"


def _pairs(node: Node) -> Iterator[str]:
    return (f"{name} {', '.join(map(_term, values))}" for name, values in node.items() if name != "@id")


def iri_of(id: str) -> Node:
    if authority(id) == WIKIDATA:
        return {"@id": PREFIXES["wd"] + id}
    # One that `load` would take for another id is spelled out like a table's own.
    plain = authority(id) == IRI and _SAFE_IRI.fullmatch(id) and not re.search("wikidata|crunchbase|newsgraph:id", id)
    return {"@id": id if plain else OWN_ID + quote(id)}


def _node(values: Node) -> Node:
    return {name: it if isinstance(it, list) else [it] for name, it in values.items() if it not in (None, [])}


def _entities(store: Store) -> Iterator[Node]:
    query = f"SELECT key, id, name, type, description, popularity, {ENTITY.further} FROM entities"
    for key, id, name, type, description, popularity, properties in store.db.execute(query):
        names = store.db.execute("SELECT text, kind, count FROM names WHERE entity = ?", [key]).fetchall()
        others = store.db.execute("SELECT id FROM canonical JOIN ids ON key = entity WHERE canonical = ?", [key])
        uses: Counter[str] = Counter()
        for text, _, count in names:
            uses[text] += count or 0
        node = {
            "rdf:type": [{"@id": f"{NG}Entity"}, *([{"@id": PREFIXES["schema"] + CLASSES[type]}] if type else [])],
            "rdfs:label": name,
            "skos:altLabel": list(dict.fromkeys(text for text, kind, _ in names if kind != "demonym" and text != name)),
            "ng:demonym": [text for text, kind, _ in names if kind == "demonym"],
            "ng:use": [_node({"ng:alias": text, "ng:count": count}) for text, count in uses.items() if count],
            "schema:description": description,
            "ng:popularity": None if popularity is None else repr(popularity),
            "ng:properties": properties and to_json(from_column(properties)),
            "owl:sameAs": [iri_of(other) for (other,) in others if not other.startswith(EVENT)],
        }
        yield iri_of(id) | _node(node | _edges(store, key))


def _edges(store: Store, key: int) -> Json:
    """Each as a plain triple for any program, and as a node with all that is known of it."""
    edges: dict[str, list[Node]] = {"ng:edge": []}
    for edge in store.rows(
        """SELECT type, ids.id AS tail, statement, status, predicate, label, properties FROM relations
        JOIN ids ON ids.key = tail LEFT JOIN predicates ON predicates.id = predicate WHERE head = ? ORDER BY 1, 2, 3""",
        key,
    ):
        tail = iri_of(edge.pop("tail"))
        if tail not in (plain := edges.setdefault(f"ng:{edge['type']}", []))[-1:]:
            plain.append(tail)
        edges["ng:edge"].append(_node({"ng:tail": tail} | {f"ng:{name}": it or None for name, it in edge.items()}))
    return edges


def _news(store: Store) -> Iterator[Node]:
    """Articles, authors, topics and events, with their edges. As blank nodes, `load` takes them for no entities."""
    for kind in (kind for kind in NODES if kind is not ENTITY):
        for node in items.nodes(store, kind):
            yield _named(kind, node.id) | _node({"ng:kind": kind.label} | _stated(node.properties, kind.properties))
    for edge in (edge for edge in EDGES if edge is not RELATION):
        for arc in items.arcs(store, edge):
            head, tail = _named(edge.head.kind, arc.head), _named(edge.tail.kind, arc.tail)
            # What is said of an entity is loaded back, so a party's edge is written from its event.
            owner, name, end, other = (
                (tail, "party", "head", head) if edge is PARTY_TO else (head, arc.type, "tail", tail)
            )
            details = _node({"ng:type": arc.type, f"ng:{end}": other} | _stated(arc.properties, edge.properties))
            yield owner | _node({f"ng:{name}": other, "ng:edge": details})


def _named(kind: NodeKind, id: str) -> Node:
    return iri_of(id) if kind is ENTITY else {"@id": f"_:{kind.label}{id.encode().hex()}"}


def _stated(properties: Json, declared: Collection[str]) -> Node:
    further = {name: value for name, value in properties.items() if name not in declared}
    own = {f"ng:{name}": properties.get(name) for name in declared}
    return own | {"ng:properties": to_json(further) if further else None}
