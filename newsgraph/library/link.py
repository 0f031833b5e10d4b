"""Change the graph: load, link, watch and merge."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from newsgraph.core.errors import BadInput
from newsgraph.core.memory import rare_collections
from newsgraph.core.records import Article, Json, OnProgress, quiet
from newsgraph.graph.articles.writer import ArticleWriter, RunStamp, is_behind
from newsgraph.graph.entities import matching, merges
from newsgraph.graph.entities.alias_filter import filter_aliases
from newsgraph.ingest.articles.batches import GivenArticle, given_articles, read_articles
from newsgraph.ingest.options import ReadOptions
from newsgraph.ingest.report import LinkReport, LoadReport
from newsgraph.io.batches import Batch
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import PathLike, Source, find_sources
from newsgraph.library.base import Database, Paths, each_of

if TYPE_CHECKING:
    from newsgraph.ingest.link import Out

log = logging.getLogger("newsgraph")

_SMALL_GRAPH = 50_000  # entities that are indexed within a second


class Writing(Database):
    def load(
        self,
        *paths: Paths,
        origin: str | None = None,
        id_prefix: str = "",
        update: bool = False,
        encoding: str = "utf-8",
        columns: Mapping[str, str] = {},
        date_order: str | None = None,
        languages: Sequence[str] = ("en",),
        keep: Sequence[str] = (),
        match: bool = False,
        replace: bool = False,
        force: bool = False,
        dry_run: bool = False,
        progress: OnProgress = quiet,
    ) -> LoadReport:
        """Add entities, aliases and edges from files, folders or "-". Broken rows are set aside and counted."""
        from newsgraph.graph.index.current import current_index
        from newsgraph.ingest.load import load

        started, rejects = time.perf_counter(), Rejects(self.rejects_folder)
        choices = ReadOptions(origin, id_prefix, columns, date_order, list(each_of(languages)), list(each_of(keep)))
        sources = find_sources(chain.from_iterable(map(each_of, paths)), encoding)
        with self.store.rehearsal() if dry_run else nullcontext(self.store) as store:
            report = load(
                store,
                sources,
                rejects,
                choices,
                update=update,
                match=match,
                replacing=replace,
                force=force,
                progress=progress,
            )
        if not dry_run:
            # A small addition to a large graph returns at once, and is indexed with any others when next needed.
            if report.entities + report.aliases + report.edges >= (self.store.key_count - _SMALL_GRAPH) / 100:
                current_index(self.store, progress).close()
            report.behind = is_behind(self.store)
            self._written(progress)
        report.close(rejects, time.perf_counter() - started)
        return report

    def link(
        self,
        articles: Paths | Iterable[GivenArticle],
        *,
        out: "Out | None" = None,
        store: bool = True,
        only: Sequence[str] | None = None,
        explain: bool = False,
        workers: int | None = None,
        ray: str | None = None,
        origin: str | None = None,
        id_prefix: str = "",
        update: bool = False,
        encoding: str = "utf-8",
        columns: Mapping[str, str] = {},
        date_order: str | None = None,
        progress: OnProgress = quiet,
    ) -> LinkReport:
        """Link articles and store them. They are paths, or mappings with a "text". `out` also gets their records.

        `only` runs some stages, not all. `explain` adds each mention's candidates to the records. An `out` that
        ends in .parquet is a folder of Parquet files. `ray` is the address of a Ray cluster to do the work.
        """
        from newsgraph.pipeline.pipeline import stages_for

        stages = stages_for(only)
        if explain and out is None:
            raise BadInput("--explain adds to the records, so it needs --out or --text")
        if workers is not None and workers < 1:
            raise BadInput(f"--workers must be 1 or more, not {workers}")
        if ray and workers:
            raise BadInput("--workers is for this machine, and --ray uses every core of a cluster. Give one of them")
        started, rejects = time.perf_counter(), Rejects(self.rejects_folder)
        given, choices = each_of(articles), ReadOptions(origin, id_prefix, columns, date_order)
        first = list(islice(given, 1))
        if first and isinstance(first[0], str | os.PathLike):
            sources = find_sources(chain(first, given), encoding)
            batches = read_articles(sources, choices, rejects)
        else:
            sources, batches = [], given_articles(chain(first, given), choices, rejects)
        report = LinkReport()
        self._link(
            batches,
            sources,
            rejects,
            report,
            stages=stages,
            explain=explain,
            out=out,
            store=store,
            workers=workers,
            ray=ray,
            update=update,
            progress=progress,
        )
        report.close(rejects, time.perf_counter() - started)
        return report

    def watch(
        self,
        *places: PathLike,
        every: float = 60,
        once: bool = False,
        allow_hosts: Sequence[str] = (),
        timeout: float = 30,
        max_bytes: int = 10_000_000,
        workers: int | None = None,
        origin: str | None = None,
        encoding: str = "utf-8",
        columns: Mapping[str, str] = {},
        date_order: str | None = None,
        on_round: Callable[[LinkReport], None] = lambda report: None,
    ) -> LinkReport:
        """Link what is new in folders, feeds and sitemaps, every so many seconds. Only with `once` does it return."""
        from newsgraph.ingest.watch.poll import Watcher, check_places
        from newsgraph.ingest.watch.web import Web

        check_places(named := list(map(str, places)))
        web, choices = Web(list(each_of(allow_hosts)), timeout, max_bytes), ReadOptions(origin, "", columns, date_order)
        watcher = Watcher(self.store, web, choices, encoding)
        while True:
            started, rejects, report = time.perf_counter(), Rejects(self.rejects_folder), LinkReport()
            for place in named:
                watcher.look_at(
                    place, partial(self._link, sources=[], rejects=rejects, report=report, workers=workers), rejects
                )
            report.close(rejects, time.perf_counter() - started)
            on_round(report)
            if once:
                return report
            time.sleep(max(every - report.seconds, 0))

    @rare_collections()
    def _link(
        self,
        batches: Iterator[Batch[Article]],
        sources: list[Source],
        rejects: Rejects,
        report: LinkReport,
        *,
        workers: int | None,
        ray: str | None = None,
        stages: tuple[str, ...] | None = None,
        explain: bool = False,
        out: "Out | None" = None,
        store: bool = True,
        update: bool = False,
        progress: OnProgress = quiet,
    ) -> None:
        from newsgraph.graph.store.bulk import articles_in_bulk
        from newsgraph.ingest.link import link, record_file
        from newsgraph.pipeline.annotations import EXPLAIN

        # A pipe or a program may stall, and other writers with it.
        steady = store and sources and all(source.size is not None for source in sources)
        with (
            record_file(out, sources, self.folder) as output,
            self._pinned(progress) as (pipeline, revision),
            articles_in_bulk(self.store) if steady else nullcontext(self.store) as target,
        ):
            if not pipeline.index.size[0]:
                log.warning("No entities are loaded, so names are found but not linked. `newsgraph load` adds them.")
            reading = RunStamp(pipeline.version, revision, stages or pipeline.stages)
            writer = ArticleWriter(target, reading, update=update) if store else None
            link(
                pipeline.running((*reading.stages, EXPLAIN) if explain else reading.stages),
                batches,
                sources,
                rejects,
                report,
                override_source=self._rulebook(),
                writer=writer,
                output=output,
                workers=workers,
                ray=ray,
                progress=progress,
            )
        self._written(progress)

    def merge(self, id: str, other: str, *, undo: bool = False) -> str:
        """Make two entities one, or with `undo` keep them apart for good. Returns the id that the first now goes by."""
        lead = merges.decide(self.store, id, other, same=not undo)
        filter_aliases(self.store)
        self._written(quiet)
        return lead

    def proposed_merges(self) -> list[Json]:
        """Namesakes from different sources that may be one entity."""
        return matching.proposals(self.store)
