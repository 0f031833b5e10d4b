"""What several benchmarks need."""

import json
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

from xopen import xopen

import newsgraph
from newsgraph.library import Graph


def read(path: Path) -> list[dict]:
    with xopen(path) as lines:
        return list(map(json.loads, lines))


@contextmanager
def copy_of(folder: Path | None) -> Iterator[Graph]:
    """Or an empty graph."""
    with (
        TemporaryDirectory() as scratch,
        newsgraph.open(copytree(folder, f"{scratch}/db") if folder else scratch) as graph,
    ):
        yield graph


def b_cubed(pairs: Sequence[tuple[Hashable, Hashable]]) -> str:
    """Each pair is an item's group and its gold group."""
    shared, (groups, gold) = Counter(pairs), map(Counter, zip(*pairs, strict=True))
    precision = sum(shared[pair] / groups[pair[0]] for pair in pairs) / len(pairs)
    recall = sum(shared[pair] / gold[pair[1]] for pair in pairs) / len(pairs)
    return f"{200 * precision * recall / (precision + recall):.1f} (precision {precision:.1%}, recall {recall:.1%})"
