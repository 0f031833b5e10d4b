"""The command that lists clusters."""

from typing import Annotated

from typer import Argument, BadParameter, Option

from newsgraph.cli.opening import working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption, Limit, Since, Until
from newsgraph.cli.output import note, print_rows, printable
from newsgraph.display.briefing import cluster_details
from newsgraph.display.tables import CLUSTER_COLUMNS, cluster_row
from newsgraph.display.wording import counted


def clusters(
    article: Annotated[
        str | None, Argument(metavar="[ARTICLE]", help="List the articles of this one's cluster.")
    ] = None,
    since: Since = None,
    until: Until = None,
    min_stories: Annotated[int, Option(min=1, metavar="N", help="With 1, those that stand alone are listed too.")] = 2,
    limit: Limit = 20,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """List the happenings that several stories report, the latest day first."""
    if article and (since or until):
        raise BadParameter("give either an article or dates")
    with working_on(db) as (graph, _):
        if article:
            one = graph.cluster(article)
            print_rows(one["headlines"], format, ["published", "id", "source", "title"], as_json=one)
            return
        found = graph.clusters(since=since, until=until, min_stories=min_stories, limit=limit + 1)
    found, more = found[:limit], len(found) > limit
    if format is not Format.table:
        print_rows(map(cluster_row, found), format, CLUSTER_COLUMNS, as_json=found)
        return
    for cluster in found:
        details = " · ".join([counted(cluster["stories"], "story"), *cluster_details(cluster), cluster["id"]])
        print(*map(printable, filter(None, [cluster["title"], details, cluster["summary"]])), sep="\n    ")
    hint = " `newsgraph clusters ID` lists the articles of one." * bool(found)
    note(f"{counted(len(found), 'cluster')}.{' --limit lists more.' * more}{hint}")
