"""The command that follows folders, feeds and sitemaps."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from newsgraph.cli.opening import working_on
from newsgraph.cli.options import (
    DEFAULT_DB,
    Columns,
    DateOrder,
    Db,
    Encoding,
    LinkEffort,
    Origin,
    PictureModel,
    PictureTags,
    Workers,
    column_pairs,
)
from newsgraph.cli.output import note
from newsgraph.cli.reports import finish, link_summary

if TYPE_CHECKING:
    from newsgraph.ingest.report import LinkReport


def watch(
    places: Annotated[
        list[str], Argument(metavar="PLACE...", help="Folders, and the addresses of feeds and sitemaps.")
    ],
    db: Db = DEFAULT_DB,
    every: Annotated[float, Option(min=0.1, metavar="SECONDS", help="How often to look.")] = 60,
    once: Annotated[bool, Option("--once", help="Look once and end.")] = False,
    allow_host: Annotated[
        list[str] | None, Option(metavar="HOST:PORT", help="A private host that links may lead to.")
    ] = None,
    timeout: Annotated[float, Option(min=0.1, metavar="SECONDS", help="The longest that one download may take.")] = 30,
    max_bytes: Annotated[int, Option(min=1, metavar="N", help="The largest download.")] = 10_000_000,
    effort: LinkEffort = None,
    workers: Workers = None,
    origin: Origin = None,
    encoding: Encoding = "utf-8",
    column: Columns = None,
    date_order: DateOrder = None,
    pictures: Annotated[bool, Option("--pictures", help="Fetch and tag each lead picture.")] = False,
    picture_tags: PictureTags = None,
    picture_model: PictureModel = None,
) -> None:
    """Follow folders, feeds and news sitemaps, and link each new article once."""
    from newsgraph.ingest.watch.poll import check_targets

    def tell(report: "LinkReport") -> None:
        if report.articles and not once:
            note(link_summary(report, stored=True))

    check_targets(places)
    with working_on(db, create=True) as (graph, _):
        report = graph.watch(
            *places,
            every=every,
            once=once,
            allow_hosts=allow_host or (),
            timeout=timeout,
            max_bytes=max_bytes,
            effort=effort,
            workers=workers,
            origin=origin,
            encoding=encoding,
            columns=column_pairs(column),
            date_order=date_order,
            pictures=pictures,
            picture_tags=picture_tags,
            picture_model=picture_model,
            on_round=tell,
        )
    finish(link_summary(report, stored=True), report)
