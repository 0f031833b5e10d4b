"""Topics of articles and of authors."""

from typing import TYPE_CHECKING

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json, OnProgress, quiet
from newsgraph.io.sources import PathLike, find_sources
from newsgraph.library.base import Database
from newsgraph.queries import authors, topics

if TYPE_CHECKING:
    from newsgraph.authors.assign import AuthorsReport
    from newsgraph.training.topics.finetune import TopicsReport

DEFAULT_TAXONOMY = "iptc"


class Classifying(Database):
    def topics(self) -> list[Json]:
        """The topics that stored articles or authors have, each after its parent."""
        return topics.topic_list(self.store)

    def topic(self, id_or_name: str, limit: int = 20) -> Json:
        """A topic with its subtopics, latest articles, entities and leading authors. Raises NotFound."""
        leading = authors.leading_authors(self.store, topic=id_or_name, limit=limit)
        return topics.topic_page(self.store, id_or_name, limit) | {"authors": leading}

    def train_topics(
        self,
        *labelled: PathLike,
        taxonomy: PathLike | None = None,
        encoding: str = "utf-8",
        progress: OnProgress = quiet,
    ) -> "TopicsReport":
        """Use another taxonomy (a file, or "iptc" for the default), learn from labelled articles, or both."""
        from newsgraph.ingest.taxonomies import read_taxonomy
        from newsgraph.training.topics.finetune import train_topics

        if taxonomy is None and not labelled:
            raise BadInput("give labelled articles, a --taxonomy, or both")
        sources, default = find_sources(labelled, encoding), taxonomy == DEFAULT_TAXONOMY
        concepts = None if default or taxonomy is None else read_taxonomy(find_sources([taxonomy], encoding))
        report = train_topics(self._pipeline(), concepts, sources, progress, afresh=default)
        self._ready = None
        return report

    def assign_authors(self, *, progress: OnProgress = quiet) -> "AuthorsReport":
        """Work out every author's topics from their articles, follows, lists and reactions."""
        from newsgraph.authors.assign import assign_topics
        from newsgraph.models import Models
        from newsgraph.stages.topics.stage import TopicStage
        from newsgraph.text.alphabet import TEXT_VERSION

        report = assign_topics(self.store, TopicStage(Models(self.folder / "models", TEXT_VERSION)), progress)
        self._written(progress)
        return report

    def author(self, id_or_name: str, limit: int = 20) -> Json:
        """An author's topics with their reasons, accounts, entities and latest articles. Raises NotFound."""
        return authors.author_page(self.store, id_or_name, limit)

    def leading_authors(self, *, topic: str | None = None, entity: str | None = None, limit: int = 10) -> list[Json]:
        """On a topic (its id or name), on an entity (its id), or else those who wrote most."""
        return authors.leading_authors(self.store, topic=topic, entity=entity, limit=limit)

    def similar_authors(self, id_or_name: str, limit: int = 10) -> list[Json]:
        return authors.similar_authors(self.store, id_or_name, limit)

    def articles_for(self, id_or_name: str, limit: int = 10) -> list[Json]:
        """Others' recent articles that fit an author's interests."""
        return authors.fitting_articles(self.store, id_or_name, limit)
