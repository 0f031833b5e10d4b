"""The commands for topics and authors."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
TRAINERS: dict[str, Callable[..., None]] = {}
