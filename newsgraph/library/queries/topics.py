"""The topics of the stored articles."""

from newsgraph.core.records import Json
from newsgraph.library.session import Session
from newsgraph.queries.authors import leading_authors
from newsgraph.queries.topics import topic_list, topic_page


def topics(session: Session) -> list[Json]:
    """The topics that stored articles or authors have, each after its parent."""
    return topic_list(session.store)


def topic(session: Session, id_or_name: str, limit: int = 20) -> Json:
    """A topic with its subtopics, latest articles, entities and leading authors. Raises NotFound."""
    leading = leading_authors(session.store, topic=id_or_name, limit=limit)
    return topic_page(session.store, id_or_name, limit) | {"authors": leading}
