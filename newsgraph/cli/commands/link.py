"""The command that links articles."""

import io
import json
from typing import Annotated

from typer import Argument, BadParameter, Option

from newsgraph.cli import options
from newsgraph.cli.opening import check_paths, opened
from newsgraph.cli.options import DEFAULT_DB, PATHS, Db, Format, FormatOption, column_pairs, words
from newsgraph.cli.progress import progress_shown
from newsgraph.cli.records import print_record
from newsgraph.cli.reports import finish, link_summary
from newsgraph.stages.registry import BUILT_IN_NAMES

_STAGES = ", ".join(BUILT_IN_NAMES)


def link(
    paths: Annotated[list[str] | None, Argument(metavar="[PATH]...", help=PATHS)] = None,
    text: Annotated[str | None, Option(help="Link this text instead, and show the result.")] = None,
    db: Db = DEFAULT_DB,
    out: Annotated[
        str | None, Option(metavar="FILE", help="Also write the records here: JSON Lines, - or a .parquet folder.")
    ] = None,
    store: Annotated[bool, Option(help="Keep the articles and their links in the graph.")] = True,
    only: Annotated[list[str] | None, Option(metavar="STAGES", help=f"Run only these of {_STAGES}.")] = None,
    explain: Annotated[bool, Option("--explain", help="Show each name's candidates, and what decided.")] = False,
    effort: options.LinkEffort = None,
    workers: options.Workers = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Link on this Ray cluster: HOST:PORT or auto.")] = None,
    origin: options.Origin = None,
    id_prefix: options.IdPrefix = "",
    update: options.Update = False,
    encoding: options.Encoding = "utf-8",
    column: options.Columns = None,
    date_order: options.DateOrder = None,
    format: FormatOption = Format.table,
) -> None:
    """Link the names in articles to the graph.

    Reads text files, web pages, feeds, WARC, MediaWiki XML, tweets, and tables (JSON, CSV, Parquet, Excel) with a
    column such as text or body, and optionally id, title, url, published, author, source and language.
    """
    from newsgraph.queries.labels import maybe_names

    if (text is None) == (not paths):
        raise BadParameter("give either files of articles or --text")
    check_paths(paths or (), encoding)
    shown = io.BytesIO() if text is not None and out is None else None
    with opened(db, store) as graph, progress_shown() as progress:
        report = graph.link(
            paths or [{"text": text}],
            out=out or shown,
            store=store,
            only=words(only) or None,
            explain=explain,
            effort=effort,
            workers=workers,
            ray=ray,
            origin=origin,
            id_prefix=id_prefix,
            update=update,
            encoding=encoding,
            columns=column_pairs(column),
            date_order=date_order,
            progress=progress,
        )
        record = json.loads(shown.getvalue()) if shown and report.articles else None
        names = maybe_names(graph.store, record) if record else {}
    if record:
        print_record(record, names, format)
    finish(link_summary(report, store), report)
