"""The Reconciliation Service API 0.2, as OpenRefine speaks it: matching, suggestions, previews and data extension."""

from functools import partial
from typing import Annotated

from fastapi import HTTPException, Query, Request, Response
from msgspec import Meta, Struct

from newsgraph import __version__
from newsgraph.api.common import AppExecutors, Router, decoded, fields, form_of, json_response, takes
from newsgraph.api.security import RECONCILE
from newsgraph.api.site.rendering import page
from newsgraph.core.errors import NotFound
from newsgraph.core.records import RELATIONS, TYPES, Json
from newsgraph.display.wording import verb
from newsgraph.graph.export.rdf import OWN_ID
from newsgraph.library import Graph
from newsgraph.queries.entities.lookup import MAX_QUERY
from newsgraph.queries.types.entities import EntityPage, FoundEntity

router = Router(tags=["protocols"])

BATCH = 100  # queries, or entities to extend
_CANDIDATES = 25
_SURE = 90  # the score from which the best candidate is a match: it outweighs all the others four times over
_AGREES = 25  # what each property that agrees adds to a score, and each that is contradicted takes from it
_TYPES = [{"id": type, "name": type} for type in TYPES]
_PLAIN = ("description", "type", "aliases", "same_as", "article_count")
_PROPERTIES = {name: name.replace("_", " ") for name in _PLAIN} | {type: verb({"type": type}) for type in RELATIONS}
_COLUMNS = [{"id": id, "name": name} for id, name in _PROPERTIES.items()]
_FORM = takes(
    fields("queries", queries="string", extend="string"),
    {"queries": '{"q0": {"query": "Facebook", "type": "organization"}}'},
    "application/x-www-form-urlencoded",
)

Value = str | float | bool | Json


class _Property(Struct):
    pid: str
    v: Value | list[Value]


class _Query(Struct):
    query: str = ""
    type: str | list[str] | None = None
    limit: Annotated[float, Meta(ge=1)] = 5
    properties: list[_Property] = []


class _Column(Struct):
    id: str


class _Extension(Struct):
    ids: list[str]
    properties: Annotated[list[_Column], Meta(max_length=BATCH)]


@router.get(RECONCILE, response_model=Json)
async def manifest(request: Request, executors: AppExecutors) -> Response:
    """The service's manifest. With `queries` or `extend` it answers as a POST does."""
    return await reconcile(request, executors)


@router.post(RECONCILE, response_model=Json, openapi_extra=_FORM)
async def reconcile(request: Request, executors: AppExecutors) -> Response:
    """Candidates for a batch of `queries`, or the values that `extend` asks for."""
    form = await form_of(request)
    if "queries" in form:
        queries = decoded(form["queries"], dict[str, _Query], "a form whose queries are a batch in JSON")
        _check_size(len(queries))
        return json_response(await executors.run("names", _results, queries))
    if "extend" in form:
        extension = decoded(form["extend"], _Extension, "a form whose extend is a query in JSON")
        _check_size(len(extension.ids))
        return json_response(await executors.run("search", _extended, extension))
    home = str(request.base_url).rstrip("/")
    service = {"service_url": home + RECONCILE}
    described = {
        "versions": ["0.2"],
        "name": "newsgraph",
        "serviceVersion": __version__,
        "identifierSpace": OWN_ID,
        "schemaSpace": "https://schema.org/Thing",
        "defaultTypes": _TYPES,
        "batchSize": BATCH,
        "view": {"url": home + "/entities/{{id}}"},
        "preview": {"url": home + RECONCILE + "/preview?id={{id}}", "width": 420, "height": 130},
        "suggest": {kind: service | {"service_path": f"/suggest/{kind}"} for kind in ("entity", "type", "property")},
        "extend": {"propose_properties": service | {"service_path": "/properties"}, "property_settings": []},
    }
    if request.app.state.access.private:
        described["authentication"] = {"type": "basic"}
    return json_response(described)


@router.get(RECONCILE + "/suggest/{kind}", response_model=Json)
async def suggest(
    executors: AppExecutors, kind: str, prefix: str = "", cursor: Annotated[int, Query(ge=0, le=90)] = 0
) -> Response:
    """Completions for an "entity", a "type" or a "property"."""
    if kind == "entity":
        entities = await executors.run("names", Graph.entities, prefix, cursor + 10)
        found: list[Json] = [_shown(entity) | {"notable": _types_of(entity)} for entity in entities]
    elif kind in ("type", "property"):
        found = [each for each in (_TYPES if kind == "type" else _COLUMNS) if prefix.lower() in each["name"]]
    else:
        raise NotFound(f"there are no suggestions for {kind!r}, only for entity, type and property")
    return json_response({"result": found[cursor:]})


@router.get(RECONCILE + "/properties", response_model=Json)
async def propose(type: str = "") -> Response:
    """The columns that can be added."""
    return json_response({"type": type, "properties": _COLUMNS})


@router.queued(RECONCILE + "/preview", "lookup", include_in_schema=False)
def preview(graph: Graph, id: str) -> Response:
    return page("preview", {"entity": graph.entity(id, limit=1)})


def _check_size(count: int) -> None:
    if count > BATCH:
        raise HTTPException(413, f"a batch has at most {BATCH} items, not {count:,}")


def _shown(entity: FoundEntity) -> Json:
    return {key: value for key, value in entity.items() if key in ("id", "name", "description") and value}


def _types_of(entity: FoundEntity) -> list[Json]:
    return [type for type in _TYPES if type["id"] == entity["type"]]


def _results(graph: Graph, queries: dict[str, _Query]) -> Json:
    return {name: {"result": _candidates(graph, query)} for name, query in queries.items()}


def _candidates(graph: Graph, query: _Query) -> list[Json]:
    types = [type for type in TYPES if type in ([query.type] if isinstance(query.type, str) else query.type or ())]
    name, candidates = query.query[:MAX_QUERY], list[Json]()
    find = partial(graph.entities, name, _CANDIDATES, type=types, provisional=False)
    found = find(complete=False) or find()
    namesakes = [each for each in found if each["match"] == "name" and each["name"].lower().startswith(name.lower())]
    for entity in found:
        known = graph.entity(entity["id"], limit=1) if query.properties else None
        agreement = _AGREES * sum(_agreement(known, each) for each in query.properties[:10]) if known else 0
        score = 100 * entity["score"] + agreement
        # A guess at a surname, at a misspelling or among namesakes is for a person to confirm.
        alone = all(other is entity for other in namesakes)
        sure = entity["match"] in ("id", "name") and ((alone and score >= _SURE) or agreement > 0)
        candidates.append(_shown(entity) | {"type": _types_of(entity), "score": round(score, 1), "match": sure})
    candidates.sort(key=lambda each: -each["score"])
    for rival in candidates[1:]:
        candidates[0]["match"] &= candidates[0]["score"] - rival["score"] >= _AGREES / 2
        rival["match"] = False
    return candidates[: int(min(query.limit, _CANDIDATES))]


def _agreement(entity: EntityPage, given: _Property) -> int:
    """1 if the entity has one of the values, -1 if it has only others, and 0 if nothing is known."""
    known = {str(text).casefold() for value in _values(entity, given.pid) for text in value.values()}
    values = given.v if isinstance(given.v, list) else [given.v]
    asked = {str(each.get("id") if isinstance(each, dict) else each).casefold().removesuffix(".0") for each in values}
    return 0 if not known else 1 if known & asked else -1


def _values(entity: EntityPage, property: str) -> list[Json]:
    if property in RELATIONS:
        edges = (edge for edge in entity["relations"] if (edge["type"], edge["direction"]) == (property, "out"))
        ends = {edge["entity"]["id"]: edge["entity"]["name"] for edge in edges if not edge["stated"]}
        return [{"id": id, "name": name} for id, name in ends.items()]
    value = entity.get(property) if property in _PLAIN else entity["properties"].get(property)
    listed = value if isinstance(value, list) else [] if value is None else [value]
    kinds = {bool: "bool", int: "int", float: "float"}
    return [{kinds[type(each)]: each} if type(each) in kinds else {"str": str(each)} for each in listed]


def _extended(graph: Graph, extension: _Extension) -> Json:
    columns, rows = [column.id for column in extension.properties], dict[str, Json]()
    for id in extension.ids:
        try:
            entity = graph.entity(id, limit=1)
            rows[id] = {column: _values(entity, column) for column in columns}
        except NotFound:
            rows[id] = {column: [] for column in columns}
    return {"meta": [{"id": column, "name": _PROPERTIES.get(column, column)} for column in columns], "rows": rows}
