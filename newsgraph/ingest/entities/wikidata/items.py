"""Turn a Wikidata item into source records."""

import re
from collections.abc import Callable, Collection, Sequence
from datetime import date
from functools import lru_cache
from typing import Any

from msgspec import json
from msgspec.structs import astuple

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Edge, Entity, EntityType, Json, Predicate, Redirect, SourceRecord, Status
from newsgraph.graph.entities.wikidata_classes import CLASS_TYPES
from newsgraph.ingest.entities import identifiers
from newsgraph.ingest.entities.vocabulary import OTHER, Relation
from newsgraph.ingest.entities.wikidata.structs import Item, Qualifier, Qualifiers, Statement, Value, item_in
from newsgraph.io.cells import shown
from newsgraph.io.json_rows import decode_line
from newsgraph.io.table import Row

RELATIONS = {
    "P112": Relation("FOUNDED_BY"),
    "P169": Relation("CEO_OF", inverted=True),
    "P108": Relation("WORKS_FOR"),
    "P463": Relation("MEMBER_OF"),
    "P102": Relation("MEMBER_OF"),
    "P54": Relation("MEMBER_OF"),
    "P749": Relation("SUBSIDIARY_OF"),
    "P355": Relation("SUBSIDIARY_OF", inverted=True),
    "P1951": Relation("INVESTED_IN", inverted=True),
    "P2652": Relation("PARTNERS_WITH"),
    "P176": Relation("PRODUCT_OF"),
    "P178": Relation("PRODUCT_OF"),
    "P159": Relation("HEADQUARTERED_IN"),
    "P131": Relation("LOCATED_IN"),
    "P69": Relation("EDUCATED_AT"),
    "P19": Relation("BORN_IN"),
    "P27": Relation("CITIZEN_OF"),
    "P26": Relation("SPOUSE_OF"),
    "P31": Relation("INSTANCE_OF"),
    "P279": Relation("SUBCLASS_OF"),
}
_NAMES = {"P1448", "P1449", "P1477", "P1813"}  # official name, nickname, birth name, short name
_DEMONYM = "P1549"
_HANDLE, _TICKER, _EXCHANGE = "P2002", "P249", "P414"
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
_SHARED: dict[str, Callable[[str], str | None]] = {
    "P1278": identifiers.lei,
    "P2087": lambda permalink: identifiers.crunchbase_id(permalink, "person"),
    "P2088": identifiers.crunchbase_id,
}
LITERALS = {*_NAMES, *_PROPERTIES, _DEMONYM, _HANDLE, _TICKER}  # the only ones that are read
_READ = {*LITERALS, *RELATIONS}
_TIME = re.compile(r"([+-]?)(\d+)-(\d\d)-(\d\d)")
_TAXONOMIC = ("P31", "P279")
# Properties that give away the type of an item whose classes do not.
_TYPICAL: dict[EntityType, set[str]] = {
    "person": {"P19", "P20", "P26", "P27", "P69", "P106", "P108", "P569", "P570", "P3373"},
    "organization": {"P159", "P169", "P355", "P452", "P749", "P1278", "P2088", "P6782"},
    "location": {"P36", "P47", "P131", "P150", "P190", "P421", "P1082"},
}


def is_dump(columns: Collection[str]) -> bool:
    return "id" in columns and "name" not in columns and any(key in columns for key in ("claims", "labels", "missing"))


class ItemReader:
    def __init__(self, languages: Sequence[str], wanted: Callable[[Entity], bool], *, unnamed: bool = False) -> None:
        # A name that is the same in every language may stand under "mul" alone.
        self.languages = list(dict.fromkeys([languages[0], "mul", *languages]))
        self.wiki = languages[0].partition("-")[0] + "wiki"
        self.decoder = json.Decoder(item_in(self.languages))
        self.wanted, self.unnamed = wanted, unnamed
        self.today = date.today().isoformat()

    def read(self, row: Row) -> list[SourceRecord]:
        """Nothing for what has no name to link: a lexeme, or an item with no label in these languages."""
        item = decode_line(row, self.decoder)
        names = _terms(item.labels)
        if item.type == "property" and names:
            return [Predicate(item.id, names[0])]
        sitelinks = item.sitelinks or {}
        properties: Json = {}
        if self.wiki in sitelinks:
            properties["wikipedia"] = sitelinks[self.wiki].title
            names.append(properties["wikipedia"])
        if item.type != "item" or not (names or self.unnamed):
            return []
        entity = self._entity(item, names or [item.id], properties)
        entity.popularity = len(sitelinks) + len(item.claims or ())
        if item.claims is None:  # only its terms were asked for, which must not displace its whole record
            entity.part, entity.rank = "terms", 2
        if not self.wanted(entity):
            return []
        return [entity, Redirect(old, item.id)] if (old := item.redirects and item.redirects.get("from")) else [entity]

    def _entity(self, item: Item, names: list[str], properties: Json) -> Entity:
        entity = Entity(item.id, names[0], properties=properties, aliases=names)
        if item.aliases:
            names += [term.value for terms in astuple(item.aliases) for term in terms]
        if descriptions := _terms(item.descriptions):
            entity.description = descriptions[0]
        claims = item.claims or {}
        for predicate, statements in claims.items():
            first = statements[0].mainsnak.datavalue if statements else None
            # Most properties hold other sites' ids, and all of a property's values are of one kind.
            if first is None or predicate in _READ or (not isinstance(first.value, str) and first.value.kind):
                self._statements(entity, predicate, statements)
        entity.aliases = list(dict.fromkeys(names))[1:] if len(names) > 1 else []
        entity.type = _type(entity, claims.keys())
        return entity

    def _statements(self, entity: Entity, predicate: str, statements: list[Statement]) -> None:
        """Deprecated statements are wrong. One that has ended, or stands beside a preferred one, is history."""
        # Among classes, though, a preferred rank marks the main one and not the present one.
        ranked = len(statements) > 1 and predicate not in _TAXONOMIC and any(s.rank == "preferred" for s in statements)
        type, inverted = RELATIONS.get(predicate, OTHER)
        for statement in statements:
            if statement.rank == "deprecated" or not statement.mainsnak.datavalue:
                continue
            value, span = statement.mainsnak.datavalue.value, None
            status: Status = "past" if ranked and statement.rank != "preferred" else "current"
            if qualifiers := statement.qualifiers:
                if qualifiers.start or qualifiers.end:
                    span, ended = self._span(qualifiers)
                    status = "past" if ended else status
                for ticker in qualifiers.ticker if predicate == _EXCHANGE else ():
                    self._literal(entity, _TICKER, ticker.datavalue.value if ticker.datavalue else "", status)
            if isinstance(value, str) or value.kind != "item" or not (value.id or value.number):
                if predicate in RELATIONS and (isinstance(value, str) or value.kind in (None, "item")):
                    raise BadInput(f"{predicate} of {entity.id} must be an item, not {shown(value)}")
                self._literal(entity, predicate, value, status)
                continue
            other = value.id or f"Q{value.number}"
            head, tail = (other, entity.id) if inverted else (entity.id, other)
            entity.edges.append(Edge(head, type, tail, statement.id or predicate, status, predicate, span))

    def _span(self, qualifiers: Qualifiers) -> tuple[Json, bool]:
        """Its dates, and whether it has ended, even on an unknown day."""
        start, end = _first_date(qualifiers.start), _first_date(qualifiers.end)
        ended = (
            bool(qualifiers.end)
            and qualifiers.end[0].snaktype != "novalue"
            and (end or "").replace("X", "0") <= self.today
        )
        return {name: day for name, day in (("start", start), ("end", end)) if day}, ended

    def _literal(self, entity: Entity, predicate: str, value: Value | str, status: Status) -> None:
        assert entity.properties is not None
        written = value if isinstance(value, str) else _date(value.time, value.precision)
        if written and (name := _PROPERTIES.get(predicate)) and (status == "current" or name not in entity.properties):
            entity.properties[name] = written
        if isinstance(value, Value):
            if value.text and value.language in self.languages and (predicate == _DEMONYM or predicate in _NAMES):
                (entity.demonyms if predicate == _DEMONYM else entity.aliases).append(value.text)
        elif status == "current":  # a ticker or a handle that was given up passes to others
            handle, ticker = (value if predicate == each else None for each in (_HANDLE, _TICKER))
            entity.aliases += identifiers.symbols(handle, ticker)
            if predicate in _SHARED and (id := _SHARED[predicate](value)):
                entity.same_as.append(id)


def _terms(terms: Any) -> list[str]:
    return [term.value for term in astuple(terms) if term] if terms else []


def _first_date(snaks: Sequence[Qualifier]) -> str | None:
    value = snaks[0].datavalue.value if snaks and snaks[0].datavalue else None
    return _date(value.time, value.precision) if isinstance(value, Value) else None


@lru_cache(2**14)
def _date(time: str | None, precision: float | None) -> str | None:
    """+1952-00-00T00:00:00Z at the precision of a year is 1952, and at that of a decade 195X, as in ISO 8601-2."""
    if not (match := _TIME.match(time or "")):
        return None
    sign, year, month, day = match.groups()
    precision = min(11 if precision is None else int(precision), 9 if month == "00" else 10 if day == "00" else 11)
    if (vague := 9 - precision) > 0:  # digits. A century, unlike a decade, ends with its round year
        return sign.strip("+") + f"{max(int(year) - (vague > 1), 0):0{max(vague, 4)}}"[:-vague] + "X" * vague
    return sign.strip("+") + "-".join([f"{int(year):04}", month, day][: precision - 8])


def _type(entity: Entity, predicates: Collection[str]) -> EntityType | None:
    """A first answer from the item alone. `settle_types` improves on it once every class is loaded."""
    for edge in entity.edges:
        if edge.tail in CLASS_TYPES and edge.type == "INSTANCE_OF":
            return CLASS_TYPES[edge.tail]
    for type, typical in _TYPICAL.items():
        if not typical.isdisjoint(predicates):
            return type
    return None
