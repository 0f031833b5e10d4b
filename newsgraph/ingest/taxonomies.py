"""Read a taxonomy: IPTC's JSON and NewsML-G2, SKOS in any RDF syntax, IAB's tables, or a user's own table."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

import msgspec

from newsgraph.core.errors import BadInput
from newsgraph.io import cells
from newsgraph.io.archives import files_in
from newsgraph.io.cells import Cells
from newsgraph.io.detect_format import RDF, Syntax, syntax_of
from newsgraph.io.rejects import IgnoredRejects
from newsgraph.io.rows import TABULAR, read_table
from newsgraph.io.sources import Source
from newsgraph.io.streams import HEAD, Stream, as_utf8
from newsgraph.io.xml import elements
from newsgraph.stages.topics.taxonomy import MAX_TOPICS, Concept, ordered

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_MEDIA_TOPIC = re.compile(r"^https?://cv\.iptc\.org/newscodes/mediatopic/(?=\d)")
_NAMES = ("name", "topic", "label", "category", "iab_category", "preflabel")
_IDS = ("id", "unique_id", "iab_code", "code", "qcode")
_PARENTS = ("parent", "parent_id", "parents", "broader")
_KEYWORDS = ("keywords", "aliases", "synonyms", "seeds")
# IAB's "vectors" say what form a page has, not what it is about.
_IAB_VECTOR = re.compile(r"Content (Channel|Type|Source|Media Format|Language|Source Geo)|Brand Suitability and Risk")


def read_taxonomy(sources: list[Source]) -> list[Concept]:
    """From one file. Each topic comes after its parent, and retired ones are left out."""
    source, *others = sources
    if others:
        raise BadInput(f"a taxonomy is one file, and the folder {source.collection} has {len(sources)}")
    try:
        return ordered(list(islice(_concepts(source), MAX_TOPICS + 1)))
    except BadInput as cause:
        raise BadInput(f"{source}: {cause}") from None


def _concepts(given: Source) -> Iterator[Concept]:
    for source, stream in files_in(given):
        if (syntax := syntax_of(source, stream)) in (Syntax.json, Syntax.json_ld) and _is_iptc(stream):
            yield from _iptc_json(as_utf8(stream, source.encoding))
        elif syntax in RDF:
            yield from _skos(source, stream, syntax)
        elif syntax is Syntax.xml:
            yield from _news_ml(stream)
        elif syntax in TABULAR:
            yield from _with_plain_parents(list(islice(_table(source, stream), MAX_TOPICS + 1)))
        else:
            raise BadInput(f"this is {syntax}, not a taxonomy")


def _is_iptc(stream: Stream) -> bool:
    return bool(re.search(rb'iptc\.org/std/IKOS|"conceptSet"', stream.peek(HEAD)))


def _short(iri: str) -> str:
    """IPTC's topics have one id, in whichever form they came."""
    return _MEDIA_TOPIC.sub("medtop:", iri)


def _english(by_language: dict[str, str]) -> str:
    """Or else any, by which an error can name it."""
    tags = sorted(by_language, key=lambda tag: (not tag.lower().startswith("en"), tag != "", tag))
    return cells.name(by_language[tags[0]]) if tags else ""


class _IptcConcept(msgspec.Struct, rename="camel"):
    uri: str
    pref_label: dict[str, str]
    definition: dict[str, str] = {}
    broader: list[str] = []
    retired: str | None = None


class _IptcScheme(msgspec.Struct, rename="camel"):
    concept_set: list[_IptcConcept]


def _iptc_json(stream: Stream) -> Iterator[Concept]:
    try:
        scheme = msgspec.json.decode(stream.read(), type=_IptcScheme)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadInput(f"not IPTC's JSON: {error}") from None
    for number, each in enumerate(scheme.concept_set, 1):
        if not each.retired:
            parent, name = next(map(_short, each.broader), None), _english(each.pref_label)
            yield Concept(_short(each.uri), name, parent, _english(each.definition), (), f"concept {number:,}")


def _news_ml(stream: Stream) -> Iterator[Concept]:
    def text(concept: Any, name: str) -> str:
        language = "{http://www.w3.org/XML/1998/namespace}lang"
        return _english({each.get(language, ""): each.text or "" for each in concept.iterfind(f"{{*}}{name}")})

    for concept in elements(stream, "concept"):
        id, broader = concept.find("{*}conceptId"), concept.find("{*}broader")
        if id is not None and not id.get("retired"):
            own, parent = (each is not None and (each.get("qcode") or each.get("uri")) for each in (id, broader))
            name, definition, where = text(concept, "name"), text(concept, "definition"), f"line {concept.sourceline:,}"
            yield Concept(_short(own or name), name, _short(parent or "") or None, definition, (), where)


class _Strict(IgnoredRejects):
    """Half a taxonomy is of no use."""

    def file(self, source: Source, cause: object) -> None:
        raise BadInput(str(cause))

    def row(self, source: Source, table: Any, row: Any, cause: object) -> None:
        raise BadInput(f"line {row.number:,}: {cause}")


def _skos(source: Source, stream: Stream, syntax: Syntax) -> Iterator[Concept]:
    """Of several parents, a topic keeps the first by id."""
    from newsgraph.ingest.entities.rdf.parsing import gather

    subjects: dict[str, dict[str, list[str]]] = {}
    for subject, statements in gather(source, stream, syntax, ["en"], _Strict())[0].items():
        for predicate, value, _ in statements:
            subjects.setdefault(subject, {}).setdefault(predicate.removeprefix(_SKOS), []).append(value)
            if predicate == f"{_SKOS}narrower":
                subjects.setdefault(value, {}).setdefault("broader", []).append(subject)
    for iri, said in sorted(subjects.items()):
        types = said.get("http://www.w3.org/1999/02/22-rdf-syntax-ns#type", [f"{_SKOS}Concept"])
        retired = "true" in said.get("http://www.w3.org/2002/07/owl#deprecated", ())
        if "prefLabel" in said and f"{_SKOS}Concept" in types and not retired:
            parent, described = min(map(_short, said.get("broader", ())), default=None), said.get("definition", ())
            name = cells.name(min(said["prefLabel"]))
            yield Concept(_short(iri), name, parent, " ".join(described), said.get("altLabel", ()), f"<{iri}>")


def _has_names(columns: Collection[str]) -> bool:
    return any(name in columns for name in _NAMES)


def _table(source: Source, stream: Stream) -> Iterator[Concept]:
    table = read_table(source, stream, _has_names)
    if not table or not _has_names(table.columns):
        raise BadInput("a table of topics needs a column `name`, and may have id, parent, description and keywords")
    for row in table.rows:
        where = f"{'row' if table.delimiter else table.unit} {row.number:,}"
        try:
            given = Cells(table.cells(row))
            if not ("unique_id" in table.columns and _IAB_VECTOR.fullmatch(given.peek(["tier_1"]) or "")):
                yield _concept(given, where)
        except BadInput as cause:
            raise BadInput(f"{where}: {cause}") from None


def _with_plain_parents(concepts: list[Concept]) -> Iterator[Concept]:
    """In a column of numbers with gaps, pandas writes 1 as 1.0, and R writes a gap as NA."""
    known = {concept.id for concept in concepts} | {concept.name for concept in concepts}
    for concept in concepts:
        if (parent := concept.parent) and parent not in known:
            concept = concept._replace(parent=None if cells.is_missing(parent) else parent.removesuffix(".0"))
        yield concept


def _concept(given: Cells, where: str) -> Concept:
    name = cells.name(cells.required(*given.take(_NAMES[0], _NAMES[1:])))
    id, id_column = given.take(_IDS[0], _IDS[1:])
    id = cells.text(id, id_column) or name
    parent, parent_column = given.take(_PARENTS[0], _PARENTS[1:])
    parent = cells.text(next(iter(parent), None) if isinstance(parent, list) else parent, parent_column)
    if id_column == "iab_code":  # IAB1-2 is under IAB1
        parent = id.rpartition("-")[0] or None
    listed = cells.texts(*given.take(_KEYWORDS[0], _KEYWORDS[1:]))
    keywords = [word.strip() for each in listed for word in re.split("[,;]", each) if word.strip()]
    return Concept(id, name, parent, cells.text(*given.take("description", ["definition"])) or "", keywords, where)
