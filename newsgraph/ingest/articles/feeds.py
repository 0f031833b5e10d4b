"""Read RSS and Atom."""

import io
import time
from collections import Counter
from typing import Any, NamedTuple

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import Article, content_hash
from newsgraph.ingest.articles.html import plain_text

_WHOLE = 1500  # characters from which a summary is taken to be the whole article
_TEASER = 300  # and below which what a feed calls the content is not
_ELLIPSES = ("…", "...", "[…]", "[...]")


class Item(NamedTuple):
    key: str  # the same each time that the feed lists it
    article: Article
    is_teaser: bool
    picture: str | None = None  # the address of its lead picture

    @property
    def version(self) -> int:
        """Changes with a correction. A teaser's words may change each time, as its count of comments does."""
        return 1 if self.is_teaser else content_hash(self.article.text)


class Feed(NamedTuple):
    items: list[Item]
    fault: str | None  # the items are then those that could be made out


def read_feed(content: bytes, address: str = "", content_type: str = "", encoding: str = "utf-8") -> Feed:
    import feedparser

    headers = {"content-location": address, "content-type": content_type or "application/xml"}
    if encoding != "utf-8":
        headers["content-type"] = f"application/xml; charset={encoding}"
    elif "charset" not in content_type:  # or text/xml would mean ASCII, whatever the file declares
        headers["content-type"] = "application/xml"
    # As a stream, since it would take bytes for the name of a file to open.
    parsed = feedparser.parse(io.BytesIO(content.lstrip()), response_headers=headers, sanitize_html=False)
    fault = parsed.get("bozo_exception")
    if isinstance(fault, feedparser.CharacterEncodingOverride | feedparser.CharacterEncodingUnknown):
        cause = "the feed is not in the encoding that it declares, or UTF-8 if none"
        raise BadInput(f"{cause}. Name it with {option('encoding')}")
    items = [_item(entry, parsed.feed) for entry in parsed.entries]
    # The page of a link that several items have is not the article of any one.
    links = Counter(url for url, _ in {(item.article.url, item.key) for item in items})
    items = [item._replace(is_teaser=False) if links[item.article.url] > 1 else item for item in items]
    # A stray & or entity is common and costs nothing. A feed that is cut off has lost items.
    cut_off = fault and not content.rstrip().lower().endswith((b"rss>", b"feed>", b"rdf>", b"-->"))
    return Feed(items, f"not valid XML: {fault}" if cut_off or (fault and not items) else None)


def _item(entry: Any, feed: Any) -> Item:
    content = max((_text(each) for each in entry.get("content", [])), key=len, default="")
    summary = _text(entry.get("summary_detail"))
    parsed_date = entry.get("published_parsed") or ("updated_parsed" in entry and entry["updated_parsed"])
    article = Article(
        text=max(content, summary, key=len),
        title=_text(entry.get("title_detail")) or None,
        url=entry.get("feedburner_origlink") or entry.get("link") or None,
        published=_published(parsed_date, entry.get("published") or entry.get("updated")) if parsed_date else None,
        author=entry.get("author") or None,
        source=_text(feed.get("title_detail")) or None,
        language=feed.get("language"),
    )
    is_teaser = (len(content) < _TEASER and len(summary) < _WHOLE) or article.text.endswith(_ELLIPSES)
    # Items may share a link, and some feeds use a guid again.
    key = f"{entry.get('id') or article.url or article.id} {content_hash(article.title)}"
    return Item(key, article, is_teaser, _picture(entry))


def _picture(entry: Any) -> str | None:
    """Of Media RSS, or an enclosure."""
    media = [*entry.get("media_content", ()), *entry.get("enclosures", ())]
    pictures = [each for each in media if (each.get("medium") or each.get("type") or "image").startswith("image")]
    return next(
        filter(None, (it.get("url") or it.get("href") for it in [*pictures, *entry.get("media_thumbnail", ())])), None
    )


def _published(parsed_date: Any, written: str) -> str | None:
    """No more precise than it was written."""
    if parsed_date.tm_year < 1000:
        return None
    iso = f"{time.strftime('%Y-%m-%dT%H:%M', parsed_date)}:{min(parsed_date.tm_sec, 59):02}"
    return f"{iso}Z" if ":" in written else iso[: len(written) if len(written) in (4, 7) else 10]


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return plain_text(detail["value"]) if "html" in detail.get("type", "") else str(detail["value"]).strip()
