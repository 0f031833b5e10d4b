"""The commands for searching the news."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
