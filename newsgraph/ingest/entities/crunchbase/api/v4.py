"""Version 4 of the API: an entity, its cards, or the results of a search."""

from collections.abc import Iterator
from typing import Any

from newsgraph.core.records import Json, SourceRecord, Stub
from newsgraph.ingest.entities import identifiers
from newsgraph.ingest.entities.crunchbase import records
from newsgraph.ingest.entities.crunchbase.api.shared import RELATED, listed, related
from newsgraph.ingest.entities.crunchbase.records import Vintage, permalink, uuid


def version_4(own: Json, cards: Json | None) -> Iterator[SourceRecord]:
    def party(identifier: Json) -> Stub:
        return records.stub(permalink(identifier["permalink"], identifier["entity_def_id"]), identifier["value"])

    def value(field: str) -> Any:
        """Dates and links are objects, and a date says how precise it is."""
        if not isinstance(given := own.get(field), dict):
            return given
        return given["value"][: {"year": 4, "month": 7}.get(given.get("precision", ""))]

    def dollars(field: str) -> Json:
        money = own.get(field) or {}
        return {"amount": money.get("value"), "currency": money.get("currency"), "amount_usd": money.get("value_usd")}

    own = own | (cards or {}).get("fields", {})
    identifier = own["identifier"]
    parties = {
        key.removesuffix("_identifier"): party(each)
        for key, each in own.items()
        if key.endswith("_identifier") and "permalink" in each
    }
    match identifier["entity_def_id"]:
        case "organization" | "person":
            id = party(identifier).id
            details = {
                "website": value("website_url") or value("website"),
                "founded": value("founded_on"),
                "overview": own.get("description"),
            }
            tickers = identifiers.symbols(ticker=value("stock_symbol"))
            yield records.entity(
                id,
                identifier["value"],
                Vintage.api_4,
                details,
                description=own.get("short_description"),
                aliases=[own.get("legal_name"), *own.get("aliases", []), *tickers],
                handle=value("twitter"),
                same_as=[uuid(identifier["uuid"])],
            )
            for founder in own.get("founder_identifiers", []):
                yield from related(id, "founders", party(founder))
            for key, card in (cards or {}).items():
                for item in listed(card) if key != "fields" else ():
                    yield from related(id, key, party(item["identifier"])) if key in RELATED else version_4(item, None)
        case "job":
            person, company = parties["person"], parties["organization"]
            span, past = {"start": value("started_on"), "end": value("ended_on")}, not own.get("is_current", True)
            yield from (person, company)
            yield from records.job(person.id, company.id, own.get("title", ""), past, span, own.get("job_type", ""))
        case "acquisition":
            acquirer, acquired = parties["acquirer"], parties["acquiree"]
            details = {"date": value("announced_on")} | dollars("price")
            yield from (acquirer, acquired, records.acquisition(acquirer.id, acquired.id, details))
        case "funding_round":
            yield (company := parties["funded_organization"])
            details = {"round": own.get("investment_type"), "date": value("announced_on")} | dollars("money_raised")
            yield records.event("funding round", identifier["uuid"], company.id, Vintage.api_4, details)
            for investor in map(party, own.get("investor_identifiers", [])):
                yield from (investor, records.investment(investor.id, identifier["uuid"]))
