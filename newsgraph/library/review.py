"""Correct and extend the graph: unknown names, sheets of doubts, decisions, and relinking."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from newsgraph.core.errors import BadInput
from newsgraph.core.records import TYPES, EntityType, Json, OnProgress, quiet
from newsgraph.graph.decisions.stored import Decision, OnEdge, OnName
from newsgraph.graph.entities.alias_filter import filter_aliases
from newsgraph.io.sources import PathLike, find_sources
from newsgraph.library.base import Database
from newsgraph.queries.facts import fact_of, fact_page, keys_to_review

if TYPE_CHECKING:
    from newsgraph.review.relink import RelinkReport


@dataclass
class ReviewReport:
    decisions: int  # recorded or undone
    changed: int  # articles whose names or entities are others than before
    unchanged: int = 0  # answers that were given before
    unanswered: int = 0  # rows
    entities: tuple[str, ...] = ()  # the ids of the accepted names


class Reviewing(Database):
    def unknown(self, limit: int = 20, *, type: str | None = None) -> list[Json]:
        """The names that the graph lacks, the most written about first, with examples and the entities around them."""
        from newsgraph.review.unknown import unknown_names

        index = self._pipeline().index
        with self.store.snapshot():
            return [each.shown for each in islice(unknown_names(self.store, index, _entity_type(type)), limit)]

    def accept(
        self,
        *names: str,
        type: str | None = None,
        description: str | None = None,
        entity: str | None = None,
        progress: OnProgress = quiet,
    ) -> ReviewReport:
        """Make each unknown name an entity, or another name of `entity`, and link its earlier mentions.

        Where an entity has that name already, a namesake takes `entity="new"`.
        """
        from newsgraph.review.answers import NEW, accepted

        if entity not in (None, NEW) and (type or description):
            raise BadInput("--type and --description are for a new entity, and --as names a known one")
        index, chosen, decisions = self._pipeline().index, _entity_type(type), {}
        for name in self._unknown(names):
            described = replace(name, type=chosen or name.type, description=description)
            try:
                decisions[name.spellings[0]] = accepted(self.store, index, described, entity)
            except BadInput as cause:
                raise BadInput(f"{name.spellings[0]}: {cause}{'' if entity else ', with --as'}") from None
        report = self._decide(decisions, "accept", progress)
        report.entities = tuple(name.entity for name in decisions.values())
        return report

    def dismiss(self, *names: str, progress: OnProgress = quiet) -> ReviewReport:
        """Keep unknown names off the list."""
        dismissed = {name.spellings[0]: replace(name, holds=False) for name in self._unknown(names)}
        return self._decide(dismissed, "dismiss", progress)

    def doubtful_edges(self, limit: int = 20, *, offset: int = 0) -> list[Json]:
        """The extracted edges that are most worth a decision, as `facts` gives them."""
        with self.store.snapshot():
            return [fact_of(self.store, key) for key in keys_to_review(self.store, limit, offset)]

    def decide_edge(self, head: str, relation: str, tail: str, holds: bool) -> ReviewReport:
        """Accept an extracted edge, so that it feeds linking, or reject it, so that it stays out of the graph.

        `relation` is its type, or the predicate of a RELATED_TO.
        """
        fact = fact_page(self.store, head, relation, tail, limit=0)
        decision = OnEdge(fact["head"]["id"], fact["relation"], fact["tail"]["id"], fact["status"], holds=holds)
        return self._decide({f"{head} {relation} {tail}": decision}, "edge", quiet)

    def export_review(
        self, path: PathLike, *, limit: int = 100, kinds: Collection[str] | None = None
    ) -> dict[str, int]:
        """Write the most useful doubts to a new .csv or .xlsx file. Returns how many there are of each kind."""
        from newsgraph.review.questions import doubts
        from newsgraph.review.sheets import check_target, write_sheet

        check_target(Path(path))
        pipeline = self._pipeline()
        with self.store.snapshot():
            found = doubts(self.store, pipeline, [kinds] if isinstance(kinds, str) else kinds, limit)
        if found:
            write_sheet(Path(path), found)
        return dict(Counter(doubt.question.kind for doubt in found))

    def import_review(self, path: PathLike, *, encoding: str = "utf-8", progress: OnProgress = quiet) -> ReviewReport:
        """Apply a sheet's answers: all of them, or none if a cell is bad."""
        from newsgraph.review.answers import decisions_in
        from newsgraph.review.sheets import read_sheet

        if Path(path).is_dir():
            raise BadInput(f"{path} is a folder. Name one sheet")
        (source,) = find_sources([path], encoding)
        lines = read_sheet(source)
        report = self._decide(decisions_in(self.store, self._pipeline().index, lines), source.name, progress)
        report.unanswered = sum(not line.is_answered for line in lines)
        return report

    def decisions(self) -> list[Json]:
        """Every decision with its number, the latest first."""
        from newsgraph.review.decisions import listing

        return listing(self.store)

    def undo(self, *numbers: int, sheet: PathLike | None = None, progress: OnProgress = quiet) -> ReviewReport:
        """Take back decisions: by number, all from a sheet, or else those of the last import, accept or dismiss."""
        from newsgraph.review.decisions import undo

        return self._followed(lambda: undo(self.store, numbers, Path(sheet).name if sheet else None), progress)

    def relink(
        self, *, all: bool = False, stale: bool = False, workers: int | None = None, progress: OnProgress = quiet
    ) -> "RelinkReport":
        """Bring stored articles up to date with the entities, models and decisions.

        `all` reads every one, and `stale` only those that other models read.
        """
        if all and stale:
            raise BadInput("give either --all or --stale")
        self._ready = None  # another process may have trained a model
        return self._relink(progress, everything=all, stale=stale, workers=workers)

    def _unknown(self, names: Collection[str]) -> list[OnName]:
        from newsgraph.review.unknown import unknown_name

        with self.store.snapshot():
            return [unknown_name(self.store, name) for name in names]

    def _decide(self, decisions: Mapping[str, Decision], source: str, progress: OnProgress) -> ReviewReport:
        from newsgraph.review.decisions import record

        report = self._followed(lambda: record(self.store, decisions, source), progress)
        report.unchanged = len(decisions) - report.decisions
        return report

    def _followed(self, change: Callable[[], list[Decision]], progress: OnProgress) -> ReviewReport:
        """Change the decisions, and then the articles that this bears on."""
        since, changed = self.store.revision, change()
        if changed and all(isinstance(each, OnEdge) for each in changed):
            # An edge's ends may be in most of the articles, and it seldom tips a link. That can wait for `relink`.
            self._written(progress)
            return ReviewReport(len(changed), 0)
        filter_aliases(self.store)
        return ReviewReport(len(changed), self._relink(progress, since=since).changed)

    def _relink(
        self,
        progress: OnProgress,
        *,
        everything: bool = False,
        stale: bool = False,
        since: int | None = None,
        workers: int | None = None,
    ) -> "RelinkReport":
        from newsgraph.review.relink import relink

        with self._pinned(progress) as (pipeline, revision):
            report = relink(
                self.store,
                pipeline,
                revision,
                progress,
                everything=everything,
                stale=stale,
                since=since,
                workers=workers,
            )
        self._written(progress)
        return report


def _entity_type(type: str | None) -> EntityType | None:
    if type is not None and type not in TYPES:
        raise BadInput(f"there is no type {type!r}. The types are: {', '.join(TYPES)}")
    return type
