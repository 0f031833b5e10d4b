"""Read the possible duplicates: entities of different sources that share a name, and that nobody has decided on."""

from collections import defaultdict

from newsgraph.core.records import Json
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.ids import KEY_OF_ID, authority, canonical_of

PROPOSED = "name"  # their `reason` in the table `merges`


def proposed_merges(store: Store) -> list[Json]:
    return store.rows(
        f"""SELECT a.id, a.name, b.id AS twin, b.name AS twin_name, b.description AS twin_description FROM merges
        CROSS JOIN entities AS a ON a.key = {canonical_of("merges.source_key")}
        CROSS JOIN entities AS b ON b.key = {canonical_of("merges.other")}
        WHERE reason = '{PROPOSED}' AND a.key != b.key GROUP BY a.id, b.id ORDER BY a.id, b.popularity DESC"""
    )


def watchlist_duplicates(store: Store) -> dict[int, int]:
    """For each entity of a public source that may duplicate just one of the user's own, that one. Both are keys."""
    owners = defaultdict(set)
    for pair in proposed_merges(store):
        public, own = sorted([pair["id"], pair["twin"]], key=lambda id: not authority(id))
        if authority(public) and not authority(own):
            owners[store.value(KEY_OF_ID, public)].add(store.value(KEY_OF_ID, own))
    return {public: own.pop() for public, own in owners.items() if len(own) == 1}
