"""Read the graph, and link without storing."""

from collections.abc import Sequence

from newsgraph.ingest.articles import GivenArticle, article_of
from newsgraph.library.base import Database
from newsgraph.pages.entity import entity_page
from newsgraph.pages.stats import stats
from newsgraph.records import Json


class Reading(Database):
    def annotate(self, article: GivenArticle, *, only: Sequence[str] | None = None, explain: bool = False) -> Json:
        """The record of a text, or of a mapping with a "text". Nothing is stored.

        `explain` gives each mention its "candidates", with the features that decided.
        """
        from newsgraph.pipeline import stages_for

        articles, pipeline = [article_of(article)], self._pipeline().running(stages_for(only, explain))
        return next(pipeline.records(articles, pipeline.annotate(articles, self._rulebook()(articles))))

    def entity(self, id: str) -> Json:
        """An entity's facts and the articles that are about it. Raises NotFound."""
        return entity_page(self.store, id)

    def entities(self, name: str, limit: int = 10) -> list[Json]:
        """The entities with this id, name or short form, or with a name a typo away. The likeliest come first."""
        from newsgraph.pages.search import find_entities

        return find_entities(self.store, self._pipeline().index, name, limit)

    def stats(self) -> Json:
        return stats(self.store)
