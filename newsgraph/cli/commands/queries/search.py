"""The command that searches the articles."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from newsgraph.cli.opening import working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption, Limit, Since, Subsidiaries, Until
from newsgraph.cli.output import note, print_rows, printable
from newsgraph.cli.records import print_articles
from newsgraph.core.errors import BadInput
from newsgraph.display.tables import ARTICLE_COLUMNS
from newsgraph.display.wording import counted, how_many

if TYPE_CHECKING:
    from newsgraph.queries.types.articles import Breakdown, Filters, Listed, Suggestions, Timeline


def search(
    words: Annotated[
        list[str] | None, Argument(help='Words and "phrases", with AND, OR, NOT, ( ), * and title:')
    ] = None,
    db: Db = DEFAULT_DB,
    entity: Annotated[list[str] | None, Option(metavar="ID_OR_NAME", help="It names this entity.")] = None,
    either: Annotated[bool, Option("--either", help="One of the entities is enough.")] = False,
    about: Annotated[bool, Option("--about", help="It is about the entities, and does not only name them.")] = False,
    subsidiaries: Subsidiaries = False,
    naming: Annotated[
        list[str] | None, Option(metavar="ID_OR_NAME", help="It names this one too, whatever the other filters.")
    ] = None,
    topic: Annotated[list[str] | None, Option(metavar="ID_OR_NAME")] = None,
    sentiment: Annotated[str | None, Option(metavar="negative|neutral|positive", help="Towards any --entity.")] = None,
    event: Annotated[
        str | None, Option(metavar="TYPE", help="It reports such an event, with any --entity as a party.")
    ] = None,
    speaker: Annotated[str | None, Option(metavar="ID_OR_NAME", help="It quotes this entity.")] = None,
    picture: Annotated[str | None, Option(metavar="TAG", help="Its lead picture has this tag.")] = None,
    source: Annotated[str | None, Option(metavar="NAME")] = None,
    author: Annotated[str | None, Option(metavar="NAME")] = None,
    language: Annotated[str | None, Option(metavar="CODE_OR_NAME")] = None,
    since: Since = None,
    until: Until = None,
    back_to: Annotated[str | None, Option(metavar="ARTICLE", help="The oldest article to look at.")] = None,
    order: Annotated[str, Option(metavar="newest|relevance", help="Relevance ranks 1,000 at a time.")] = "newest",
    copies: Annotated[bool, Option("--copies", help="List every copy of a story.")] = False,
    clusters: Annotated[bool, Option("--clusters", help="List one article of each cluster.")] = False,
    timeline: Annotated[bool, Option("--timeline", help="Count the articles over time instead.")] = False,
    unit: Annotated[str | None, Option(metavar="day|week|month|year", help="Of the timeline.")] = None,
    breakdown: Annotated[bool, Option("--breakdown", help="Count their entities, topics and so on instead.")] = False,
    like: Annotated[str | None, Option(metavar="ARTICLE", help="List the articles like this one instead.")] = None,
    limit: Limit = 20,
    format: FormatOption = Format.table,
) -> None:
    """Search the stored articles, the newest first."""
    filters: Filters = {"about": about, "topic": topic, "sentiment": sentiment, "source": source, "author": author}
    filters |= {"event": event, "speaker": speaker, "language": language, "since": since, "until": until}
    filters |= {
        "subsidiaries": subsidiaries,
        "either": either,
        "naming": naming,
        "back_to": back_to,
        "picture": picture,
    }
    q = " ".join(words or ())
    if sum(map(bool, (timeline or unit, breakdown, like))) > 1 or (like and (q or entity or any(filters.values()))):
        raise BadInput("choose one of --timeline, --breakdown and --like, and give --like no words or filters")
    with working_on(db) as (graph, _):
        filters["entity"] = list(map(graph.identify, entity or ()))
        filters["naming"] = list(map(graph.identify, naming or ()))
        filters["speaker"] = speaker and graph.identify(speaker)
        if timeline or unit:
            _print_timeline(graph.timeline(q, unit=unit, **filters), format)
        elif breakdown:
            _print_breakdown(graph.breakdown(q, limit=limit, **filters), format)
        elif like:
            _print_hits(similar := graph.similar_articles(like, limit), format)
            note(f"{counted(len(similar), 'similar story')} found.")
        else:
            found = graph.search(q, order=order, limit=limit, copies=copies, clusters=clusters, **filters)
            _print_hits(found["articles"], format)
            note(f"{how_many(found)} found." + " --limit lists more." * bool(found["next"]))
            _print_suggestions(graph.suggestions(q))


def _print_suggestions(offered: "Suggestions") -> None:
    if offered["correction"]:
        note(printable(f"Did you mean: {offered['correction']}"))
    if offered["related"]:
        note(printable(f"Related words: {', '.join(offered['related'])}"))


def _print_hits(articles: list["Listed"], format: Format) -> None:
    print_articles(articles) if format is Format.table else print_rows(articles, format, ARTICLE_COLUMNS)


def _print_timeline(found: "Timeline", format: Format) -> None:
    points, most = found["points"], max((point["articles"] for point in found["points"]), default=0)
    rows = ({**point, "": "█" * round(40 * point["articles"] / (most or 1))} for point in points)
    bar = [""] if points and format is Format.table else []
    print_rows(rows, format, ["period", "articles", "negative", "positive", "tone", *bar], as_json=points)
    if found["undated"] or found["outside"]:
        stray = f"{found['outside']:,} with stray dates (--unit shows those)"
        note(f"Not shown: {found['undated']:,} undated, and {stray}.")
    if not found["counted_all"]:
        note("Only the newest articles were counted. --until reaches earlier ones.")


def _print_breakdown(found: "Breakdown", format: Format) -> None:
    back_to = f" (--back-to {found['back_to']})" if found["back_to"] else ""
    note(printable(f"Of the newest {counted(found['counted'], 'article')}{back_to}:"))
    rows = [{**each, "by": by} for by, listed in found.items() if isinstance(listed, list) for each in listed]
    rows += [{"by": "sentiment", "name": name, "articles": n} for name, n in found["sentiment"].items() if n]
    print_rows(rows, format, ["by", "name", "id", "articles"], as_json=found)
