"""Results as the rows of a spreadsheet: the columns of each kind, and no cell with a structure."""

from collections.abc import Mapping
from typing import Any

from newsgraph.core.record_types import EventDetails
from newsgraph.core.records import Json

ARTICLE_COLUMNS = (
    *("id", "published", "title", "source", "author", "url", "language"),
    *("sentiment", "relevance", "copies", "excerpt", "tone"),
)
EVENT_COLUMNS = (
    *("id", "date", "type", "status", "summary", "subject", "subject_name", "parties", "party_names", "party_roles"),
    *("date_stated", "amount", "currency", *EventDetails.__annotations__),
    *("score", "stories", "sentences", "first_published", "last_published", "review", "article", "sentence"),
)
EVENT_EVIDENCE_COLUMNS = (
    *("published", "article", "title", "source", "url", "sentence", "field", "start", "end", "repeated"),
    *("status", "score", "date", "amount", "currency", *EventDetails.__annotations__),
)
CLUSTER_COLUMNS = ("id", "first_published", "last_published", "stories", "title", "summary", "sources", "articles")
SERIES_COLUMNS = ("entity", "name", "date", "articles", "stories", "share", "tone")
FORECAST_COLUMNS = (*SERIES_COLUMNS, "forecast", "low", "high", "outside")
CORRELATION_COLUMNS = ("entity", "name", "signal", "target", "lag", "unit", "r", "low", "high", "gain", "helps")
QUOTE_COLUMNS = ("published", "speaker", "speaker_name", "text", "score", "article", "title", "source", "url")


def event_row(event: Mapping[str, Any]) -> Json:
    """The three cells of its parties are lists in one order, parted by `|`."""
    lists = {"parties": "id", "party_names": "name", "party_roles": "role"}
    parties = {
        column: "|".join((party[key] or "").replace("|", "/") for party in event["parties"])
        for column, key in lists.items()
    }
    return {**event, **_id_and_name(event, "subject"), **parties, **event["details"], **event["evidence"][0]}


def cluster_row(cluster: Mapping[str, Any]) -> Json:
    return {**cluster, **{name: "|".join(cluster[name]) for name in ("sources", "articles")}}


def quote_row(quote: Mapping[str, Any]) -> Json:
    return {**quote, **_id_and_name(quote, "speaker")}


def _id_and_name(result: Mapping[str, Any], key: str) -> Json:
    return {key: result[key]["id"], f"{key}_name": result[key]["name"]}
