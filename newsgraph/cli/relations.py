"""The commands for extracted relations."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
