"""How near in the graph a candidate is to its context entities: those that the article's other names surely mean."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, bit_count, claim, mix, new_table, slot_of
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.core.prefetch import AHEAD, prefetch
from newsgraph.graph.index.layout import MAX_NEIGHBOURS, Entities, Lists, item_range
from newsgraph.text.alphabet import is_among

_MAX_CONTEXT = 63  # entities, one bit each; a longer article is taken in parts, which keeps the time linear
_CACHED = 1024  # pairs of a name and an entity


class Hops(NamedTuple):
    """Only context entities that are other entities under other names count."""

    context_entities: Floats
    one: Floats  # those that are its neighbours
    close: Floats  # the same, hubs counting little
    two: Floats  # those that share a neighbour with it
    shared: Floats  # neighbours that it shares with one, hubs counting little


class _Context(NamedTuple):
    entity: Ints
    name: Ints
    table: Ints  # a hash table of the context entities and their neighbours
    itself: Ints  # by slot: the bit of the context entity that it is,
    beside: Ints  # and of each whose neighbour it is


@kernel
def are_neighbours(neighbours: Lists, first: Ints, second: Ints) -> Bools:
    """For each pair of entities. A hub lists only some of its neighbours, so both lists are read."""
    joined = np.zeros(len(first), np.bool_)
    for pair in range(len(first)):
        for one, other in ((first[pair], second[pair]), (second[pair], first[pair])):
            for at in item_range(neighbours, one):
                joined[pair] |= neighbours.items[at] == other
    return joined


@kernel
def count_hops(entities: Entities, article: Ints, name: Ints, entity: Ints, sure: Bools) -> Hops:
    """A row for each candidate, by article. The `sure` ones are the context."""
    columns = np.zeros((5, len(entity)), np.float32)
    hops = Hops(columns[0], columns[1], columns[2], columns[3], columns[4])
    table = new_table(_MAX_CONTEXT * (MAX_NEIGHBOURS + 1))
    itself, beside, used_slots = np.zeros((3, len(table)), np.int64)
    context = _Context(np.empty(_MAX_CONTEXT, np.int64), np.empty(_MAX_CONTEXT, np.int64), table, itself, beside)
    latest = np.full(_CACHED, -1, np.int64)
    extents, neighbours = entities.neighbours
    end = 0
    while end < len(entity):
        start = end
        end, size = _choose_context(article, name, entity, sure, start, context)
        for row in range(start, end):
            prefetch(extents, entity[row])
        used = _fill_table(entities.neighbours, context, size, used_slots)
        for row in range(start, end):
            prefetch(neighbours, extents[entity[min(row + AHEAD, end - 1)], 0])
            # A name that comes again has the same candidates, with the same hops.
            pair = mix(entity[row], name[row]) & (_CACHED - 1)
            earlier, latest[pair] = latest[pair], row
            if earlier >= start and entity[earlier] == entity[row] and name[earlier] == name[row]:
                for column in range(len(columns)):
                    columns[column, row] = columns[column, earlier]
            else:
                _count(entities.neighbours, entities.weight, context, size, entity[row], name[row], hops, row)
        for slot in used_slots[:used]:
            table[slot] = itself[slot] = beside[slot] = 0
    return hops


@no_alloc
def _choose_context(
    article: Ints, name: Ints, entity: Ints, sure: Bools, start: int, context: _Context
) -> tuple[int, int]:
    """Fill in the context entities of the candidates from `start`. Returns where those end, and the context's size."""
    row, size = start, 0
    while row < len(entity) and article[row] == article[start]:
        if sure[row] and not is_among(entity[row], context.entity[:size]):
            if size == _MAX_CONTEXT:
                break
            context.entity[size], context.name[size] = entity[row], name[row]
            size += 1
        row += 1
    return row, size


@no_alloc
def _fill_table(neighbours: Lists, context: _Context, size: int, used_slots: Ints) -> int:
    """Add the context entities and their neighbours to the table. Returns how many slots are listed as used."""
    used = 0
    for member in range(size):
        prefetch(neighbours.items, neighbours.places[context.entity[min(member + AHEAD, size - 1)], 0])
        used_slots[used] = claim(context.table, mix(context.entity[member], 0))
        context.itself[used_slots[used]] |= 1 << member
        used += 1
        for at in item_range(neighbours, context.entity[member]):
            used_slots[used] = claim(context.table, mix(neighbours.items[at], 0))
            context.beside[used_slots[used]] |= 1 << member
            used += 1
    return used


@inlined
def _count(
    neighbours: Lists, weight: Floats, context: _Context, size: int, entity: int, name: int, hops: Hops, row: int
) -> None:
    """Fill in one candidate's row of the hops. Sets of context entities are bits."""
    others = two_away = 0
    for member in range(size):
        others |= (context.entity[member] != entity and context.name[member] != name) << member
    one_away = context.beside[slot_of(context.table, mix(entity, 0))]
    for at in item_range(neighbours, entity):
        slot = slot_of(context.table, mix(neighbours.items[at], 0))
        one_away |= context.itself[slot]
        two_away |= context.beside[slot]
        if context.beside[slot] & others:
            hops.shared[row] += 1 / np.sqrt(weight[neighbours.items[at]])
    for member in range(size):
        if (one_away & others) >> member & 1:
            hops.close[row] += 1 / np.sqrt(weight[context.entity[member]])
    hops.context_entities[row] = bit_count(others)
    hops.one[row], hops.two[row] = bit_count(one_away & others), bit_count(two_away & others)
