"""What the API's versions have in common."""

from collections.abc import Iterator
from typing import Any

from newsgraph.core.records import Json, SourceRecord, Stub
from newsgraph.ingest.entities.vocabulary import Relation

# Lists of related entities, by their names in any version.
RELATED = {
    "founders": Relation("FOUNDED_BY"),
    "founded_companies": Relation("FOUNDED_BY", inverted=True),
    "founded_organizations": Relation("FOUNDED_BY", inverted=True),
    "products": Relation("PRODUCT_OF", inverted=True),
    "competitors": Relation("COMPETES_WITH"),
    "owned_by": Relation("SUBSIDIARY_OF"),
    "parent_organization": Relation("SUBSIDIARY_OF"),
    "sub_organizations": Relation("SUBSIDIARY_OF", inverted=True),
    "child_organizations": Relation("SUBSIDIARY_OF", inverted=True),
    "memberships": Relation("MEMBER_OF"),
    "members": Relation("MEMBER_OF", inverted=True),
}


def name_of(record: Json) -> str:
    return str(record.get("name") or f"{record.get('first_name') or ''} {record.get('last_name') or ''}").strip()


def listed(value: Any) -> list[Json]:
    return [each for each in (value if isinstance(value, list) else [value]) if each]


def related(id: str, key: str, other: Stub) -> Iterator[SourceRecord]:
    yield from (other, RELATED[key].edge(id, other.id, None))
