"""The commands by which a person corrects and extends the graph."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import newsgraph
from newsgraph.cli.opening import working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Effort, Encoding, Format, FormatOption, Workers, words
from newsgraph.cli.output import Row, note, print_rows, printable
from newsgraph.display.wording import counted

if TYPE_CHECKING:
    from newsgraph.queries.types.upkeep import UnknownName

Names = Annotated[list[str], Argument(metavar="NAME...", help="As `review unknown` lists them, or provisional ids.")]
Type = Annotated[str | None, Option(metavar="KIND", help="person, organization, location, product or other.")]


def review_unknown(
    limit: Annotated[int, Option(min=1, metavar="N", help="How many names.")] = 20,
    type: Type = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """List the names that the graph lacks, the most written about first."""
    with working_on(db) as (graph, _):
        names = graph.unknown(limit, type=type)
    if format is not Format.table:
        print_rows(map(_flat, names), format, as_json=names)
    else:
        for name in map(_flat, names):
            unsure = "; unsure: it may be in the graph" if name["maybe"] else ""
            print(printable(f"{name['name']}  ({name['type']}; {counted(name['stories'], 'story')}{unsure})"))
            for label in filter(name.get, ("aliases", "namesakes", "maybe", "around", "example")):
                print(printable(f"  {label:<10} {name[label]}"))
    note("`newsgraph review accept NAME` adds one to the graph." if names else "No article has an unknown name.")
    if any(name["maybe"] for name in names):
        note("With `--as ID`, it makes an unsure one a name of an entity that the graph has.")


def _flat(name: "UnknownName") -> Row:
    return {column: name.get(column) for column in ("name", "type", "stories", "articles", "mentions")} | {
        "aliases": ", ".join(name["aliases"]),
        "namesakes": ", ".join(name["namesakes"]),
        "around": ", ".join(entity["name"] for entity in name["around"]),
        "example": name["examples"][0]["excerpt"],
        "maybe": " or ".join(f"{entity['name']} ({entity['id']})" for entity in name["maybe"]),
    }


def review_accept(
    names: Names,
    type: Type = None,
    description: Annotated[str | None, Option(metavar="TEXT", help="What the new entity is.")] = None,
    entity: Annotated[
        str | None, Option("--as", metavar="ID", help="The entity that it means, or `new` for a namesake.")
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Make an unknown name or a provisional entity an entity of your own, and link its earlier mentions."""
    with working_on(db) as (graph, progress):
        report = graph.accept(*names, type=type, description=description, entity=entity, progress=progress)
    print(*map(printable, report.entities), sep="\n")
    note(f"Accepted {counted(report.decisions, 'name')}; {_changed(report.changed)}.{_undoing(report.decisions)}")


def review_dismiss(names: Names, db: Db = DEFAULT_DB) -> None:
    """Keep an unknown name off the list, and its provisional entity out of the graph."""
    with working_on(db) as (graph, progress):
        report = graph.dismiss(*names, progress=progress)
    note(f"Dismissed {counted(report.decisions, 'name')}.{_undoing(report.decisions)}")


def review_split(
    id: Annotated[str, Argument(metavar="ID", help="A provisional entity.")],
    name: Annotated[str | None, Option("--name", metavar="NAME", help="A name of it that means another.")] = None,
    articles: Annotated[
        list[str] | None, Option("--article", metavar="ID", help="An article that means a namesake. May be repeated.")
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Part a provisional entity that is two."""
    with working_on(db) as (graph, _):
        report = graph.split(id, name=name, articles=articles or ())
    note(f"Split {printable(id)}.{_undoing(report.decisions)}")


def review_edge(
    head: Annotated[str, Argument(metavar="HEAD", help="An entity's id or name.")],
    relation: Annotated[str, Argument(metavar="TYPE", help="Such as ACQUIRED.")],
    tail: Annotated[str, Argument(metavar="TAIL", help="An entity's id or name.")],
    holds: Annotated[bool, Option("--accept/--reject", help="Let it feed linking, or keep it out of the graph.")],
    db: Db = DEFAULT_DB,
) -> None:
    """Accept or reject one extracted edge, as `facts` lists it."""
    with working_on(db) as (graph, _):
        report = graph.decide_edge(graph.identify(head), relation, graph.identify(tail), holds)
    _note_decided("edge", holds, report.decisions)


def review_event(
    id: Annotated[str, Argument(metavar="ID", help="As `events` lists it.")],
    holds: Annotated[bool, Option("--accept/--reject", help="Mark it as right, or keep it out of the graph.")],
    db: Db = DEFAULT_DB,
) -> None:
    """Accept or reject one event."""
    with working_on(db) as (graph, _):
        report = graph.decide_event(id, holds)
    _note_decided("event", holds, report.decisions)


def _note_decided(what: str, holds: bool, decisions: int) -> None:
    note(f"The {what} is {'accepted' if holds else 'rejected'}{'' if decisions else ' already'}.{_undoing(decisions)}")


def review_export(
    sheet: Annotated[Path, Argument(metavar="FILE", help="A new .csv or .xlsx file.")],
    limit: Annotated[int, Option(min=1, metavar="N", help="How many rows.")] = 100,
    kinds: Annotated[
        list[str] | None, Option("--kinds", metavar="KINDS", help="Only links, edges, names, merges or aliases.")
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write a sheet of the most useful doubts."""
    with working_on(db) as (graph, _):
        counts = graph.export_review(sheet, limit=limit, kinds=words(kinds))
    if not counts:
        note("There is nothing to ask, so no sheet was written.")
        return
    note(
        f"Wrote {', '.join(counted(count, kind) for kind, count in counts.items())} to {sheet}. Answer yes or no under "
        "`present` and `relevant`, or name the `right entity`. Then run `newsgraph review import` on it."
    )


def review_import(
    sheet: Annotated[Path, Argument(metavar="FILE", help="A sheet from `review export`, with answers.")],
    encoding: Encoding = "utf-8",
    db: Db = DEFAULT_DB,
) -> None:
    """Apply a sheet's answers: all, or none if a cell is bad."""
    with working_on(db) as (graph, progress):
        report = graph.import_review(sheet, encoding=encoding, progress=progress)
    note(
        f"Recorded {counted(report.decisions, 'decision')} ({report.unchanged:,} known already, "
        f"{counted(report.unanswered, 'row')} unanswered); {_changed(report.changed)}.{_undoing(report.decisions)}"
    )


def review_list(db: Db = DEFAULT_DB, format: FormatOption = Format.table) -> None:
    """List the decisions, the latest first."""
    with newsgraph.open(db, create=False) as graph:
        print_rows(graph.decisions(), format, ["number", "made", "source", "kind", "decision", "status"])


def review_undo(
    numbers: Annotated[list[int] | None, Argument(metavar="[NUMBER]...", help="As `review list` gives them.")] = None,
    sheet: Annotated[str | None, Option(metavar="FILE", help="Every decision from a sheet of this name.")] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Take back decisions. Default: those of the last import, accept, dismiss, edge or event."""
    with working_on(db) as (graph, progress):
        report = graph.undo(*numbers or (), sheet=sheet, progress=progress)
    note(f"Undid {counted(report.decisions, 'decision')}; {_changed(report.changed)}.")


def relink(
    all: Annotated[bool, Option("--all", help="Read every article.")] = False,
    stale: Annotated[bool, Option("--stale", help="Read only the articles that other models read.")] = False,
    effort: Annotated[
        Effort | None, Option(help="Bring every article to this effort. Default: each keeps its own.")
    ] = None,
    workers: Workers = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Link stored articles again, after a load or with a new model.

    Reads the articles in which a name that was found before may mean a changed entity. Only --all also finds a new
    entity where no name was seen, and follows the slight shift that any load gives to every score. A run that was
    stopped goes on from where it was.
    """
    with working_on(db) as (graph, progress):
        report = graph.relink(all=all, stale=stale, effort=effort, workers=workers, progress=progress)
    note(f"Read {report.read:,} of {counted(report.articles, 'article')}; {_changed(report.changed)}.")


def _undoing(decisions: int) -> str:
    return " `newsgraph review undo` takes that back." if decisions else ""


def _changed(changed: int) -> str:
    return f"the links of {counted(changed, 'article')} changed"
