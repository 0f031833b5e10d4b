"""The facts that articles state."""

from datetime import date

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json
from newsgraph.library.base import Database
from newsgraph.queries.facts import fact_page, facts, relation_named


class Relating(Database):
    def facts(
        self,
        entity: str | None = None,
        *,
        type: str | None = None,
        new: bool = False,
        since: str | date | None = None,
        limit: int | None = 100,
        offset: int = 0,
    ) -> list[Json]:
        """The extracted edges, of one entity or of all, the latest first.

        `new` keeps those that the loaded sources lack. `since` keeps those that were first published, or whose present
        status was, on that date or later.
        """
        relation = type and relation_named(self.store, type)
        key = None if entity is None else self._key_named(entity)
        return facts(self.store, key, relation=relation, new=new, since=_moment(since), limit=limit, offset=offset)

    def fact(self, head: str, type: str, tail: str, *, limit: int = 100, offset: int = 0) -> Json:
        """One extracted edge, with a page of all its evidence. `type` may be the predicate of a RELATED_TO."""
        return fact_page(self.store, head, type, tail, limit=limit, offset=offset)


def _moment(since: str | date | None) -> str | None:
    from newsgraph.io.value_parser import ValueParser

    if since is None:
        return None
    if not (moment := ValueParser().moment(since, "--since")):
        raise BadInput(f"--since must be a date such as 2024-03-31, not {since!r}")
    return moment
