"""Version 1 of the API, until 2014. The same documents went round as companies.json."""

import html
import re
from collections.abc import Iterator

from newsgraph.core.records import Alias, Json, SourceRecord, Stub
from newsgraph.ingest.entities import identifiers
from newsgraph.ingest.entities.crunchbase import records
from newsgraph.ingest.entities.crunchbase.api.shared import listed, name_of, related
from newsgraph.ingest.entities.crunchbase.records import Vintage, permalink


def version_1(record: Json) -> Iterator[SourceRecord]:
    def party(other: Json, kind: str = "") -> Stub:
        return records.stub(permalink(other["permalink"], kind), name_of(other))

    def date(of: Json, name: str) -> str | None:
        year, month, day = (of.get(f"{name}_{part}") for part in ("year", "month", "day"))
        return "-".join(f"{part:02}" for part in [year, month, month and day] if part) if year else None

    def funding(company: str, round: Json) -> tuple[str, SourceRecord]:
        kind, day, amount = round.get("round_code"), date(round, "funded"), round.get("raised_amount")
        key = records.unnumbered(company, kind, day, amount)
        details = {"round": kind, "date": day, "amount": amount, "currency": round.get("raised_currency_code")}
        return key, records.event("funding round", key, company, Vintage.api_1, details)

    type = "person" if "last_name" in record else "product" if "/product/" in record["crunchbase_url"] else ""
    id = permalink(record["permalink"], type)
    office = next(iter(listed(record.get("offices"))), {})
    overview = html.unescape(re.sub(r"<[^<>]*>", "", record.get("overview") or "")).strip()
    details = {"website": record.get("homepage_url"), "categories": record.get("category_code"), "overview": overview}
    details |= {"city": office.get("city"), "country": office.get("country_code")}
    details |= {"founded": date(record, "founded"), "born": date(record, "born"), "closed": date(record, "deadpooled")}
    aliases = [alias.strip() for alias in re.split(r"[,;](?! *(?:Inc|LLC|Ltd)\b)", record.get("alias_list") or "")]
    description = record.get("description") or overview[:300].partition(". ")[0]
    name, handle = name_of(record), record.get("twitter_username")
    yield records.entity(id, name, Vintage.api_1, details, description=description, aliases=aliases, handle=handle)
    for job in listed(record.get("relationships")):
        other = party(job["person"], "person") if "person" in job else party(job["firm"])
        ends = (other.id, id) if "person" in job else (id, other.id)
        yield from (other, *records.job(*ends, (job.get("title") or "").strip(), bool(job.get("is_past")), {}))
    for product in listed(record.get("products")):
        yield from related(id, "products", party(product, "product"))
    for competition in listed(record.get("competitions")):
        yield from related(id, "competitors", party(competition["competitor"]))
    for round in listed(record.get("funding_rounds")):
        key, event = funding(id, round)
        yield event
        for investment in listed(round.get("investments")):
            for investor in (party(who, kind) for kind, who in investment.items() if who):
                yield from (investor, records.investment(investor.id, key))
    for round in (investment["funding_round"] for investment in listed(record.get("investments"))):
        key, event = funding((company := party(round["company"])).id, round)
        yield from (company, event, records.investment(id, key))
    for deal in listed(record.get("acquisitions")) + listed(record.get("acquisition")):
        other = party(deal.get("company") or deal["acquiring_company"])
        amount = deal.get("price_amount")
        price = {"amount": amount, "currency": amount and deal.get("price_currency_code")}
        ends = (id, other.id) if "company" in deal else (other.id, id)
        yield from (other, records.acquisition(*ends, {"date": date(deal, "acquired")} | price))
    for ipo in listed(record.get("ipo")):
        symbol = ipo.get("stock_symbol")
        details = {"date": date(ipo, "pub"), "ticker": symbol, "valuation": ipo.get("valuation_amount")}
        yield records.event("IPO", records.unnumbered(id, "ipo"), id, Vintage.api_1, details)
        yield from (Alias(id, ticker) for ticker in identifiers.symbols(ticker=symbol))
    for degree in listed(record.get("degrees")):
        if name := (degree.get("institution") or "").strip():
            end = date(degree, "graduated")
            details = {"degree": degree.get("degree_type"), "subject": degree.get("subject"), "end": end}
            yield from (school := records.school(name), records.degree(id, school.id, details))
