"""Search the news: articles, their counts over time, trends and digests."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Any

from newsgraph.core.errors import BadInput, NotFound
from newsgraph.core.records import TYPES, Json
from newsgraph.io.sources import PathLike, find_sources
from newsgraph.library.base import Database
from newsgraph.queries import digest
from newsgraph.queries.articles import article_key, article_page, similar_articles
from newsgraph.queries.labels import entity_key
from newsgraph.queries.limits import at_least_one, in_time
from newsgraph.queries.search import breakdowns
from newsgraph.queries.search.query import Hits, Search, hits_of, moment
from newsgraph.queries.search.results import results
from newsgraph.queries.trends import trends

log = logging.getLogger("newsgraph")


class News(Database):
    def search(
        self,
        /,
        q: str | None = None,
        *,
        order: str = "newest",
        limit: int = 20,
        cursor: str | None = None,
        copies: bool = False,
        **filters: Any,
    ) -> Json:
        """A page of "articles", their "total", and the cursor of the "next" page. Each story is listed once.

        The filters are `entity` (ids), `about`, `topic`, `sentiment`, `source`, `author`, `language`, `since` and
        `until`. `order` may be "relevance", and `copies` lists every copy of a story.
        """
        at_least_one(limit=limit)
        with self._hits(q, filters) as hits:
            return results(hits, order, limit, cursor, fold=not copies)

    def timeline(self, /, q: str | None = None, *, unit: str | None = None, **filters: Any) -> Json:
        """How many articles a search finds in each "day", "week", "month" or "year", with their sentiment."""
        with self._hits(q, filters) as hits:
            return breakdowns.timeline(hits, unit)

    def breakdown(self, /, q: str | None = None, *, limit: int = 10, **filters: Any) -> Json:
        """The commonest entities, topics, sources, authors and languages of a search's newest 1,000 articles."""
        at_least_one(limit=limit)
        with self._hits(q, filters) as hits:
            return breakdowns.breakdown(hits, limit)

    def trends(
        self, *, days: int | None = None, until: str | date | None = None, type: str | None = None, limit: int = 20
    ) -> Json:
        """The entities that are furthest above their usual level, by default in the last week with news."""
        at_least_one(days=days, limit=limit)
        if type not in (None, *TYPES):
            raise BadInput(f"there is no type {type!r}. The types are: {', '.join(TYPES)}")
        with in_time(self.store):
            return trends(self.store, days, moment(until, "until", end=True).date() if until else None, type, limit)

    def article(self, id: str) -> Json:
        """A stored article, with all that was found in it. Raises NotFound."""
        with self.store.snapshot():
            return article_page(self.store, article_key(self.store, id))

    def similar_articles(self, id: str, limit: int = 10) -> list[Json]:
        """Other stories that are like a stored article, the most alike first."""
        at_least_one(limit=limit)
        with in_time(self.store):
            return similar_articles(self.store, article_key(self.store, id), limit)

    def paths(self, source: str, target: str, limit: int = 5) -> list[Json]:
        """The shortest ways between two entities, of up to four edges."""
        from newsgraph.queries.paths import paths

        at_least_one(limit=limit)
        with in_time(self.store):
            return paths(self.store, entity_key(self.store, source), entity_key(self.store, target), limit)

    def digest(
        self,
        entities: PathLike | Iterable[str] | None = None,
        *,
        origin: str | None = None,
        since: str | date = digest.LAST,
        name: str | None = None,
        limit: int = 20,
        encoding: str = "utf-8",
        deliver: Callable[[Json], object] | None = None,
        dry_run: bool = False,
    ) -> Json:
        """The new stories and edges of some entities: a file or a list of ids and names, or all of an origin.

        `since="last"` gives what has arrived since the last digest of this `name`, by default the file's or the
        origin's. That mark moves once `deliver` has taken the digest without raising, and not in a `dry_run`.
        """
        at_least_one(limit=limit)
        if (entities is None) == (origin is None):
            raise BadInput("give either --entities or --origin")
        keys, default = self._of_origin(origin or "") if entities is None else self._watched(entities, encoding)
        with self.store.snapshot():
            found, reached = digest.digest(self.store, keys, name or default, since, limit), digest.position(self.store)
        if deliver:
            deliver(found)
        if since == digest.LAST and not dry_run:
            digest.remember(self.store, name or default, reached)
        return found

    @contextmanager
    def _hits(self, q: str | None, filters: Json) -> Iterator[Hits]:
        known = [field.name for field in fields(Search)]
        if unknown := filters.keys() - known:
            raise BadInput(f"there is no filter {min(unknown)!r}. They are: {', '.join(known[1:])}")
        entity = filters.get("entity") or ()
        filters["entity"] = (entity,) if isinstance(entity, str) else tuple(entity)
        with in_time(self.store):
            yield hits_of(self.store, Search(q=q, **filters))

    def _of_origin(self, origin: str) -> tuple[list[int], str]:
        query = "SELECT DISTINCT entity FROM profiles WHERE origin = (SELECT key FROM origins WHERE name = ?)"
        if not (keys := [key for (key,) in self.store.db.execute(query, [origin])]):
            raise NotFound(f"no entity has the origin {origin!r}. `stats` lists the origins")
        return keys, origin

    def _watched(self, entities: PathLike | Iterable[str], encoding: str) -> tuple[list[int], str]:
        """An entity that the graph lacks is reported, and does not hold up the others' news."""
        from newsgraph.ingest.watchlist import read_watchlist

        if isinstance(entities, str | os.PathLike):
            listed = [each for source in find_sources([entities], encoding) for each in read_watchlist(source)]
            name = str(Path(entities).resolve())
        else:
            name = ", ".join(sorted(listed := list(entities)))
        keys = []
        for entity in dict.fromkeys(listed):
            try:
                keys.append(self._key_named(entity))
            except (NotFound, BadInput) as cause:
                log.warning("Left out of the digest: %s", cause)
        if not keys:
            raise BadInput("the list names no entity of this graph")
        return keys, name
