"""The plain tables of accounts, follows, lists and reactions."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from newsgraph.core.errors import BadInput
from newsgraph.graph.authors.accounts import Account, Follow, Listing, Reaction, Social
from newsgraph.graph.authors.bylines import MAX_NAME, handle_of, network_of
from newsgraph.ingest.options import ReadOptions
from newsgraph.io import cells
from newsgraph.io.batches import Reader
from newsgraph.io.cells import Cells
from newsgraph.io.sources import Source
from newsgraph.io.table import Row, Table
from newsgraph.io.value_parser import ValueParser

# After our own name for each column, those that exports give it.
_SYNONYMS = {
    "author": ("author_id",),
    "handle": ("account", "username", "screen_name"),
    "follower": ("follower_id",),
    "followed": ("followee", "follows", "following", "followed_id", "followee_id"),
    "list": ("list_name",),
    "member": ("member_id",),
    "owner": ("curator",),
    "reaction": (),
    "article": ("post", "article_id", "post_id"),
    "target": ("to",),
    "network": ("platform",),
    "bio": ("description",),
    "topics": ("interests",),
    "date": ("created_at", "published"),
}
_ACTORS = ("author", *_SYNONYMS["author"], "handle", *_SYNONYMS["handle"], "user")
NEEDED = {
    "accounts": ("author", "handle"),
    "follows": ("follower", "followed"),
    "lists": ("list", "member"),
    "reactions": ("author", "reaction", "article"),
}


def social_kind(columns: Collection[str]) -> str | None:
    has = {ours for ours, theirs in _SYNONYMS.items() if any(name in columns for name in (ours, *theirs))}
    if "id" in columns and "name" in columns:  # entities, which may have any further column
        return None
    if has >= {"follower", "followed"}:
        return "follows"
    if has >= {"list", "member"}:
        return "lists"
    if "reaction" in has and has & {"article", "target"} and any(name in columns for name in _ACTORS):
        return "reactions"
    known = has >= {"author", "handle"} or has >= {"network", "handle"} or has >= {"author", "topics"}
    return "accounts" if known or (has >= {"author", "bio"} and "bio" in columns) else None


def social_reader(source: Source, table: Table, kind: str, options: ReadOptions) -> Reader[Any]:
    value_parser, headers, prefix = options.value_parser(table), options.headers(), options.id_prefix
    options.check_columns(table.columns, _SYNONYMS)

    def read(row: Row) -> Sequence[Social]:
        return _READERS[kind](Cells(table.cells(row), headers), value_parser, prefix)

    quick = _quick_follows(table, read) if kind == "follows" and table.values and not headers else None
    return Reader(source, table, quick or read, options.origin or source.name, value_parser)


def _quick_follows(table: Table, slow: Callable[[Row], Sequence[Social]]) -> Callable[[Row], Sequence[Social]]:
    """There may be tens of millions, so a row of plain handles goes without the search for its columns."""
    follower, followed, network = (
        next((table.columns.index(name) for name in (ours, *_SYNONYMS[ours]) if name in table.columns), -1)
        for ours in ("follower", "followed", "network")
    )
    values = table.values
    assert values

    def read(row: Row) -> Sequence[Social]:
        given = values(row)
        one, other = given[follower], given[followed]
        if one[-1:].isalnum() and other[-1:].isalnum() and "|" not in other and len(one) + len(other) < MAX_NAME:
            return [Follow(network_of(given[network]) if network >= 0 else "", one, other)]
        return slow(row)

    return read


def _take(given: Cells, column: str) -> tuple[Any, str]:
    return given.take(column, _SYNONYMS[column])


def _text(given: Cells, column: str) -> str:
    return cells.name(cells.text(*_take(given, column)) or "")


def _handle(cell: object, column: str) -> str:
    written = cells.name(cells.required(cell, column))
    if len(written) > MAX_NAME or not handle_of(written):
        raise BadInput(f"{column} must be a handle or an id of at most {MAX_NAME} characters, not {cells.shown(cell)}")
    return written


def _handles(given: Cells, column: str) -> list[str]:
    cell, name = _take(given, column)
    return [_handle(each, name) for each in cells.texts(cell, name) or ([] if cell == [] else [""])]


def _optional(given: Cells, column: str) -> str:
    cell, name = _take(given, column)
    return _handle(cell, name) if cells.text(cell, name) else ""


def _accounts(given: Cells, _: ValueParser, __: str) -> list[Account]:
    owner, handle, network = _optional(given, "author"), _optional(given, "handle"), _text(given, "network")
    if not owner and not handle:
        raise BadInput("author and handle are both empty")
    name, topics = cells.name(cells.text(*given.take("name")) or ""), cells.texts(*_take(given, "topics"))
    bio = _text(given, "bio")
    return [Account(network_of(network), handle or owner, owner or None, name or None, bio or None, topics)]


def _follows(given: Cells, _: ValueParser, __: str) -> list[Follow]:
    network, follower = network_of(_text(given, "network")), _handle(*_take(given, "follower"))
    return [Follow(network, follower, other) for other in _handles(given, "followed")]


def _lists(given: Cells, _: ValueParser, __: str) -> list[Listing]:
    network, owner = network_of(_text(given, "network")), _optional(given, "owner")
    name = cells.name(cells.required(*_take(given, "list")))
    return [Listing(network, member, owner, name) for member in _handles(given, "member")]


def _reactions(given: Cells, value_parser: ValueParser, prefix: str) -> list[Reaction]:
    network, actor = network_of(_text(given, "network")), _handle(*given.take(_ACTORS[0], _ACTORS[1:]))
    article, target = _text(given, "article"), _optional(given, "target")
    if not article and not target:
        raise BadInput("a reaction needs an article's id in article, or an account in target")
    count = value_parser.number(*given.take("count"), whole=True)
    made, kind = value_parser.parse_date(*_take(given, "date")) or "", _text(given, "reaction").lower()
    times = 1 if count is None else int(count)
    return [Reaction(network, actor, target, article and prefix + article, kind, made, times)]


_READERS: dict[str, Callable[[Cells, ValueParser, str], Sequence[Social]]] = {
    "accounts": _accounts,
    "follows": _follows,
    "lists": _lists,
    "reactions": _reactions,
}
