"""Search the news."""

from newsgraph.library.base import Database


class News(Database):
    pass
