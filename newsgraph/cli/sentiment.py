"""The commands for sentiment."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
TRAINERS: dict[str, Callable[..., None]] = {}
