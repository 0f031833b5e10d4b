"""The types that every package shares."""

from collections.abc import Callable
from hashlib import blake2b
from typing import Any, Literal, NamedTuple, get_args

import msgspec
from msgspec import Struct

from newsgraph.core.errors import BadInput

Json = dict[str, Any]

EntityType = Literal["person", "organization", "location", "product", "other"]
TYPES: tuple[EntityType, ...] = get_args(EntityType)

Status = Literal["current", "past", "announced"]
STATUSES: tuple[Status, ...] = get_args(Status)

EventStatus = Literal["rumoured", "announced", "current", "cancelled"]  # `current`: it happened
EVENT_STATUSES: tuple[EventStatus, ...] = get_args(EventStatus)
EventType = Literal[
    "acquisition",
    "funding",
    "ipo",
    "earnings",
    "guidance",
    "appointment",
    "departure",
    "layoffs",
    "bankruptcy",
    "partnership",
    "contract",
    "lawsuit",
    "investigation",
    "fine",
    "recall",
    "launch",
    "breach",
]
EVENT_TYPES: tuple[EventType, ...] = get_args(EventType)
# Of the parties beside an event's subject.
ROLES: dict[EventType, tuple[str, ...]] = {
    "acquisition": ("target", "seller"),
    "funding": ("lead_investor", "investor"),
    "appointment": ("person",),
    "departure": ("person",),
    "partnership": ("partner",),
    "contract": ("customer",),
    "lawsuit": ("plaintiff",),
    "investigation": ("authority",),
    "fine": ("authority",),
    "recall": ("product",),
    "launch": ("product",),
    "breach": ("attacker",),
}

Effort = Literal["fast", "normal", "full"]  # how much of an article the encoder reads: none, the doubtful parts, all
EFFORTS: tuple[Effort, ...] = get_args(Effort)  # the least first
DEFAULT_EFFORT: Effort = "normal"
# Roughly how long a text takes at each, the later stages and storing included. Batches and limits shrink by it.
COST: dict[Effort, int] = {"fast": 1, "normal": 4, "full": 20}

FIELDS = ("title", "text")
RELEVANT = 0.5  # the relevance from which an article is about an entity. The store's schema has it too
MAX_ARTICLE_BYTES, MAX_PICTURE_BYTES = 10_000_000, 30_000_000

# Each is read from head to tail. Any other predicate is kept as RELATED_TO.
RELATIONS = (
    "FOUNDED_BY",
    "CEO_OF",
    "WORKS_FOR",
    "ADVISES",
    "MEMBER_OF",
    "ACQUIRED",
    "SUBSIDIARY_OF",
    "INVESTED_IN",
    "COMPETES_WITH",
    "PARTNERS_WITH",
    "PRODUCT_OF",
    "HEADQUARTERED_IN",
    "LOCATED_IN",
    "EDUCATED_AT",
    "BORN_IN",
    "CITIZEN_OF",
    "SPOUSE_OF",
    "INSTANCE_OF",
    "SUBCLASS_OF",
    "RELATED_TO",
)


def effort_named(written: str) -> Effort:
    if written not in EFFORTS:
        raise BadInput(f"there is no effort {written!r}. The efforts are: {', '.join(EFFORTS)}")
    return EFFORTS[EFFORTS.index(written)]


def entity_type(written: str) -> EntityType:
    if written not in TYPES:
        raise BadInput(f"there is no type {written!r}. The types are: {', '.join(TYPES)}")
    return written


class Edge(Struct, gc=False):
    head: str
    type: str
    tail: str
    statement: str = ""  # tells apart two edges of one type between the same ends
    status: Status = "current"
    predicate: str | None = None  # the source's own word, for RELATED_TO
    properties: Json | None = None


class EdgeRow(Edge, gc=False):
    """An edge from a user's table. Its statement comes from its cells, so it changes with a correction."""


class Entity(Struct, gc=False):
    """What one source says of an entity."""

    id: str
    name: str
    type: EntityType | None = None
    description: str | None = None
    popularity: float | None = None
    aliases: list[str] = []
    demonyms: list[str] = []
    properties: Json | None = None
    edges: list[Edge] = []  # stated in the entity's own record, and replaced with it
    same_as: list[str] = []  # its ids elsewhere, through which sources join
    part: str = ""  # where a source has several records of one entity, which one this is
    rank: int = 0  # of several records, the lowest takes precedence


class Unnumbered(Entity, gc=False):
    """An entity from a table without ids. Its id ends with ten digits of a hash, and gives way to a stored one."""


class Exported(Entity, gc=False):
    """An entity as `export` wrote it. Its aliases have passed the filter, perhaps by counts that the table lacks."""


class Stub(Struct, gc=False):
    """An entity that a source names in passing. It stands in until its own record comes."""

    id: str
    name: str
    type: EntityType | None = None


class Redirect(Struct, gc=False):
    """A source's statement that one of its ids now stands for another."""

    id: str
    target: str


class Event(Struct, gc=False):
    """A funding round or the like. An edge to it is an edge to its entity, and shows its details."""

    id: str
    entity: str
    details: Json
    rank: int = 0


class Alias(Struct, gc=False):
    id: str
    alias: str
    count: int | None = None


class Predicate(Struct, gc=False):
    """The name that people know a source's predicate by: P106 is "occupation"."""

    id: str
    label: str


SourceRecord = Entity | Stub | Redirect | Event | Alias | Edge | Predicate


class Article(Struct, gc=False):
    text: str
    id: str = ""
    title: str | None = None
    url: str | None = None
    published: str | None = None
    author: str | None = None
    source: str | None = None
    language: str | None = None
    properties: Json | None = None

    def __post_init__(self) -> None:
        try:
            size = len(self.text.encode()) + len(self.fields[0].encode())
        except UnicodeEncodeError as error:
            raise BadInput(f"the text holds half a surrogate pair at offset {error.start}") from None
        if size > MAX_ARTICLE_BYTES:
            raise BadInput(f"the article has {size:,} bytes and the limit is 10 MB. Split it into parts")
        self.id = self.id or self.content_id()

    @property
    def fields(self) -> tuple[str, str]:
        """Its title and its text, in the order of FIELDS."""
        return self.title or "", self.text

    def content_id(self) -> str:
        """The id of an article that came without one."""
        content = (self.text, self.title, self.url, self.published, self.author, self.source)
        return blake2b(msgspec.json.encode(content), digest_size=12).hexdigest()


class Progress(NamedTuple):
    task: str
    done: int = 0
    unit: str = "rows"
    fraction: float | None = None  # unknown for a pipe


OnProgress = Callable[[Progress], None]


def quiet(progress: Progress) -> None:
    """The `OnProgress` that shows nothing."""


def content_hash(value: object) -> int:
    """A fingerprint of a record's content that fits an SQLite integer."""
    encoded = msgspec.json.encode(value, order="deterministic")
    return int.from_bytes(blake2b(encoded, digest_size=8).digest(), "little", signed=True)
