"""Train and measure models."""

from pathlib import Path
from typing import TYPE_CHECKING

from newsgraph.core.records import Json, OnProgress, quiet
from newsgraph.io.sources import PathLike, find_sources
from newsgraph.library.base import Database

if TYPE_CHECKING:
    from newsgraph.training.linking.finetune import Trial
    from newsgraph.training.ner.finetune import NamesReport
    from newsgraph.training.phrases.finetune import GistsReport
    from newsgraph.training.relations import distant


class Modelling(Database):
    def evaluate(self, gold: PathLike, task: str = "links") -> Json:
        """Score a task, such as "links", "relations" or "sentiment", on labelled documents."""
        from newsgraph.training.evaluate import evaluate

        return evaluate(self.store, self._pipeline(), Path(gold), task)

    def train_decisions(self, *, progress: OnProgress = quiet) -> "list[Trial]":
        """Teach the linker and relevance what review decided. Each is adopted only if it wins when held out."""
        from newsgraph.training.linking.finetune import train_decisions

        trials = train_decisions(self.store, self._pipeline(), progress)
        self._ready = None
        return trials

    def train_relations(
        self, *types: str, language: str = "en", articles: int = 200_000, progress: OnProgress = quiet
    ) -> "list[distant.Trial]":
        """Learn to extract the graph's types of edge, or only these, from its newest stored articles."""
        from newsgraph.training.relations.distant import train_distant

        trials = train_distant(self.store, self._pipeline(), types, language, articles, progress)
        self._ready = None
        return trials

    def train_names(self, *paths: PathLike, language: str | None = None, progress: OnProgress = quiet) -> "NamesReport":
        """Learn from CoNLL or JSON Lines labels. The new tagger is adopted only if it wins on a held-out fifth."""
        from newsgraph.training.ner.finetune import train_own_names

        report = train_own_names(self._pipeline(), find_sources(paths), language, progress)
        self._ready = None
        return report

    def train_phrases(self, *paths: PathLike, progress: OnProgress = quiet) -> "GistsReport":
        """Learn from articles with a column of key phrases. It is adopted only if it wins on a held-out fifth."""
        return self._train_gists("phrases", paths, progress)

    def train_summary(self, *paths: PathLike, progress: OnProgress = quiet) -> "GistsReport":
        """The same from articles with a column of summaries, which need not be their own sentences."""
        return self._train_gists("summary", paths, progress)

    def _train_gists(self, stage: str, paths: tuple[PathLike, ...], progress: OnProgress) -> "GistsReport":
        from newsgraph.training.phrases.finetune import train_gists

        report = train_gists(stage, self._pipeline(), find_sources(paths), progress)
        self._ready = None
        return report
