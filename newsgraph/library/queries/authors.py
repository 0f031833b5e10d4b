"""Authors and their interests."""

from typing import TYPE_CHECKING

from newsgraph.core.errors import BadInput
from newsgraph.core.records import OnProgress, quiet
from newsgraph.graph.store.database import Store
from newsgraph.library.session import Session
from newsgraph.queries import authors
from newsgraph.queries.labels import entity_key
from newsgraph.queries.limits import check_page
from newsgraph.queries.topics import topic_key
from newsgraph.queries.types.common import Leader
from newsgraph.queries.types.topics import Author, FittingArticle, SimilarAuthor

if TYPE_CHECKING:
    from newsgraph.authors.assign import AuthorsReport

MAX_LIMIT = 1000


def assign_authors(session: Session, *, progress: OnProgress = quiet) -> "AuthorsReport":
    """Work out every author's topics from their articles, follows, lists and reactions."""
    from newsgraph.authors.assign import assign_topics
    from newsgraph.stages.topics.stage import TopicStage

    with session.changing("articles", progress):
        return assign_topics(session.store, TopicStage(session.models()), progress)


def author(
    session: Session,
    id_or_name: str,
    limit: int = 20,
    *,
    topic: str | None = None,
    entity: str | None = None,
    offset: int = 0,
) -> Author:
    """An author's topics with their reasons, accounts, entities and latest articles. Raises NotFound.

    `topic` or `entity` lists only the articles that are about it.
    """
    check_page(limit, offset)
    with (store := session.store).snapshot():
        return authors.author_page(store, id_or_name, checked_limit(limit), _subject(store, topic, entity), offset)


def leading_authors(
    session: Session, *, topic: str | None = None, entity: str | None = None, limit: int = 10
) -> list[Leader]:
    """On a topic (its id or name), on an entity (its id), or else those who wrote most.

    On a topic, the authors whom the last `assign_authors` gave it come first, by their influence.
    """
    with (store := session.store).snapshot():
        return authors.leaders_on(store, _subject(store, topic, entity), checked_limit(limit))


def similar_authors(session: Session, id_or_name: str, limit: int = 10) -> list[SimilarAuthor]:
    return authors.similar_authors(session.store, id_or_name, checked_limit(limit))


def articles_for(session: Session, id_or_name: str, limit: int = 10) -> list[FittingArticle]:
    """Others' recent articles that fit an author's interests."""
    return authors.fitting_articles(session.store, id_or_name, checked_limit(limit))


def _subject(store: Store, topic: str | None, entity: str | None) -> int:
    if topic is not None and entity is not None:
        raise BadInput("name a topic or an entity, not both")
    return -topic_key(store, topic) if topic is not None else 0 if entity is None else entity_key(store, entity)


def checked_limit(limit: int) -> int:
    if not 1 <= limit <= MAX_LIMIT:
        raise BadInput(f"the limit must be from 1 to {MAX_LIMIT:,}, not {limit}")
    return limit
