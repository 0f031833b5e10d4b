"""Ids, handles and tickers, from the many ways in which sources write them."""

import re
from urllib.parse import unquote

from newsgraph.graph.export.rdf import OWN_ID
from newsgraph.graph.store.ids import LEI

_QID = re.compile(r"(?:wd:|https?://(?:www\.)?wikidata\.org/(?:entity|wiki)/)?(Q[1-9]\d*)")
_CRUNCHBASE = re.compile(
    r"(?:crunchbase:|(?:https?://)?(?:www\.)?crunchbase\.com/|/)?(?:([a-z_-]+)/)?([^?#]+?)/?", re.I
)
_ORGANIZATIONS = {"", "company", "financial-organization", "financial_org", "service-provider", "organizations"}
_HANDLE = re.compile(r"(?:(?:https?://)?(?:\w+\.)?(?:twitter|x)\.com/(?:#!/)?)?@?(\w{1,15})/?(?:\?.*)?", re.A | re.I)
_TICKER = re.compile(r"(?:[\w ]+: ?)?\$?([A-Za-z0-9][A-Za-z0-9.-]{0,11})")


def qid(written: str) -> str | None:
    match = _QID.fullmatch(written)
    return match[1] if match else None


def lei(written: str) -> str | None:
    return LEI + written.upper() if re.fullmatch(r"[A-Za-z0-9]{18}\d\d", written) else None


def crunchbase_id(written: str, kind: str = "") -> str | None:
    """From a permalink, a path or an address of any vintage."""
    if not (match := _CRUNCHBASE.fullmatch(written.strip().lower())) or match[0] in ("n/a", "-", "\\n"):
        return None
    kind = match[1] or kind
    return f"crunchbase:{'organization' if kind in _ORGANIZATIONS else kind}/{unquote(match[2])}"


def id_of_iri(iri: str) -> str:
    if iri.startswith(OWN_ID):
        return unquote(iri.removeprefix(OWN_ID))
    if "wikidata.org/" in iri:
        return qid(iri) or iri
    return (crunchbase_id(iri) if "crunchbase.com/" in iri else None) or iri


def symbols(handle: str | None = None, ticker: str | None = None) -> list[str]:
    """As aliases, the way posts write them: "@nasa" and "$AAPL"."""
    found = []
    if handle and (match := _HANDLE.fullmatch(handle)):
        found.append(f"@{match[1]}")
    for each in re.split(r"[|,;]", ticker) if ticker else ():
        if match := _TICKER.fullmatch(each.strip()):
            found.append(f"${match[1].upper()}")
    return found


def slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))[:60]
