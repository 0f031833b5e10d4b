"""The commands for topics and authors."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db, Encoding, Format, Shape, check_paths
from newsgraph.cli.output import Row, counted, note, print_json, print_rows, printable
from newsgraph.cli.progress import progress_shown
from newsgraph.cli.reports import finish, load_summary

if TYPE_CHECKING:
    from newsgraph.library import Graph

Limit = Annotated[int, Option(min=1, max=1000, metavar="N", help="Rows of each list.")]


def topics(
    topic: Annotated[str | None, Argument(metavar="[TOPIC]", help="An id or a name. Default: list them all.")] = None,
    limit: Limit = 10,
    db: Db = DEFAULT_DB,
    format: Shape = Format.table,
) -> None:
    """List the topics of the stored articles, or show one with its articles, entities and authors."""
    with newsgraph.open(db, create=False) as graph:
        if topic is not None:
            page = graph.topic(topic, limit)
            _print_page(page, ["latest", "subtopics", "entities", "authors"], format)
        elif format is Format.table:
            rows = [[". " * each["depth"] + each["name"], each["articles"], each["id"]] for each in graph.topics()]
            columns = "topic", "articles", "id"
            print_rows([dict(zip(columns, row, strict=True)) for row in rows], format, columns)
        else:
            print_rows(graph.topics(), format)


def authors(
    author: Annotated[str | None, Argument(metavar="[AUTHOR]", help="Show this one: an id, name or handle.")] = None,
    similar: Annotated[bool, Option("--similar", help="List the authors most like AUTHOR.")] = False,
    articles: Annotated[bool, Option("--articles", help="List others' articles that fit AUTHOR's interests.")] = False,
    topic: Annotated[str | None, Option(metavar="ID_OR_NAME", help="List the leading authors on a topic.")] = None,
    entity: Annotated[str | None, Option(metavar="ID_OR_NAME", help="List the leading authors on an entity.")] = None,
    limit: Limit = 10,
    db: Db = DEFAULT_DB,
    format: Shape = Format.table,
) -> None:
    """Work out every author's topics. With an author, a topic or an entity, show what was found."""
    if sum(each is not None for each in (author, topic, entity)) > 1 or similar + articles > (author is not None):
        raise BadParameter("give one of AUTHOR, AUTHOR --similar, AUTHOR --articles, --topic and --entity")
    with newsgraph.open(db, create=False) as graph:
        if author is not None and (similar or articles):
            found = (graph.similar_authors if similar else graph.articles_for)(author, limit)
            print_rows(found if format is Format.json else _flat(found, format), format)
        elif author is not None:
            page = graph.author(author, limit)
            _print_page(page, ["topics", "accounts", "entities", "latest"], format)
            if not page["topics"]:
                note("No topics: `newsgraph authors` has not run since they arrived, or it found too little evidence.")
        elif topic is not None or entity is not None:
            print_rows(graph.leading_authors(topic=topic, entity=entity and _id_of(graph, entity), limit=limit), format)
        else:
            _assign(graph, limit, format)


def _assign(graph: "Graph", limit: int, format: Format) -> None:
    started = time.perf_counter()
    with progress_shown() as progress:
        report = graph.assign_authors(progress=progress)
    leaders = graph.leading_authors(limit=limit)
    topics_of = ([topic["name"] for topic in graph.author(each["id"], 1)["topics"][:3]] for each in leaders)
    rows = [each | {"topics": names} for each, names in zip(leaders, topics_of, strict=True)]
    print_rows(rows if format is Format.json else _flat(rows, format), format)
    weights = f"learned from {' and '.join(report.learned_from)}" if report.learned_from else "the defaults"
    note(
        f"Gave {counted(report.interests, 'topic')} to {report.with_topics:,} of {counted(report.authors, 'author')} "
        f"in {time.perf_counter() - started:.1f} s. The sources' weights are {weights}."
        if report.authors
        else "There are no authors. `link` articles that have an author, or `load` accounts and follows."
    )


def _id_of(graph: "Graph", entity: str) -> str:
    from newsgraph.graph.store.ids import key_of

    if key_of(graph.store, entity) is None:
        for found in graph.entities(entity, 1):
            note(printable(f"{found['name']} ({found['id']})"))
            return str(found["id"])
    return entity


def _print_page(page: Row, lists: list[str], format: Format) -> None:
    """CSV holds only the first of its lists."""
    if format is Format.json:
        print_json(page)
    elif format is Format.csv:
        print_rows(_flat(page[lists[0]], format), format)
    else:
        print(printable(f"{page['name']} ({page['id']}): {counted(page['articles'], 'article')}"))
        for name in filter(page.get, lists):
            print(f"\n{name.capitalize()}")
            print_rows(_flat(page[name], format), format)


def _flat(rows: list[Row], format: Format) -> list[Row]:
    """With lists as text, and on the screen without the columns that only a program needs."""

    def cell(value: object) -> object:
        if not isinstance(value, list):
            return value
        return "; ".join(each["text"] if isinstance(each, dict) else each for each in value)

    hidden = ("url", "parent", "root") if format is Format.table else ()
    return [{name: cell(value) for name, value in row.items() if name not in hidden} for row in rows]


def train_topics(
    paths: Annotated[
        list[Path] | None, Argument(metavar="[LABELLED]...", help="Articles with a column of labels or topics.")
    ] = None,
    taxonomy: Annotated[
        str | None, Option(metavar="FILE", help="IPTC, IAB, SKOS or your own table. `iptc` goes back to the default.")
    ] = None,
    encoding: Encoding = "utf-8",
    db: Db = DEFAULT_DB,
) -> None:
    """Use your own taxonomy, which needs no labelled articles, or learn topics from articles that you labelled."""
    check_paths([*(paths or ()), *([taxonomy] if taxonomy and taxonomy != "iptc" else [])])
    with newsgraph.open(db) as graph, progress_shown() as progress:
        report = graph.train_topics(*paths or (), taxonomy=taxonomy, encoding=encoding, progress=progress)
    if report.labelled:
        note(
            f"Learned from {counted(report.labelled, 'article')}. On a held-out fifth, the surest topic is right for "
            f"{report.after}%, against {report.before}% before{'' if report.adopted else ', so that was not kept'}."
        )
    if report.adopted or taxonomy or report.from_labels:
        made = ", made of your labels" * report.from_labels
        note(f"{db} now has {counted(report.topics, 'topic')}{made}. `newsgraph relink --stale` applies them.")


def train_authors(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Tables of author and topics.")],
    db: Db = DEFAULT_DB,
) -> None:
    """Learn how to weigh the sources from authors whose topics you know. Short for `load`, and then `authors`."""
    check_paths(paths)
    with newsgraph.open(db, create=False) as graph:
        with progress_shown() as progress:
            loaded = graph.load(paths, progress=progress)
        finish(load_summary(loaded), loaded)
        _assign(graph, 10, Format.table)


COMMANDS: list[Callable[..., None]] = [topics, authors]
TRAINERS: dict[str, Callable[..., None]] = {"topics": train_topics, "authors": train_authors}
