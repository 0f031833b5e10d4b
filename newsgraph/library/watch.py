"""Follow folders, feeds and sitemaps."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from newsgraph.core.errors import BadInput, option
from newsgraph.ingest.options import ReadOptions
from newsgraph.ingest.report import LinkReport
from newsgraph.io.sources import PathLike
from newsgraph.library.arguments import each_of
from newsgraph.library.link import link_into
from newsgraph.library.pictures import MIN_SCORE, Tags, tagger_of
from newsgraph.library.session import Session


def watch(
    session: Session,
    *places: PathLike,
    every: float = 60,
    once: bool = False,
    allow_hosts: Sequence[str] = (),
    timeout: float = 30,
    max_bytes: int = 10_000_000,
    effort: str | None = None,
    workers: int | None = None,
    origin: str | None = None,
    encoding: str = "utf-8",
    columns: Mapping[str, str] = {},
    date_order: str | None = None,
    pictures: bool = False,
    picture_tags: Tags = None,
    picture_model: PathLike | None = None,
    on_round: Callable[[LinkReport], None] = lambda report: None,
) -> LinkReport:
    """Link what is new in folders, feeds and sitemaps, every so many seconds. Only with `once` does it return.

    `effort` is as for `link`. With `pictures`, each lead picture is fetched and tagged as by `tag_pictures`.
    """
    from newsgraph.ingest.link import LinkRun
    from newsgraph.ingest.watch.poll import Watcher, check_targets, names_of
    from newsgraph.ingest.watch.web import Web
    from newsgraph.pipeline.options import RunOptions

    check_targets(targets := list(map(str, places)))
    web = Web(list(each_of(allow_hosts)), timeout, max_bytes)
    reading, running = (
        ReadOptions(origin, columns=columns, date_order=date_order),
        RunOptions(workers=workers, effort=effort),
    )
    if (picture_tags or picture_model) and not pictures:
        raise BadInput(f"{option('picture_tags')} and {option('picture_model')} need {option('pictures', True)}")
    tag = partial(tagger_of(session, picture_model, picture_tags).tag, min_score=MIN_SCORE) if pictures else None
    watcher = Watcher(session.store, web, reading, encoding, running.effort_for_new(), tag)
    while True:
        run = LinkRun(running, session.rejects())
        for target, name in zip(targets, names_of(targets), strict=True):
            watcher.poll(target, name, partial(link_into, session, run), run.rejects)
        on_round(run.report.close(run.rejects))
        if once:
            return run.report
        time.sleep(max(every - run.report.seconds, 0))
