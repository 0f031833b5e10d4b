"""A list of features, in the order in which a new model takes them."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from newsgraph.core.arrays import Floats
from newsgraph.linking.inputs import Column

Subject = TypeVar("Subject")


class Features(Generic[Subject]):
    """A list of features, which a function joins by being decorated with it."""

    def __init__(self, *parts: "Features[Subject]") -> None:
        self.functions: dict[str, Callable[[Subject], Column]] = {}
        for part in parts:
            self.functions |= part.functions

    def __call__(self, function: Callable[[Subject], Column]) -> Callable[[Subject], Column]:
        self.functions[function.__name__] = function
        return function

    def fill(self, subject: Subject, matrix: Floats, names: Iterable[str] | None = None) -> Floats:
        """Fills the row of each of the named features that is in this list. A column is a candidate."""
        for row, name in zip(matrix, names or self.functions, strict=True):
            if function := self.functions.get(name):
                row[:] = function(subject)
        return matrix

    def __len__(self) -> int:
        return len(self.functions)
