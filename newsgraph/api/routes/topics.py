"""The topics of the stored articles."""

from newsgraph.api.common import Limit, Router
from newsgraph.library import Graph
from newsgraph.queries.types.topics import Topic, TopicPage

router = Router(tags=["topics and authors"])


@router.queued("/api/topics", "lookup")
def topics(graph: Graph) -> list[Topic]:
    """The topics that articles or authors have, each after its parent."""
    return graph.topics()


@router.queued("/api/topics/{id:id}", "search")
def topic(graph: Graph, id: str, limit: Limit = 20) -> TopicPage:
    """A topic by its id or name: its subtopics, latest articles, entities and leading authors."""
    return graph.topic(id, limit)
