"""The commands for the care of a database."""

from collections.abc import Callable
from typing import Annotated

from typer import Option

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db
from newsgraph.cli.output import note
from newsgraph.cli.progress import progress_shown
from newsgraph.cli.summaries import tally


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
    listed = tally(moved)
    note(f"Restored {listed}." if undo else f"Removed {listed}. The same command with --undo brings it back.")


COMMANDS: list[Callable[..., None]] = [remove]
