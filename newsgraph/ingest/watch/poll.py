"""Poll a folder, a feed or a sitemap once."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Effort
from newsgraph.graph.store.database import Store
from newsgraph.ingest.articles.batches import Batches, article_batches, read_articles
from newsgraph.ingest.options import ReadOptions
from newsgraph.ingest.watch.folders import ready_files
from newsgraph.ingest.watch.pictures import Tag, tag_leads
from newsgraph.ingest.watch.seen import WatchState
from newsgraph.ingest.watch.sites import Sites
from newsgraph.ingest.watch.web import Postponed, Site, Web, shown
from newsgraph.io.batches import Reader
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import Source
from newsgraph.io.table import as_parsed, table_of

log = logging.getLogger("newsgraph")

_PAUSES = "pauses"

Link = Callable[[Batches], None]


def names_of(targets: Sequence[str]) -> list[str]:
    """As they may be shown. Those that look alike are told apart by their positions."""
    names = [shown(target) if "://" in target else target for target in targets]
    return [name if names.count(name) == 1 else f"{name} (place {at})" for at, name in enumerate(names, 1)]


def check_targets(targets: Sequence[str]) -> None:
    for target, name in zip(targets, names_of(targets), strict=True):
        try:
            if "://" in target:
                Site.of(target)
            elif not Path(target).is_dir():
                raise BadInput("there is no such folder")
        except BadInput as cause:
            raise BadInput(f"{name}: {cause}. `watch` follows folders, feeds and sitemaps") from None


class Watcher:
    def __init__(
        self, store: Store, web: Web, options: ReadOptions, encoding: str, effort: Effort, tag: Tag | None
    ) -> None:
        """With `tag`, lead pictures are fetched."""
        self.store, self.tag = store, tag
        self.web, self.options, self.encoding, self.state = web, options, encoding, WatchState(store)
        self.sites, self.effort = Sites(web, self.state, encoding), effort
        web.paused |= self.state.of(_PAUSES)

    def poll(self, target: str, name: str, link: Link, rejects: Rejects) -> None:
        """An item is remembered only after it is stored, so a crash may repeat one but loses none."""
        try:
            self._site(target, name, link, rejects) if "://" in target else self._folder(target, link, rejects)
        except Postponed as cause:
            log.info("%s: %s", name, cause)
        except (BadInput, OSError) as cause:  # one target that is down must not end the watch
            rejects.file(Source(None, name=name), cause)
        if self.web.paused != self.state.of(_PAUSES):
            self.state.keep({_PAUSES: self.web.paused})

    def _folder(self, target: str, link: Link, rejects: Rejects) -> None:
        sources, states = ready_files(Path(target), self.encoding, self.state)
        if sources:
            link(read_articles(sources, self.options, rejects, self.effort))
        self.state.keep(states)

    def _site(self, url: str, name: str, link: Link, rejects: Rejects) -> None:
        articles, states, pictures = self.sites.fetch(url)
        if articles:
            # Not the whole address, which may hold a key.
            origin = self.options.origin or Site.of(url).host
            reader = Reader(Source(None, name=name), table_of(articles), as_parsed, origin)
            link(article_batches([reader], rejects, self.effort))
        if self.tag:
            tag_leads(self.store, self.sites, self.tag, pictures)
        self.state.keep(states)
