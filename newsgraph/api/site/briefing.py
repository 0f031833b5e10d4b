"""The pages for a morning's reading: the briefing, clusters, a comparison, and correlations."""

from contextlib import suppress
from datetime import date
from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import Field

from newsgraph.api.common import AppExecutors, Router, form_of
from newsgraph.api.routes.clusters import ClusterParams, page_of
from newsgraph.api.routes.signals import MAX_ENTITIES, MAX_TABLE, CompareParams, PeriodParams, correlations
from newsgraph.api.site.rendering import page
from newsgraph.api.site.searching import form_page, identified
from newsgraph.core.errors import BadInput, NotFound
from newsgraph.core.records import Json
from newsgraph.display.briefing import MAX_PLOTS
from newsgraph.library import Graph
from newsgraph.queries.dates import minute_of
from newsgraph.queries.timelines import today
from newsgraph.queries.trends import latest_day

router = Router()

_WEEK, _STORIES, _FORECAST_FROM = 7, 5, 56
_HUES = 8


class _Watched(PeriodParams):
    entity: list[str] = Field([], max_length=MAX_ENTITIES)


class _Compared(CompareParams):
    entity: list[str] = Field([], max_length=_HUES + 1)  # one field may be blank


def _with_entities(graph: Graph, wanted: PeriodParams, shown: Json) -> list[str]:
    """Their ids. The form shows their names."""
    shown["named"] = {it["id"]: it for it in (identified(graph, each) for each in wanted.entity if each.strip())}
    shown["asked"]["entity"] = ids = list(shown["named"])
    return ids


@router.queued("/briefing", "analysis")
def briefing(graph: Graph, wanted: Annotated[_Watched, Query()]) -> Response:
    shown: Json = {"asked": wanted.model_dump(), "named": {}, "digest": None}

    def fill() -> Json:
        if not (ids := _with_entities(graph, wanted, shown)):
            return {}
        last = minute_of(wanted.until, "until", end=True).toordinal() if wanted.until else latest_day(graph.store)
        since = date.fromordinal(max((last or today()) - _WEEK + 1, 1)).isoformat()
        return {"digest": graph.digest(ids, **{"since": since, **wanted.options()}, limit=_STORIES, dry_run=True)}

    return form_page("briefing", shown, fill)


@router.queued("/compare", "analysis")
def compare(graph: Graph, wanted: Annotated[_Compared, Query()]) -> Response:
    shown: Json = {"asked": wanted.model_dump(), "named": {}, "found": None, "forecast": [], "most": _HUES}

    def fill() -> Json:
        if not (ids := _with_entities(graph, wanted, shown)):
            return {}
        found = graph.compare(ids, **wanted.options())
        with suppress(BadInput):  # too few days
            since = date.fromordinal(
                max(date.fromisoformat(found["until"] or "0001-01-01").toordinal() - _FORECAST_FROM, 1)
            )
            shown["forecast"] = graph.series(
                ids, since=since, until=found["until"], subsidiaries=wanted.subsidiaries, forecast=True
            )
        return {"found": found}

    return form_page("compare", shown, fill)


@router.queued("/clusters", "analysis")
def clusters(graph: Graph, wanted: Annotated[ClusterParams, Query()]) -> Response:
    asked = {"since": wanted.since, "until": wanted.until, "min_stories": wanted.min_stories}
    return form_page("clusters", {"asked": asked}, lambda: dict(page_of(graph, wanted)))


@router.queued("/clusters/{id:id}", "analysis")
def cluster(graph: Graph, id: str) -> Response:
    return page("cluster", {"cluster": graph.cluster(id)})


@router.api_route("/correlate", methods=["GET", "POST"])
async def correlate(request: Request, executors: AppExecutors) -> Response:
    form = await form_of(request, MAX_TABLE)
    asked = {name: form.get(name, "") for name in ("table", "time_zone", "day_ends", "date_order")}
    shown: Json = {"asked": asked, "found": None, "error": None, "most": MAX_PLOTS}
    if request.method == "POST":
        options = {name: value for name, value in asked.items() if value and name != "table"}
        try:
            shown["found"] = await executors.run("bulk", correlations, asked["table"].encode(), options)
        except (BadInput, NotFound) as error:
            return page("correlate", shown | {"error": str(error)}, 422)
    return page("correlate", shown)
