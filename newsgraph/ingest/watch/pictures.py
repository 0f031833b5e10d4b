"""Fetch and tag the lead pictures of the articles that `watch` has stored."""

import logging
from collections.abc import Callable, Iterable

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Article
from newsgraph.graph.articles.pictures import write_tags
from newsgraph.graph.store.database import Store
from newsgraph.ingest.watch.sites import Sites
from newsgraph.ingest.watch.web import shown

log = logging.getLogger("newsgraph")

Tag = Callable[[bytes], dict[str, float]]


def tag_leads(store: Store, sites: Sites, tag: Tag, pictures: Iterable[tuple[Article, str]]) -> None:
    """A picture that cannot be had costs its article nothing but the tags."""
    for article, url in pictures:
        if key := store.value("SELECT key FROM articles WHERE id = ?", article.id):
            try:
                tags = tag(sites.linked(url).content)
            except BadInput as cause:
                log.warning("%s: %s. The article is kept without its picture", shown(url, page=True), cause)
                continue
            with store.write() as transaction:
                write_tags(transaction, {key: tags})
