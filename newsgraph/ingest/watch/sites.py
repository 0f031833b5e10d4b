"""Take the new items of a feed or a news sitemap, each with its whole text where that can be had."""

import io
import logging
from itertools import islice
from typing import Any, NamedTuple

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Article, Json, content_hash
from newsgraph.ingest.articles.feeds import Item, read_feed
from newsgraph.ingest.articles.html import read_page
from newsgraph.ingest.watch.robots import Robots
from newsgraph.ingest.watch.seen import WatchState
from newsgraph.ingest.watch.web import Postponed, Reply, Unavailable, Web, joined, shown
from newsgraph.io.detect_format import Syntax, syntax_of
from newsgraph.io.sources import Download
from newsgraph.io.value_parser import date_or_none
from newsgraph.io.xml import elements

log = logging.getLogger("newsgraph")

MAX_ITEMS = 200  # of one feed in one round, so that a long list keeps no other feed waiting
_MAX_SITEMAPS = 10  # of an index: those that changed last
_TRIES = 3  # rounds, after which an item is taken without its page
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class Fetched(NamedTuple):
    articles: list[Article]
    states: dict[str, Json]  # to remember once the articles are stored
    pictures: list[tuple[Article, str]]  # the addresses of lead pictures


class Sites:
    def __init__(self, web: Web, state: WatchState, encoding: str) -> None:
        self.web, self.robots, self.state, self.encoding = web, Robots(web), state, encoding

    def fetch(self, url: str) -> Fetched:
        fetched = Fetched([], {}, [])
        self._list(url, fetched, named=True)
        return fetched

    def linked(self, url: str) -> Reply:
        """What a feed or a page leads to, if the site's robots.txt allows it."""
        return _checked(self.web.get(url, permit=self.robots.permit))

    def _list(self, url: str, fetched: Fetched, *, named: bool) -> None:
        address = f"list {content_hash(url)}"  # which keeps its password out of the store
        known = self.state.of(address)
        reply = self.web.get(url, known, named=named, permit=None if named else self.robots.permit)
        if reply.status == 304:
            return
        items, sitemaps, whole = self._entries(_checked(reply))
        for sitemap in sitemaps if named else ():
            try:
                self._list(sitemap, fetched, named=False)
            except BadInput as cause:
                log.warning("%s: %s", shown(sitemap), cause)
        fresh = (item for item in items if self._item_state(item, fetched).get("taken") != item.version)
        taken = [self._take(item, fetched) for item in islice(fresh, MAX_ITEMS)]
        # "Not modified" must hide neither an item that is still due, nor an index whose sitemaps change by themselves.
        if whole and all(taken) and not sitemaps and next(fresh, None) is None:
            validators = {ask: reply.headers[given] for given, ask in _VALIDATORS.items() if given in reply.headers}
            fetched.states[address] = validators

    def _entries(self, reply: Reply) -> tuple[list[Item], list[str], bool]:
        """Items, further sitemaps, and whether that is all that it lists."""
        source = Download(shown(reply.url), reply.content, self.encoding)
        with source.open() as stream:
            syntax, content = syntax_of(source, stream), stream.read()
        if syntax is Syntax.feed:
            feed = read_feed(content, reply.url, reply.headers.get("Content-Type", ""), self.encoding)
            if feed.fault:
                log.warning("%s: %s", shown(reply.url), feed.fault)
            return feed.items, [], not feed.fault
        if syntax is not Syntax.sitemap:
            raise BadInput(f"this is {syntax}, not a feed or a sitemap")
        items, sitemaps = [], []
        for entry in elements(io.BytesIO(content), "url", "sitemap"):
            address, changed = joined(reply.url, entry.findtext("{*}loc") or ""), entry.findtext("{*}lastmod") or ""
            if entry.tag.endswith("sitemap"):
                sitemaps.append((changed, address))
            else:
                items.append(Item(address, _announced(entry, address), True, entry.findtext("{*}image/{*}loc")))
        return items, [address for _, address in sorted(sitemaps, reverse=True)[:_MAX_SITEMAPS]], True

    def _item_state(self, item: Item, fetched: Fetched) -> Json:
        return fetched.states.get(f"item {item.key}") or self.state.of(f"item {item.key}")

    def _take(self, item: Item, fetched: Fetched) -> bool:
        article, picture = item.article, None
        try:
            if item.is_teaser and article.url:
                article, picture = self._completed(article)
        except Postponed:
            return False
        except BadInput as cause:
            tries = self._item_state(item, fetched).get("tries", 0) + 1
            again = isinstance(cause, Unavailable) and tries < _TRIES
            then = "It will be tried again" if again else "The page is left out"
            log.warning("%s: %s. %s", shown(article.url or "", page=True), cause, then)
            if again:
                fetched.states[f"item {item.key}"] = {"tries": tries}
                return False
        if article.text or article.title:
            fetched.articles.append(article)
            if picture := picture or item.picture:
                fetched.pictures.append((article, joined(article.url or "", picture)))
        fetched.states[f"item {item.key}"] = {"taken": item.version}
        return True

    def _completed(self, teaser: Article) -> tuple[Article, str | None]:
        """With its lead picture. What the feed says of an article is surer than what can be made out from its page."""
        reply = self.linked(teaser.url or "")
        content_type = reply.headers.get("Content-Type", "text/html")
        is_page = "html" in content_type
        page, picture = read_page(reply.content, teaser.url, content_type, self.encoding) if is_page else (None, None)
        if not page or len(page.text) < len(teaser.text):
            raise BadInput("it holds no more of an article than the feed")
        fields = ("title", "url", "published", "author", "source", "language")
        return Article(page.text, **{name: getattr(teaser, name) or getattr(page, name) for name in fields}), picture


def _checked(reply: Reply) -> Reply:
    if reply.status != 200:
        raise BadInput(f"the server answered {reply.status}")
    return reply


def _announced(entry: Any, url: str) -> Article:
    """What a news sitemap says of a page."""
    title, date, source, language = (
        (entry.findtext(f"{{*}}news//{{*}}{name}") or "").strip() or None
        for name in ("title", "publication_date", "name", "language")
    )
    return Article("", title=title, url=url, published=date_or_none(date), source=source, language=language)
