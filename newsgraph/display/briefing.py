"""Clusters, changes, shares and correlations in words."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from newsgraph.display.wording import counted, signed

Row = Mapping[str, Any]

MAX_PLOTS = 120
_SOURCES = 4


def percent(share: float | None) -> str:
    return "" if share is None else "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def period(first: str | None, last: str | None) -> str:
    return " to ".join(dict.fromkeys(day[:10] for day in (first, last) if day)) or "undated"


def cluster_details(cluster: Row) -> list[str]:
    sources, others = ", ".join(cluster["sources"][:_SOURCES]), len(cluster["sources"]) - _SOURCES
    named = [f"{sources} and {counted(others, 'other')}" if others > 0 else sources] if sources else []
    return [period(cluster["first_published"], cluster["last_published"]), *named]


def change_words(change: Row) -> str:
    """To follow its entity's name."""
    value, usual = change["value"], change["usual"]
    if change["measure"] == "tone":
        return f"the tone {'rose' if value > usual else 'fell'} to {signed(value)}, from {signed(usual)} before"
    expected = f"about {usual:.0f}" if usual >= 1 else "under 1"
    return f"{counted(int(value), 'article')} on {change['since']}, where {expected} would be usual"


def scope(digest: Row) -> str:
    if digest["arrived_after"]:
        return f"What has arrived since {digest['arrived_after']}, and what earlier digests have not listed."
    if digest["until"]:
        return f"What was published from {digest['since']} to {digest['until']}."
    return f"What has been published since {digest['since']}{', or has no date' * digest['undated']}."


def rest_of(digest: Row) -> list[Row]:
    """Its entities' sections, without the events and the articles that its briefing has."""
    events = {event["id"] for event in digest["events"]}
    articles = {id for cluster in digest["clusters"] for id in cluster["articles"]}
    sections = (
        {
            **section,
            "events": [event for event in section["events"] if event["id"] not in events],
            "articles": [article for article in section["articles"] if article["id"] not in articles],
        }
        for section in digest["entities"]
    )
    return [each for each in sections if any(each[part] for part in ("articles", "more", "events", "edges"))]


def by_signal(correlations: Iterable[Row]) -> list[list[Row]]:
    """The lags of each signal and series. Those that help come first."""
    each = [list(lags) for _, lags in groupby(correlations, itemgetter("entity", "target", "signal"))]
    return sorted(each, key=lambda lags: not any(row["helps"] for row in lags))


def best_lag(lags: list[Row]) -> Row:
    """The one that helps most, or else that with the strongest correlation."""
    return max(lags, key=lambda row: (row["helps"] and row["gain"], abs(row["r"])))


def verdict(correlations: list[Row]) -> str:
    series, tested, helped = (
        {(row["entity"], row["target"]) for row in correlations if keep(row)}
        for keep in (bool, lambda row: row["gain"] is not None, itemgetter("helps"))
    )
    untested = f" {len(series - tested):,} more could not be tested." * bool(series - tested)
    if not tested:
        return "Whether the news helps could not be tested: that takes a lag of 1 or more, and some 60 rows."
    if not helped:
        which = f"any of the {len(tested):,}" if len(tested) > 1 else "the"
        return f"The news does not help to forecast {which} series, beyond its own past.{untested}"
    gain = max(row["gain"] for row in correlations if row["helps"])
    which = f"{len(helped):,} of {len(tested):,}"
    opening = "The news adds almost nothing: it helps" if 10 * len(helped) < len(tested) else "The news helps"
    return f"{opening} to forecast {which} series, with up to {gain:.0%} less squared error.{untested}"


FILTERS = (percent, period, cluster_details, change_words, scope, rest_of, by_signal, best_lag, verdict)
