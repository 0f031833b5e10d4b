"""The command that writes the graph to files."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from newsgraph.cli.opening import working_on
from newsgraph.cli.options import DEFAULT_DB, Db
from newsgraph.cli.output import note


def export(
    path: Annotated[Path, Argument(metavar="PATH", help="The file or folder to make.")],
    format: Annotated[
        str | None,
        Option(metavar="NAME", help="csv, parquet or neo4j-admin for a folder. A file's suffix tells its own."),
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write the graph to files for other tools.

    For example: export graph.graphml, or export tables --format parquet
    """
    with working_on(db) as (graph, progress):
        files = graph.export(path, format, progress=progress)
    note(f"Wrote {', '.join(file.name for file in files)} in {path}." if path.is_dir() else f"Wrote {path}.")
