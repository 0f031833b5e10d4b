"""Read the graph, and link without storing."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Article, Json
from newsgraph.ingest.articles.batches import BATCH, GivenArticle, article_of, weight_of
from newsgraph.library.base import Database
from newsgraph.queries.entities.page import entity_page
from newsgraph.queries.limits import at_least_one
from newsgraph.queries.stats import stats, totals


class Reading(Database):
    def annotate(self, article: GivenArticle, *, only: Sequence[str] | None = None, explain: bool = False) -> Json:
        """The record of a text, or of a mapping with a "text". Nothing is stored.

        `explain` gives each mention its "candidates", with the features that decided.
        """
        return next(self._records([[article_of(article)]], only, explain))

    def annotate_many(
        self, articles: Iterable[GivenArticle], *, only: Sequence[str] | None = None, explain: bool = False
    ) -> Iterator[Json]:
        """The same records in order, at the speed of `link` on one core. A bad article raises, with its number."""
        return self._records(_batches(articles), only, explain)

    def entity(self, id: str, *, limit: int = 10) -> Json:
        """An entity's facts, its `limit` best articles, and what they come to. Raises NotFound."""
        at_least_one(limit=limit)
        return entity_page(self.store, id, limit)

    def entities(
        self, name: str, limit: int = 10, *, type: str | Collection[str] = (), complete: bool = True
    ) -> list[Json]:
        """The entities with this id, name or short form, or with a name a typo away. The likeliest come first.

        `complete` adds those with a name that starts so.
        """
        from newsgraph.queries.entities.lookup import find_entities

        at_least_one(limit=limit)
        types = [type] if isinstance(type, str) else type
        return find_entities(self.store, self._pipeline().index, name, limit, types, complete)

    def stats(self) -> Json:
        return stats(self.store)

    def totals(self) -> Json:
        """How many articles there are and from when, at once: `stats` reads the whole store."""
        return totals(self.store)

    def _records(self, batches: Iterable[list[Article]], only: Sequence[str] | None, explain: bool) -> Iterator[Json]:
        from newsgraph.pipeline.pipeline import stages_for

        pipeline, override_source = self._pipeline().running(stages_for(only, explain)), self._rulebook()
        for articles in batches:
            yield from pipeline.records(articles, pipeline.annotate(articles, override_source(articles)))


def _batches(given: Iterable[GivenArticle]) -> Iterator[list[Article]]:
    batch, weight = list[Article](), 0
    for number, each in enumerate(given, 1):
        try:
            batch.append(article_of(each))
        except BadInput as cause:
            raise BadInput(f"article {number:,}: {cause}") from None
        if (weight := weight + weight_of(batch[-1:])) >= BATCH:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
