"""Bring the names of an index up to date. A name that changes gets a new row at the end, with all its postings."""

import numpy as np

from newsgraph.core.arrays import Bools, Ints, group_offsets, intern, join, numbers_of, offsets, owners, ranges, take
from newsgraph.graph.index.encode import EncodedNames
from newsgraph.graph.index.files import Files
from newsgraph.graph.index.layout import LETTERED, Forms, Index, Runs, Typos
from newsgraph.graph.index.names import Grouped, given_names, group, ranked, take_shadowed
from newsgraph.graph.index.ordering import marked, rows_of, stable_order
from newsgraph.graph.index.patching import append_runs, renumber
from newsgraph.graph.index.typos import MAX_SHARING, halves_of


def update_names(files: Files, keys: Ints, encoded: EncodedNames, reweighed: Ints) -> None:
    """The keys have these forms now, and no others."""
    index, name_key = files.read(Index), files["bookkeeping.name_key"]
    changed = marked(keys, len(index.entities.type))
    rows = rows_of(changed | marked(reweighed, len(changed)), index.postings.entity)
    owned = name_key[index.names.bounds.searchsorted(rows, "right") - 1]
    affected = np.unique(np.concatenate([owned[owned != 0], encoded.forms.key]))
    old = numbers_of(index.names.lookup, affected)

    held = join([_forms_of(index, affected[old >= 0], old[old >= 0]), _unshadow(files, affected, changed)])
    forms = join([take(held, ~changed[held.entity]), encoded.forms])
    files.append("bookkeeping.shadowed", take_shadowed(forms, index.entities.type))
    grouped = group(forms)
    first = _append(files, index, grouped)
    new = numbers_of(grouped.lookup, affected)
    renumber(files, "names.lookup", affected, np.where(new < 0, -1, first + new), first + len(affected))
    files.put("bookkeeping.name_key", old[old >= 0], 0)
    _respell(files, grouped, first, encoded, old[old >= 0], new[old >= 0])

    given = given_names(grouped.postings)
    files.put("entities.name_count", keys, np.bincount(keys.searchsorted(given[changed[given]]), minlength=len(keys)))
    prefixes = files["names.prefixes"]
    bits = encoded.prefixes & (8 * len(prefixes) - 1)
    np.bitwise_or.at(prefixes, bits >> 3, (1 << (bits & 7)).astype(np.uint8))
    files.put("names.prefixes", bits >> 3, prefixes[bits >> 3])


def rank_all(files: Files) -> None:
    """Put every name's postings in order again, and drop those of the rows that were replaced."""
    index = files.read(Index)
    live = files["bookkeeping.name_key"] != 0
    sizes = np.diff(index.names.bounds)
    bounds = files["names.bounds"] = offsets(sizes * live)
    postings = take(index.postings, np.repeat(live, sizes))
    files["postings"], files["names"] = ranked(bounds, postings, index.entities.weight, index.entities.rank)
    files["bookkeeping.ranked"] = bounds[-1:]


def _forms_of(index: Index, keys: Ints, names: Ints) -> Forms:
    starts, ends = index.names.bounds[names], index.names.bounds[names + 1]
    entity, flags, uses, usual, spellings, _ = take(index.postings, ranges(starts, ends))
    return Forms(np.repeat(keys, ends - starts), entity, flags, uses, usual, spellings)


def _unshadow(files: Files, affected: Ints, changed: Bools) -> Forms:
    """The shadowed forms with these keys, to be checked again. They are voided, as are those of changed entities."""
    shadowed = files.read(Forms, "bookkeeping.shadowed")
    rows = np.flatnonzero((numbers_of(intern(affected)[0], shadowed.key) >= 0) & (shadowed.key != 0))
    taken = take(shadowed, rows)
    files.put("bookkeeping.shadowed.key", np.concatenate([rows, rows_of(changed, shadowed.entity)]), 0)
    return taken


def _append(files: Files, index: Index, grouped: Grouped) -> int:
    """Returns the first new name."""
    postings, totals = ranked(grouped.bounds, grouped.postings, index.entities.weight, index.entities.rank)
    start = files.append("postings", postings)
    files.append("names.bounds", grouped.bounds[1:] + start)
    files.append("names", totals._replace(whole=np.where(totals.whole < 0, -1, totals.whole + start)))
    return files.append("bookkeeping.name_key", grouped.key)


def _respell(files: Files, grouped: Grouped, first: int, encoded: EncodedNames, old: Ints, new: Ints) -> None:
    """The `old` names are now the `new` of the group, or -1. A name keeps its spelling, or gets one."""
    spelling = np.full(len(grouped.key), -1, np.int32)
    held = files["bookkeeping.spelling"][old]
    spelling[new[new >= 0]] = held[new >= 0]
    files.put("typos.name", held[held >= 0], -1)
    names, rows = np.unique(numbers_of(grouped.lookup, encoded.lettered), return_index=True)
    names, rows = names[spelling[names] < 0], rows[spelling[names] < 0]
    spelling[names] = _add_spellings(files, encoded.letters.take(rows))
    files.append("bookkeeping.spelling", spelling)
    lettered = np.unique(owners(grouped.bounds)[grouped.postings.flags & LETTERED > 0])
    files.put("typos.name", spelling[lettered], first + lettered)


def _add_spellings(files: Files, letters: Runs) -> Ints:
    """Returns their rows."""
    typos = files.read(Typos, "typos")
    halves, sketch = halves_of(letters)
    rows = append_runs(files, "typos.letters", letters) + np.arange(len(sketch), dtype=np.int32)
    files.append("typos.sketch", sketch)
    files.append("typos.name", np.full(len(rows), -1, np.int32))

    distinct, half = np.unique(halves, return_inverse=True)
    old = numbers_of(typos.lookup, distinct)
    starts = typos.spellings.bounds[old] * (old >= 0)
    sizes = np.minimum(typos.spellings.bounds[old + 1] - starts, MAX_SHARING + 1)  # more would be as useless
    half = np.concatenate([owners(offsets(sizes)), half])
    spellings = np.concatenate([typos.spellings.items[ranges(starts, starts + sizes)], np.repeat(rows, 2)])
    by_half = Runs(group_offsets(half, len(distinct)), spellings[stable_order(half)])
    first = append_runs(files, "typos.spellings", by_half)
    renumber(files, "typos.lookup", distinct, first + np.arange(len(distinct)), first + len(distinct))
    return rows
