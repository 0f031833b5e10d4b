"""Find the names in stored articles that may lead to some entities, without reading the articles.

The entities get a small index of their own, and the linker looks every stored name up in it. So a short form, a legal
suffix or a typo reaches an entity here exactly as it does in linking.
"""

from collections.abc import Iterator, Mapping
from itertools import chain

import numpy as np

from newsgraph.core.arrays import Ints, numbers_of, owners, take
from newsgraph.core.records import TYPES
from newsgraph.graph.index.build import build_index
from newsgraph.graph.index.layout import NAME, UNTYPED, Index
from newsgraph.graph.index.source import GraphArrays
from newsgraph.graph.index.usual_meanings import usual_names
from newsgraph.graph.index.variants import MAX_NAME_TOKENS
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.linking.candidates import find_candidates
from newsgraph.linking.gazetteer.matches import find_matches
from newsgraph.linking.spans import Spans, no_antecedents
from newsgraph.pipeline.overrides import key_of_name
from newsgraph.text.tokens import Texts, tokenise

_CHUNK = 50_000  # names
_THEM = f"entity {AMONG.replace('?', '?1')}"
# With the names that they have lost, since a rival's going changes a link too.
_NAMES = f"""SELECT entity, text FROM names WHERE {_THEM}
    UNION SELECT entity, alias FROM blocked_aliases WHERE {_THEM}
    UNION SELECT entity, name FROM removed_profiles WHERE {_THEM}
    UNION SELECT entity, value FROM removed_profiles, json_each(aliases) WHERE {_THEM}
    UNION SELECT entity, alias FROM removed_aliases WHERE {_THEM}"""
_TYPES = f"""SELECT entity, type FROM removed_profiles WHERE {_THEM}
    UNION ALL SELECT key, type FROM entities WHERE key {AMONG.replace("?", "?1")}"""


def names_reaching(store: Store, changed: Mapping[int, int]) -> dict[int, int]:
    """Given the revision of each entity's last change: the keys of names, with the latest change that each reaches."""
    given, revisions = _index_input(store, list(changed)), np.array(list(changed.values()))
    pairs = chain(_stored_names(store, build_index(given), revisions), _ends(given, revisions))
    return dict(sorted(pairs, key=lambda pair: pair[1]))


def _ends(given: GraphArrays, revisions: Ints) -> Iterator[tuple[int, int]]:
    """Until "Credit Suisse First Boston" is known, the tagger may take its first or last words for a name."""
    for name, revision in zip(given.text, revisions[given.owner].tolist(), strict=True):
        words = name.split()[:MAX_NAME_TOKENS]
        for cut in range(1, len(words)):
            yield from ((key_of_name(" ".join(end)), revision) for end in (words[:cut], words[cut:]))


def _stored_names(store: Store, index: Index, revisions: Ints) -> Iterator[tuple[int, int]]:
    if not len(index.postings.entity):
        return
    latest = np.maximum.reduceat(revisions[index.postings.entity], index.names.bounds[:-1])
    of_posting = latest[owners(index.names.bounds)]
    cursor = store.db.execute("SELECT name_key, text FROM spellings")
    while rows := cursor.fetchmany(_CHUNK):
        keys, texts = np.array([key for key, _ in rows]), tokenise([text for _, text in rows])
        reached = np.zeros(len(rows), np.int64)
        for spelling, posting in (_as_candidates(index, texts, keys), _as_parts(index, texts)):
            np.maximum.at(reached, spelling, of_posting[posting])
        yield from zip(keys[reached > 0].tolist(), reached[reached > 0].tolist(), strict=True)


def _as_candidates(index: Index, texts: Texts, keys: Ints) -> tuple[Ints, Ints]:
    """Pairs of a spelling and a posting that it may mean, were it a name alone in an article."""
    count, bounds = len(keys), texts.first_token
    sure, zeros = np.ones(count, np.bool_), np.zeros(count, np.float32)
    types = np.zeros((count, len(TYPES)), np.float32)
    spans = Spans(
        bounds[:-1], bounds[1:], np.arange(count), keys, keys, sure, sure, ~sure, zeros, zeros, zeros, zeros, types
    )
    found = find_candidates(index, texts, spans, no_antecedents(count))
    return found.span, found.posting


def _as_parts(index: Index, texts: Texts) -> tuple[Ints, Ints]:
    """The same for a name within a spelling, which the tagger may now cut differently."""
    matches = find_matches(index, texts, np.ones(len(texts.words.key), np.bool_), True)
    names = numbers_of(index.names.lookup, matches.key)
    return owners(texts.first_token)[matches.first], index.names.bounds[names]


def _index_input(store: Store, keys: list[int]) -> GraphArrays:
    """Every alias counts as a name and every entity as popular, which gives each all the short forms it can have."""
    count, row = len(keys), {key: at for at, key in enumerate(keys)}
    names, usual = store.db.execute(_NAMES, [to_json(keys)]).fetchall(), usual_names(store)
    names += [(key, text[1:]) for key, text in names if text.startswith("$") and text[1:]]  # as in "NYSE: F"
    usual = take(usual, np.isin(usual.owner, keys))
    shares = np.append(np.zeros(len(names), np.float32), usual.share)
    names += zip(usual.owner.tolist(), usual.text.tolist(), strict=True)
    types = dict(store.db.execute(_TYPES, [to_json(keys)]))
    no_edges = np.empty(0, np.int32)
    return GraphArrays(
        id=list(map(str, keys)),
        name=[""] * count,
        description=[""] * count,
        type=np.array([TYPES.index(types[key]) if types.get(key) else UNTYPED for key in keys], np.uint8),
        popularity_pct=np.ones(count, np.float32),
        owner=np.array([row[key] for key, _ in names], np.int32),
        text=[text for _, text in names],
        flags=np.full(len(names), NAME, np.uint8),
        uses=np.zeros(len(names), np.float32),
        usual=shares,
        head=no_edges,
        tail=no_edges,
    )
