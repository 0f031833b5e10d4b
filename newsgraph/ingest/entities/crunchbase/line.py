"""A row of a CrunchBase table."""

import re
from collections import defaultdict
from functools import lru_cache

from newsgraph.core.records import Json, SourceRecord
from newsgraph.io.value_parser import ValueParser

_is_plain_date = lru_cache(2**15)(re.compile(r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])").fullmatch)


class Line(defaultdict[str, str]):
    """Exports gain and lose columns, so one that is missing is empty."""

    __slots__ = ("named", "value_parser")
    value_parser: ValueParser
    named: list[SourceRecord]  # what it says of those whom it names in passing

    def date(self, column: str) -> str | None:
        written = self[column]
        return written if not written or _is_plain_date(written) else self.value_parser.parse_date(written, column)

    def amount(self, column: str) -> float | None:
        if not (written := self[column]):
            return None
        if (digits := written.removesuffix(".0")).isdecimal() and len(digits) < 19:
            return int(digits)
        value = self.value_parser.number(written, column)
        return int(value) if value is not None and value == int(value) else value

    def money(self, amount: str, currency: str, dollars: str = "") -> Json:
        value, converted = self.amount(amount), self.amount(dollars)
        return {"amount": value, "currency": None if value is None else self[currency], "amount_usd": converted}

    def is_true(self, column: str) -> bool:
        return self[column].lower() in ("true", "t", "1", "yes")

    def details(self) -> Json:
        """Its cells among `_DETAILS`, under our names for them."""
        return {ours: value for theirs, ours in _DETAILS.items() if theirs in self and (value := self[theirs])}


# What a company's or a person's row may hold, in any vintage.
_DETAILS = {
    "homepage_url": "website",
    "domain": "domain",
    "country_code": "country",
    "state_code": "state",
    "region": "region",
    "city": "city",
    "status": "status",
    "category_list": "categories",
    "category_code": "categories",
    "roles": "roles",
    "investor_types": "investor_types",
    "employee_count": "employees",
    "linkedin_url": "linkedin",
    "featured_job_title": "title",
    "featured_job_organization_name": "affiliation",
    "affiliation_name": "affiliation",
}
