"""DBpedia Spotlight's `/rest/annotate`. As there, every value is a string and `Resources` is absent when empty."""

from fastapi import APIRouter, Request, Response

from newsgraph.api.common import InLanes, fields, form_of, json_response, takes
from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json
from newsgraph.graph.export.rdf import CLASSES, iri_of
from newsgraph.graph.store.ids import key_of
from newsgraph.library import Graph

router = APIRouter(tags=["protocols"])

_DBPEDIA = {"person": "Person", "organization": "Organisation", "location": "Place"}
_FORM = fields("text", text="string", confidence="number", support="integer", types="string", policy="string")
_EXAMPLE = {"text": "Facebook bought Instagram.", "confidence": 0.5}


@router.get("/rest/annotate", response_model=Json)
async def annotate_query(request: Request, executors: InLanes, text: str) -> Response:
    """The same as a POST."""
    return await annotate(request, executors)


@router.post(
    "/rest/annotate", response_model=Json, openapi_extra=takes(_FORM, _EXAMPLE, "application/x-www-form-urlencoded")
)
async def annotate(request: Request, executors: InLanes) -> Response:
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
        for resource in await executors.linking(len(text), _resources, text)
        if float(resource["@similarityScore"]) >= confidence and int(resource["@support"]) >= support
        if not wanted or _is_among(resource, wanted) == (policy != "blacklist")
    ]
    echo = {"text": text, "confidence": confidence, "support": support, "types": types, "sparql": "", "policy": policy}
    return json_response(
        {f"@{name}": str(it) for name, it in echo.items()} | ({"Resources": resources} if resources else {})
    )


def _is_among(resource: Json, wanted: set[str]) -> bool:
    return any(type.partition(":")[2].lower() in wanted for type in resource["@types"].split(","))


def _resources(graph: Graph, text: str) -> list[Json]:
    record, store = graph.annotate(text, only=["links"]), graph.store
    query = "SELECT popularity FROM entities WHERE key = ?"
    support = {each["id"]: int(store.value(query, key_of(store, each["id"])) or 0) for each in record["entities"]}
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
