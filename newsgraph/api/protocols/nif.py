"""NIF 2.0 in Turtle, as GERBIL speaks it. Offsets count code points."""

from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse, serialize

from newsgraph.api.common import AppExecutors, body_of, takes
from newsgraph.api.routes.link import MAX_EXPLAINED
from newsgraph.core.errors import BadInput
from newsgraph.core.record_types import Mention
from newsgraph.core.records import DEFAULT_EFFORT, MAX_ARTICLE_BYTES
from newsgraph.graph.export.rdf import CLASSES, PREFIXES, iri_of
from newsgraph.library import Graph

router = APIRouter(tags=["protocols"])

TURTLE = "application/x-turtle"
NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#"
ITS, XSD = "http://www.w3.org/2005/11/its/rdf#", "http://www.w3.org/2001/XMLSchema#"
_UNKNOWN = "http://aksw.org/notInWiki/"  # before a name that the graph lacks, as GERBIL's own data has it
_LIKELY = 0.05  # the score from which a candidate is given for a span that the request has marked
_EXAMPLE = f"""@prefix nif: <{NIF}> .
<http://example.org/1#char=0,26> a nif:Context ; nif:isString "Facebook bought Instagram." ."""


@router.post(
    "/api/nif",
    response_class=Response,
    responses={200: {"content": {TURTLE: {}}}},
    openapi_extra=takes({"type": "string"}, _EXAMPLE, TURTLE, "text/plain"),
)
async def nif(request: Request, executors: AppExecutors) -> Response:
    """The same document with its names linked. If it marks names itself (GERBIL's D2KB), just those are linked."""
    body = await body_of(request, MAX_ARTICLE_BYTES)
    reply = await executors.linking(len(body), DEFAULT_EFFORT, _annotated, body)
    return Response(reply, media_type=f"{TURTLE}; charset=utf-8")


def _annotated(graph: Graph, body: bytes) -> bytes:
    try:
        triples = [quad.triple for quad in parse(body, RdfFormat.TURTLE, base_iri="urn:newsgraph:document")]
    except SyntaxError as error:
        raise BadInput(f"the body must be NIF in Turtle: {error}") from None
    said: dict[NamedNode, dict[str, str]] = {}
    for subject, predicate, value in triples:
        if isinstance(subject, NamedNode) and isinstance(value, NamedNode | Literal):
            said.setdefault(subject, {})[predicate.value.removeprefix(NIF)] = value.value
    marked: dict[str, dict[NamedNode, tuple[int, int]]] = {}
    for node, stated in said.items():
        with suppress(KeyError, ValueError):
            span = int(stated["beginIndex"]), int(stated["endIndex"])
            if "isString" not in stated and "anchorOf" in stated:
                marked.setdefault(stated["referenceContext"], {})[node] = span
    if not (contexts := {node: stated["isString"] for node, stated in said.items() if "isString" in stated}):
        raise BadInput("the document has no nif:Context with a nif:isString")
    for context, text in contexts.items():
        spans = marked.get(context.value, {})
        mentions = graph.annotate(text, only=["links"], explain=bool(spans) and len(text) <= MAX_EXPLAINED)["mentions"]
        triples += _disambiguated(text, spans, mentions) if spans else _found(context, mentions)
    return serialize(triples, format=RdfFormat.TURTLE, prefixes={"nif": NIF, "itsrdf": ITS, "xsd": XSD}) or b""


def _found(context: NamedNode, mentions: list[Mention]) -> Iterator[Triple]:
    for mention in mentions:
        node = NamedNode(f"{context.value.partition('#')[0]}#char={mention['start']},{mention['end']}")
        if node == context:  # a text that is just a name
            node = NamedNode(f"{node.value};phrase")
        for kind in ("RFC5147String", "String", "Phrase"):
            yield Triple(node, NamedNode(PREFIXES["rdf"] + "type"), NamedNode(NIF + kind))
        yield Triple(node, NamedNode(NIF + "referenceContext"), context)
        yield Triple(node, NamedNode(NIF + "anchorOf"), Literal(mention["text"]))
        for name, at in (("beginIndex", mention["start"]), ("endIndex", mention["end"])):
            offset = Literal(str(at), datatype=NamedNode(XSD + "nonNegativeInteger"))
            yield Triple(node, NamedNode(NIF + name), offset)
        yield Triple(node, NamedNode(ITS + "taClassRef"), NamedNode(PREFIXES["schema"] + CLASSES[mention["type"]]))
        yield from _meaning(node, mention["text"], mention["entity"], mention["score"])


def _disambiguated(text: str, spans: dict[NamedNode, tuple[int, int]], mentions: list[Mention]) -> Iterator[Triple]:
    """By the best candidate for exactly that text, or else by the mention that covers most of it."""
    at = {offset: mention for mention in mentions for offset in range(mention["start"], mention["end"])}
    for node, (start, end) in spans.items():
        if not 0 <= start < end <= len(text):
            raise BadInput(f"{node} does not lie within its context")
        covering = [at[offset] for offset in range(start, min(end, start + 200)) if offset in at]
        offers = [
            each
            for mention in {id(each): each for each in covering}.values()
            for each in mention.get("candidates", ())
            if each["text"] == text[start:end] and each["score"] >= _LIKELY
        ]
        candidate = max(offers, key=lambda each: each["score"], default=None)
        best = candidate or max(covering, key=covering.count, default=None)
        yield from _meaning(node, text[start:end], best["entity"] if best else None, best["score"] if best else 1.0)


def _meaning(node: NamedNode, name: str, entity: str | None, score: float) -> Iterator[Triple]:
    iri = iri_of(entity)["@id"] if entity else _UNKNOWN + quote(name.replace(" ", "_"), safe="")
    yield Triple(node, NamedNode(ITS + "taIdentRef"), NamedNode(iri))
    yield Triple(node, NamedNode(ITS + "taConfidence"), Literal(float(score)))
