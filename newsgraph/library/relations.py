"""The facts that articles state."""

from newsgraph.library.base import Database


class Relating(Database):
    pass
