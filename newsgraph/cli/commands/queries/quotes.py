"""The command that lists who said what."""

from typing import Annotated

from typer import Argument, Option

from newsgraph.cli.opening import working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption, LimitOrAll, Since, Until
from newsgraph.cli.output import note, print_rows
from newsgraph.cli.records import print_quotes
from newsgraph.display.tables import QUOTE_COLUMNS, quote_row
from newsgraph.display.wording import counted


def quotes(
    entity: Annotated[str | None, Argument(metavar="[ID_OR_NAME]", help="Only this speaker's.")] = None,
    words: Annotated[
        str | None, Option("--words", metavar="WORDS", help="The quote has these, written as for `search`.")
    ] = None,
    since: Since = None,
    until: Until = None,
    copies: Annotated[bool, Option("--copies", help="List a quote again for each article that has it.")] = False,
    limit: LimitOrAll = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """List the direct quotations of the stored articles, with their speakers. The latest come first."""
    with working_on(db) as (graph, _):
        found = graph.quotes(entity, words=words, since=since, until=until, copies=copies, limit=limit and limit + 1)
    found, more = found[:limit], len(found) > (limit or len(found))
    if format is Format.table:
        print_quotes(found)
        note(f"{counted(len(found), 'quote')}.{' --limit lists more.' * more}")
    else:
        print_rows(map(quote_row, found), format, QUOTE_COLUMNS, as_json=found)
