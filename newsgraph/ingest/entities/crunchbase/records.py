"""The source records that every vintage of CrunchBase states, however its columns are named."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Edge, Entity, EntityType, Event, Json, SourceRecord, Status, Stub
from newsgraph.graph.store.ids import EVENT, UUID
from newsgraph.ingest.entities import identifiers
from newsgraph.io import cells


class Vintage(IntEnum):
    """Where two describe one company, the earlier in this list takes precedence."""

    bulk = 0
    api_4 = 1
    investors = 2
    export_2015 = 3
    api_2 = 4
    export_2013 = 5
    snapshot = 6
    api_1 = 7
    descriptions = 8


_PARTS = {vintage: vintage.name if vintage else "" for vintage in Vintage}
_TYPES: dict[str, EntityType] = {"organization": "organization", "person": "person", "product": "product"}
_PLAIN = re.compile(r"[a-z0-9][a-z0-9-]*").fullmatch  # as nearly all of today's permalinks are
_CEO = re.compile(r"(?<!to )(?<!the )(?<!deputy )(?<!vice )\b(ceo|chief executive)\b(?!'s| office\b)")
_FOUNDER = re.compile(r"(?<!to )(?<!the )(\b|(?<=co))founder\b(?!'s| in residence)")
_SPREADSHEET_ERRORS = {"", "#NAME?", "#ERROR!", "#VALUE!"}


class EmptyReference(BadInput):
    """A row that refers to nobody. CrunchBase's own exports have some, where an entity was deleted."""


def permalink(written: str, kind: str = "") -> str:
    if kind in _TYPES and _PLAIN(written):
        return f"crunchbase:{kind}/{written}"
    # The last row of a spreadsheet may be its sums.
    if written == "Total" or not (id := identifiers.crunchbase_id(written, kind)):
        raise BadInput(f"{written!r} is no permalink") if written else EmptyReference("a permalink is empty")
    return id


def uuid(written: str, prefix: str = UUID) -> str:
    """The API of 2014 wrote them without hyphens."""
    if not written:
        raise EmptyReference("a uuid is empty")
    return prefix + written.replace("-", "")


def type_of(id: str) -> EntityType:
    return _TYPES.get(id.removeprefix("crunchbase:").partition("/")[0], "other")


def named(id: str, name: str) -> str:
    """Where a spreadsheet took a name for a formula, the permalink still has it."""
    if name not in _SPREADSHEET_ERRORS:
        return name if name.isprintable() else cells.name(name)
    return id.partition("/")[2].replace("-", " ").strip().title() or id


def stub(id: str, name: str) -> Stub:
    return Stub(id, named(id, name), type_of(id))


def filled(details: Json) -> Json:
    return {name: value for name, value in details.items() if value or value == 0}


def entity(
    id: str,
    name: str,
    vintage: Vintage,
    details: Json,
    *,
    description: str | None = None,
    aliases: Sequence[str | None] = (),
    handle: str | None = None,
    same_as: Iterable[str] = (),
) -> Entity:
    name = named(id, name.strip())
    names = [alias for alias in dict.fromkeys(aliases) if alias and alias != name] if any(aliases) else []
    return Entity(
        id,
        name,
        type_of(id),
        description or None,
        aliases=names + identifiers.symbols(handle) if handle else names,
        properties=filled(details),
        same_as=list(same_as),
        part=_PARTS[vintage],
        rank=int(vintage),
    )


def job(person: str, company: str, title: str, past: bool, details: Json, kind: str = "") -> list[SourceRecord]:
    type, founder = _role(title, kind)
    status: Status = "past" if past else "current"
    details = filled({"title": title, **details})
    edge = Edge(person, type, company, f"{title} {details.get('start', '')}", status, None, details)
    return [edge, Edge(company, "FOUNDED_BY", person)] if founder else [edge]


@lru_cache(2**14)
def _role(title: str, kind: str) -> tuple[str, bool]:
    title = title.lower()
    if _CEO.search(title):
        type = "CEO_OF"
    elif kind == "advisor" or (not kind and re.match(r"(\w+ )?advis[oe]r", title)):
        type = "ADVISES"
    elif kind.startswith("board") or (not kind and re.search(r"\bboard\b", title)):
        type = "MEMBER_OF"
    else:
        type = "WORKS_FOR"
    return type, bool(_FOUNDER.search(title))


def degree(person: str, school: str, details: Json) -> Edge:
    statement = f"{details.get('degree') or ''} {details.get('subject') or ''}"
    return Edge(person, "EDUCATED_AT", school, statement, properties=filled(details))


def acquisition(acquirer: str, acquired: str, details: Json) -> Edge:
    """Every vintage knows it by its date."""
    return Edge(acquirer, "ACQUIRED", acquired, details.get("date") or "", properties=filled(details))


def event(kind: str, key: str, company: str, vintage: Vintage, details: Json) -> Event:
    return Event(uuid(key, EVENT), company, filled({"kind": kind, **details}), int(vintage))


def unnumbered(company: str, *details: object) -> str:
    """The key of an event in a file that gives it none."""
    parts = (str(each or "").replace("-", "") for each in details)
    return "/".join([company.partition("/")[2].replace("-", "_"), *parts])


def investment(investor: str, round_key: str, details: Json | None = None) -> Edge:
    """It reaches the company, and gets its amount and date, through the round."""
    round = uuid(round_key, EVENT)
    return Edge(investor, "INVESTED_IN", round, round, properties=details)


def school(name: str) -> Stub:
    """Before 2014 a school was only a name."""
    return Stub(f"crunchbase:school/{identifiers.slug(name)}", name, "organization")
