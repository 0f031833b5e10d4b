"""An index on disk: a file for each array, which is the base, and one small file of pages to lay over them.

The files are mapped copy-on-write and end in spare room. So kernels see plain arrays, processes share every page but
those of the delta, and the next generation links to the files that it has not outgrown.
"""

import json
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np
from numpy.typing import NDArray

Part = TypeVar("Part", bound=tuple[Any, ...])
Array = NDArray[Any]

_PAGE = 4096  # bytes
_DELTA_PAGES, _DELTA_SHARE = 256, 0.02  # of an array that may differ from its file, whichever is more
_members = cache(get_type_hints)


class Files:
    """Arrays go by their paths in named tuples: "entities.type"."""

    def __init__(self, folder: Path | None = None, base: Path | None = None) -> None:
        """It starts as the index in `base`, which never changes, and is saved in `folder`."""
        self.folder, self.base = folder, base
        self.lengths: dict[str, int] = {}
        self._arrays: dict[str, Array] = {}  # with their room
        self._changed: dict[str, Array] = {}  # for an array that has a file, whether each page differs from it
        self._delta: dict[str, list[int]] = {}  # where each array's page numbers and pages start, and how many
        self._written: set[str] = set()
        if base:
            self.lengths, self._delta = json.loads((base / "contents.json").read_bytes())
            self._pages = np.load(base / "delta.npy", mmap_mode="r")

    def read(self, kind: type[Part], path: str = "") -> Part:
        """As it is now: read it again after appending to it."""
        members = ((member, _below(path, name)) for name, member in _members(kind).items())
        return kind(*(self.read(member, at) if hasattr(member, "_fields") else self[at] for member, at in members))

    def __getitem__(self, path: str) -> Array:
        return self._whole(path)[: self.lengths[path]]

    def __setitem__(self, path: str, part: Array | tuple[Any, ...]) -> None:
        for at, array in _arrays(path, part):
            self._arrays[at], self.lengths[at] = array, len(array)
            self._changed.pop(at, None)

    def put(self, path: str, rows: Array, values: object) -> None:
        array = self._whole(path)
        array[rows] = values
        if path in self._changed:
            self._changed[path][rows.astype(np.int64) * array.strides[0] // _PAGE] = True

    def append(self, path: str, part: Array | tuple[Any, ...]) -> int:
        """Returns the first new row."""
        for at, values in _arrays(path, part):
            start, end = self.lengths[at], self.lengths[at] + len(values)
            if end > len(self._whole(at)):
                self[at] = np.concatenate([self[at], values], dtype=self[at].dtype)
            else:
                self.put(at, np.arange(start, end), values)
                self.lengths[at] = end
        return start

    def shed(self) -> None:
        """Write out and forget the arrays that are held in memory. They may be read again, but not changed."""
        for path in [path for path in self._arrays if path not in self._changed] if self.folder else ():
            _write(f"{self.folder}/{path}.npy", self[path])
            self._written.add(path)
            del self._arrays[path]

    def save(self) -> None:
        self.shed()
        delta, chunks, size = {}, [np.empty(0, np.uint8)], 0
        for path in self.lengths.keys() - self._written:
            array, changed = self._whole(path), self._changed[path]
            file = f"{self.folder}/{path}.npy"
            numbers = np.flatnonzero(changed)
            if len(numbers) > max(_DELTA_PAGES, _DELTA_SHARE * len(changed)):
                _write(file, self[path])
                continue
            os.link(f"{self.base}/{path}.npy", file)
            delta[path] = [size, len(numbers)]
            size = size + len(numbers) * (8 + _PAGE)
            chunks += [numbers.view(np.uint8), _paged(array)[numbers].ravel()]
        np.save(f"{self.folder}/delta.npy", np.concatenate(chunks))
        Path(f"{self.folder}/contents.json").write_text(json.dumps([self.lengths, delta]))

    def _whole(self, path: str) -> Array:
        if path not in self._arrays:
            folder = self.folder if path in self._written else self.base
            array = self._arrays[path] = np.asarray(np.load(f"{folder}/{path}.npy", mmap_mode="c"))
            self._changed[path] = np.zeros(array.nbytes // _PAGE, np.bool_)
            start, count = self._delta.get(path, (0, 0))
            if count:
                numbers, pages = np.split(self._pages[start : start + count * (8 + _PAGE)], [8 * count])
                _paged(array)[numbers.view(np.int64)] = pages.reshape(count, _PAGE)
                self._changed[path][numbers.view(np.int64)] = True
        return self._arrays[path]


def _below(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def _arrays(path: str, part: Array | tuple[Any, ...]) -> Iterator[tuple[str, Array]]:
    if isinstance(part, tuple):
        for name, member in zip(_members(type(part)), part, strict=True):
            yield from _arrays(_below(path, name), member)
    else:
        yield path, part


def _paged(array: Array) -> Array:
    return array.reshape(-1).view(np.uint8).reshape(-1, _PAGE)


def _write(path: str, array: Array) -> None:
    """The room is a hole, which takes no disk."""
    row = array.itemsize * int(np.prod(array.shape[1:]))
    size = (array.nbytes * 17 // 16 // _PAGE + 1) * _PAGE
    header = {"descr": array.dtype.str, "fortran_order": False, "shape": (size // row, *array.shape[1:])}
    with Path(path).open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        end = file.tell() + size
        file.write(np.ascontiguousarray(array).data)
        file.truncate(end)
