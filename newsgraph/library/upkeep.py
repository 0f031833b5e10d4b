"""Check and back up."""

from newsgraph.library.base import Database


class Upkeep(Database):
    pass
