"""Authors and their interests."""

from typing import TYPE_CHECKING

from newsgraph.core.records import Json, OnProgress, quiet
from newsgraph.library.session import Session
from newsgraph.queries import authors

if TYPE_CHECKING:
    from newsgraph.authors.assign import AuthorsReport


def assign_authors(session: Session, *, progress: OnProgress = quiet) -> "AuthorsReport":
    """Work out every author's topics from their articles, follows, lists and reactions."""
    from newsgraph.authors.assign import assign_topics
    from newsgraph.stages.topics.stage import TopicStage

    with session.changing("articles", progress):
        return assign_topics(session.store, TopicStage(session.models()), progress)


def author(session: Session, id_or_name: str, limit: int = 20) -> Json:
    """An author's topics with their reasons, accounts, entities and latest articles. Raises NotFound."""
    return authors.author_page(session.store, id_or_name, limit)


def leading_authors(
    session: Session, *, topic: str | None = None, entity: str | None = None, limit: int = 10
) -> list[Json]:
    """On a topic (its id or name), on an entity (its id), or else those who wrote most."""
    return authors.leading_authors(session.store, topic=topic, entity=entity, limit=limit)


def similar_authors(session: Session, id_or_name: str, limit: int = 10) -> list[Json]:
    return authors.similar_authors(session.store, id_or_name, limit)


def articles_for(session: Session, id_or_name: str, limit: int = 10) -> list[Json]:
    """Others' recent articles that fit an author's interests."""
    return authors.fitting_articles(session.store, id_or_name, limit)
