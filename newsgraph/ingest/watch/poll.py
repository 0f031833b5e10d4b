"""One look at every watched place."""

import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Article
from newsgraph.graph.store.database import Store
from newsgraph.ingest.articles.batches import article_batches, read_articles
from newsgraph.ingest.options import ReadOptions
from newsgraph.ingest.watch.folders import ready_files
from newsgraph.ingest.watch.seen import Memory
from newsgraph.ingest.watch.sites import Sites
from newsgraph.ingest.watch.web import Postponed, Site, Web
from newsgraph.io.batches import Batch, Reader
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import Source
from newsgraph.io.table import Row, Table

log = logging.getLogger("newsgraph")

_PAUSES = "pauses"

Link = Callable[[Iterator[Batch[Article]]], None]


def check_places(places: Sequence[str]) -> None:
    for place in places:
        try:
            if "://" in place:
                Site.of(place)
            elif not Path(place).is_dir():
                raise BadInput("there is no such folder")
        except BadInput as cause:
            raise BadInput(f"{place}: {cause}. `watch` follows folders, feeds and sitemaps") from None


class Watcher:
    def __init__(self, store: Store, web: Web, choices: ReadOptions, encoding: str) -> None:
        self.web, self.choices, self.encoding, self.memory = web, choices, encoding, Memory(store)
        self.sites = Sites(web, self.memory, encoding)
        web.paused |= self.memory.of(_PAUSES)

    def look_at(self, place: str, link: Link, rejects: Rejects) -> None:
        """An item is remembered only after it is stored, so a crash may repeat one but loses none."""
        try:
            (self._site if "://" in place else self._folder)(place, link, rejects)
        except Postponed as cause:
            log.info("%s: %s", place, cause)
        except (BadInput, OSError) as cause:  # one place that is down must not end the watch
            rejects.file(Source(None, name=place), cause)
        if self.web.paused != self.memory.of(_PAUSES):
            self.memory.keep({_PAUSES: self.web.paused})

    def _folder(self, place: str, link: Link, rejects: Rejects) -> None:
        sources, states = ready_files(Path(place), self.encoding, self.memory)
        if sources:
            link(read_articles(sources, self.choices, rejects))
        self.memory.keep(states)

    def _site(self, url: str, link: Link, rejects: Rejects) -> None:
        articles, states = self.sites.harvest(url)
        if articles:
            table = Table((Row(number, parsed=each) for number, each in enumerate(articles, 1)), unit="item")
            # Not the whole address, which may hold a key.
            origin = self.choices.origin or Site.of(url).host
            link(article_batches([Reader(Source(None, name=url), table, lambda row: [row.parsed], origin)], rejects))
        self.memory.keep(states)
