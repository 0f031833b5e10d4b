"""How two entities are connected."""

from collections.abc import Iterable
from itertools import islice, pairwise
from math import log10

import networkx as nx

from newsgraph.graph.store.database import Store
from newsgraph.queries.labels import entities_of
from newsgraph.queries.types.entities import Path, Step

MAX_HOPS = 4
_OF_ENDS, _OF_OTHERS = 2_000, 100  # edges that are followed from an entity, in each direction
_EXPANDED = 200  # neighbours of each end whose own edges are followed
# Wikidata's sex, languages, ethnic group, religion, names, honorific, occupation, field, position, awards, industry,
# legal form, stock exchange and genre. Like a class, they describe an entity and tie it to nobody.
_ATTRIBUTES = (21, 103, 1412, 172, 140, 734, 735, 511, 106, 101, 39, 166, 1411, 452, 1454, 414, 136)
_NO_CLASS = "type NOT IN ('INSTANCE_OF', 'SUBCLASS_OF')"
_TELLING = f"""{_NO_CLASS}
    AND (coalesce(predicate, '') NOT IN {tuple(f"P{number}" for number in _ATTRIBUTES)}
        OR tail IN (:source, :target))"""
_UNNAMED = "type = 'RELATED_TO' AND predicate IS NULL"
_HUB = 0.4  # hops that a way costs more for each tenfold of edges at an entity on it
_VAGUE = 0.6  # and for an edge that does not say what it stands for
_CROWD = 20  # edges to a place or an entity without a type, from which it is taken for an attribute


class _Tolls(dict[int, float | None]):
    """What it costs to pass through each entity. None for a sex, a language or a trade, which tie nobody together."""

    def __init__(self, store: Store, ends: Iterable[int]) -> None:
        super().__init__(dict.fromkeys(ends, 0))
        self.store, self.types = store, {"person", "organization", "product"}
        self.types |= {"location"} & {end["type"] for end in entities_of(store, self).values()}

    def __missing__(self, key: int) -> float | None:
        type, toll = self.store.value("SELECT type FROM entities WHERE key = ?", key), None
        if type != "other":
            crowd = self.store.value("SELECT count(*) FROM (SELECT 1 FROM edges WHERE tail = ? LIMIT 1000)", key)
            toll = _HUB * log10(1 + crowd) if type in self.types or crowd < _CROWD else None
        return self.setdefault(key, toll)


def paths(store: Store, source: int, target: int, limit: int) -> list[Path]:
    """The closest ties first: few edges, which say what they stand for, and no hub."""
    network: nx.Graph[int] = nx.Graph()
    network.add_nodes_from(ends := [source, target])
    tolls, asked = _Tolls(store, ends), {"source": source, "target": target}
    _follow(store, network, asked, ends, _OF_ENDS)
    if len(found := _shortest(network, tolls, source, target, limit)) < limit:
        passable = ((key for key in network[end] if tolls[key] is not None) for end in ends)
        neighbours = {key for keys in passable for key in islice(keys, _EXPANDED)}
        _follow(store, network, asked, sorted(neighbours.difference(ends)), _OF_OTHERS)
        found = _shortest(network, tolls, source, target, limit)
    named = entities_of(store, {key for path in found for key in path})
    return [
        {"entities": [named[key] for key in path], "edges": [_edge(store, *ends) for ends in pairwise(path)]}
        for path in found
    ]


def _follow(store: Store, network: "nx.Graph[int]", asked: dict[str, int], keys: Iterable[int], most: int) -> None:
    for key in keys:
        for end in ("head", "tail"):
            query = f"""SELECT head, tail, 1 + {_VAGUE} * ({_UNNAMED}) FROM relations
                WHERE {end} = :key AND {_TELLING} AND head != tail LIMIT {most}"""
            for head, tail, cost in store.db.execute(query, asked | {"key": key}):
                known = network.get_edge_data(head, tail, {"cost": cost})["cost"]
                network.add_edge(head, tail, cost=min(cost, known))


def _shortest(network: "nx.Graph[int]", tolls: _Tolls, source: int, target: int, limit: int) -> list[list[int]]:
    between = (key for key, degree in network.degree if degree > 1 and tolls[key] is not None)
    core = network.subgraph([source, target, *between]).copy()
    if not nx.has_path(core, source, target):
        return []
    for one, other, edge in core.edges(data=True):
        edge["cost"] += ((tolls[one] or 0) + (tolls[other] or 0)) / 2
    ways = nx.shortest_simple_paths(core, source, target, weight="cost")
    return [way for way in islice(ways, limit) if len(way) <= MAX_HOPS + 1]


def _edge(store: Store, one: int, other: int) -> Step:
    """The most telling of those between the two. It is "out" if it points along the path."""
    query = f"""SELECT type, coalesce((SELECT label FROM predicates WHERE id = predicate), predicate) AS label, status,
            (SELECT name FROM origins WHERE origins.key = origin) AS origin, ? AS direction, predicate,
            key < 0 AS stated
        FROM relations WHERE head = ? AND tail = ? AND {_NO_CLASS}"""
    edges = store.select(Step, query, "out", one, other) + store.select(Step, query, "in", other, one)
    best = min(
        edges,
        key=lambda edge: (
            edge["type"] == "RELATED_TO",
            not edge["label"] and edge["type"] == "RELATED_TO",
            edge["stated"],
        ),
    )
    return best | {"stated": bool(best["stated"])}
