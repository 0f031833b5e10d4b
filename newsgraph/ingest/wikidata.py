"""Read one line of a Wikidata JSON dump. Typed structs let the parser skip all that is not needed."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from msgspec import Struct, field, json

from newsgraph.graph.classes import CLASS_TYPES
from newsgraph.ingest.rows import Row, decode_line
from newsgraph.records import Edge, Entity, EntityType, Json, Predicate, Status

LANGUAGES = ("en", "mul")  # a name that is the same in every language may stand under "mul" alone


class _Relation(NamedTuple):
    type: str
    inverted: bool = False  # the item that makes the statement is the edge's tail


_RELATIONS = {
    "P112": _Relation("FOUNDED_BY"),
    "P169": _Relation("CEO_OF", inverted=True),
    "P108": _Relation("WORKS_FOR"),
    "P463": _Relation("MEMBER_OF"),
    "P102": _Relation("MEMBER_OF"),
    "P54": _Relation("MEMBER_OF"),
    "P749": _Relation("SUBSIDIARY_OF"),
    "P355": _Relation("SUBSIDIARY_OF", inverted=True),
    "P1951": _Relation("INVESTED_IN", inverted=True),
    "P2652": _Relation("PARTNERS_WITH"),
    "P176": _Relation("PRODUCT_OF"),
    "P178": _Relation("PRODUCT_OF"),
    "P159": _Relation("HEADQUARTERED_IN"),
    "P131": _Relation("LOCATED_IN"),
    "P69": _Relation("EDUCATED_AT"),
    "P19": _Relation("BORN_IN"),
    "P27": _Relation("CITIZEN_OF"),
    "P26": _Relation("SPOUSE_OF"),
    "P31": _Relation("INSTANCE_OF"),
    "P279": _Relation("SUBCLASS_OF"),
}
_OTHER = _Relation("RELATED_TO")
_NAMES = {"P1448", "P1449", "P1477", "P1813"}  # official name, nickname, birth name, short name
_DEMONYM = "P1549"
_END_TIME = "P582"
_PROPERTIES = {
    "P856": "website",
    "P571": "founded",
    "P576": "dissolved",
    "P569": "born",
    "P570": "died",
    "P1278": "lei",
    "P2087": "crunchbase_person",
    "P2088": "crunchbase_organization",
    "P6782": "ror",
}
# Properties that give away the type of an item whose classes do not.
_TELLTALES: dict[EntityType, set[str]] = {
    "person": {"P19", "P20", "P26", "P27", "P69", "P106", "P108", "P569", "P570", "P3373"},
    "organization": {"P159", "P169", "P355", "P452", "P749", "P1278", "P2088", "P6782"},
    "location": {"P36", "P47", "P131", "P150", "P190", "P421", "P1082"},
}


class _Term(Struct, gc=False):
    value: str


class _Terms(Struct, gc=False):
    en: _Term | None = None
    mul: _Term | None = None


class _Aliases(Struct, gc=False):
    en: list[_Term] = []
    mul: list[_Term] = []


class _Value(Struct, gc=False):
    id: str | None = None
    kind: str | None = field(name="entity-type", default=None)
    number: int | None = field(name="numeric-id", default=None)  # all that old dumps have
    text: str | None = None
    language: str | None = None
    time: str | None = None
    precision: float | None = None


class _DataValue(Struct, gc=False):
    value: _Value | str


class _Snak(Struct, gc=False):
    datavalue: _DataValue | None = None


class _Qualifiers(Struct, gc=False):
    end_time: list[Any] = field(name=_END_TIME, default=[])


class _Statement(Struct, gc=False):
    mainsnak: _Snak
    id: str = ""
    rank: str = "normal"
    qualifiers: _Qualifiers | tuple[()] = ()


class _Sitelink(Struct, gc=False):
    title: str


class _Item(Struct, gc=False):
    """PHP writes an empty map as [], hence the empty tuples."""

    id: str
    type: str = "item"
    labels: _Terms | tuple[()] = ()
    descriptions: _Terms | tuple[()] = ()
    aliases: _Aliases | tuple[()] = ()
    claims: dict[str, list[_Statement]] | tuple[()] = ()
    sitelinks: dict[str, _Sitelink] | tuple[()] = ()


_DECODER = json.Decoder(_Item)


def is_dump(columns: Collection[str]) -> bool:
    return "id" in columns and "name" not in columns and ("claims" in columns or "labels" in columns)


def read_item(row: Row) -> Entity | Predicate | None:
    """None for what has no name to link: a lexeme, or an item with no English or shared label."""
    item = decode_line(row, _DECODER)
    names = _terms(item.labels)
    if item.type == "property" and names:
        return Predicate(item.id, names[0])
    sitelinks = item.sitelinks or {}
    if "enwiki" in sitelinks:
        names.append(sitelinks["enwiki"].title)
    if item.type != "item" or not names:
        return None
    if item.aliases:
        names += [term.value for term in item.aliases.en + item.aliases.mul]
    claims = item.claims or {}
    entity = Entity(item.id, names[0], popularity=len(sitelinks) + len(claims))
    entity.description = next(iter(_terms(item.descriptions)), None)
    properties: Json = {}
    for predicate, statements in claims.items():
        for statement, value, status in _true_values(statements):
            if isinstance(value, str) or value.time:
                if predicate in _PROPERTIES and (status == "current" or _PROPERTIES[predicate] not in properties):
                    properties[_PROPERTIES[predicate]] = value if isinstance(value, str) else _date(value)
            elif value.kind == "item":
                entity.edges.append(_edge(item.id, predicate, value.id or f"Q{value.number}", statement, status))
            elif value.text and value.language in LANGUAGES:
                if predicate == _DEMONYM:
                    entity.demonyms.append(value.text)
                elif predicate in _NAMES:
                    names.append(value.text)
    entity.aliases = list(dict.fromkeys(names))[1:]
    entity.properties = properties
    entity.type = _type(entity, claims.keys())
    return entity


def _terms(terms: _Terms | tuple[()]) -> list[str]:
    return [term.value for term in (terms.en, terms.mul) if term] if terms else []


def _true_values(statements: list[_Statement]) -> Iterator[tuple[_Statement, _Value | str, Status]]:
    """Deprecated statements are wrong. One that has ended, or stands beside a preferred one, is history."""
    best = "preferred" if len(statements) > 1 and any(s.rank == "preferred" for s in statements) else None
    for statement in statements:
        if statement.rank != "deprecated" and statement.mainsnak.datavalue:
            ends = statement.qualifiers.end_time if statement.qualifiers else ()
            past = (best and statement.rank != best) or (ends and ends[0].get("snaktype") != "novalue")
            yield statement, statement.mainsnak.datavalue.value, "past" if past else "current"


def _edge(item: str, predicate: str, value: str, statement: _Statement, status: Status) -> Edge:
    type, inverted = _RELATIONS.get(predicate, _OTHER)
    head, tail = (value, item) if inverted else (item, value)
    if status == "past" and type in ("INSTANCE_OF", "SUBCLASS_OF") and not statement.qualifiers:
        status = "current"  # here a preferred rank marks the main class, not the present one
    return Edge(head, type, tail, statement.id or f"{item}${predicate}", status, predicate)


def _date(value: _Value) -> str:
    """+1952-00-00T00:00:00Z at the precision of a year is 1952."""
    time = value.time or ""
    year, month, day = time[1:].partition("T")[0].split("-")
    parts = 3 if (value.precision or 11) >= 11 and day != "00" else 2 if value.precision == 10 else 1
    return time[0].replace("+", "") + "-".join([f"{int(year):04}", month, day][:parts])


def _type(entity: Entity, predicates: Collection[str]) -> EntityType | None:
    """A first answer from the item alone. `settle_types` improves on it once every class is loaded."""
    for edge in entity.edges:
        if edge.type == "INSTANCE_OF" and edge.tail in CLASS_TYPES:
            return CLASS_TYPES[edge.tail]
    return next((type for type, telltales in _TELLTALES.items() if not telltales.isdisjoint(predicates)), None)
