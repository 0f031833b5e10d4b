"""A search's articles for a feed reader."""

import re
from datetime import UTC, datetime
from urllib.parse import urlencode
from uuid import UUID, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from fastapi import Request, Response

from newsgraph.api.common import in_path
from newsgraph.core.records import Json
from newsgraph.display.wording import web_address
from newsgraph.queries.dates import minute_of
from newsgraph.queries.types.articles import Results

ATOM = "application/atom+xml"
_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def atom(request: Request, found: Results, filters: Json) -> Response:
    """Ids do not depend on the server's address, so a reader that moves with it sees nothing twice."""
    store, home = request.app.state.graph.store, str(request.base_url)
    asked = {name: value for name, value in filters.items() if value}
    query, space = urlencode(asked, doseq=True), UUID(store.id)
    changed = f"{datetime.fromtimestamp(store.revision // 10**6, UTC):%Y-%m-%dT%H:%M:%SZ}"
    said = ", ".join(f"{name}: {' '.join(it) if isinstance(it, list) else it}" for name, it in asked.items())
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _fill(feed, id=uuid5(space, f"?{query}").urn, title=f"newsgraph: {said or 'all articles'}", updated=changed)
    _fill(SubElement(feed, "author"), name="newsgraph")
    SubElement(feed, "link", rel="self", href=str(request.url))
    SubElement(feed, "link", rel="alternate", href=f"{home}search?{query}")
    if found["next"]:
        SubElement(feed, "link", rel="next", href=str(request.url.include_query_params(cursor=found["next"])))
    for article in found["articles"]:
        entry, own = SubElement(feed, "entry"), f"{home}articles/{in_path(article['id'])}"
        published = article["published"] and minute_of(article["published"], "published").isoformat() + "Z"
        _fill(entry, id=uuid5(space, article["id"]).urn, title=article["title"] or article["excerpt"])
        _fill(entry, updated=published or changed, published=published, summary=article["excerpt"])
        if writer := article["author"] or article["source"]:
            _fill(SubElement(entry, "author"), name=writer)
        SubElement(entry, "link", rel="alternate", href=web_address(article["url"]) or own)
        SubElement(entry, "link", rel="related", href=own)
    return Response(_DECLARATION + _NOT_XML.sub(" ", tostring(feed, "unicode")), media_type=ATOM)


def _fill(parent: Element, **texts: str | None) -> None:
    for tag, text in texts.items():
        if text is not None:
            SubElement(parent, tag).text = text
