"""The commands that maintain a database."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from newsgraph.cli.opening import working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption
from newsgraph.cli.output import note, print_rows
from newsgraph.cli.reports import counted_kinds, relink_advice
from newsgraph.display.wording import counted


def remove(
    article: Annotated[str | None, Option(metavar="ID", help="An article, with its mentions.")] = None,
    entity: Annotated[str | None, Option(metavar="ID", help="An entity, with its edges and links.")] = None,
    origin: Annotated[str | None, Option(metavar="NAME", help="All that came from one source.")] = None,
    undo: Annotated[bool, Option("--undo", help="Bring back what was removed.")] = False,
    purge: Annotated[bool, Option("--purge", help="Erase its text for good, and list the copies that remain.")] = False,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Remove an article, an entity or a source.

    What is removed stays out when a later file has it again.
    """
    if purge and undo:
        raise BadParameter("a purge cannot be undone")
    with working_on(db) as (graph, _):
        if not purge:
            listed = counted_kinds(graph.remove(article=article, entity=entity, origin=origin, undo=undo))
            done = f"Restored {listed}." if undo else f"Removed {listed}. The same command with --undo brings it back."
            note(done + (relink_advice(graph) if article is None else ""))
            return
        report = graph.purge(article=article, entity=entity, origin=origin)
    note(f"Purged {counted_kinds(report.removed) if report.removed else 'what was removed'}.")
    if report.copies:
        note(f"The same story is still in {counted(len(report.copies), 'other article')}:")
    if report.copies or format is not Format.table:
        print_rows(report.copies, format, ["id", "title", "url", "source", "published", "removed"])
    if report.untouched:
        note(f"These were left as they are, and may hold its words: {', '.join(map(str, report.untouched))}")


def check(
    dry_run: Annotated[bool, Option("--dry-run", help="Say what is wrong, and rebuild nothing.")] = False,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Verify the store and all that derives from it, and rebuild the derived parts that are wrong."""
    with working_on(db) as (graph, progress):
        results = graph.check(dry_run=dry_run, progress=progress)
    print_rows((asdict(each) | {"faults": "; ".join(each.faults)} for each in results), format, as_json=results)
    if results[0].state == "faulty":
        note("The store is damaged, so nothing was built from it. Go back to a backup, or load and link again.")
    if any(each.state == "faulty" for each in results):
        raise Exit(1)


def backup(folder: Annotated[Path, Argument(metavar="FOLDER", help="A new folder.")], db: Db = DEFAULT_DB) -> None:
    """Copy the database as it is now, while others go on using it."""
    with working_on(db) as (graph, progress):
        graph.backup(folder, progress=progress)
    note(f"Backed up to {folder}. It is a database too: name it with --db, or copy it back.")
