"""Ask the graph questions in Cypher."""

from newsgraph.library.base import Database


class Querying(Database):
    pass
