"""Change the graph: load, link and remove."""

import logging
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from newsgraph.errors import BadInput
from newsgraph.graph import removal
from newsgraph.graph.articles import ArticleWriter, Reading
from newsgraph.ingest.articles import GivenArticle, given_articles, read_articles
from newsgraph.ingest.rejects import Rejects
from newsgraph.ingest.report import LinkReport, LoadReport
from newsgraph.ingest.sources import PathLike, find_sources
from newsgraph.library.base import Database
from newsgraph.records import OnProgress, quiet

if TYPE_CHECKING:
    from newsgraph.ingest.linking import Out

log = logging.getLogger("newsgraph")

STAGES = ("links",)
_SMALL_GRAPH = 50_000  # entities that are indexed within a second

Paths = PathLike | Iterable[PathLike]


class Writing(Database):
    def load(
        self,
        *paths: Paths,
        origin: str | None = None,
        id_prefix: str = "",
        update: bool = False,
        encoding: str = "utf-8",
        progress: OnProgress = quiet,
    ) -> LoadReport:
        """Add entities, aliases and edges from files, folders or "-". Broken rows are set aside and counted."""
        from newsgraph.graph.index.current import current_index
        from newsgraph.ingest.loading import load

        started, rejects = time.perf_counter(), Rejects(self.rejects_folder)
        sources = find_sources(chain.from_iterable(map(_each, paths)), encoding)
        report = load(
            self.store, sources, rejects, origin=origin, id_prefix=id_prefix, update=update, progress=progress
        )
        # A small addition to a large graph returns at once, and is indexed with any others when next needed.
        if report.entities + report.aliases + report.edges >= (self.store.key_count - _SMALL_GRAPH) / 100:
            current_index(self.store, progress).close()
        self._written(progress)
        report.close(rejects, time.perf_counter() - started)
        return report

    def link(
        self,
        articles: Paths | Iterable[GivenArticle],
        *,
        out: "Out | None" = None,
        store: bool = True,
        only: Sequence[str] = STAGES,
        workers: int | None = None,
        origin: str | None = None,
        id_prefix: str = "",
        update: bool = False,
        encoding: str = "utf-8",
        progress: OnProgress = quiet,
    ) -> LinkReport:
        """Link articles and store them. They are paths, or mappings with a "text". `out` also gets their records."""
        from newsgraph.ingest.linking import link, record_file

        if unknown := set([only] if isinstance(only, str) else only).difference(STAGES):
            raise BadInput(f"there is no stage {min(unknown)!r}. The stages are: {', '.join(STAGES)}")
        if workers is not None and workers < 1:
            raise BadInput(f"--workers must be 1 or more, not {workers}")
        started, rejects = time.perf_counter(), Rejects(self.rejects_folder)
        given = _each(articles)
        first = list(islice(given, 1))
        if first and isinstance(first[0], str | os.PathLike):
            sources = find_sources(chain(first, given), encoding)
            batches = read_articles(sources, id_prefix, rejects)
        else:
            sources, batches = [], given_articles(chain(first, given), id_prefix, rejects)
        with record_file(out, sources, self.folder) as write_records, self._pinned(progress) as (pipeline, revision):
            if not pipeline.index.size[0]:
                log.warning("No entities are loaded, so names are found but not linked. `newsgraph load` adds them.")
            writer = ArticleWriter(self.store, Reading(pipeline.version, revision), update=update) if store else None
            report = link(
                pipeline,
                batches,
                sources,
                rejects,
                writer=writer,
                write_records=write_records,
                origin=origin,
                workers=workers,
                progress=progress,
            )
        self._written(progress)
        report.close(rejects, time.perf_counter() - started)
        return report

    def remove(
        self, *, article: str | None = None, entity: str | None = None, origin: str | None = None, undo: bool = False
    ) -> dict[str, int]:
        """Take one article, entity or origin out of the graph, or with `undo` put it back. Returns what moved."""
        named: dict[removal.Kind, str | None] = {"article": article, "entity": entity, "origin": origin}
        chosen = [(kind, id) for kind, id in named.items() if id is not None]
        if len(chosen) != 1:
            raise BadInput("name exactly one of --article, --entity and --origin")
        moved = (removal.restore if undo else removal.remove)(self.store, *chosen[0])
        self._written(quiet)
        return moved


def _each(given: Any) -> Iterator[Any]:
    """One path or article stands for a list of one."""
    return iter([given] if isinstance(given, str | os.PathLike | Mapping) else given)
