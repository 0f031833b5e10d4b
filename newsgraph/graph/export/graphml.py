"""GraphML, written as it is read from the store: networkx would hold the whole graph in memory twice."""

import re
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from newsgraph.core.records import Json
from newsgraph.graph.projection import items
from newsgraph.graph.projection.columns import Columns, as_type, columns_of, common_type
from newsgraph.graph.projection.kinds import EDGES, NODES, Kind
from newsgraph.graph.store.database import Store

_TYPES = {str: "string", int: "long", float: "double", bool: "boolean"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(store: Store, path: Path) -> None:
    node_keys, edge_keys = _Keys(store, "node", NODES, "labels"), _Keys(store, "edge", EDGES, "type")
    with path.open("w", encoding="utf-8") as file:

        def write(line: str) -> None:
            file.write(_NOT_XML.sub("\ufffd", line) + "\n")

        write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">')
        write(f'{node_keys.declared()}\n{edge_keys.declared()}\n<graph edgedefault="directed">')
        for kind in NODES:
            for node in items.nodes(store, kind):
                data = node_keys.data(node.properties | {"labels": kind.label})
                write(f"<node id={quoteattr(f'{kind.label}:{node.id}')}>{data}</node>")
        for edge in EDGES:
            for arc in items.arcs(store, edge):
                head, tail = f"{edge.head.kind.label}:{arc.head}", f"{edge.tail.kind.label}:{arc.tail}"
                data = edge_keys.data(arc.properties | {"type": arc.type})
                write(f"<edge source={quoteattr(head)} target={quoteattr(tail)}>{data}</edge>")
        write("</graph>\n</graphml>")


class _Keys:
    """GraphML has one set of attributes for all nodes and one for all edges, and no lists."""

    def __init__(self, store: Store, domain: str, kinds: tuple[Kind, ...], naming: str) -> None:
        found: dict[str, set[type]] = {naming: {str}}
        for kind in kinds:
            for name, held in columns_of(store, kind).items():
                found.setdefault(name, set()).add(str if held is list else held)
        self.domain = domain
        self.types: Columns = {name: common_type(types) for name, types in found.items()}
        self.ids = {name: f"{domain[0]}{at}" for at, name in enumerate(found)}

    def declared(self) -> str:
        return "\n".join(
            f'<key id="{self.ids[name]}" for="{self.domain}" attr.name={quoteattr(name)} attr.type="{_TYPES[type]}"/>'
            for name, type in self.types.items()
        )

    def data(self, properties: Json) -> str:
        return "".join(
            f'<data key="{self.ids[name]}">{_text(as_type(value, self.types[name]))}</data>'
            for name, value in properties.items()
        )


def _text(value: object) -> str:
    return escape(value, {"\r": "&#13;"}) if isinstance(value, str) else str(value).lower()
