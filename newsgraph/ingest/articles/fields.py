"""Make an article of a record, whichever of the usual names its fields have."""

import html
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Article
from newsgraph.ingest.options import ReadOptions
from newsgraph.io import cells
from newsgraph.io.batches import Reader
from newsgraph.io.cells import Cells
from newsgraph.io.sources import Source
from newsgraph.io.table import Table
from newsgraph.io.value_parser import ValueParser

# After our own name for each field, in the order of preference.
SYNONYMS = {
    field: names.split()
    for field, names in {
        "text": "full_text body content_original content articlebody article_body article_text body_text bodytext "
        "content_text maintext article",
        "id": "uuid article_id _id guid",
        "title": "headline webtitle",
        "url": "link web_url weburl article_url",
        "published": "date published_at publishedat publish_date published_date date_published datepublished "
        "date_publish publication_date pubdate pub_date webpublicationdate created_at timestamp",
        "author": "authors byline creator",
        "source": "publisher publication outlet source_name site source_domain",
        "language": "lang",
    }.items()
}
_TEXTS = {"text", *SYNONYMS["text"]}
_OF_A_TWEET = {"id_str", "edit_history_tweet_ids", "author_id"}


def holds_articles(columns: Collection[str]) -> bool:
    return not _TEXTS.isdisjoint(columns)


def fields_reader(source: Source, table: Table, options: ReadOptions, origin: str) -> Reader[Article]:
    parser, headers, prefix = options.value_parser(table), options.headers(), options.id_prefix
    return Reader(source, table, lambda row: [article(table.cells(row), parser, prefix, headers)], origin, parser)


def article(
    row: Mapping[str, Any], value_parser: ValueParser, prefix: str = "", headers: Mapping[str, str] | None = None
) -> Article:
    given = Cells(_tweet(row) if _is_tweet(row) else row, headers)
    if not holds_articles(given.written):
        raise BadInput(f"there is no text among the fields {', '.join(row)[:150]!r}")
    taken = {field: given.take(field, synonyms) for field, synonyms in _fields_among(tuple(given.written))}
    thread = given.rest.get("thread")  # where Webhose keeps the outlet
    if "published" in taken:
        taken["published"] = value_parser.parse_date(*taken["published"]), "published"
    values = {field: _READ_AS.get(field, cells.text)(*cell) for field, cell in taken.items()}
    if isinstance(thread, dict) and not values.get("source"):
        values["source"] = _names(thread.get("site"), "site")
    made = Article(values.pop("text") or "", values.pop("id", "") or "", **values, properties=given.properties())
    made.id = prefix + made.id
    return made


@lru_cache(64)
def _fields_among(columns: tuple[str, ...]) -> list[tuple[str, list[str]]]:
    """Rows repeat their columns, and for a post the search among all synonyms would cost more than the linking."""
    listed = {field: [name for name in (field, *names) if name in columns] for field, names in SYNONYMS.items()}
    return [(field, names) for field, names in listed.items() if names]


def _verbatim(cell: object, column: str) -> str | None:
    """Offsets count in the text exactly as given, so nothing is trimmed."""
    if isinstance(cell, list) and all(isinstance(paragraph, str) for paragraph in cell):
        cell = "\n\n".join(cell)
    return (cell or None) if isinstance(cell, str) else cells.text(cell, column)


def _names(cell: object, column: str) -> str | None:
    """APIs give an author or an outlet as a text, as an object, or as a list of either."""
    if isinstance(cell, list | tuple):
        return ", ".join(filter(None, (_names(each, column) for each in cell))) or None
    if isinstance(cell, dict):
        return _names(next(filter(None, map(cell.get, ("name", "title", "original", "$oid"))), None), column)
    return cells.text(cell, column)


_READ_AS = {"text": _verbatim, "title": _verbatim, "id": _names, "author": _names, "source": _names}


def _is_tweet(row: Mapping[str, Any]) -> bool:
    has_its_fields = "created_at" in row and not _OF_A_TWEET.isdisjoint(row) and "title" not in row
    return has_its_fields or "edit_history_tweet_ids" in row


def _tweet(tweet: Mapping[str, Any]) -> dict[str, Any]:
    """Of either version of the API, or of an account's archive. A long one's `text` is cut short, as is a retweet's."""

    def part(of: Mapping[str, Any], name: str) -> Mapping[str, Any]:
        return found if isinstance(found := of.get(name), dict) else {}

    original = part(tweet, "retweeted_status") or tweet
    holders = part(original, "note_tweet"), part(original, "extended_tweet"), original
    text = next((holder[key] for holder in holders for key in ("full_text", "text") if holder.get(key)), "")
    id = tweet.get("id_str") or tweet.get("id")
    handle = part(tweet, "user").get("screen_name") or part(tweet, "author").get("username")
    return {
        "id": id,
        "text": html.unescape(text) if isinstance(text, str) else text,
        "url": id and f"https://x.com/i/status/{id}",
        "published": tweet.get("created_at"),
        "author": handle or tweet.get("author_id"),
        "source": "twitter",
        "language": tweet.get("lang"),
    }
