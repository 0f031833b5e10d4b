"""Parse RDF, and gather the triples by subject. Nothing that a file refers to is fetched."""

import json
import logging
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pyoxigraph as ox

from newsgraph.core.errors import BadInput
from newsgraph.core.iterables import batches
from newsgraph.io.detect_format import Syntax
from newsgraph.io.groups import Groups
from newsgraph.io.json_stream import Document
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import Source
from newsgraph.io.streams import Stream, as_utf8, chunks_of, not_utf8
from newsgraph.io.table import Row, Table

log = logging.getLogger("newsgraph")

SAME_AS = "http://www.w3.org/2002/07/owl#sameAs"
ABOUT = "is the subject of"  # schema:about, turned round

# A predicate, its value, and the value's language: "" for a literal without one, None for an IRI or a blank node.
Statement = tuple[str, str, str | None]
Chunk = tuple[int, Iterable[Any]]  # how many lines or quads are done once these quads are

_NODES_AT_ONCE, _QUADS_AT_ONCE = 500, 10_000
_SAVE_EVERY = 2_000_000  # lines or quads: a few seconds
_WHOLE = -1  # in place of their number
_SCHEMA_ORG = {"@vocab": "https://schema.org/", "id": "@id", "type": "@type"}
_CITATIONS = (
    "http://www.wikidata.org/reference/",
    "http://www.wikidata.org/prop/reference/",
    "http://www.w3.org/ns/prov#wasDerivedFrom",
)


def gather(
    source: Source,
    stream: Stream,
    syntax: Syntax,
    languages: Sequence[str],
    rejects: Rejects,
    scratch: Path | None = None,
) -> tuple[Groups, set[str]]:
    """The statements of each subject, without texts in other languages, and the predicates that were met.

    In a `scratch` file the work is saved as it goes, and taken up where it was left.
    """
    subjects, wanted, predicates = Groups(scratch), _Languages(languages), _Predicates()
    saved, met = subjects.note or (0, [])
    if saved == _WHOLE:
        return subjects, set(met)
    if saved:
        unit = "line" if syntax is Syntax.quads else "triple"
        log.info("%s: going on after %s %s, where an earlier load stopped", source, unit, f"{saved:,}")
    try:
        for done, quads in _chunks(source, stream, syntax, rejects, saved):
            last = _add_quads(quads, subjects, wanted, predicates)
            if done >= saved + _SAVE_EVERY and _can_go_on_after(last, syntax):
                subjects.save((saved := done, [*{*met, *predicates.values()}]))
    except (SyntaxError, BadInput) as error:
        rejects.file(source, _cause(error, syntax))
    subjects.save((_WHOLE, met := [*{*met, *predicates.values()}]), last=True)
    return subjects, set(met)


def _add_quads(quads: Iterable[Any], subjects: Groups, wanted: "_Languages", predicates: "_Predicates") -> Any:
    """Returns the last quad."""
    literal, named = ox.Literal, ox.NamedNode
    quad, last, subject = None, None, ""
    run: list[Statement] = []
    try:
        for quad in quads:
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
            predicate = predicates[quad.predicate]
            if predicate == "http://schema.org/about" and value.startswith("http://www.wikidata.org/entity/"):
                subjects.add(value, [(ABOUT, subject, None)])
            if predicate:
                run.append((predicate, value, language))
    finally:  # what stands before a fault is kept
        if run:
            subjects.add(subject, run)
    return quad


def _can_go_on_after(quad: Any, syntax: Syntax) -> bool:
    """Not from within a node without a name, since the parser gives it another each time."""
    if syntax is Syntax.turtle:
        return ox.BlankNode not in (type(quad.subject), type(quad.object))
    return syntax is Syntax.quads


class _Predicates(dict[Any, str]):
    """As text, and empty for those that are of no use."""

    def __missing__(self, predicate: Any) -> str:
        self[predicate] = "" if predicate.value.startswith(_CITATIONS) else predicate.value
        return self[predicate]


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


def _chunks(source: Source, stream: Stream, syntax: Syntax, rejects: Rejects, done: int) -> Iterator[Chunk]:
    """All that follows the first `done` lines or quads."""
    if syntax is Syntax.quads:
        yield from _lines(source, as_utf8(stream, source.encoding), rejects, done)
        return
    quads = islice(_quads(source, stream, syntax), done, None)
    for first in quads:
        yield (done := done + _QUADS_AT_ONCE), chain([first], islice(quads, _QUADS_AT_ONCE - 1))


def _quads(source: Source, stream: Stream, syntax: Syntax) -> Iterable[Any]:
    base = f"urn:newsgraph:file:/{quote(source.name)}"  # for relative IRIs
    if syntax is Syntax.rdf_xml:
        return ox.parse(_as_utf8_xml(stream), ox.RdfFormat.RDF_XML, base_iri=base, lenient=True)
    stream = as_utf8(stream, source.encoding)
    if syntax is Syntax.turtle:
        return ox.parse(stream, ox.RdfFormat.TRIG, base_iri=base, lenient=True)
    return _json_ld(stream, base)


def _lines(source: Source, stream: Stream, rejects: Rejects, done: int) -> Iterator[Chunk]:
    """A broken line costs only itself."""
    deque(islice(stream, done), 0)
    while lines := stream.readlines(2**16):
        try:
            yield done + len(lines), list(ox.parse(b"".join(lines), ox.RdfFormat.N_QUADS, lenient=True))
        except SyntaxError:
            for number, line in enumerate(lines, done + 1):
                try:
                    yield number, list(ox.parse(line, ox.RdfFormat.N_QUADS, lenient=True))
                except SyntaxError as error:
                    cause = re.sub(r"Parser error[^:]*: ", "", str(_cause(error, Syntax.quads)))
                    rejects.row(source, Table(iter(())), Row(number, line), cause)
        done += len(lines)


def _json_ld(stream: Stream, base: str) -> Iterator[Any]:
    """A large @graph is parsed some nodes at a time, which the parser would not do by itself."""
    document = Document(chunks_of(stream))
    for some in batches(document.records(["@graph"]), _NODES_AT_ONCE):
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
