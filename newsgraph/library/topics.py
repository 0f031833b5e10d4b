"""Topics of articles and of authors."""

from newsgraph.library.base import Database


class Classifying(Database):
    pass
