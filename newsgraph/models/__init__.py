"""The shipped weights, and how model files are written and read. They are plain data or ONNX, never pickles."""

from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.atomic import atomic_write
from newsgraph.core.errors import NewsgraphError

SHIPPED = Path(__file__).parent

Arrays = dict[str, NDArray[Any]]
Made = TypeVar("Made")
Style = TypeVar("Style", bound=NamedTuple)


class Models:
    """The model files of a folder, and the shipped ones for those that it lacks."""

    def __init__(self, folder: Path, text_version: int) -> None:
        self.folder = folder
        files = (path for home in (SHIPPED, folder) for path in sorted(home.glob("*")))
        self.paths = {path.stem: path for path in files if path.suffix in (".npz", ".onnx", ".tsv")}
        self.text_version = text_version
        self._made: dict[object, Any] = {}

    def once(self, make: "Callable[[Models], Made]") -> Made:
        """What several stages need of the files is made for the first that asks."""
        if make not in self._made:
            self._made[make] = make(self)
        made: Made = self._made[make]
        return made

    def is_users(self, name: str) -> bool:
        return self.paths[name].parent != SHIPPED

    def version(self) -> str:
        """Changes when any model does."""
        content = blake2b(digest_size=6)
        for path in self.paths.values():
            content.update(path.read_bytes())
        return content.hexdigest()

    def read(self, name: str) -> Arrays:
        with np.load(self.paths[name], allow_pickle=False) as file:
            arrays = dict(file)
        if arrays.pop("text_version") != self.text_version:
            raise outdated(self.paths[name])
        return arrays


def style_in(arrays: Arrays, kind: type[Style]) -> Style:
    """A few named numbers, each of which has a default."""
    return kind(**{name: float(arrays[name]) for name in kind._fields if name in arrays})  # type: ignore[call-overload, no-any-return]


def outdated(model: object) -> NewsgraphError:
    return NewsgraphError(f"{model} was trained for another version of newsgraph. Run `train` again, or delete it")


def write_model(path: Path, arrays: Arrays, text_version: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, text_version=text_version, **arrays)
