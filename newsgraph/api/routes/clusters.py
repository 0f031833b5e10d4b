"""The stories that report one happening."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import Field
from typing_extensions import TypedDict

from newsgraph.api.common import AppExecutors, Offset, Router, json_response, next_cursor
from newsgraph.api.lists import CSV, MAX_PAGE, PAGE, Params, Sheet, csv_file, csv_reply
from newsgraph.display.tables import CLUSTER_COLUMNS, cluster_row
from newsgraph.library import Graph
from newsgraph.queries.types.articles import Cluster, ClusterPage

router = Router(tags=["clusters"])

_SHEET = Sheet("clusters", CLUSTER_COLUMNS, cluster_row)


class ClusterParams(Params):
    since: str = Field("", description="A year, month, day or time", examples=["2012-04"])
    until: str = Field("", description="It is included")
    min_stories: int = Field(2, ge=1, le=100, description="With 1, those that stand alone are listed too")
    limit: int = Field(PAGE, ge=1, le=MAX_PAGE)
    cursor: Offset = "0"
    format: Literal["json", "csv"] = "json"


class Clusters(TypedDict):
    clusters: list[Cluster]
    next: str | None


def page_of(graph: Graph, wanted: ClusterParams) -> Clusters:
    limit, offset = wanted.limit, int(wanted.cursor)
    found = graph.clusters(
        **wanted.model_dump(include={"since", "until", "min_stories"}), limit=limit + 1, offset=offset
    )
    return {"clusters": found[:limit], "next": next_cursor(wanted.cursor, limit, offset + len(found))}


@router.get("/api/clusters", response_model=Clusters, responses=CSV)
async def clusters(request: Request, executors: AppExecutors, wanted: Annotated[ClusterParams, Query()]) -> Response:
    """The happenings that several stories report: the latest day first, and within a day the largest."""
    found = await executors.run("analysis", page_of, wanted)
    if wanted.format == "csv":
        return csv_reply(request, _SHEET, csv_file(_SHEET, found["clusters"]), found["next"])
    return json_response(found)


@router.queued("/api/clusters/{id:id}", "analysis")
def cluster(graph: Graph, id: str) -> ClusterPage:
    """The cluster of the article with this id."""
    return graph.cluster(id)
