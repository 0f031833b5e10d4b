"""The commands for the care of a database."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
