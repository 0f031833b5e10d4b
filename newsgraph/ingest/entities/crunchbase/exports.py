"""The spreadsheet exports of 2013 to 2015, which refer to companies by permalink, and the database snapshot of 2013."""

from collections.abc import Callable

from newsgraph.core.records import Alias, Edge, Entity, Json, SourceRecord, Stub
from newsgraph.graph.store.ids import OBJECT
from newsgraph.ingest.entities import identifiers
from newsgraph.ingest.entities.crunchbase import records
from newsgraph.ingest.entities.crunchbase.line import Line
from newsgraph.ingest.entities.crunchbase.records import Vintage, permalink


def _vintage(written: str) -> Vintage:
    return Vintage.export_2015 if written.lower().startswith("/organization/") else Vintage.export_2013


def _party(line: Line, role: str) -> Stub:
    return records.stub(permalink(line[f"{role}_permalink"]), line[f"{role}_name"].strip())


def _company(line: Line, vintage: Vintage | None = None) -> Entity:
    details = line.details() | {"founded": line.date("founded_at"), "closed": line.date("closed_at")}
    if not {"/", "#"}.intersection(line["funding_total_usd"]):  # Excel spoilt some before they were published
        details["total_funding_usd"] = line.amount("funding_total_usd")
    details["categories"] = str(details.get("categories", "")).strip("|").replace("|", ",")
    return records.entity(
        permalink(line["permalink"]),
        line["name"],
        vintage or _vintage(line["permalink"]),
        details,
        description=line["short_description"] or line["description"],
        handle=line["twitter_username"],
    )


def _round_details(line: Line) -> Json:
    kind, code = line["funding_round_type"].strip().lower(), line["funding_round_code"].strip()
    return {"round": kind, "code": code, "date": line.date("funded_at")}


def _funding(line: Line) -> list[SourceRecord]:
    company, details = _party(line, "company"), _round_details(line)
    details["amount_usd"] = line.amount("raised_amount_usd")
    key = line["funding_round_permalink"].rpartition("/")[2] or records.unnumbered(company.id, *details.values())
    round = records.event("funding round", key, company.id, _vintage(line["company_permalink"]), details)
    if not line["investor_permalink"]:
        return [company, round]
    investor = _party(line, "investor")
    return [company, round, investor, records.investment(investor.id, key)]


def _acquisition(line: Line, acquirer: str, acquired: str) -> Edge:
    details = {"date": line.date("acquired_at"), "terms": line["term_code"], "source": line["source_url"]}
    price = line.money("price_amount", "price_currency_code")
    return records.acquisition(acquirer, acquired, details | (price if price["amount"] else {}))  # 0 is undisclosed


def _purchase(line: Line) -> list[SourceRecord]:
    acquirer, acquired = _party(line, "acquirer"), _party(line, "company")
    return [acquirer, acquired, _acquisition(line, acquirer.id, acquired.id)]


def _object(line: Line, column: str = "object_id") -> str:
    return records.uuid(line[column], OBJECT)


def _snapshot_object(line: Line) -> list[SourceRecord]:
    entity = _company(line, Vintage.snapshot)
    # A company and a financial organization could share a permalink.
    entity.part, entity.same_as = f"snapshot {line['id']}", [_object(line, "id")]
    if line["parent_id"] and entity.type == "product":
        return [entity, Edge(entity.id, "PRODUCT_OF", _object(line, "parent_id"))]
    return [entity]


def _snapshot_job(line: Line) -> list[SourceRecord]:
    person, company = _object(line, "person_object_id"), _object(line, "relationship_object_id")
    span = {"start": line.date("start_at"), "end": line.date("end_at")}
    return records.job(person, company, line["title"], line.is_true("is_past"), span)


def _snapshot_degree(line: Line) -> list[SourceRecord]:
    if not (name := line["institution"].strip()):
        return []
    school = records.school(name)
    details = {"degree": line["degree_type"], "subject": line["subject"], "end": line.date("graduated_at")}
    return [school, records.degree(_object(line), school.id, details)]


def _snapshot_round(line: Line) -> list[SourceRecord]:
    details = _round_details(line)
    details |= line.money("raised_amount", "raised_currency_code", "raised_amount_usd")
    key = f"round/{line['funding_round_id']}"
    return [records.event("funding round", key, _object(line), Vintage.snapshot, details)]


def _snapshot_ipo(line: Line) -> list[SourceRecord]:
    details = {"date": line.date("public_at"), "ticker": line["stock_symbol"]}
    details |= line.money("raised_amount", "raised_currency_code")
    valuation = {"valuation": line.amount("valuation_amount")}
    ipo = records.event("IPO", f"ipo/{line['ipo_id']}", _object(line), Vintage.snapshot, details | valuation)
    return [ipo, *(Alias(ipo.entity, ticker) for ticker in identifiers.symbols(ticker=line["stock_symbol"]))]


def _snapshot_fund(line: Line) -> list[SourceRecord]:
    details = {"name": line["name"], "date": line.date("funded_at")}
    details |= line.money("raised_amount", "raised_currency_code")
    return [records.event("fund", f"fund/{line['fund_id']}", _object(line), Vintage.snapshot, details)]


# Each table by the columns that give it away. The first that fits counts.
TABLES: dict[str, Callable[[Line], list[SourceRecord]]] = {
    "company_permalink acquirer_permalink": _purchase,
    "company_permalink funding_round_type": _funding,
    "id entity_type permalink name": _snapshot_object,
    "permalink name funding_total_usd": lambda line: [_company(line)],
    "person_object_id relationship_object_id": _snapshot_job,
    "acquiring_object_id acquired_object_id": lambda line: [
        _acquisition(line, _object(line, "acquiring_object_id"), _object(line, "acquired_object_id"))
    ],
    "funding_round_id investor_object_id": lambda line: [
        records.investment(_object(line, "investor_object_id"), f"round/{line['funding_round_id']}")
    ],
    "object_id funding_round_id": _snapshot_round,
    "object_id ipo_id": _snapshot_ipo,
    "object_id fund_id": _snapshot_fund,
    "object_id degree_type": _snapshot_degree,
    "object_id first_name last_name": lambda line: [
        Stub(_object(line), name, "person") for name in [f"{line['first_name']} {line['last_name']}".strip()] if name
    ],
}
