"""The pages that each show one thing: the home page, an entity, an article, a topic, an author, a fact, an event."""

from functools import partial

from fastapi import Request, Response

from newsgraph.api.common import AppExecutors, Offset, Router
from newsgraph.api.routes.authors import author
from newsgraph.api.routes.entities import moved
from newsgraph.api.routes.events import event
from newsgraph.api.routes.facts import fact
from newsgraph.api.routes.trends import Days
from newsgraph.api.site.rendering import page
from newsgraph.api.site.searching import LISTED, identified
from newsgraph.core.records import EntityType
from newsgraph.library import Graph
from newsgraph.queries.articles import COPIES
from newsgraph.queries.labels import maybe_names
from newsgraph.queries.topics import topic_name

router = Router()


@router.queued("/", "search")
def home(graph: Graph, days: Days = None, type: EntityType | None = None, clusters: bool = False) -> Response:
    trends = graph.trends(days=days, type=type, limit=12)
    since, until = trends["since"], trends["until"]
    latest = partial(graph.search, limit=8, clusters=clusters)
    shown = {
        "totals": graph.totals(),
        "trends": trends,
        "chosen": {"days": days, "type": type, "clusters": clusters},
        "timeline": graph.timeline(),
        "latest": latest(until=until)["articles"] or latest()["articles"],
        "events": graph.events(since=since, until=until, limit=5),
        "facts": graph.facts(since=since, until=until, limit=5),
        "breakdown": graph.breakdown(limit=8, since=since, until=until),
    }
    return page("home", shown)


@router.get("/entities/{id:id}")
async def entity(request: Request, executors: AppExecutors, id: str, clusters: bool = False) -> Response:
    found = await executors.run("search" if clusters else "lookup", Graph.entity, id, clusters=clusters)
    return moved(request, "/entities/", id, found) or page("entity", {"entity": found, "clusters": clusters})


@router.queued("/articles/{id:id}", "search")
def article(graph: Graph, id: str) -> Response:
    stored = graph.article(id)
    provisional = {at: {"provisional": each["id"]} for each in stored["provisional"] for at in each["mentions"]}
    mentions = [{**mention, **provisional.get(at, {})} for at, mention in enumerate(stored["mentions"])]
    shown = {
        "article": {**stored, "mentions": mentions},
        "maybe_names": maybe_names(graph.store, stored),
        "similar": graph.similar_articles(id, 5),
        "all_copies": len(stored["copies"]) < COPIES - 1,
    }
    return page("article", shown)


@router.queued("/topics", "lookup")
def topics(graph: Graph) -> Response:
    return page("topics", {"topics": graph.topics()})


@router.queued("/topics/{id:id}", "search")
def topic(graph: Graph, id: str) -> Response:
    news = {"articles": graph.search(topic=id)["articles"], "timeline": graph.timeline(topic=id)}
    return page("topic", news | {"topic": graph.topic(id, 10)})


@router.queued("/authors/{id:id}", "search")
def author_page(graph: Graph, id: str, topic: str = "", entity: str = "", cursor: Offset = "0") -> Response:
    found = author(graph, id, LISTED, topic or None, entity or None, cursor)
    subject = topic_name(graph.store, topic) if topic else entity and identified(graph, entity)["name"]
    return page("author", {"author": found, "asked": {"topic": topic, "entity": entity}, "subject": subject})


@router.queued("/fact", "lookup")
def fact_page(graph: Graph, head: str, type: str, tail: str, cursor: Offset = "0") -> Response:
    found = fact(graph, head, type, tail, LISTED, cursor)
    return page("fact", {"fact": found, "next": found["next"]})


@router.queued("/events/{id}", "lookup")
def event_page(graph: Graph, id: str, cursor: Offset = "0") -> Response:
    return page("event", {"event": event(graph, id, LISTED, cursor)})
