"""The command that lists topics, or shows one."""

from typing import Annotated

from typer import Argument

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption, RowsEach
from newsgraph.cli.output import print_rows, print_sections


def topics(
    topic: Annotated[str | None, Argument(metavar="[TOPIC]", help="An id or a name. Default: list them all.")] = None,
    limit: RowsEach = 10,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """List the topics of the stored articles, or show one with its articles, entities and authors."""
    with newsgraph.open(db, create=False) as graph:
        if topic is not None:
            print_sections(graph.topic(topic, limit), ["latest", "subtopics", "entities", "authors"], format)
        elif format is Format.table:
            rows = ({**each, "topic": ". " * each["depth"] + each["name"]} for each in graph.topics())
            print_rows(rows, format, ["topic", "articles", "id"])
        else:
            print_rows(graph.topics(), format)
