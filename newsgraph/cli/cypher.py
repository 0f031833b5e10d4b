"""The commands that ask questions in Cypher."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
