"""The property keys to which kglite gives a meaning of its own, and the names that ours have in their place.

Asked for a `type` that a node lacks, kglite gives its label; for a `name`, its title; for an edge's `id`, its number.
So each such key gets a prefix wherever it stands: in the graph, in a query's maps and in its parameters.
"""

from typing import Any

from newsgraph.graph.projection.items import OWN_PREFIX

_OF_NODES = ("id", "title", "name", "type", "label", "node_type")
_OF_EDGES = ("connection_type", "start", "end", "start_id", "end_id")
_OF_ANSWERS = ("properties", "relationships")  # by which child.py tells a node, an edge or a path from a map
RESERVED = (*_OF_NODES, *_OF_EDGES, *_OF_ANSWERS)
PREFIX = OWN_PREFIX

# Every node's own title. It is what an answer holds in place of the node that startNode() or endNode() gave.
UNTITLED = f"{PREFIX}node"


def stored_key(key: str) -> str:
    return PREFIX + key if key in RESERVED else key


def with_stored_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {stored_key(key): with_stored_keys(item) for key, item in value.items()}
    return list(map(with_stored_keys, value)) if isinstance(value, list) else value
