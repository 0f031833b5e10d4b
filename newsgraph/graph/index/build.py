"""Make the index of the store's entities."""

from pathlib import Path
from zlib import crc32

import numpy as np

from newsgraph.arrays import Bools, Floats, Ints, group_offsets, intern, join, numbers_of, offsets, owners, take
from newsgraph.graph.index.layout import (
    FIRST_WORDS,
    GIVEN,
    MAX_NEIGHBOURS,
    MISSING,
    NAME,
    WHOLE,
    Bearers,
    Entities,
    Index,
    Names,
    Runs,
    claim_to_name,
    save,
)
from newsgraph.graph.index.source import Material, percentiles, read_material
from newsgraph.graph.index.typos import index_typos
from newsgraph.graph.index.variants import ORGANIZATION, Variants, variants
from newsgraph.graph.store import Store
from newsgraph.text.tokens import SMALL, tokenise

_MAX_DESCRIPTION = 160  # characters
_CHUNK = 100_000  # texts tokenised at once


def write_index(store: Store, folder: Path) -> None:
    save(build_index(read_material(store)), folder)


def build_index(material: Material) -> Index:
    present = np.array([bool(id) for id in material.id])
    entities = _entities(material, present)
    found, letters, prefixes = _variants(material)
    bearer = material.bearer[found.source]
    kept = np.flatnonzero(present[bearer])
    kept = kept[~_offshoots(take(found, kept), material.type[bearer[kept]])]
    found, letters, bearer = take(found, kept), letters.take(kept), bearer[kept]
    lookup, name = intern(found.key)
    count = int(name.max(initial=-1)) + 1

    # One row for each entity that bears a name, however many of its names come to that key.
    pairs, pair = np.unique(name.astype(np.int64) << 32 | bearer, return_inverse=True)
    uses = np.bincount(pair, material.uses[found.source] * (found.flags & GIVEN > 0), len(pairs)).astype(np.float32)
    borne, entity, flags = pairs >> 32, pairs.astype(np.int32), _union(found.flags, pair)
    weight = entities.weight[entity] * claim_to_name(flags)
    prior = (weight * (1 + 10 * uses)).astype(np.float32)
    bearers = Bearers(entity, flags, uses, _union(found.spellings, pair), prior)
    order = np.lexsort((entities.rank[bearers.entity], -prior, borne))
    bearers, weight = take(bearers, order), weight[order]

    whole = np.full(count, -1, np.int32)
    rows = np.flatnonzero(bearers.flags & WHOLE)[::-1]
    whole[borne[rows]] = rows
    totals = (np.bincount(borne, values, count).astype(np.float32) for values in (weight, bearers.uses))
    names = Names(lookup, group_offsets(borne, count), next(totals), next(totals), whole, _bits(prefixes))

    spelled_out = np.zeros(count, np.int64)  # for each name, a variant with its letters if any has them
    by_length = np.argsort(found.length, kind="stable")
    spelled_out[name[by_length]] = by_length
    name_count = np.bincount(bearers.entity[bearers.flags & GIVEN > 0], minlength=len(present)).astype(np.int32)
    typos = index_typos(letters.take(spelled_out))
    return Index(entities._replace(name_count=name_count), bearers, names, typos, np.array([present.sum()]))


def _offshoots(found: Variants, type: Ints) -> Bools:
    """Where there is an Intel, "Intel" is not short for Intel Capital, however well known that is."""
    companies = type == ORGANIZATION
    lookup, _ = intern(found.key[companies & (found.flags & NAME > 0)])
    offshoots: Bools = companies & (found.flags == FIRST_WORDS) & (numbers_of(lookup, found.key) >= 0)
    return offshoots


def _entities(material: Material, present: Bools) -> Entities:
    rank = np.array([crc32(id.encode()) for id in material.id], np.uint32)
    neighbours, degree = _adjacency(material, present, rank)
    reach = np.full(len(present), MISSING, np.float32)
    reach[degree > 0] = percentiles(degree[degree > 0])
    credited = np.arange(len(present), dtype=np.int32)
    credited[list(material.watched)] = list(material.watched.values())
    return Entities(
        id=Runs.of_texts(material.id),
        name=Runs.of_texts(material.name),
        rank=rank,
        type=material.type,
        fame=material.fame,
        reach=reach,
        weight=_weight(material.fame) + _weight(reach),
        name_count=degree,
        common=np.array([name.islower() for name in material.name]),
        words=_description_words(material.description),
        neighbours=neighbours,
        credited=credited,
    )


def _weight(percentile: Floats) -> Floats:
    """Fame has a long tail: the best-known hundredth is named about a hundred times as often as the rest."""
    return np.asarray(1 / (1.0001 - percentile.clip(0)), np.float32)


def _adjacency(material: Material, present: Bools, rank: Ints) -> tuple[Runs, Ints]:
    live = present[material.head] & present[material.tail] & (material.head != material.tail)
    head, tail = material.head[live].astype(np.int64), material.tail[live].astype(np.int64)
    pairs = np.sort(np.concatenate([head << 32 | tail, tail << 32 | head]))
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    owner, neighbour = pairs >> 32, pairs.astype(np.int32)
    degree = np.bincount(owner, minlength=len(present))
    by_standing = np.lexsort((rank, -degree)).astype(np.int32)
    standing = np.argsort(by_standing)
    neighbour = by_standing[np.sort(owner << 32 | standing[neighbour]).astype(np.int32)]
    kept = np.arange(len(owner)) - offsets(degree)[owner] < MAX_NEIGHBOURS
    return Runs(offsets(np.minimum(degree, MAX_NEIGHBOURS)), neighbour[kept]), degree


def _description_words(descriptions: list[str]) -> Runs:
    counts, keys = [], []
    for at in range(0, len(descriptions), _CHUNK):
        texts = tokenise([description[:_MAX_DESCRIPTION] for description in descriptions[at : at + _CHUNK]])
        tokens = texts.tokens
        kept = (texts.words.case[tokens.word] >= SMALL) & (tokens.end - tokens.start > 3)
        counts.append(np.bincount(owners(texts.first_token)[kept], minlength=len(texts.first_token) - 1))
        keys.append(texts.words.key[tokens.word[kept]])
    return Runs(offsets(np.concatenate(counts)), np.concatenate(keys))


def _variants(material: Material) -> tuple[Variants, Runs, Ints]:
    chunks, letters, prefixes = [], [], []
    for at in range(0, max(len(material.text), 1), _CHUNK):
        rows = slice(at, at + _CHUNK)
        found = variants(tokenise(material.text[rows]), material.flags[rows], material.type[material.bearer[rows]])
        chunks.append(found[0]._replace(source=found[0].source + at))
        letters.append(found[1])
        prefixes.append(found[2])
    joined = join(chunks)
    return joined, Runs(offsets(joined.length), np.concatenate(letters)), np.concatenate(prefixes)


def _union(bits: Ints, groups: Ints) -> Ints:
    united = np.zeros(groups.max(initial=-1) + 1, bits.dtype)
    np.bitwise_or.at(united, groups, bits)
    return united


def _bits(hashes: Ints) -> Ints:
    """A bit set with few enough bits on that a stranger's is nearly always off."""
    on = np.zeros(2 ** (8 * len(hashes) + 64).bit_length(), np.bool_)
    on[hashes & (len(on) - 1)] = True
    return np.packbits(on, bitorder="little")
