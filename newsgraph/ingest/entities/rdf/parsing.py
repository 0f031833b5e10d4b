"""Parse RDF, and gather the triples by subject. Nothing that a file refers to is fetched."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any
from urllib.parse import quote

import pyoxigraph as ox

from newsgraph.errors import BadInput
from newsgraph.ingest.formats.document import Document
from newsgraph.ingest.formats.groups import Groups
from newsgraph.ingest.formats.streams import Stream, as_utf8, chunks_of, not_utf8
from newsgraph.ingest.formats.syntax import Syntax
from newsgraph.ingest.formats.table import Row, Table
from newsgraph.ingest.rejects import Rejects
from newsgraph.ingest.sources import Source

SAME_AS = "http://www.w3.org/2002/07/owl#sameAs"
ABOUT = "is the subject of"  # schema:about, turned round

# A predicate, its value, and the value's language: "" for a literal without one, None for an IRI or a blank node.
Statement = tuple[str, str, str | None]

_NODES_AT_ONCE = 500
_SCHEMA_ORG = {"@vocab": "https://schema.org/", "id": "@id", "type": "@type"}
_CITATIONS = (
    "http://www.wikidata.org/reference/",
    "http://www.wikidata.org/prop/reference/",
    "http://www.w3.org/ns/prov#wasDerivedFrom",
)


def gather(
    source: Source, stream: Stream, syntax: Syntax, languages: Sequence[str], rejects: Rejects
) -> tuple[Groups, set[str]]:
    """The statements of each subject, without texts in other languages, and the predicates that were met."""
    subjects, literal, named = Groups(), ox.Literal, ox.NamedNode
    wanted = _Languages(languages)
    predicates: dict[Any, str] = {}
    last, subject = None, ""
    run: list[Statement] = []
    try:
        for quad in _quads(source, stream, syntax, rejects):
            term = quad.object
            if type(term) is literal:
                if not wanted[language := term.language or ""]:
                    continue
                value = term.value
            else:
                value, language = term.value if type(term) is named else str(term), None
            if (node := quad.subject) != last:
                if run:
                    subjects.add(subject, run)
                last, subject, run = node, node.value if type(node) is named else str(node), []
            if (predicate := predicates.get(verb := quad.predicate)) is None:
                predicate = predicates[verb] = "" if verb.value.startswith(_CITATIONS) else verb.value
            if predicate == "http://schema.org/about" and value.startswith("http://www.wikidata.org/entity/"):
                subjects.add(value, [(ABOUT, subject, None)])
            if predicate:
                run.append((predicate, value, language))
    except (SyntaxError, BadInput) as error:
        rejects.file(source, _cause(error, syntax))
    if run:
        subjects.add(subject, run)
    return subjects, set(predicates.values())


class _Languages(dict[str, bool]):
    def __init__(self, languages: Sequence[str]) -> None:
        self.languages = {"", "mul", *languages}

    def __missing__(self, tag: str) -> bool:
        self[tag] = not self.languages.isdisjoint([tag.lower(), tag.lower().partition("-")[0]])
        return self[tag]


def _cause(error: Exception, syntax: Syntax) -> object:
    if isinstance(error, BadInput):
        return error
    message = str(getattr(error, "msg", error))
    if "remote context" in message.lower() or "LoadDocumentCallback" in message:
        return "its @context is at another address, and newsgraph fetches nothing. Put the context in the file"
    return not_utf8("the text") if "utf-8" in message.lower() else f"not valid {syntax}: {message}"


def _quads(source: Source, stream: Stream, syntax: Syntax, rejects: Rejects) -> Iterable[Any]:
    base = f"urn:newsgraph:file:/{quote(source.name)}"  # for relative IRIs
    if syntax is Syntax.rdf_xml:
        return ox.parse(_as_utf8_xml(stream), ox.RdfFormat.RDF_XML, base_iri=base, lenient=True)
    stream = as_utf8(stream, source.encoding)
    if syntax is Syntax.turtle:
        return ox.parse(stream, ox.RdfFormat.TRIG, base_iri=base, lenient=True)
    return _json_ld(stream, base) if syntax is Syntax.json_ld else chain.from_iterable(_lines(source, stream, rejects))


def _lines(source: Source, stream: Stream, rejects: Rejects) -> Iterator[list[Any]]:
    """A broken line costs only itself."""
    first = 1
    while lines := stream.readlines(2**16):
        try:
            yield list(ox.parse(b"".join(lines), ox.RdfFormat.N_QUADS, lenient=True))
        except SyntaxError:
            for number, line in enumerate(lines, first):
                try:
                    yield list(ox.parse(line, ox.RdfFormat.N_QUADS, lenient=True))
                except SyntaxError as error:
                    cause = re.sub(r"Parser error[^:]*: ", "", str(_cause(error, Syntax.quads)))
                    rejects.row(source, Table(iter(())), Row(number, line), cause)
        first += len(lines)


def _json_ld(stream: Stream, base: str) -> Iterator[Any]:
    """A large @graph is parsed some nodes at a time, which the parser would not do by itself."""
    document = Document(chunks_of(stream))
    nodes = document.records(["@graph"])
    while some := list(islice(nodes, _NODES_AT_ONCE)):
        context = {"@context": document.envelope["@context"]} if "@context" in document.envelope else {}
        text = json.dumps(context | {"@graph": some})
        text = re.sub(r'("@context": \[?)"https?://schema\.org/?"', rf"\g<1>{json.dumps(_SCHEMA_ORG)}", text)
        yield from ox.parse(text, ox.RdfFormat.JSON_LD, base_iri=base, lenient=True)


def _as_utf8_xml(stream: Stream) -> Stream:
    """The parser knows no other encoding."""
    declared = re.match(rb"""<\?xml[^>]*encoding=["']([\w-]+)["']""", stream.peek(200))
    if not declared or declared[1].lower() == b"utf-8":
        return as_utf8(stream, "utf-8")
    stream.read(stream.peek(200).index(b">") + 1)
    try:
        return as_utf8(stream, declared[1].decode())
    except LookupError:
        raise BadInput(f"it declares the unknown encoding {declared[1].decode()!r}") from None
