"""The command that works out authors' topics, and shows them."""

import time
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption, RowsEach
from newsgraph.cli.output import note, print_flat, print_rows, print_sections, printable
from newsgraph.cli.progress import progress_shown
from newsgraph.core.errors import NotFound
from newsgraph.display.wording import counted

if TYPE_CHECKING:
    from newsgraph.library import Graph


def authors(
    author: Annotated[str | None, Argument(metavar="[AUTHOR]", help="Show this one: an id, name or handle.")] = None,
    similar: Annotated[bool, Option("--similar", help="List the authors most like AUTHOR.")] = False,
    articles: Annotated[bool, Option("--articles", help="List others' articles that fit AUTHOR's interests.")] = False,
    topic: Annotated[str | None, Option(metavar="ID_OR_NAME", help="List the leading authors on a topic.")] = None,
    entity: Annotated[str | None, Option(metavar="ID_OR_NAME", help="List the leading authors on an entity.")] = None,
    limit: RowsEach = 10,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Work out every author's topics. With an author, a topic or an entity, show what was found."""
    if sum(each is not None for each in (author, topic, entity)) > 1 or similar + articles > (author is not None):
        raise BadParameter("give one of AUTHOR, AUTHOR --similar, AUTHOR --articles, --topic and --entity")
    with newsgraph.open(db, create=False) as graph:
        if author is not None and (similar or articles):
            print_flat((graph.similar_authors if similar else graph.articles_for)(author, limit), format)
        elif author is not None:
            page = graph.author(author, limit)
            print_sections(page, ["topics", "accounts", "entities", "latest"], format)
            if not page["topics"]:
                note("No topics: `newsgraph authors` has not run since they arrived, or it found too little evidence.")
        elif topic is not None or entity is not None:
            try:
                leaders = graph.leading_authors(topic=topic, entity=entity, limit=limit)
            except NotFound:
                if not entity or not (found := graph.entities(entity, 1)):
                    raise
                note(printable(f"{found[0]['name']} ({found[0]['id']})"))
                leaders = graph.leading_authors(entity=found[0]["id"], limit=limit)
            print_rows(leaders, format)
        else:
            assign_topics(graph, limit, format)


def assign_topics(graph: "Graph", limit: int, format: Format) -> None:
    started = time.perf_counter()
    with progress_shown() as progress:
        report = graph.assign_authors(progress=progress)
    leaders = graph.leading_authors(limit=limit)
    topics_of = ([topic["name"] for topic in graph.author(each["id"], 1)["topics"][:3]] for each in leaders)
    print_flat([{**each, "topics": names} for each, names in zip(leaders, topics_of, strict=True)], format)
    weights = f"learned from {' and '.join(report.learned_from)}" if report.learned_from else "the defaults"
    note(
        f"Gave {counted(report.interests, 'topic')} to {report.with_topics:,} of {counted(report.authors, 'author')} "
        f"in {time.perf_counter() - started:.1f} s. The sources' weights are {weights}."
        if report.authors
        else "There are no authors. `link` articles that have an author, or `load` accounts and follows."
    )
