"""Replies of the API."""

from collections.abc import Collection

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json, SourceRecord
from newsgraph.ingest.entities.crunchbase.api.v1 import version_1
from newsgraph.ingest.entities.crunchbase.api.v2 import version_2
from newsgraph.ingest.entities.crunchbase.api.v4 import version_4


def is_reply(columns: Collection[str]) -> bool:
    layouts = ("permalink crunchbase_url", "uuid properties", "properties cards", "response error")
    return any(set(layout.split()) <= set(columns) for layout in layouts) or list(columns) == ["properties"]


def reply_records(reply: Json) -> list[SourceRecord]:
    if "error" in reply:
        raise BadInput(f"this is the API's error message, not an entity: {reply['error']}")
    try:
        if "properties" not in reply:
            return list(version_1(reply))
        if "identifier" not in reply["properties"]:
            return list(version_2(reply))
        return list(version_4(reply["properties"], reply.get("cards")))
    except (KeyError, TypeError, AttributeError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise BadInput(f"this is not as the CrunchBase API writes an entity ({cause})") from None
