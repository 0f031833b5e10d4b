"""Train sentiment, and name aspects."""

from newsgraph.library.base import Database


class Judging(Database):
    pass
