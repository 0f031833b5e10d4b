"""The topics of the stored articles."""

from newsgraph.library.queries.authors import leading_authors
from newsgraph.library.session import Session
from newsgraph.queries.topics import topic_list, topic_page
from newsgraph.queries.types import Topic, TopicPage


def topics(session: Session) -> list[Topic]:
    """The topics that stored articles or authors have, each after its parent."""
    return topic_list(session.store)


def topic(session: Session, id_or_name: str, limit: int = 20) -> TopicPage:
    """A topic with its subtopics, latest articles, entities and leading authors. Raises NotFound."""
    return topic_page(session.store, id_or_name, limit, leading_authors(session, topic=id_or_name, limit=limit))
