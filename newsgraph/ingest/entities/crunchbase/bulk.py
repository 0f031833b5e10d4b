"""Today's bulk CSV export, whose files refer to each other by uuid."""

from collections.abc import Callable
from functools import cache

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Alias, Edge, Entity, EntityType, Json, Redirect, SourceRecord, Stub
from newsgraph.graph.store.ids import EVENT
from newsgraph.ingest.entities import identifiers
from newsgraph.ingest.entities.crunchbase import records
from newsgraph.ingest.entities.crunchbase.line import Line
from newsgraph.ingest.entities.crunchbase.records import Vintage, uuid
from newsgraph.ingest.entities.vocabulary import type_named

_KINDS = ("organization", "person", "event")


def _id(line: Line) -> str:
    if line["type"] not in _KINDS:
        line["type"] = type_named(line["type"]) or line["type"].strip().lower()
        if line["type"] not in _KINDS:
            raise BadInput(f"type must be organization, person or event, not {line['type']!r}")
    return records.permalink(line["permalink"], line["type"]) if line["permalink"] else uuid(line["uuid"])


@cache
def _columns(role: str) -> tuple[str, ...]:
    return tuple(f"{role}_{column}" for column in ("uuid", "cb_url", "name", "type"))


def _party(line: Line, role: str, type: EntityType = "organization") -> str:
    """The id of one whom the row names in passing. What it says of them goes to `line.named`."""
    key, address, name, kind = _columns(role)
    id = uuid(line[key])
    if line.get(address):
        permalink = records.permalink(line[address])
        line.named += Redirect(id, permalink), records.stub(permalink, line[name])
    elif line[name]:
        line.named.append(Stub(id, records.named(id, line[name]), "person" if line.get(kind) == "person" else type))
    return id


def _profile(line: Line, vintage: Vintage = Vintage.bulk) -> Entity:
    details = line.details()
    if line["type"] != "person":
        details["founded"], details["closed"] = line.date("founded_on"), line.date("closed_on")
        details["total_funding_usd"] = line.amount("total_funding_usd")
    entity = records.entity(
        _id(line),
        line["name"],
        vintage,
        details,
        description=line["short_description"],
        aliases=(line["legal_name"], line["alias1"], line["alias2"], line["alias3"]),
        handle=line["twitter_url"],
        same_as=[uuid(line["uuid"])],
    )
    entity.type = entity.type if line["permalink"] else records.type_of(line["type"])
    if rank := line.amount("rank"):
        entity.popularity = 1 / rank
    return entity


def _description(line: Line) -> list[SourceRecord]:
    text = line["description"].strip()
    opening = text[:300].partition("\n")[0].partition(". ")[0]
    details, same_as = {"overview": text}, [uuid(line["uuid"])]
    return [
        records.entity(_id(line), line["name"], Vintage.descriptions, details, description=opening, same_as=same_as)
    ]


def _job(line: Line) -> list[SourceRecord]:
    person, company = _party(line, "person", "person"), _party(line, "org")
    span = {"start": line.date("started_on"), "end": line.date("ended_on")}
    past = not line.is_true("is_current") if line["is_current"] else bool(span["end"])
    return records.job(person, company, line["title"], past, span, line["job_type"])


def _degree(line: Line) -> list[SourceRecord]:
    person, school = _party(line, "person", "person"), _party(line, "institution")
    stated = {"degree": line["degree_type"], "subject": line["subject"]}
    details: Json = {name: cell for name, cell in stated.items() if cell != "unknown"}
    span = {"start": line.date("started_on"), "end": line.date("completed_on")}
    return [records.degree(person, school, details | span)]


def _round(line: Line) -> list[SourceRecord]:
    company = _party(line, "org")
    details = {"round": line["investment_type"], "date": line.date("announced_on")}
    details |= line.money("raised_amount", "raised_amount_currency_code", "raised_amount_usd")
    valuation = {"valuation_usd": line.amount("post_money_valuation_usd")}
    return [records.event("funding round", line["uuid"], company, Vintage.bulk, details | valuation)]


def _investment(line: Line) -> list[SourceRecord]:
    investor, lead = _party(line, "investor"), {"lead": True} if line.is_true("is_lead_investor") else None
    return [records.investment(investor, line["funding_round_uuid"], lead)]


def _partner(line: Line) -> list[SourceRecord]:
    partner, round = _party(line, "partner", "person"), uuid(line["funding_round_uuid"], EVENT)
    details = {"for": line["investor_name"]}
    return [Edge(partner, "RELATED_TO", round, round, predicate="partner in investment", properties=details)]


def _acquisition(line: Line) -> list[SourceRecord]:
    acquirer, acquired = _party(line, "acquirer"), _party(line, "acquiree")
    details = {"date": line.date("acquired_on"), "kind": line["acquisition_type"]}
    return [records.acquisition(acquirer, acquired, details | line.money("price", "price_currency_code", "price_usd"))]


def _ipo(line: Line) -> list[SourceRecord]:
    company = _party(line, "org")
    details = {
        "date": line.date("went_public_on"),
        "exchange": line["stock_exchange_symbol"],
        "ticker": line["stock_symbol"],
    }
    details |= line.money("money_raised", "money_raised_currency_code", "money_raised_usd")
    valuation = {"valuation_usd": line.amount("valuation_price_usd")}
    tickers = [Alias(company, ticker) for ticker in identifiers.symbols(ticker=line["stock_symbol"])]
    return [*tickers, records.event("IPO", line["uuid"], company, Vintage.bulk, details | valuation)]


def _fund(line: Line) -> list[SourceRecord]:
    owner, details = _party(line, "entity"), {"name": line["name"], "date": line.date("announced_on")}
    details |= line.money("raised_amount", "raised_amount_currency_code", "raised_amount_usd")
    return [records.event("fund", line["uuid"], owner, Vintage.bulk, details)]


def _parent(line: Line) -> list[SourceRecord]:
    own = uuid(line["uuid"])
    line.named += Redirect(own, _id(line)), records.stub(_id(line), line["name"])
    return [Edge(own, "SUBSIDIARY_OF", _party(line, "parent"))]


def _appearance(line: Line) -> list[SourceRecord]:
    guest, event, role = _party(line, "participant"), _party(line, "event", "other"), line["appearance_type"]
    return [Edge(guest, "RELATED_TO", event, role, predicate=f"{role or 'participant'} at")]


# Each table by the columns that give it away, besides uuid. The first that fits counts.
TABLES: dict[str, Callable[[Line], list[SourceRecord]]] = {
    "person_uuid org_uuid": _job,
    "person_uuid institution_uuid": _degree,
    "org_uuid investment_type": _round,
    "funding_round_uuid partner_uuid": _partner,
    "funding_round_uuid investor_uuid": _investment,
    "acquirer_uuid acquiree_uuid": _acquisition,
    "org_uuid went_public_on": _ipo,
    "entity_uuid raised_amount": _fund,
    "permalink parent_uuid": _parent,
    "event_uuid participant_uuid": _appearance,
    "permalink name investor_types": lambda line: [_profile(line, Vintage.investors)],
    "permalink name short_description": lambda line: [_profile(line)],
    "permalink name description": _description,
    "permalink name": lambda line: [_profile(line)],
}
