"""How near in the graph a candidate is to the entities that the article's other names surely mean."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, bit_count, claim, mix, new_table, slot_of
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.core.prefetch import AHEAD, prefetch
from newsgraph.graph.index.layout import MAX_NEIGHBOURS, Entities

_MAX_ANCHORS = 63  # one bit each; a longer article is taken in stretches, which keeps the time linear
_REMEMBERED = 1024


class Hops(NamedTuple):
    """Only anchors that are other entities under other names count."""

    anchors: Floats
    one: Floats  # anchors that are its neighbours
    close: Floats  # the same, hubs counting little
    two: Floats  # anchors that share a neighbour with it
    shared: Floats  # neighbours that it shares with an anchor, hubs counting little


@kernel
def count_hops(entities: Entities, article: Ints, name: Ints, entity: Ints, sure: Bools) -> Hops:
    """A row for each candidate, by article. The `sure` ones are the anchors."""
    hops = np.zeros((5, len(entity)), np.float32)
    anchors, one, close, two, shared = hops
    anchor_entity, anchor_name = np.empty(_MAX_ANCHORS, np.int64), np.empty(_MAX_ANCHORS, np.int64)
    places, neighbours = entities.neighbours
    # For each entity near an anchor, a bit for the anchors that it is, and for those that it touches.
    table = new_table(_MAX_ANCHORS * (MAX_NEIGHBOURS + 1))
    being, touching = np.zeros(len(table), np.int64), np.zeros(len(table), np.int64)
    claimed, latest = np.empty(len(table), np.int64), np.full(_REMEMBERED, -1, np.int64)
    end = 0
    while end < len(entity):
        start, used = end, 0
        end, count = _choose_anchors(article, name, entity, sure, start, anchor_entity, anchor_name)
        for row in range(start, end):
            prefetch(places, entity[row])
        for anchor in range(count):
            prefetch(neighbours, places[anchor_entity[min(anchor + AHEAD, count - 1)], 0])
            claimed[used] = claim(table, mix(anchor_entity[anchor], 0))
            being[claimed[used]] |= 1 << anchor
            used += 1
            for at in range(places[anchor_entity[anchor], 0], places[anchor_entity[anchor], 1]):
                claimed[used] = claim(table, mix(neighbours[at], 0))
                touching[claimed[used]] |= 1 << anchor
                used += 1
        for row in range(start, end):
            prefetch(neighbours, places[entity[min(row + AHEAD, end - 1)], 0])
            # A name that comes again has the same candidates, with the same hops.
            place = mix(entity[row], name[row]) & (_REMEMBERED - 1)
            earlier, latest[place] = latest[place], row
            if earlier >= start and entity[earlier] == entity[row] and name[earlier] == name[row]:
                for kind in range(len(hops)):
                    hops[kind, row] = hops[kind, earlier]
                continue
            others = 0
            for anchor in range(count):
                others |= (anchor_entity[anchor] != entity[row] and anchor_name[anchor] != name[row]) << anchor
            adjacent, near = touching[slot_of(table, mix(entity[row], 0))], 0
            for at in range(places[entity[row], 0], places[entity[row], 1]):
                slot = slot_of(table, mix(neighbours[at], 0))
                adjacent |= being[slot]
                near |= touching[slot]
                if touching[slot] & others:
                    shared[row] += 1 / np.sqrt(entities.weight[neighbours[at]])
            for anchor in range(count):
                if (adjacent & others) >> anchor & 1:
                    close[row] += 1 / np.sqrt(entities.weight[anchor_entity[anchor]])
            anchors[row], one[row], two[row] = bit_count(others), bit_count(adjacent & others), bit_count(near & others)
        for slot in claimed[:used]:
            table[slot] = being[slot] = touching[slot] = 0
    return Hops(anchors, one, close, two, shared)


@no_alloc
def _choose_anchors(
    article: Ints, name: Ints, entity: Ints, sure: Bools, start: int, anchor_entity: Ints, anchor_name: Ints
) -> tuple[int, int]:
    """Fills in the anchors of the stretch from `start`. Returns where it ends, and how many there are."""
    row, count = start, 0
    while row < len(entity) and article[row] == article[start]:
        known = not sure[row]
        for anchor in range(count):
            known |= anchor_entity[anchor] == entity[row]
        if not known:
            if count == _MAX_ANCHORS:
                break
            anchor_entity[count], anchor_name[count] = entity[row], name[row]
            count += 1
        row += 1
    return row, count
