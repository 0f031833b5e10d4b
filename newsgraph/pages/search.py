"""Find entities by id, by any of their names or short forms, or by a name with a typo."""

import numpy as np

from newsgraph.arrays import numbers_of, ranges
from newsgraph.errors import BadInput
from newsgraph.graph.index.layout import Index
from newsgraph.graph.index.typos import near_names
from newsgraph.graph.store import AMONG, Store, to_json
from newsgraph.records import Json
from newsgraph.text.alphabet import characters, name_key

MAX_QUERY = 500  # characters
_SHOWN = "key, id, name, type, description"


def find_entities(store: Store, index: Index, query: str, limit: int) -> list[Json]:
    """The likeliest first."""
    if len(query) > MAX_QUERY:
        raise BadInput(f"a name to look for has at most {MAX_QUERY} characters, not {len(query):,}")
    text = characters(f"{query}\n")
    exact = numbers_of(index.names.lookup, np.array([name_key(text, 0, len(query))]))
    near = near_names(index.typos, text, np.array([0], np.int32), np.array([len(query)], np.int32))
    names = np.concatenate([exact[exact >= 0], near.name[np.argsort(-near.similarity, kind="stable")]])
    bearers = index.bearers.entity[ranges(index.names.bounds[names], index.names.bounds[names + 1])]
    by_id = [key for (key,) in store.db.execute("SELECT key FROM entities WHERE id = ?", [query.strip()])]
    keys = list(dict.fromkeys(by_id + bearers.tolist()))[:limit]
    rows = {
        row.pop("key"): row for row in store.rows(f"SELECT {_SHOWN} FROM entities WHERE key {AMONG}", to_json(keys))
    }
    return [rows[key] for key in keys if key in rows]
