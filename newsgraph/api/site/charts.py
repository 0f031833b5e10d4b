"""The geometry of the charts and of the neighbourhood graph. The templates draw it as SVG."""

from calendar import month_abbr
from datetime import date, timedelta
from functools import partial
from itertools import chain, groupby, zip_longest
from math import cos, pi, sin
from operator import itemgetter

from newsgraph.core.records import Json
from newsgraph.display.wording import heading
from newsgraph.queries.dates import minute_of
from newsgraph.queries.types.articles import Timeline
from newsgraph.queries.types.entities import EntityPage

_FEWEST_BARS = 24  # so that three bars are not each a third of the chart
_TICKS = 4  # dates, as many as a phone has room for
_NEIGHBOURS, _COMPANIONS = 14, 4
_RADIUS_X, _RADIUS_Y = 185, 158


def bars(timeline: Timeline, search: Json) -> Json:
    """Heights are percentages: negative at the bottom, positive at the top, and the rest between."""
    points, unit = timeline["points"], timeline["unit"]
    most, drawn = max(point["articles"] for point in points) or 1, []
    slots = max(len(points), _FEWEST_BARS)
    for number, point in enumerate(points):
        if point["articles"]:
            whole, negative, positive = (round(100 * point[n] / most, 2) for n in ("articles", "negative", "positive"))
            x, label = round((number + 0.5) * slots / len(points) - 0.4, 2), _label(point["period"])
            shape = {"x": x, "whole": whole, "low": negative, "high": positive}
            drawn.append(
                {**point, **shape, "label": "week of " * (unit == "week") + label, **_dates(point["period"], unit)}
            )
    # The first and the last bar counted only what lies within the search's own dates.
    for bar, bound, narrower in zip(drawn[:1] + drawn[-1:], ("since", "until"), (max, min), strict=False):
        minute = partial(minute_of, keyword=bound, end=bound == "until")
        bar[bound] = narrower(bar[bound], search.get(bound) or bar[bound], key=minute)
    return {"slots": slots, "most": most, "bars": drawn, "ticks": _ticks([point["period"] for point in points])}


def lines(rows: list[Json], measure: str, unit: str) -> Json:
    """A line for each entity of a series, on a grid of 100 by 100. With a forecast, its line and its band too."""
    by_entity = [list(own) for _, own in groupby(rows, itemgetter("entity"))]
    values = [row[name] or 0 for row in rows for name in (measure, "high") if name in row]
    top = max(map(abs, values)) or 1
    bottom, step = -top * (measure == "tone"), 100 / len(by_entity[0])

    def y(value: float) -> str:
        return f"{100 * (top - value) / (top - bottom):.1f}"

    def points(own: list[Json], name: str) -> list[str]:
        return [f"{(at + 0.5) * step:.2f} {y(row[name])}" for at, row in enumerate(own) if row.get(name) is not None]

    drawn = [
        {
            "name": own[0]["name"],
            "line": points(own, measure),
            "forecast": points(own, "forecast"),
            "band": points(own, "high") + points(own, "low")[::-1],
            "outside": points([row if row.get("outside") else {} for row in own], measure),
        }
        for own in by_entity
    ]
    periods = [row["date"][: 7 if unit == "month" else None] for row in by_entity[0]]
    return {"top": top, "zero": y(0), "lines": drawn, "ticks": _ticks(periods)}


def _ticks(periods: list[str]) -> list[Json]:
    ticked = sorted({round(tick * (len(periods) - 1) / (_TICKS - 1)) for tick in range(_TICKS)})
    return [{"x": round(100 * (at + 0.5) / len(periods), 2), "label": _label(periods[at])} for at in ticked]


def _dates(period: str, unit: str) -> dict[str, str]:
    last = str(min(date.fromisoformat(period), date.max - timedelta(6)) + timedelta(6)) if unit == "week" else period
    return {"since": period, "until": last}


def _label(period: str) -> str:
    """ "3 Mar 2024", "Mar 2024" or "2024"."""
    year, month, day = [*map(int, period.split("-")), 0, 0][:3]
    return " ".join(str(part) for part in (day, month_abbr[month], year) if part)


def neighbourhood(entity: EntityPage) -> list[Json]:
    """Some neighbours of each kind, and its commonest company in the news, on an ellipse around the origin."""
    kinds: dict[str, list[Json]] = {}
    company, known = {each["id"] for each in entity["co_mentioned"]}, dict[str, Json]()
    edges = entity["relations"]
    if len(edges) > 2 * _NEIGHBOURS:  # with so many to choose from, one story's word does not earn a place
        edges = [edge for edge in edges if not edge["stated"] or edge["properties"]["stories"] > 1]
    for edge in sorted(edges, key=lambda e: (e["stated"], e["type"] == "RELATED_TO", e["entity"]["id"] not in company)):
        if edge["type"] not in ("INSTANCE_OF", "SUBCLASS_OF"):
            line = "stated" if edge["stated"] else "loaded"
            kind = "other" if edge["type"] == "RELATED_TO" else heading(edge)
            notes = [edge["status"]] * (edge["status"] != "current") + ["reported"] * edge["stated"]
            notes += ["now or earlier"] * ("perhaps_past" in edge)
            node: Json = {**edge["entity"], "tie": ", ".join([heading(edge), *notes]), "line": line}
            if known.setdefault(node["id"], node) is node:
                kinds.setdefault(kind, []).append(node)
    others, nodes = kinds.pop("other", []), dict[str, Json]()
    named_with = [
        known.get(each["id"]) or {**each, "tie": "Named with", "line": "company"} for each in entity["co_mentioned"]
    ]
    in_turn = filter(None, chain.from_iterable(zip_longest(*kinds.values())))
    for offered, room in ((in_turn, _NEIGHBOURS - _COMPANIONS), (others, 6), (named_with, _NEIGHBOURS)):
        for node in offered:
            if len(nodes) < room and node["id"] != entity["id"]:
                nodes.setdefault(node["id"], node)
    ordered = sorted(nodes.values(), key=lambda node: (node["line"] == "company", node["tie"]))
    return [node | _position(number, len(ordered)) for number, node in enumerate(ordered)]


def _position(number: int, count: int) -> Json:
    """Half stand on each side, evenly spaced in height, so that no two labels meet."""
    right = (count + 1) // 2
    side, row, rows = (1, number, right) if number < right else (-1, count - 1 - number, count - right)
    height = (2 * row + 1) / rows - 1
    angle = height * pi / 2.6
    x, y = side * _RADIUS_X * cos(angle), _RADIUS_Y * (height + sin(angle)) / 2
    return {"x": round(x), "y": round(y), "side": side}
