"""Narrow a search of the store's names, which has no index of its own for them, to the entities that may match."""

from collections.abc import Iterable

import numpy as np

from newsgraph.core.arrays import numbers_of, ranges
from newsgraph.graph.index.current import last_index
from newsgraph.graph.index.layout import NAME, SMALL_GRAPH, UNTYPED, WHOLE
from newsgraph.graph.index.variants import variants
from newsgraph.graph.store.database import Store
from newsgraph.text.tokens import tokenise


def possible_entities(store: Store, names: Iterable[str]) -> set[int] | None:
    """Among them are all that have one of the names, case and legal form aside. None stands for every entity."""
    if store.key_count <= SMALL_GRAPH or not (last := last_index(store)):
        return None
    index, revision = last
    if (changes := store.changes_since(revision, extracted=False)).rebuild:
        return None
    texts = list(names)
    flags, types = np.full((2, len(texts)), [[NAME], [UNTYPED]], np.uint8)
    found, _, _ = variants(tokenise(texts), flags, types)
    known = np.setdiff1d(numbers_of(index.names.lookup, found.key[found.flags & WHOLE > 0]), [-1])
    rows = ranges(index.names.bounds[known], index.names.bounds[known + 1])
    return changes.entities.union(index.postings.entity[rows[index.postings.flags[rows] & WHOLE > 0]].tolist())
