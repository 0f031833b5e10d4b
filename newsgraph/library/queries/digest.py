"""What is new about some entities."""

import os
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path

from newsgraph.core.errors import BadInput, NotFound, option
from newsgraph.io.sources import PathLike, find_sources
from newsgraph.library.queries.entities import keys_listed
from newsgraph.library.session import Session
from newsgraph.queries import digest as queries
from newsgraph.queries.limits import at_least_one
from newsgraph.queries.types.briefing import Digest


def digest(
    session: Session,
    entities: PathLike | Iterable[str] | None = None,
    *,
    origin: str | None = None,
    since: str | date = queries.LAST,
    until: str | date | None = None,
    name: str | None = None,
    limit: int = 20,
    subsidiaries: bool = False,
    encoding: str = "utf-8",
    deliver: Callable[[Digest], object] | None = None,
    dry_run: bool = False,
    catch_up: bool = False,
) -> Digest:
    """A briefing on some entities: a file or a list of ids and names, or all of an origin.

    It has their main events and clusters, quotes, unusual changes and share of voice, and then each one's new stories,
    events and edges. Dates in `since` and `until` give any period.

    `since="last"` gives what no digest of this `name`, by default the file's or the origin's, has listed. It counts as
    listed once `deliver` has taken the digest without raising, and not in a `dry_run`. What is beyond the `limit` comes
    next time, unless you `catch_up`. With `subsidiaries`, a company's section has the news of its brands and
    subsidiaries too.
    """
    at_least_one(limit=limit)
    if (entities is None) == (origin is None):
        raise BadInput(f"give either {option('entities')} or {option('origin')}")
    keys, default = _of_origin(session, origin or "") if entities is None else _watched(session, entities, encoding)
    with session.store.snapshot():
        digester = queries.Digester(session.store, name or default, since, until, subsidiaries)
        found = digester.read(keys, limit)
    if deliver:
        deliver(found)
    if since == queries.LAST and not dry_run:
        digester.remember(catch_up=catch_up)
    return found


def _of_origin(session: Session, origin: str) -> tuple[list[int], str]:
    query = "SELECT DISTINCT entity FROM profiles WHERE origin = (SELECT key FROM origins WHERE name = ?)"
    if not (keys := session.store.column(query, origin)):
        raise NotFound(f"no entity has the origin {origin!r}. `stats` lists the origins")
    return keys, origin


def _watched(session: Session, entities: PathLike | Iterable[str], encoding: str) -> tuple[list[int], str]:
    from newsgraph.ingest.watchlist import read_watchlist

    if isinstance(entities, str | os.PathLike):
        sources = find_sources([entities], encoding)
        listed = [(each, source.name) for source in sources for each in read_watchlist(source)]
        name = str(Path(entities).resolve())
    else:
        listed = [(each, "") for each in entities]
        name = ", ".join(sorted(each for each, _ in listed))
    if not (keys := list(keys_listed(session, listed).values())):
        raise BadInput("the list names no entity of this graph")
    return keys, name
