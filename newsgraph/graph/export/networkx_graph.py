"""The graph, or an entity's neighbourhood, in networkx."""

from collections.abc import Hashable, Sequence

import networkx as nx

from newsgraph.graph.projection import items
from newsgraph.graph.projection.items import Scope
from newsgraph.graph.projection.kinds import EDGES, ENTITY, NODES, RELATION, EdgeKind, NodeKind
from newsgraph.graph.store.database import Store


def network(store: Store, around: str | None, hops: int, articles: bool) -> "nx.MultiDiGraph[Hashable]":
    """`around` is an id that the graph has."""
    node_kinds, edge_kinds = (NODES, EDGES) if articles else ((ENTITY,), (RELATION,))
    graph: nx.MultiDiGraph[Hashable] = nx.MultiDiGraph()
    scope = None if around is None else _neighbourhood(store, around, hops, edge_kinds)
    for kind in node_kinds:
        nodes = items.nodes(store, kind, None if scope is None else scope[kind])
        graph.add_nodes_from((_key(kind, node.id), node.properties | {"labels": kind.label}) for node in nodes)
    for edge in edge_kinds:
        among = None if scope is None else {end: scope[end.kind] for end in (edge.head, edge.tail)}
        graph.add_edges_from(
            (_key(edge.head.kind, arc.head), _key(edge.tail.kind, arc.tail), arc.properties | {"type": arc.type})
            for arc in items.arcs(store, edge, among)
        )
    return graph


def _key(kind: NodeKind, id: str) -> Hashable:
    """An article may have the same id as an entity."""
    return id if kind is ENTITY else (kind.label, id)


def _neighbourhood(store: Store, id: str, hops: int, kinds: Sequence[EdgeKind]) -> Scope:
    reached, frontier = Scope({ENTITY: {id}}), Scope({ENTITY: {id}})
    for _ in range(hops):
        found = Scope()
        for kind in kinds:
            head, tail = kind.head, kind.tail
            found[tail.kind].update(arc.tail for arc in items.arcs(store, kind, {head: frontier[head.kind]}))
            found[head.kind].update(arc.head for arc in items.arcs(store, kind, {tail: frontier[tail.kind]}))
        for node, ids in found.items():
            ids -= reached[node]
            reached[node] |= ids
        frontier = found
    return reached
