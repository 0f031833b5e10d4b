"""Other graphs made from the training one, so that the linker learns to work on those that users have."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints
from newsgraph.graph.index.layout import MISSING, NAME, UNTYPED
from newsgraph.graph.index.popularity import percentiles
from newsgraph.graph.index.source import Material
from newsgraph.graph.index.variants import LOCATION, ORGANIZATION, PERSON
from newsgraph.training.common.gold import Gold

_WORD = re.compile(r"\w+")


class GraphVariant(NamedTuple):
    name: str
    graph: Material
    weight: float


def graph_variants(full: Material, documents: Sequence[Gold]) -> Iterator[GraphVariant]:
    named = {mention.entity for gold in documents for mention in gold.mentions}
    random = np.random.default_rng(0)
    in_news = np.array([id in named for id in full.id])

    def some(share_of_named: float, share_of_rest: float) -> Bools:
        return random.random(len(in_news)) < np.where(in_news, share_of_named, share_of_rest)

    yield GraphVariant("whole", full, 1.0)
    yield GraphVariant("crowded", crowded(_without_link_counts(only(full, some(0.9, 1))), documents, 6), 0.25)
    table = _with_formal_names(bare(only(full, some(0.4, 0.1)), random))
    table = table._replace(head=full.head[::3], tail=full.tail[::3])
    yield GraphVariant("directory", _with_lookalikes(table, full, documents), 0.4)
    yield GraphVariant("small graph", _with_duplicates(_without_link_counts(only(full, some(0.5, 0.001)))), 0.3)
    yield GraphVariant("watch list", _with_formal_names(bare(only(full, some(0.4, 0.0005)), random)), 0.3)


def crowded(graph: Material, documents: Sequence[Gold], namesakes: int) -> Material:
    """With obscure namesakes for every name, as in all of Wikidata.

    Only those for names that the documents could mean are made; the rest would just raise everyone's percentile.
    """
    random = np.random.default_rng(1)
    words = {word for gold in documents for word in _WORD.findall(gold.text.lower())}
    rows = {text: row for row, text in enumerate(graph.text) if words.issuperset(_WORD.findall(text.lower()))}
    copied = np.repeat(list(rows.values()), namesakes)
    own_types, any_types = graph.type[graph.posting[copied]], random.choice(graph.type, len(copied))
    raised = np.where(graph.popularity_pct == MISSING, MISSING, (namesakes + graph.popularity_pct) / (namesakes + 1))
    return _with(
        graph._replace(popularity_pct=raised.astype(np.float32)),
        [graph.text[row] for row in copied],
        np.where(random.random(len(copied)) < 0.5, own_types, any_types),
        random.random(len(copied)) * namesakes / (namesakes + 1),
    )


def _with_lookalikes(graph: Material, full: Material, documents: Sequence[Gold]) -> Material:
    """With companies and people whose names only resemble the documents' words, as a directory of start-ups has."""
    random, types = Random(2), dict(zip(full.id, full.type.tolist(), strict=True))
    # A company called just what may really be a company's name would be a false negative.
    ambiguous = {
        gold.text[mention.start : mention.end]
        for gold in documents
        for mention in gold.mentions
        if types.get(mention.entity or "") not in (PERSON, LOCATION)
    }
    words = sorted({word for gold in documents for word in re.findall(r"\b[A-Z][a-z]+\b", gold.text)})
    suffixes, trades = ["", "", " Inc."], ["Labs", "Media", "Capital Partners"]
    names = [word + random.choice(suffixes) for word in words if word not in ambiguous and random.random() < 0.5]
    names += [f"{word} {random.choice(trades)}" for word in words if random.random() < 0.4]
    people = [f"{random.choice(['Todd', 'Priya', 'Wei'])} {word}" for word in words if random.random() < 0.5]
    kinds = np.repeat([ORGANIZATION, PERSON], [len(names), len(people)])
    keys = len(graph.id) + np.arange(len(kinds), dtype=np.int32)
    ends = np.random.default_rng(2).choice(keys, (2, len(keys)))
    graph = _with(graph, names + people, kinds, np.full(len(kinds), MISSING))
    return graph._replace(head=np.append(graph.head, ends[0]), tail=np.append(graph.tail, ends[1]))


def _with_formal_names(graph: Material) -> Material:
    """With some names as a register has them and the news does not: legal suffixes, middle names, typos."""
    random, text = Random(3), list(graph.text)
    for row, type in enumerate(graph.type[graph.posting].tolist()):
        first, _, rest = (name := text[row]).partition(" ")
        if (draw := random.random()) < 0.1 and len(name) > 8:
            at = random.randrange(1, len(name) - 1)
            text[row] = name[:at] + random.choice(["", name[at] * 2, "e"]) + name[at + 1 :]
        elif draw < 0.35 and type == ORGANIZATION:
            text[row] += random.choice([" Inc.", ", Inc.", " Ltd", " Group", " Corporation", " plc", " AG"])
        elif draw < 0.4 and type == PERSON and rest and " " not in rest:
            text[row] = f"{first} {random.choice(['A.', 'Lee', 'Maria', 'J.'])} {rest}"
    return graph._replace(text=text)


def _with_duplicates(graph: Material) -> Material:
    """With duplicates of some entities, which have the edges of a stranger: only the graph tells them apart."""
    random = np.random.default_rng(4)
    present = np.flatnonzero([bool(id) for id in graph.id])
    duplicated = present[random.random(len(present)) < 0.15]
    duplicate_of = np.full(len(graph.id), -1)
    duplicate_of[random.choice(present, len(duplicated), replace=False)] = len(graph.id) + np.arange(len(duplicated))
    heads, tails = duplicate_of[graph.head] >= 0, duplicate_of[graph.tail] >= 0
    names = [graph.name[key] for key in duplicated]
    return _with(graph, names, graph.type[duplicated], graph.popularity_pct[duplicated])._replace(
        head=np.concatenate([graph.head, duplicate_of[graph.head[heads]], graph.head[tails]]),
        tail=np.concatenate([graph.tail, graph.tail[heads], duplicate_of[graph.tail[tails]]]),
    )


def _with(graph: Material, names: list[str], types: Ints, popularity_pct: Floats) -> Material:
    """With more entities, which have a name each and no edges."""
    keys = len(graph.id) + np.arange(len(names), dtype=np.int32)
    return graph._replace(
        id=graph.id + [f"made-up:{key}" for key in keys.tolist()],
        name=graph.name + names,
        description=graph.description + [""] * len(names),
        type=np.append(graph.type, types.astype(np.uint8)),
        popularity_pct=np.append(graph.popularity_pct, popularity_pct.astype(np.float32)),
        posting=np.append(graph.posting, keys),
        text=graph.text + names,
        flags=np.append(graph.flags, np.full(len(names), NAME, np.uint8)),
        uses=np.append(graph.uses, np.zeros(len(names), np.float32)),
    )


def only(graph: Material, kept: Bools) -> Material:
    popularity_pct = np.full(len(kept), MISSING, np.float32)
    known = kept & (graph.popularity_pct != MISSING)
    popularity_pct[known] = percentiles(graph.popularity_pct[known])
    ids = [id * keep for id, keep in zip(graph.id, kept.tolist(), strict=True)]
    return with_names(graph._replace(id=ids, popularity_pct=popularity_pct), kept[graph.posting])


def with_names(graph: Material, kept: Bools) -> Material:
    text = [text for text, keep in zip(graph.text, kept.tolist(), strict=True) if keep]
    return graph._replace(posting=graph.posting[kept], text=text, flags=graph.flags[kept], uses=graph.uses[kept])


def _without_link_counts(graph: Material) -> Material:
    return with_names(graph, graph.uses == 0)


def bare(graph: Material, random: np.random.Generator) -> Material:
    """As a table that a user typed: no popularity or edges, and aliases, types and descriptions only here and there."""
    aliased, typed, described = random.random((3, len(graph.id))) < np.array([[0.3], [0.8], [0.3]])
    graph = with_names(graph, ((graph.flags == NAME) | aliased[graph.posting]) & (graph.uses == 0))
    return graph._replace(
        description=[text * keep for text, keep in zip(graph.description, described.tolist(), strict=True)],
        type=np.where(typed, graph.type, UNTYPED).astype(np.uint8),
        popularity_pct=np.full_like(graph.popularity_pct, MISSING),
        head=graph.head[:0],
        tail=graph.tail[:0],
    )
