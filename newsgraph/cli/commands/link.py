"""The commands that change the graph: load, link, watch and merge."""

import io
import json
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option

import newsgraph
from newsgraph.cli.options import (
    DEFAULT_DB,
    Columns,
    DateOrder,
    Db,
    Encoding,
    Format,
    IdPrefix,
    Origin,
    Shape,
    Update,
    Workers,
    check_paths,
    column_pairs,
    words,
)
from newsgraph.cli.output import counted, note, print_rows
from newsgraph.cli.progress import progress_shown
from newsgraph.cli.records import print_record
from newsgraph.cli.reports import finish, link_summary, load_summary

if TYPE_CHECKING:
    from newsgraph.ingest.report import LinkReport
    from newsgraph.library import Graph


_PATHS = "Files, folders, archives, or - for standard input."
_NEO4J = re.compile(r"(neo4j|bolt)(\+ssc|\+s)?://")


def load(
    paths: Annotated[list[str], Argument(metavar="PATH...", help=_PATHS)],
    db: Db = DEFAULT_DB,
    origin: Origin = None,
    id_prefix: IdPrefix = "",
    update: Update = False,
    encoding: Encoding = "utf-8",
    column: Columns = None,
    date_order: DateOrder = None,
    languages: Annotated[
        str, Option(metavar="CODES", help="The languages of the names to take, joined by commas.")
    ] = "en",
    keep: Annotated[
        str, Option(metavar="KINDS", help="Of Wikidata, only people, organizations, places, Q11424, ...")
    ] = "",
    match: Annotated[bool, Option("--match", help="Also merge by ticker, or by web domain and name.")] = False,
    replace: Annotated[bool, Option("--replace", help="Delete what --origin had and these files lack.")] = False,
    force: Annotated[bool, Option("--force", help="Let --replace delete more than a tenth.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would change, and change nothing.")] = False,
    label: Annotated[list[str] | None, Option(metavar="NAME", help="Of Neo4j, a label of your entities.")] = None,
    id_property: Annotated[str | None, Option(metavar="NAME", help="Of Neo4j, their id. Default: id.")] = None,
    name_property: Annotated[str | None, Option(metavar="NAME", help="Of Neo4j, their name. Default: name.")] = None,
    alias_property: Annotated[
        list[str] | None, Option(metavar="NAME", help="Of Neo4j, their other names. Default: aliases.")
    ] = None,
) -> None:
    """Load entities, aliases and edges.

    Reads Wikidata, CrunchBase, RDF, Wikipedia dumps and tables (CSV, TSV, JSON, Parquet, Excel). A table's columns say
    what it holds: id and name for entities, id and alias for aliases, source, type and target for edges. An
    address such as neo4j://localhost:7687 reads the nodes of your own Neo4j graph.
    """
    if any(map(_NEO4J.match, paths)):
        if len(paths) > 1:
            raise BadParameter("load a Neo4j address by itself, without other paths")
        _refuse(
            "files, not to Neo4j", dry_run=dry_run, replace=replace, match=match, force=force, column=column, keep=keep
        )
        with newsgraph.open(db) as graph, progress_shown() as progress:
            report = graph.load_neo4j(
                paths[0],
                label or (),
                id_property=id_property or "id",
                name_property=name_property or "name",
                alias_properties=alias_property or ("aliases",),
                origin=origin,
                id_prefix=id_prefix,
                update=update,
                progress=progress,
            )
        finish(load_summary(report), report)
        return
    _refuse(
        "Neo4j, not to files",
        label=label,
        id_property=id_property,
        name_property=name_property,
        alias_property=alias_property,
    )
    check_paths(paths, encoding)
    columns = column_pairs(column)
    with _opened(db, store=not dry_run) as graph, progress_shown() as progress:
        report = graph.load(
            paths,
            origin=origin,
            id_prefix=id_prefix,
            update=update,
            encoding=encoding,
            columns=columns,
            date_order=date_order,
            languages=words(languages.lower()),
            keep=words(keep),
            match=match,
            replace=replace,
            force=force,
            dry_run=dry_run,
            progress=progress,
        )
    finish(load_summary(report, dry_run), report)
    if report.withheld:
        raise Exit(1)


def link(
    paths: Annotated[list[str] | None, Argument(metavar="[PATH]...", help=_PATHS)] = None,
    text: Annotated[str | None, Option(help="Link this text instead, and show the result.")] = None,
    db: Db = DEFAULT_DB,
    out: Annotated[
        str | None, Option(metavar="FILE", help="Also write the records here: JSON Lines, - or a .parquet folder.")
    ] = None,
    store: Annotated[bool, Option(help="Keep the articles and their links in the graph.")] = True,
    only: Annotated[
        str,
        Option(
            metavar="STAGES", help="Run only these of links, relevance, relations, sentiment, topics, phrases, summary."
        ),
    ] = "",
    explain: Annotated[bool, Option("--explain", help="Show each name's candidates, and what decided.")] = False,
    workers: Workers = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Link on this Ray cluster: HOST:PORT or auto.")] = None,
    origin: Origin = None,
    id_prefix: IdPrefix = "",
    update: Update = False,
    encoding: Encoding = "utf-8",
    column: Columns = None,
    date_order: DateOrder = None,
    format: Shape = Format.table,
) -> None:
    """Link the names in articles to the graph.

    Reads text files, web pages, feeds, WARC, MediaWiki XML, tweets, and tables (JSON, CSV, Parquet, Excel) with a
    column such as text or body, and optionally id, title, url, published, author, source and language.
    """
    if (text is None) == (not paths):
        raise BadParameter("give either files of articles or --text")
    check_paths(paths or (), encoding)
    shown = io.BytesIO() if text is not None and out is None else None
    with _opened(db, store) as graph, progress_shown() as progress:
        report = graph.link(
            paths or [{"text": text}],
            out=out or shown,
            store=store,
            only=words(only) or None,
            explain=explain,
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
    if shown and report.articles:
        print_record(json.loads(shown.getvalue()), format)
    finish(link_summary(report, store), report)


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
    workers: Workers = None,
    origin: Origin = None,
    encoding: Encoding = "utf-8",
    column: Columns = None,
    date_order: DateOrder = None,
) -> None:
    """Follow folders, feeds and news sitemaps, and link each new article once."""
    from newsgraph.ingest.watch.poll import check_places

    def tell(report: "LinkReport") -> None:
        if report.articles and not once:
            note(link_summary(report, stored=True))

    check_places(places)
    with newsgraph.open(db) as graph, progress_shown():
        report = graph.watch(
            *places,
            every=every,
            once=once,
            allow_hosts=allow_host or (),
            timeout=timeout,
            max_bytes=max_bytes,
            workers=workers,
            origin=origin,
            encoding=encoding,
            columns=column_pairs(column),
            date_order=date_order,
            on_round=tell,
        )
    finish(link_summary(report, stored=True), report)


def merge(
    ids: Annotated[
        list[str] | None, Argument(metavar="[ID OTHER]", help="Two ids. Without them, list the proposals.")
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Keep the two apart, whatever their sources say.")] = False,
    db: Db = DEFAULT_DB,
    format: Shape = Format.table,
) -> None:
    """Make two entities one, part them again, or list the namesakes that may be one."""
    if len(ids or ()) != 2 and (ids or undo):
        raise BadParameter("give two ids")
    with newsgraph.open(db, create=False) as graph, progress_shown():
        if not ids:
            proposals = graph.proposed_merges()
            print_rows(proposals, format, ["id", "name", "twin", "twin_name", "twin_description"])
            note(f"{counted(len(proposals), 'proposal')}. `newsgraph merge ID OTHER` joins any two entities.")
            return
        lead = graph.merge(ids[0], ids[1], undo=undo)
    note(f"{ids[0]} and {ids[1]} are " + ("apart." if undo else f"one entity, {lead}. --undo parts them."))


def _refuse(where: str, **options: object) -> None:
    for name, given in options.items():
        if given:
            raise BadParameter(f"--{name.replace('_', '-')} applies to {where}")


@contextmanager
def _opened(db: Path, store: bool) -> Iterator["Graph"]:
    """A run that stores nothing makes no database either."""
    from newsgraph.graph.store.database import Store

    if store or Store.exists(db):
        with newsgraph.open(db) as graph:
            yield graph
        return
    note(f"There is no newsgraph database in {db}. Check --db, or make one with `load`.")
    with tempfile.TemporaryDirectory() as scratch, newsgraph.open(scratch) as graph:
        graph.rejects_folder = Path(tempfile.gettempdir())
        yield graph


COMMANDS: list[Callable[..., None]] = [load, link, watch, merge]
