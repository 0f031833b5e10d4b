"""The commands that ask questions in Cypher."""

import json
import sys
from collections.abc import Callable
from typing import Annotated

from typer import Argument, BadParameter, Option

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db, Format, Shape
from newsgraph.cli.output import print_rows
from newsgraph.cli.progress import progress_shown


def query(
    cypher: Annotated[str, Argument(metavar="CYPHER", help="A query that only reads, or - for standard input.")],
    param: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="The value of $NAME: JSON, or else plain text.")
    ] = None,
    db: Db = DEFAULT_DB,
    format: Shape = Format.table,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Stop the query after this long.")] = 30,
    max_memory: Annotated[int, Option(metavar="MB", help="Stop the query when it takes more memory.")] = 1024,
    max_rows: Annotated[int, Option(metavar="N", help="Cut the answer here, and say so.")] = 10_000,
) -> None:
    """Ask the graph a question in Cypher.

    For example: MATCH (a)-[:ACQUIRED]->(b) RETURN a.name, b.name
    """
    text, parameters = sys.stdin.read() if cypher == "-" else cypher, dict(map(_parameter, param or ()))
    with newsgraph.open(db, create=False) as graph, progress_shown() as progress:
        rows = graph.query(
            text, parameters, timeout=timeout, max_memory=max_memory, max_rows=max_rows, progress=progress
        )
    print_rows(list(rows), format, rows.columns)


def _parameter(given: str) -> tuple[str, object]:
    name, equals, value = given.partition("=")
    if not equals:
        raise BadParameter(f"write NAME=VALUE, not {given!r}", param_hint="--param")
    try:
        return name, json.loads(value, parse_constant=str)  # Infinity and NaN are names
    except (ValueError, RecursionError):
        return name, value


COMMANDS: list[Callable[..., None]] = [query]
