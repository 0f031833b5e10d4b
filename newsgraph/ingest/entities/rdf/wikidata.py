"""Wikidata's RDF, truthy or full, put back into the shape of its JSON so that both are read by the same rules."""

import re
from collections import defaultdict
from typing import Any
from urllib.parse import unquote

import msgspec

from newsgraph.core.records import Json, Redirect, SourceRecord
from newsgraph.ingest.entities.rdf.parsing import ABOUT, SAME_AS, Statement
from newsgraph.ingest.entities.wikidata.items import LITERALS, ItemReader
from newsgraph.io.groups import Groups
from newsgraph.io.table import Row

PROPERTY = "http://www.wikidata.org/prop/"
ONTOLOGY = "http://wikiba.se/ontology"

_ENTITY = re.compile(r"http://www\.wikidata\.org/entity/([QP]\d+)")
_WIKIPEDIA = re.compile(r"https?://([\w-]+)\.wikipedia\.org/wiki/(.+)")
_LABELS = ("rdf-schema#label", "core#prefLabel", "schema.org/name")
_QUALIFIERS = ("P580", "P582", "P249")  # start, end, ticker


def item_records(subject: str, statements: list[Statement], nodes: Groups, reader: ItemReader) -> list[SourceRecord]:
    if not (match := _ENTITY.fullmatch(subject)):
        return []
    item: Json = {"id": match[1], "type": "item" if match[1][0] == "Q" else "property"}
    item |= {"labels": {}, "descriptions": {}, "aliases": defaultdict(list), "sitelinks": {}}
    truthy: dict[str, list[Json]] = defaultdict(list)
    full: dict[str, list[Json]] = defaultdict(list)
    for predicate, value, language in dict.fromkeys((each[0], each[1], each[2]) for each in statements):
        kind, _, name = predicate.removeprefix(PROPERTY).rpartition("/")
        if kind == "direct":
            truthy[name].append({"mainsnak": _snak(name, value, language)})
        elif predicate.startswith(PROPERTY):
            if not kind and (node := nodes.get(value)):
                full[name].append(_statement(name, value, node, nodes))
        elif predicate == SAME_AS and (target := _ENTITY.fullmatch(value)):
            return [Redirect(match[1], target[1])]
        elif predicate == ABOUT and "wikidata.org" not in value:
            page = _WIKIPEDIA.fullmatch(value)
            site, title = (f"{page[1]}wiki", unquote(page[2]).replace("_", " ")) if page else (value, "")
            item["sitelinks"][site] = {"title": title}
        elif predicate.endswith(_LABELS):
            item["labels"][language or ""] = {"value": value}
        elif predicate.endswith("#altLabel"):
            item["aliases"][language or ""].append({"value": value})
        elif predicate.endswith("schema.org/description"):
            item["descriptions"][language or ""] = {"value": value}
    return reader.read(Row(0, msgspec.json.encode(item | {"claims": truthy | full or None})))


def _statement(name: str, iri: str, node: list[Statement], nodes: Groups) -> Json:
    said = {predicate.removeprefix(PROPERTY): (value, language) for predicate, value, language in node}

    def snak(role: str, name: str) -> Json:
        details = nodes.get(said[f"{role}/value/{name}"][0]) if f"{role}/value/{name}" in said else []
        precision = next((value for predicate, value, _ in details if predicate.endswith("#timePrecision")), "")
        return _snak(name, *said[f"{role}/{name}"], precision) if f"{role}/{name}" in said else {}

    rank = next((value for predicate, value, _ in node if predicate.endswith("#rank")), "#NormalRank")
    return {
        "id": iri.rpartition("/")[2].replace("-", "$", 1),
        "rank": rank.rpartition("#")[2].removesuffix("Rank").lower(),
        "mainsnak": snak("statement", name),
        "qualifiers": {each: [snak("qualifier", each)] for each in _QUALIFIERS if f"qualifier/{each}" in said},
    }


def _snak(name: str, written: str, language: str | None, precision: str = "") -> Json:
    value: Any = written
    if language:
        value = {"text": written, "language": language}
    elif language is None and (match := _ENTITY.fullmatch(written)):
        value = {"entity-type": "item" if match[1][0] == "Q" else "property", "id": match[1]}
    elif language is None and (written.startswith("_:") or "/.well-known/genid/" in written or name not in LITERALS):
        return {"snaktype": "somevalue"}
    elif re.fullmatch(r"[+-]?\d+-\d\d-\d\dT[\d:]+Z", written):
        # Truthy triples do not say how precise a date is, and give a bare year as its first day.
        guessed = 9 if "-01-01T" in written else 11
        value = {"time": written, "precision": int(precision) if precision.isdecimal() else guessed}
    return {"datavalue": {"value": value}}
