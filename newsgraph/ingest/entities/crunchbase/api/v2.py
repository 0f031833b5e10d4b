"""Versions 2 and 3 of the API, from 2014 to 2020."""

from collections.abc import Iterator
from typing import Any

from newsgraph.core.records import Json, SourceRecord, Stub
from newsgraph.ingest.entities import identifiers
from newsgraph.ingest.entities.crunchbase import records
from newsgraph.ingest.entities.crunchbase.api.shared import RELATED, listed, name_of, related
from newsgraph.ingest.entities.crunchbase.records import Vintage, permalink, uuid


def version_2(record: Json) -> Iterator[SourceRecord]:
    def party(item: Json, role: str = "") -> Stub | None:
        """Version 2 gives a path. Version 3 nests the whole entity, in a job under `relationships`."""
        if path := item.get(f"{role}_path") or (role != "organization" and item.get("path")):
            return records.stub(permalink(path), item.get(f"{role}_name") or name_of(item))
        if own := item.get("properties", {}).get("permalink"):
            return records.stub(permalink(own, item["type"].lower()), name_of(item["properties"]))
        nested = item.get("relationships", {}).get(role)
        return party(nested) if nested else None

    def items(*keys: str) -> list[Json]:
        lists = [(record.get("relationships") or {}).get(key) or {} for key in keys]
        found = [item for each in lists for item in listed(each.get("items") or each.get("item"))]
        return [item | item.get("properties", {}) for item in found]

    own = record["properties"]
    id = permalink(own["permalink"], record["type"].lower().removesuffix("summary"))
    office = next(iter(items("headquarters")), {})
    details = {"website": own.get("homepage_url"), "overview": own.get("description") or own.get("bio")}
    details |= {"city": office.get("city"), "region": office.get("region"), "country": office.get("country")}
    details |= {name: _trusted(own, f"{name}_on") for name in ("founded", "closed", "born")}
    handle = next((site.get("url") for site in items("websites") if "twitter.com" in (site.get("url") or "")), None)
    aliases = own.get("also_known_as") or []
    aliases = aliases if isinstance(aliases, list) else [aliases]
    aliases += identifiers.symbols(ticker=own.get("stock_symbol"))
    description = own.get("short_description") or (own.get("bio") or "")[:300].partition(". ")[0]
    yield records.entity(
        id,
        name_of(own),
        Vintage.api_2,
        details,
        description=description,
        aliases=aliases,
        handle=handle,
        same_as=[uuid(record["uuid"])],
    )
    for key in RELATED:
        for relative in filter(None, map(party, items(key))):
            yield from related(id, key, relative)
    for key in ("current_team", "past_team", "board_members_and_advisors", "experience", "jobs", "advisor_at"):
        employed = records.type_of(id) == "person"
        for job in items(key):
            if other := party(job, "organization" if employed else "person"):
                span = {"start": job.get("started_on"), "end": job.get("ended_on")}
                title = (job.get("title") or "").strip()
                kind = ("board" if "board" in title.lower() else "advisor") if "advisor" in key else ""
                ends = (id, other.id) if employed else (other.id, id)
                yield from (other, *records.job(*ends, title, key == "past_team" or bool(span["end"]), span, kind))
    for degree in items("degrees"):
        if school := party(degree, "organization") or party(degree, "school"):
            details = {"degree": degree.get("degree_type_name"), "subject": degree.get("degree_subject")}
            yield from (school, records.degree(id, school.id, details | {"end": degree.get("completed_on")}))
    for investment in items("investments"):
        company = party(investment.get("invested_in") or {})
        if company and (path := (investment.get("funding_round") or {}).get("path")):
            key = path.rpartition("/")[2]
            details = records.filled({"invested_usd": investment.get("money_invested_usd")})
            event = records.event("funding round", key, company.id, Vintage.api_2, {})
            yield from (company, event, records.investment(id, key, details))
    for deal in items("acquisitions", "acquired_by"):
        details = {"date": deal.get("announced_on"), "amount_usd": deal.get("price_usd")}
        if other := party({"relationships": deal.get("relationships", {})}, "acquiree"):
            yield from (other, records.acquisition(id, other.id, details)) if other.id != id else ()
        elif "path" in deal:  # version 2 names the other side only in a headline
            key = records.unnumbered(id, deal["path"])
            yield records.event("acquisition", key, id, Vintage.api_2, details | {"name": deal.get("name")})


def _trusted(record: Json, field: str) -> str | None:
    """A trust code has a bit each for the year, the month and the day."""
    lengths: dict[Any, int] = {4: 4, 5: 4, 6: 7}
    return record[field][: lengths.get(record.get(f"{field}_trust_code"), 10)] if record.get(field) else None
