"""The commands that change the graph: load, link and remove."""

import io
import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db, Encoding, Format, IdPrefix, Origin, Shape, Update
from newsgraph.cli.output import Row, counted, note, print_json, print_rows
from newsgraph.cli.progress import progress_shown

if TYPE_CHECKING:
    from newsgraph.ingest.report import LinkReport, LoadReport, Report
    from newsgraph.library import Graph

_PATHS = "Files, folders, or - for standard input."


def load(
    paths: Annotated[list[str], Argument(metavar="PATH...", help=_PATHS)],
    db: Db = DEFAULT_DB,
    origin: Origin = None,
    id_prefix: IdPrefix = "",
    update: Update = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Load entities, aliases and edges.

    Reads Wikidata JSON dumps and tables (CSV, TSV, JSON Lines, Parquet), packed or not. A table's columns say what it
    holds: id and name for entities, id and alias for aliases, source, type and target for edges.
    """
    from newsgraph.ingest.sources import find_sources

    find_sources(paths, encoding)  # a mistyped path makes no database
    with newsgraph.open(db) as graph, progress_shown() as progress:
        report = graph.load(
            paths, origin=origin, id_prefix=id_prefix, update=update, encoding=encoding, progress=progress
        )
    finish(load_summary(report), report)


def link(
    paths: Annotated[list[str] | None, Argument(metavar="[PATH]...", help=_PATHS)] = None,
    text: Annotated[str | None, Option(help="Link this text instead, and show the result.")] = None,
    db: Db = DEFAULT_DB,
    out: Annotated[str | None, Option(metavar="FILE", help="Also write the records here, or to - for stdout.")] = None,
    store: Annotated[bool, Option(help="Keep the articles and their links in the graph.")] = True,
    only: Annotated[str, Option(metavar="STAGES", help="Run these stages, joined by commas.")] = "links",
    workers: Annotated[int | None, Option(min=1, metavar="N", help="Processes. Default: every core.")] = None,
    origin: Origin = None,
    id_prefix: IdPrefix = "",
    update: Update = False,
    encoding: Encoding = "utf-8",
    format: Shape = Format.table,
) -> None:
    """Link the names in articles to the graph.

    Reads tables (JSON Lines, CSV, TSV, Parquet) with a column named text, and optionally id, title, url, published,
    author, source and language.
    """
    from newsgraph.ingest.sources import find_sources

    if (text is None) == (not paths):
        raise BadParameter("give either files of articles or --text")
    find_sources(paths or (), encoding)
    shown = io.BytesIO() if text is not None and out is None else None
    with _opened(db, store) as graph, progress_shown() as progress:
        report = graph.link(
            paths or [{"text": text}],
            out=out or shown,
            store=store,
            only=[stage.strip() for stage in only.split(",")],
            workers=workers,
            origin=origin,
            id_prefix=id_prefix,
            update=update,
            encoding=encoding,
            progress=progress,
        )
    if shown and report.articles:
        print_record(json.loads(shown.getvalue()), format)
    finish(link_summary(report, store), report)


def remove(
    article: Annotated[str | None, Option(metavar="ID", help="An article, with its mentions.")] = None,
    entity: Annotated[str | None, Option(metavar="ID", help="An entity, with its edges and links.")] = None,
    origin: Annotated[str | None, Option(metavar="NAME", help="All that came from one source.")] = None,
    undo: Annotated[bool, Option("--undo", help="Bring back what was removed.")] = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Remove an article, an entity or a source.

    A removed article or entity stays out when a later file has it again.
    """
    with newsgraph.open(db, create=False) as graph, progress_shown():
        moved = graph.remove(article=article, entity=entity, origin=origin, undo=undo)
    nouns = {"entities": "entity", "aliases": "alias", "edges": "edge", "articles": "article"}
    listed = ", ".join(counted(count, nouns[kind]) for kind, count in moved.items()) or "nothing"
    note(f"Restored {listed}." if undo else f"Removed {listed}. The same command with --undo brings it back.")


@contextmanager
def _opened(db: Path, store: bool) -> Iterator["Graph"]:
    """A run that stores nothing makes no database either."""
    from newsgraph.graph.store import Store

    if store or Store.exists(db):
        with newsgraph.open(db) as graph:
            yield graph
        return
    note(f"There is no newsgraph database in {db}. Check --db, or make one with `load`.")
    with tempfile.TemporaryDirectory() as scratch, newsgraph.open(scratch) as graph:
        graph.rejects_folder = Path(tempfile.gettempdir())
        yield graph


def print_record(record: Row, format: Format) -> None:
    if format is Format.json:
        print_json(record)
        return
    names = {entity["id"]: entity["name"] for entity in record["entities"]}
    columns = ["text", "start", "end", "type", "entity", "name", "score"]
    mentions = [mention | {"name": names.get(mention["entity"])} for mention in record["mentions"]]
    print_rows([{column: mention[column] for column in columns} for mention in mentions], format, columns)


def load_summary(report: "LoadReport") -> str:
    loaded = [counted(report.entities, "entity"), counted(report.aliases, "alias"), counted(report.edges, "edge")]
    asides = _asides({"unchanged": report.unchanged, "without an English name": report.skipped}, report)
    return f"Loaded {loaded[0]}, {loaded[1]} and {loaded[2]} in {report.seconds:.1f} s{asides}."


def link_summary(report: "LinkReport", stored: bool) -> str:
    fates = {fate: getattr(report, fate) for fate in ("new", "corrected", "relinked", "unchanged")}
    rate = f" ({report.words / report.seconds:,.0f} words/s)" if report.words > 100_000 else ""
    return (
        f"Linked {report.linked:,} of {counted(report.mentions, 'name')} in {counted(report.articles, 'article')} "
        f"in {report.seconds:.1f} s{rate}{_asides(fates, report)}{'' if stored else '; nothing stored'}."
    )


def _asides(counts: dict[str, int], report: "Report") -> str:
    counts = counts | {"kept out as removed": report.removed, "rejected": report.rejected}
    listed = ", ".join(f"{count:,} {fate}" for fate, count in counts.items() if count)
    return f"; {listed}" if listed else ""


def finish(summary: str, report: "Report") -> None:
    note(summary)
    if report.rejects:
        copies = f", and the rejected rows in {report.rejects}" if any(report.rejects.iterdir()) else ""
        note(f"Every cause is in {report.rejects}.log{copies}")
        raise Exit(1)


COMMANDS: list[Callable[..., None]] = [load, link, remove]
