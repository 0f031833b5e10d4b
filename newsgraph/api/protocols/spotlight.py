"""DBpedia Spotlight's `/rest/annotate`. As there, every value is a string and `Resources` is absent when empty."""

from fastapi import APIRouter, Request, Response

from newsgraph.api.common import AppExecutors, fields, form_of, json_response, takes
from newsgraph.core.errors import BadInput
from newsgraph.core.records import DEFAULT_EFFORT, Json
from newsgraph.graph.export.rdf import CLASSES, iri_of
from newsgraph.library import Graph
from newsgraph.library.queries.entities import popularity

router = APIRouter(tags=["protocols"])

_DBPEDIA = {"person": "Person", "organization": "Organisation", "location": "Place"}
_FORM = fields("text", text="string", confidence="number", support="integer", types="string", policy="string")
_EXAMPLE = {"text": "Facebook bought Instagram.", "confidence": 0.5}


@router.get("/rest/annotate", response_model=Json)
async def annotate_query(request: Request, executors: AppExecutors, text: str) -> Response:
    """The same as a POST."""
    return await annotate(request, executors)


@router.post(
    "/rest/annotate", response_model=Json, openapi_extra=takes(_FORM, _EXAMPLE, "application/x-www-form-urlencoded")
)
async def annotate(request: Request, executors: AppExecutors) -> Response:
    """The linked names of a `text`, in JSON. `support` is the least popularity, and `types` with `policy` filters."""
    form = await form_of(request)
    if "text" not in form:
        raise BadInput('the form must have a "text". This server fetches no "url"')
    if form.get("sparql"):
        raise BadInput('"sparql" is not supported. Filter by "types"')
    try:
        confidence, support = float(form.get("confidence", 0)), int(form.get("support", 0))
    except ValueError:
        raise BadInput('"confidence" must be a number, and "support" a whole one') from None
    text, policy, types = form["text"], form.get("policy", "whitelist"), form.get("types", "")
    wanted = {type.strip().rpartition(":")[2].lower() for type in types.split(",")} - {""}
    resources = [
        resource
        for resource in await executors.linking(len(text), DEFAULT_EFFORT, _resources, text)
        if float(resource["@similarityScore"]) >= confidence and int(resource["@support"]) >= support
        if not wanted or _is_among(resource, wanted) == (policy != "blacklist")
    ]
    echo = {"text": text, "confidence": confidence, "support": support, "types": types, "sparql": "", "policy": policy}
    reply = {f"@{name}": str(it) for name, it in echo.items()}
    return json_response(reply | {"Resources": resources} if resources else reply)


def _is_among(resource: Json, wanted: set[str]) -> bool:
    return any(type.partition(":")[2].lower() in wanted for type in resource["@types"].split(","))


def _resources(graph: Graph, text: str) -> list[Json]:
    record = graph.annotate(text, only=["links"])
    support = {each["id"]: int(popularity(graph.session, each["id"])) for each in record["entities"]}
    return [
        {
            "@URI": iri_of(mention["entity"])["@id"],
            "@support": str(support[mention["entity"]]),
            "@types": f"Schema:{CLASSES[type]}" + (f",DBpedia:{_DBPEDIA[type]}" if type in _DBPEDIA else ""),
            "@surfaceForm": mention["text"],
            "@offset": str(mention["start"]),
            "@similarityScore": str(mention["score"]),
            # Rivals share what the link's own score leaves, so this bounds the second's score over the first's.
            "@percentageOfSecondRank": str(round(min((1 - mention["score"]) / max(mention["score"], 0.01), 1), 3)),
        }
        for mention in record["mentions"]
        if mention["entity"] and (type := mention["type"])
    ]
