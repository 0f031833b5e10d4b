"""The command for aspects."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from newsgraph.cli.opening import check_paths, working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption
from newsgraph.cli.output import note, print_rows
from newsgraph.cli.reports import RELINK
from newsgraph.display.wording import counted

_COLUMNS = "aspect", "positive", "neutral", "negative", "seeds"


def aspects(
    entity: Annotated[str | None, Argument(metavar="[ID_OR_NAME]", help="Only in articles about this entity.")] = None,
    given: Annotated[
        list[str] | None, Option("--set", metavar="ASPECT=SEED,SEED", help="Replace the list. Repeat for each aspect.")
    ] = None,
    file: Annotated[Path | None, Option(metavar="PATH", help="Replace it with a table of aspect and seeds.")] = None,
    exact: Annotated[bool, Option("--exact", help="Match only the seeds, and no word of like meaning.")] = False,
    clear: Annotated[bool, Option("--clear", help="Leave no aspects.")] = False,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Name the aspects that you follow, such as price or battery, or count what articles say of them."""
    changes = bool(given) + bool(file) + clear
    if changes + bool(entity) > 1:
        raise BadParameter("give only one of an entity, --set, --file and --clear")
    if exact and not (given or file):
        raise BadParameter("--exact goes with --set or --file")
    seeds: dict[str, list[str]] = {}
    for name, _, words in (each.partition("=") for each in given or ()):
        seeds.setdefault(name, []).append(words)
    check_paths([file] if file else [])
    with working_on(db, create=bool(given or file)) as (graph, _):
        if changes:
            graph.set_aspects(file or seeds, exact=exact)
        rows = graph.aspects(entity)
    if changes:
        note(f"The list now has {counted(len(rows), 'aspect')}. {RELINK}.")
        return
    print_rows(({**row, "seeds": ", ".join(row["seeds"])} for row in rows), format, _COLUMNS, as_json=rows)
    if not rows:
        note("There are no aspects yet. Name some: newsgraph aspects --set price=cost,expensive --set battery")
