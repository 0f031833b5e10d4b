"""Remove, check and back up."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from newsgraph.core.errors import BadInput, NewsgraphError
from newsgraph.core.records import OnProgress, quiet
from newsgraph.graph.entities.alias_filter import filter_aliases
from newsgraph.graph.maintenance import remove as removal
from newsgraph.graph.store.backups import back_up
from newsgraph.graph.store.database import STORE_FILE
from newsgraph.io.sources import PathLike
from newsgraph.library.cypher import Querying

if TYPE_CHECKING:
    from newsgraph.graph.maintenance.check import CheckResult
    from newsgraph.graph.maintenance.purge import PurgeReport


class Upkeep(Querying):
    def remove(
        self, *, article: str | None = None, entity: str | None = None, origin: str | None = None, undo: bool = False
    ) -> dict[str, int]:
        """Take one article, entity or origin out of the graph, or with `undo` put it back. Returns what moved."""
        moved = (removal.restore if undo else removal.remove)(self.store, *_named(article, entity, origin))
        if article is None:
            filter_aliases(self.store)
        self._written(quiet)
        return moved

    def purge(
        self, *, article: str | None = None, entity: str | None = None, origin: str | None = None
    ) -> "PurgeReport":
        """Remove one for good, if need be after `remove`. The whole store is written anew, without its text."""
        from newsgraph.graph.maintenance.purge import purge, scrub

        kind, id = _named(article, entity, origin)
        report = purge(self.store, kind, id)
        if article is None:
            filter_aliases(self.store)
        self._written(quiet)
        scrub(self.store, kind)
        return report

    def backup(self, path: PathLike, *, progress: OnProgress = quiet) -> None:
        """Copy the store and what was trained to a new database folder. Others may write meanwhile."""
        back_up(self.folder / STORE_FILE, Path(path), progress)

    def check(self, *, dry_run: bool = False, progress: OnProgress = quiet) -> list["CheckResult"]:
        """Verify the store and each part that derives from it, and rebuild the wrong ones unless it is a `dry_run`."""
        from newsgraph.graph.maintenance.check import Part, check
        from newsgraph.graph.maintenance.derived_files import derived_files

        parts = derived_files(self.store, progress)
        if self.neo4j:
            parts.append(Part("Neo4j graph", partial(_differences, self, progress), partial(_sync, self, progress)))
        findings = list(check(self.store, parts, not dry_run, progress))
        if any(finding.state == "rebuilt" for finding in findings):
            self._ready = None  # what these hold open may be the damaged files
            self._embedded.close()
        return findings


def _named(article: str | None, entity: str | None, origin: str | None) -> tuple[removal.Kind, str]:
    named: dict[removal.Kind, str | None] = {"article": article, "entity": entity, "origin": origin}
    chosen = [(kind, id) for kind, id in named.items() if id is not None]
    if len(chosen) != 1:
        raise BadInput("name exactly one of --article, --entity and --origin")
    return chosen[0]


def _differences(graph: Querying, progress: OnProgress) -> list[str]:
    try:
        report = graph.sync(full=True, dry_run=True, progress=progress)
    except NewsgraphError as error:
        return [str(error)]
    return [f"{count:,} {kind} have to be {action}" for (kind, action), count in report.counts.items() if count]


def _sync(graph: Querying, progress: OnProgress) -> None:
    with suppress(NewsgraphError):  # the comparison that follows says why
        graph.sync(full=True, progress=progress)
