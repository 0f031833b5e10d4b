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


class View(NamedTuple):
    name: str
    material: Material
    weight: float


def views(full: Material, documents: Sequence[Gold]) -> Iterator[View]:
    named = {mention.entity for gold in documents for mention in gold.mentions}
    random = np.random.default_rng(0)
    in_news = np.array([id in named for id in full.id])

    def some(share_of_named: float, share_of_rest: float) -> Bools:
        return random.random(len(in_news)) < np.where(in_news, share_of_named, share_of_rest)

    yield View("whole", full, 1.0)
    yield View("crowded", crowded(_uncounted(only(full, some(0.9, 1))), documents, 6), 0.25)
    table = _as_filed(bare(only(full, some(0.4, 0.1)), random))
    yield View("directory", _strangers(table._replace(head=full.head[::3], tail=full.tail[::3]), full, documents), 0.4)
    yield View("small graph", _twinned(_uncounted(only(full, some(0.5, 0.001)))), 0.3)
    yield View("watch list", _as_filed(bare(only(full, some(0.4, 0.0005)), random)), 0.3)


def crowded(material: Material, documents: Sequence[Gold], namesakes: int) -> Material:
    """With obscure namesakes for every name, as in all of Wikidata.

    Only those for names that the documents could mean are made; the rest would just raise everyone's percentile.
    """
    random = np.random.default_rng(1)
    words = {word for gold in documents for word in _WORD.findall(gold.text.lower())}
    rows = {text: row for row, text in enumerate(material.text) if words.issuperset(_WORD.findall(text.lower()))}
    copied = np.repeat(list(rows.values()), namesakes)
    own_types, any_types = material.type[material.posting[copied]], random.choice(material.type, len(copied))
    raised = np.where(
        material.popularity_pct == MISSING, MISSING, (namesakes + material.popularity_pct) / (namesakes + 1)
    )
    return _with(
        material._replace(popularity_pct=raised.astype(np.float32)),
        [material.text[row] for row in copied],
        np.where(random.random(len(copied)) < 0.5, own_types, any_types),
        random.random(len(copied)) * namesakes / (namesakes + 1),
    )


def _strangers(material: Material, full: Material, documents: Sequence[Gold]) -> Material:
    """With companies and people whose names only resemble the documents' words, as a directory of start-ups has."""
    random, types = Random(2), dict(zip(full.id, full.type.tolist(), strict=True))
    # A company called just what may really be a company's name would be a false lesson.
    doubtful = {
        gold.text[mention.start : mention.end]
        for gold in documents
        for mention in gold.mentions
        if types.get(mention.entity or "") not in (PERSON, LOCATION)
    }
    words = sorted({word for gold in documents for word in re.findall(r"\b[A-Z][a-z]+\b", gold.text)})
    names = [
        word + random.choice(["", "", " Inc."]) for word in words if word not in doubtful and random.random() < 0.5
    ]
    names += [
        f"{word} {random.choice(['Labs', 'Media', 'Capital Partners'])}" for word in words if random.random() < 0.4
    ]
    people = [f"{random.choice(['Todd', 'Priya', 'Wei'])} {word}" for word in words if random.random() < 0.5]
    kinds = np.repeat([ORGANIZATION, PERSON], [len(names), len(people)])
    keys = len(material.id) + np.arange(len(kinds), dtype=np.int32)
    ends = np.random.default_rng(2).choice(keys, (2, len(keys)))
    material = _with(material, names + people, kinds, np.full(len(kinds), MISSING))
    return material._replace(head=np.append(material.head, ends[0]), tail=np.append(material.tail, ends[1]))


def _as_filed(material: Material) -> Material:
    """With some names as a register has them and the news does not: legal suffixes, middle names, slips."""
    random, text = Random(3), list(material.text)
    for row, type in enumerate(material.type[material.posting].tolist()):
        first, _, rest = (name := text[row]).partition(" ")
        if (draw := random.random()) < 0.1 and len(name) > 8:
            at = random.randrange(1, len(name) - 1)
            text[row] = name[:at] + random.choice(["", name[at] * 2, "e"]) + name[at + 1 :]
        elif draw < 0.35 and type == ORGANIZATION:
            text[row] += random.choice([" Inc.", ", Inc.", " Ltd", " Group", " Corporation", " plc", " AG"])
        elif draw < 0.4 and type == PERSON and rest and " " not in rest:
            text[row] = f"{first} {random.choice(['A.', 'Lee', 'Maria', 'J.'])} {rest}"
    return material._replace(text=text)


def _twinned(material: Material) -> Material:
    """With twins of some entities, which have the edges of a stranger: only the graph tells them apart."""
    random = np.random.default_rng(4)
    present = np.flatnonzero([bool(id) for id in material.id])
    twins = present[random.random(len(present)) < 0.15]
    twin_of = np.full(len(material.id), -1)
    twin_of[random.choice(present, len(twins), replace=False)] = len(material.id) + np.arange(len(twins))
    heads, tails = twin_of[material.head] >= 0, twin_of[material.tail] >= 0
    return _with(
        material, [material.name[key] for key in twins], material.type[twins], material.popularity_pct[twins]
    )._replace(
        head=np.concatenate([material.head, twin_of[material.head[heads]], material.head[tails]]),
        tail=np.concatenate([material.tail, material.tail[heads], twin_of[material.tail[tails]]]),
    )


def _with(material: Material, names: list[str], types: Ints, popularity_pct: Floats) -> Material:
    """With more entities, which have a name each and no edges."""
    keys = len(material.id) + np.arange(len(names), dtype=np.int32)
    return material._replace(
        id=material.id + [f"made-up:{key}" for key in keys.tolist()],
        name=material.name + names,
        description=material.description + [""] * len(names),
        type=np.append(material.type, types.astype(np.uint8)),
        popularity_pct=np.append(material.popularity_pct, popularity_pct.astype(np.float32)),
        posting=np.append(material.posting, keys),
        text=material.text + names,
        flags=np.append(material.flags, np.full(len(names), NAME, np.uint8)),
        uses=np.append(material.uses, np.zeros(len(names), np.float32)),
    )


def only(material: Material, kept: Bools) -> Material:
    popularity_pct = np.full(len(kept), MISSING, np.float32)
    known = kept & (material.popularity_pct != MISSING)
    popularity_pct[known] = percentiles(material.popularity_pct[known])
    return with_names(
        material._replace(
            id=[id * keep for id, keep in zip(material.id, kept.tolist(), strict=True)], popularity_pct=popularity_pct
        ),
        kept[material.posting],
    )


def with_names(material: Material, kept: Bools) -> Material:
    text = [text for text, keep in zip(material.text, kept.tolist(), strict=True) if keep]
    return material._replace(
        posting=material.posting[kept], text=text, flags=material.flags[kept], uses=material.uses[kept]
    )


def _uncounted(material: Material) -> Material:
    return with_names(material, material.uses == 0)


def bare(material: Material, random: np.random.Generator) -> Material:
    """As a table that a user typed: no popularity or edges, and aliases, types and descriptions only here and there."""
    aliased, typed, described = random.random((3, len(material.id))) < np.array([[0.3], [0.8], [0.3]])
    material = with_names(
        _uncounted(material), ((material.flags == NAME) | aliased[material.posting])[material.uses == 0]
    )
    return material._replace(
        description=[text * keep for text, keep in zip(material.description, described.tolist(), strict=True)],
        type=np.where(typed, material.type, UNTYPED).astype(np.uint8),
        popularity_pct=np.full_like(material.popularity_pct, MISSING),
        head=material.head[:0],
        tail=material.tail[:0],
    )
