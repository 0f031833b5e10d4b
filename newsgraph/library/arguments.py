"""Where a caller may give one thing or several."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from newsgraph.io.sources import PathLike, Source, find_sources

Paths = PathLike | Iterable[PathLike]


def each_of(given: Any) -> Iterator[Any]:
    """One path or article stands for a list of one."""
    return iter([given] if isinstance(given, str | os.PathLike | Mapping) else given)


def sources_of(paths: Iterable[Paths], encoding: str) -> list[Source]:
    return find_sources(chain.from_iterable(map(each_of, paths)), encoding)
