"""Remove, check and back up."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from newsgraph.core.errors import BadInput, NewsgraphError, option
from newsgraph.core.records import OnProgress, quiet
from newsgraph.graph.maintenance import remove as removal
from newsgraph.graph.store.backups import back_up
from newsgraph.graph.store.database import STORE_FILE
from newsgraph.io.sources import PathLike
from newsgraph.library.cypher import sync
from newsgraph.library.session import Session

if TYPE_CHECKING:
    from newsgraph.graph.maintenance.check import CheckResult
    from newsgraph.graph.maintenance.purge import PurgeReport


def remove(
    session: Session,
    *,
    article: str | None = None,
    entity: str | None = None,
    origin: str | None = None,
    undo: bool = False,
) -> dict[str, int]:
    """Take one article, entity or origin out of the graph, or with `undo` put it back. Returns what moved."""
    with session.changing("entities" if article is None else "articles"):
        return (removal.restore if undo else removal.remove)(session.store, *_named(article, entity, origin))


def purge(
    session: Session, *, article: str | None = None, entity: str | None = None, origin: str | None = None
) -> "PurgeReport":
    """Remove one for good, if need be after `remove`. The whole store is written anew, without its text."""
    from newsgraph.graph.maintenance.purge import purge, scrub

    kind, id = _named(article, entity, origin)
    with session.changing("entities" if article is None else "articles"):
        report = purge(session.store, kind, id)
    scrub(session.store, kind)
    return report


def backup(session: Session, path: PathLike, *, progress: OnProgress = quiet) -> None:
    """Copy the store and what was trained to a new database folder. Others may write meanwhile."""
    back_up(session.folder / STORE_FILE, Path(path), progress)


def check(session: Session, *, dry_run: bool = False, progress: OnProgress = quiet) -> list["CheckResult"]:
    """Verify the store and each part that derives from it, and rebuild the wrong ones unless it is a `dry_run`."""
    from newsgraph.graph.maintenance.check import Part, check
    from newsgraph.graph.maintenance.derived_files import derived_files

    if session.store.read_only:  # a trial rebuild writes
        with session.store.rehearsal() as copy:
            return list(check(copy, [], False, progress))
    parts = derived_files(session.store, progress)
    if session.neo4j:
        parts.append(Part("Neo4j graph", partial(_differences, session, progress), partial(_sync, session, progress)))
    results = list(check(session.store, parts, not dry_run, progress))
    if any(result.state == "rebuilt" for result in results):
        session.drop_derived()  # what is held open may be the damaged files
    return results


def _named(article: str | None, entity: str | None, origin: str | None) -> tuple[removal.Kind, str]:
    named: dict[removal.Kind, str | None] = {"article": article, "entity": entity, "origin": origin}
    chosen = [(kind, id) for kind, id in named.items() if id is not None]
    if len(chosen) != 1:
        raise BadInput(f"name exactly one of {option('article')}, {option('entity')} and {option('origin')}")
    return chosen[0]


def _differences(session: Session, progress: OnProgress) -> list[str]:
    try:
        report = sync(session, full=True, dry_run=True, progress=progress)
    except NewsgraphError as error:
        return [str(error)]
    return [f"{count:,} {kind} have to be {action}" for (kind, action), count in report.counts.items() if count]


def _sync(session: Session, progress: OnProgress) -> None:
    with suppress(NewsgraphError):  # the comparison that follows says why
        sync(session, full=True, progress=progress)
