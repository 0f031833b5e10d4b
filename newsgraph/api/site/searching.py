"""The pages with a form above a list. A form that makes no sense is kept, so that it can be mended."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

from fastapi import Query, Response

from newsgraph.api.common import AppExecutors, Offset, Router, next_cursor
from newsgraph.api.lists import Lister, ListParams, page_of
from newsgraph.api.routes.events import EventParams
from newsgraph.api.routes.quotes import QuoteParams
from newsgraph.api.routes.search import PageParams
from newsgraph.api.site.rendering import page
from newsgraph.core.errors import BadInput, NotFound
from newsgraph.core.records import Json
from newsgraph.library import Graph
from newsgraph.library.queries.entities import key_named
from newsgraph.queries.labels import entities_of
from newsgraph.queries.limits import BadSearch
from newsgraph.queries.search.query import MAX_VALUES
from newsgraph.queries.topics import topic_name
from newsgraph.queries.types.common import Named
from newsgraph.queries.types.entities import Direction, FoundEntity

router = Router()

LISTED = 25
_PATIENCE = 2  # seconds


class FactParams(ListParams):
    type: str = ""
    new: bool = False
    provisional: bool = True


def form_page(name: str, shown: Json, fill: Callable[[], Json]) -> Response:
    try:
        found = fill()
    except (BadInput, NotFound) as error:
        return page(name, shown | {"error": str(error)}, 404 if isinstance(error, NotFound) else 400)
    return page(name, shown | found | {"error": None})


def identified(graph: Graph, entity: str) -> Named:
    key = key_named(graph.session, entity)
    return entities_of(graph.store, [key])[key]


@router.get("/search")
async def search(executors: AppExecutors, wanted: Annotated[PageParams, Query()]) -> Response:
    entities: list[FoundEntity] = []
    if wanted.q.strip() and not wanted.cursor and not any(wanted.entity):
        with suppress(BadInput, TimeoutError):  # articles need not wait for the index of a new load
            entities = await asyncio.wait_for(executors.run("names", _named, wanted.q), _PATIENCE)
    return await executors.run("search", _search, wanted, entities)


def _named(graph: Graph, name: str) -> list[FoundEntity]:
    return graph.entities(name, 3, complete=False) or graph.entities(name, 3)


def _search(graph: Graph, wanted: PageParams, entities: list[FoundEntity]) -> Response:
    named: dict[str, Named] = {}
    shown: Json = {"asked": wanted.options(), "named": named, "topics": {}, "entities": entities}

    def id_of(written: str) -> str:
        entity = identified(graph, written)
        return named.setdefault(entity["id"], entity)["id"]

    def fill() -> Json:
        for name in ("entity", "naming"):
            given = [each for each in getattr(wanted, name) if each.strip()]
            setattr(wanted, name, list(map(id_of, given[: MAX_VALUES + 1])))
        wanted.speaker, wanted.topic = (
            wanted.speaker and id_of(wanted.speaker),
            [it for it in wanted.topic if it.strip()],
        )
        shown["asked"] = wanted.options()
        found: Json = {"found": graph.search(**wanted.options()), "timeline": None, "breakdown": None, "offered": None}
        found["topics"] = {topic: topic_name(graph.store, topic) for topic in wanted.topic}
        with suppress(BadSearch):  # too broad to count in time
            found["offered"] = graph.suggestions(wanted.q)
            found["breakdown"] = graph.breakdown(limit=8, **wanted.filters())
            found["timeline"] = graph.timeline(**wanted.filters())
        return found

    return form_page("search", shown, fill)


@router.queued("/facts", "search")
def facts_page(graph: Graph, wanted: Annotated[FactParams, Query()]) -> Response:
    return _list_page(graph, "facts", Graph.facts, wanted)


@router.queued("/events", "search")
def events_page(graph: Graph, wanted: Annotated[EventParams, Query()]) -> Response:
    return _list_page(graph, "events", Graph.events, wanted)


@router.queued("/quotes", "search")
def quotes_page(graph: Graph, wanted: Annotated[QuoteParams, Query()]) -> Response:
    return _list_page(graph, "quotes", Graph.quotes, wanted)


def _list_page(graph: Graph, name: str, lister: Lister, wanted: ListParams) -> Response:
    shown: Json = {"entity": None, "asked": wanted.filters()}

    def fill() -> Json:
        if wanted.entity.strip():
            shown["entity"] = identified(graph, wanted.entity)
            wanted.entity = shown["asked"]["entity"] = shown["entity"]["id"]
        found, following = page_of(graph, lister, wanted, LISTED)
        return {"found": found, "next": following}

    return form_page(name, shown, fill)


@router.queued("/relations", "search")
def relations_page(
    graph: Graph, entity: str, type: str = "", direction: Direction | None = None, cursor: Offset = "0"
) -> Response:
    named, size = identified(graph, entity), 4 * LISTED
    found = graph.relations(named["id"], type=type, direction=direction, limit=size, offset=int(cursor))
    asked = {"entity": named["id"], "type": type, "direction": direction}
    return page(
        "relations", {**found, "entity": named, "asked": asked, "next": next_cursor(cursor, size, found["total"])}
    )


@router.queued("/new", "search")
def new_page(graph: Graph, since: str = "", until: str = "") -> Response:
    shown = {"asked": {"since": since, "until": until}, "found": None, "is_on": graph.totals()["provisional"]}
    return form_page("new", shown, lambda: {"found": graph.new_companies(since=since, until=until, limit=4 * LISTED)})


@router.queued("/paths", "search")
def paths(
    graph: Graph, source: Annotated[str, Query(alias="from")] = "", target: Annotated[str, Query(alias="to")] = ""
) -> Response:
    shown: Json = {"asked": {"from": source, "to": target}, "named": {}, "paths": None}

    def fill() -> Json:
        for end, written in shown["asked"].items():
            shown["named"][end] = identified(graph, written) if written else None
        if not (source and target):
            return {}
        one, other = (entity["id"] for entity in shown["named"].values())
        return {
            "paths": graph.paths(one, other, 8),
            "together": graph.search(entity=[one, other], limit=3, order="relevance"),
        }

    return form_page("paths", shown, fill)
