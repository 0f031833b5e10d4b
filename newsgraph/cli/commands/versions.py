"""The commands for what later records have replaced."""

from typing import Annotated

from typer import Argument, Option

from newsgraph.cli.opening import working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption, Limit
from newsgraph.cli.output import note, print_rows
from newsgraph.cli.reports import counted_kinds, relink_advice


def versions(
    article: Annotated[str | None, Option(metavar="ID", help="Only of this article.")] = None,
    entity: Annotated[str | None, Option(metavar="ID", help="Only of this entity and its edges.")] = None,
    origin: Annotated[str | None, Option(metavar="NAME", help="Only those that came from this source.")] = None,
    limit: Limit = 20,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """List the articles, entities and edges that were replaced. JSON has their whole records."""
    with working_on(db) as (graph, _):
        found = graph.versions(article=article, entity=entity, origin=origin, limit=limit)
    print_rows(found, format, ["number", "replaced", "kind", "id", "was", "origin"])
    note("`newsgraph restore NUMBER` puts one back." if found else "Nothing was replaced.")


def restore(
    numbers: Annotated[
        list[int] | None, Argument(metavar="[NUMBER]...", help="Default: all that the last command replaced.")
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Put replaced versions back. `versions` lists them."""
    with working_on(db) as (graph, progress):
        restored = graph.restore(*numbers or (), progress=progress)
        advice = relink_advice(graph) if restored.keys() - {"articles"} else ""
    note(f"Restored {counted_kinds(restored)}.{advice}")
