"""The topics of the stored articles."""

from newsgraph.library.queries.authors import checked_limit
from newsgraph.library.session import Session
from newsgraph.queries.authors import frequent_authors
from newsgraph.queries.topics import topic_key, topic_list, topic_page
from newsgraph.queries.types.topics import Topic, TopicPage


def topics(session: Session) -> list[Topic]:
    """The topics that stored articles or authors have, each after its parent."""
    return topic_list(session.store)


def topic(session: Session, id_or_name: str, limit: int = 20) -> TopicPage:
    """A topic with its subtopics, latest articles, entities and leading authors. Raises NotFound."""
    with (store := session.store).snapshot():
        authors = frequent_authors(store, -topic_key(store, id_or_name), checked_limit(limit))
        return topic_page(store, id_or_name, limit, authors)
