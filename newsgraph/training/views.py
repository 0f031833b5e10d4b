"""Other graphs made from the training one, so that the linker learns to work on those that users have."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from newsgraph.arrays import Bools
from newsgraph.graph.index.layout import MISSING, NAME, UNTYPED
from newsgraph.graph.index.source import Material, percentiles


class View(NamedTuple):
    name: str
    material: Material
    weight: float


def views(full: Material, named: Collection[str]) -> Iterator[View]:
    """`named` are the ids that the training documents mention."""
    random = np.random.default_rng(0)
    in_news = np.array([id in named for id in full.id])

    def some(share_of_named: float, share_of_rest: float) -> Bools:
        return random.random(len(in_news)) < np.where(in_news, share_of_named, share_of_rest)

    yield View("whole", full, 1.0)
    yield View("without alias counts", _uncounted(_only(full, some(0.85, 1))), 0.3)
    yield View("large table", _bare(_only(full, some(0.4, 0.3)), random), 0.2)
    yield View("small graph", _uncounted(_only(full, some(0.5, 0.001))), 0.3)
    yield View("watch list", _bare(_only(full, some(0.4, 0.0005)), random), 0.3)


def _only(material: Material, kept: Bools) -> Material:
    fame = np.full(len(kept), MISSING, np.float32)
    known = kept & (material.fame != MISSING)
    fame[known] = percentiles(material.fame[known])
    return _names(
        material._replace(id=[id * keep for id, keep in zip(material.id, kept.tolist(), strict=True)], fame=fame),
        kept[material.bearer],
    )


def _names(material: Material, kept: Bools) -> Material:
    text = [text for text, keep in zip(material.text, kept.tolist(), strict=True) if keep]
    return material._replace(
        bearer=material.bearer[kept], text=text, flags=material.flags[kept], uses=material.uses[kept]
    )


def _uncounted(material: Material) -> Material:
    return _names(material, material.uses == 0)


def _bare(material: Material, random: np.random.Generator) -> Material:
    """As a table that a user typed: no popularity or edges, and aliases, types and descriptions only here and there."""
    aliased, typed, described = random.random((3, len(material.id))) < np.array([[0.3], [0.8], [0.3]])
    material = _names(_uncounted(material), ((material.flags == NAME) | aliased[material.bearer])[material.uses == 0])
    return material._replace(
        description=[text * keep for text, keep in zip(material.description, described.tolist(), strict=True)],
        type=np.where(typed, material.type, UNTYPED).astype(np.uint8),
        fame=np.full_like(material.fame, MISSING),
        head=material.head[:0],
        tail=material.tail[:0],
    )
