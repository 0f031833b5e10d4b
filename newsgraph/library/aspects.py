"""Train sentiment, and name aspects."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from newsgraph.core.findings import SENTIMENTS
from newsgraph.core.records import RELEVANT, Json, OnProgress, quiet
from newsgraph.io.sources import PathLike, find_sources
from newsgraph.library.base import Database

if TYPE_CHECKING:
    from newsgraph.stages.sentiment.aspects import AspectList
    from newsgraph.training.sentiment.finetune import SentimentReport

_ABOUT = f"WHERE article IN (SELECT article FROM mentions WHERE entity = ? AND coalesce(relevance, 1) >= {RELEVANT})"


class Judging(Database):
    def aspects(self, entity: str | None = None) -> list[Json]:
        """Each aspect, with how often the stored articles, or those about an entity, speak well and ill of it."""
        where, keys = ("", []) if entity is None else (_ABOUT, [self._key_named(entity)])
        query = f"SELECT aspect, sentiment, count(*) FROM aspects {where} GROUP BY aspect, sentiment"
        counts = {(aspect, sign): count for aspect, sign, count in self.store.db.execute(query, keys)}
        return [
            {"aspect": aspect}
            | {name: counts.get((aspect, sign), 0) for sign, name in reversed(SENTIMENTS.items())}
            | {"seeds": seeds}
            for aspect, seeds in self._aspect_list().seeds.items()
        ]

    def set_aspects(self, aspects: Mapping[str, Iterable[str] | str] | PathLike, *, exact: bool = False) -> None:
        """Replace the list with seed words by aspect, or with a table of `aspect` and `seeds`. {} leaves none.

        Words of like meaning count as seeds too, unless `exact`.
        """
        from newsgraph.models import write_model
        from newsgraph.stages.sentiment.aspects import AspectList
        from newsgraph.stages.sentiment.stage import ASPECTS
        from newsgraph.text.alphabet import TEXT_VERSION
        from newsgraph.training.sentiment.files import gathered, read_aspects

        path = self.folder / "models" / f"{ASPECTS}.npz"
        if isinstance(aspects, Mapping):
            seeds = gathered((name, [own] if isinstance(own, str) else own) for name, own in aspects.items())
        else:
            seeds = read_aspects(find_sources([aspects]))
        if aspects == {}:
            path.unlink(missing_ok=True)
        else:
            listed = AspectList(seeds, exact)
            listed.check()
            write_model(path, listed.to_arrays(), TEXT_VERSION)
        self._ready = None

    def train_sentiment(self, *paths: PathLike, progress: OnProgress = quiet) -> "SentimentReport":
        """Learn from labels on names or on whole texts. The model is adopted only if it wins on a held-out fifth."""
        from newsgraph.training.sentiment.files import read_labels
        from newsgraph.training.sentiment.finetune import train_own

        report = train_own(self._pipeline(), read_labels(find_sources(paths)), False, progress)
        self._ready = None
        return report

    def train_aspects(self, *paths: PathLike, progress: OnProgress = quiet) -> "SentimentReport":
        """The same for aspect terms, in a model of their own. Terms that name their `aspect` join its seeds."""
        from newsgraph.training.sentiment.files import read_labels
        from newsgraph.training.sentiment.finetune import train_own, with_labelled_terms

        labelled, present = read_labels(find_sources(paths)), self._aspect_list()
        wider = with_labelled_terms(present, labelled)
        report = train_own(self._pipeline(), labelled, True, progress)
        if wider != present:
            self.set_aspects(wider.seeds, exact=wider.exact)
        self._ready = None
        return report

    def _aspect_list(self) -> "AspectList":
        from newsgraph.models import Models
        from newsgraph.stages.sentiment.aspects import AspectList
        from newsgraph.stages.sentiment.stage import ASPECTS
        from newsgraph.text.alphabet import TEXT_VERSION

        models = Models(self.folder / "models", TEXT_VERSION)
        return AspectList.from_arrays(models.read(ASPECTS)) if ASPECTS in models.paths else AspectList({})
