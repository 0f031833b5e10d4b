"""The commands for readers: `recommend` and `reader`."""

from typing import Annotated

from typer import Argument, BadParameter, Option

from newsgraph.cli.opening import working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption, Limit
from newsgraph.cli.output import note, print_rows, printable
from newsgraph.display.wording import counted, dateline

Reader = Annotated[str, Argument(metavar="READER", help="As the reading logs have it.")]


def recommend(
    reader: Reader,
    limit: Limit = 10,
    at: Annotated[str | None, Option(metavar="DATE", help="As it would have at this time.")] = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """List fresh stories for a reader, and say why."""
    with working_on(db) as (graph, _):
        found, is_known = graph.recommend(reader, limit, at=at), graph.reads(reader, limit=1)
    if format is Format.table:
        for each in found:
            lines = each["title"] or each["id"], " · ".join([*dateline(each), each["id"]]), each["why"]
            print(*map(printable, lines), sep="\n    ")
    else:
        print_rows(found, format, ["id", "published", "title", "source", "url", "score", "why"])
    if not is_known:
        note(f"No reads of {reader!r} are stored, so these are the newest and the most read.")


def reader(
    reader: Reader,
    more: Annotated[list[str] | None, Option(metavar="ARTICLE", help="Ask for more like this one.")] = None,
    less: Annotated[list[str] | None, Option(metavar="ARTICLE", help="Ask for less like this one.")] = None,
    erase: Annotated[bool, Option("--erase", help="Delete all their reads for good.")] = False,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """List or erase a reader's reads, or note what they want more or less of."""
    opinions = [(article, action) for action, given in (("more", more), ("less", less)) for article in given or ()]
    if erase and opinions:
        raise BadParameter("--erase goes without --more and --less")
    with working_on(db) as (graph, _):
        if erase:
            note(f"Erased {counted(graph.erase_reader(reader), 'read')}. Your log files and backups still have theirs.")
        elif opinions:
            rows = [{"reader": reader, "article": graph.article(id)["id"], "action": action} for id, action in opinions]
            note(f"Stored {counted(graph.add_reads(rows), 'opinion')}.")
        else:
            print_rows(graph.reads(reader), format, ["time", "action", "article", "title"])
