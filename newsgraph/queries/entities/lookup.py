"""Find entities by id, by any of their names or short forms, by the start of one, or by one with a typo."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple, cast

import numpy as np

from newsgraph.core.arrays import numbers_of
from newsgraph.core.errors import BadInput
from newsgraph.core.records import TYPES, entity_type
from newsgraph.graph.index.layout import NAME, UNTYPED, WHOLE, Index
from newsgraph.graph.index.typos import near_names
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.graph.store.ids import is_provisional, key_of
from newsgraph.pipeline.overrides import key_of_name
from newsgraph.queries.entities.completions import entities_with_word, names_misspelt, names_starting
from newsgraph.queries.labels import marked
from newsgraph.queries.types.entities import FoundEntity, Match
from newsgraph.text.alphabet import characters, name_key

MAX_QUERY = 500  # characters
_BEGUN, _INSIDE, _MISSPELT = 0.3, 0.25, 0.1  # what such a match is worth beside an exact one
_COMPLETIONS = 100  # names, and as many entities
_TYPOS = 10
_OF_ALIAS = 0.05  # of that, where it starts a nickname: "paris" does not mean San Francisco, the Paris of the West
_CODE = 4  # letters of an alias that may be a chance match, as an airport's code is
_POSTINGS = 100  # of one name
_MENTIONS = 200  # the latest of a name, which say what the stored articles mean by it
_MEANT = 0.1  # the share of those from which an entity goes before the others
_WEIGHED = 40  # of the best matches, whose mentions in the stored articles are counted
_IN_NEWS = 100  # the most of those that count


class _Match(NamedTuple):
    worth: float
    entity: int
    how: Match
    similarity: float
    own: bool = True  # its own name, not an alias


def find_entities(
    store: Store, index: Index, query: str, limit: int, types: Collection[str], complete: bool, provisional: bool
) -> list[FoundEntity]:
    """First what the stored articles mean by the name, or else an entity with that very name. Then the likeliest."""
    if len(query) > MAX_QUERY:
        raise BadInput(f"a name to look for has at most {MAX_QUERY} characters, not {len(query):,}")
    wanted = [TYPES.index(entity_type(type)) for type in sorted(types)]
    matches = sorted(_matches(index, query, wanted, complete), reverse=True)
    matches = sorted([*_weighed_by_news(store, matches[:_WEIGHED]), *matches[_WEIGHED:]], reverse=True)
    exact = {each.entity: each for each in reversed(matches) if each.how in ("name", "short form")}
    likeliest = max((each.worth for each in matches), default=1)
    first = [
        exact.get(key, _Match(0, key, "name" if is_provisional(key) else "short form", 1))._replace(
            worth=likeliest * share
        )
        for key, share in _meanings(store, query)
        if provisional or not is_provisional(key)
    ]
    first += [each for each in matches if each.how == "name" and (each.own or len(query) > _CODE or not complete)][:1]
    if (by_id := key_of(store, query.strip())) and not is_provisional(by_id):
        first.insert(0, _Match(0, by_id, "id", 1))
    best: dict[int, _Match] = {}
    for match in first + matches:
        best.setdefault(match.entity, match)
    shown = f"SELECT key, id, name, type, description FROM entities WHERE key {AMONG}"
    rows = {
        row.pop("key"): cast(FoundEntity, row) for row in store.rows(shown, to_json(list(best)[: limit + len(first)]))
    }
    total = sum(match.worth for match in best.values()) or 1
    return [
        marked(key, rows[key])
        | {"match": how, "score": round(1.0 if how == "id" else similarity * (1 + worth / total) / 2, 3)}
        for worth, key, how, similarity, _ in best.values()
        if key in rows and (not types or rows[key]["type"] in types)
    ][:limit]


def _meanings(store: Store, name: str) -> list[tuple[int, float]]:
    """Where the name's latest mentions lead, with their shares. In business news, Ford is no president."""
    query = "SELECT entity FROM mentions WHERE name_key = ? ORDER BY article DESC LIMIT ?"
    meant = Counter(store.column(query, key_of_name(name), _MENTIONS))
    return [(key, n / meant.total()) for key, n in meant.most_common() if key and n >= _MEANT * meant.total()]


def _weighed_by_news(store: Store, matches: list[_Match]) -> Iterator[_Match]:
    query = f"""SELECT value, (SELECT count(*) FROM (SELECT 1 FROM mentions WHERE entity = value LIMIT {_IN_NEWS}))
        FROM json_each(?)"""
    named = dict(store.db.execute(query, [to_json(list({each.entity for each in matches}))]))
    return (each._replace(worth=each.worth * (1 + named[each.entity])) for each in matches)


def _matches(index: Index, query: str, types: list[int], complete: bool) -> Iterator[_Match]:
    postings, bounds = index.postings, index.names.bounds
    wanted = np.isin(np.arange(UNTYPED + 1), types) | (not types)
    for name, how, factor, similarity in _names(index, query, complete):
        rows = np.arange(bounds[name], bounds[name + 1])
        rows = rows[wanted[index.entities.type[postings.entity[rows]]]][:_POSTINGS]
        columns = (column[rows].tolist() for column in (postings.entity, postings.prior, postings.flags))
        for entity, prior, flags in zip(*columns, strict=True):
            kind: Match = "short form" if how == "name" and not flags & WHOLE else how
            worth = prior * factor * (_OF_ALIAS if how == "start" and not flags & NAME else 1)
            yield _Match(worth, entity, kind, similarity, bool(flags & NAME))
    for entity, similarity in entities_with_word(index, query, wanted, _COMPLETIONS) if complete else ():
        yield _Match(float(index.entities.weight[entity]) * _INSIDE, entity, "start", similarity)


def _names(index: Index, query: str, complete: bool) -> Iterator[tuple[int, Match, float, float]]:
    """Each name that fits, how it does, what that is worth, and how alike the two are."""
    text = characters(f"{query}\n")
    (exact,) = numbers_of(index.names.lookup, np.array([name_key(text, 0, len(query))])).tolist()
    if exact >= 0:
        yield exact, "name", 1, 1
    near = near_names(index.typos, text, np.array([0], np.int32), np.array([len(query)], np.int32))
    typos = dict(zip(near.name.tolist(), near.similarity.tolist(), strict=True))
    for name, similarity in (typos | dict(names_misspelt(index, query, _TYPOS) if exact < 0 else ())).items():
        if name != exact:
            yield name, "typo", _MISSPELT * similarity, similarity
    for name, similarity in names_starting(index, query, _COMPLETIONS) if complete else ():
        yield name, "start", _BEGUN, similarity
