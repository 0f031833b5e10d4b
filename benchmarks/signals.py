"""How good the forecasts are, and when `correlate` says that the news helps.

    python -m benchmarks.signals STANDARD_GRAPH DATA [dev|test]

The news is the Dow's, at the effort `fast`. Made-up series are set beside each company's real news of one year.
"""

import csv
import sys
from datetime import date
from pathlib import Path

import numpy as np
from scipy.signal import lfilter
from scipy.stats import zscore
from xopen import xopen

from benchmarks.common import copy_of, read
from newsgraph.display.briefing import verdict
from newsgraph.library import Graph

SPLITS = {"dev": ("2024-01-01", "2024-06-30"), "test": ("2024-07-01", "2025-05-25")}
PAIRS, WEEKS = 200, 4


def table(path: Path) -> list[dict[str, str]]:
    with xopen(path) as lines:
        return list(csv.DictReader(lines))


def forecasts(graph: Graph, ids: list[str], since: str, until: str) -> None:
    """From every day, for each of the next seven. The baseline is the mean of that weekday's last four."""
    first, last = (date.fromisoformat(day).toordinal() for day in (since, until))
    days = graph.series(ids, since=date.fromordinal(first - 7 * WEEKS), until=until)
    counts = np.array([row["articles"] for row in days]).reshape(len(ids), -1)
    baseline = np.mean([np.roll(counts, 7 * week, axis=1) for week in range(1, WEEKS + 1)], axis=0)
    cases = []
    for day in range(first - 1, last - 6):
        known, at = date.fromordinal(day), slice(day + 1 - first + 7 * WEEKS, day + 8 - first + 7 * WEEKS)
        rows = [row for row in graph.series(ids, since=known, until=known, forecast=True) if row["articles"] is None]
        made = np.array([[row["forecast"], row["low"], row["high"]] for row in rows]).T.reshape(3, len(ids), 7)
        cases.append([counts[:, at], baseline[:, at], *made])
    for title, ahead in (("the next day", 1), ("the next seven days", 7)):
        real, usual, expected, low, high = np.moveaxis(np.array(cases)[..., :ahead], 1, 0)
        absolute, squared = (1 - (abs(real - expected) ** n).mean() / (abs(real - usual) ** n).mean() for n in (1, 2))
        print(f"{title}: MAE cut by {absolute:.1%}, RMSE by {1 - (1 - squared) ** 0.5:.1%};", end=" ")
        print(f"the intervals hold {((low <= real) & (real <= high)).mean():.1%}")


def made_up(graph: Graph, ids: list[str], until: str, seed: int) -> None:
    """Each pair is a table of its own. A planted signal is the count of articles one to three days earlier."""
    random, since = np.random.default_rng(seed), date.fromordinal(date.fromisoformat(until).toordinal() - 367)
    for title, r, memories in (("unrelated", 0, (0.5, 0.8, 0.95, 1)), ("planted, r = 0.3", 0.3, (0, 0.5, 0.8))):
        helped = 0
        for pair in range(PAIRS):
            news = graph.series(id := ids[pair % len(ids)], since=since, until=until)
            signal = zscore(np.roll([row["articles"] for row in news], random.integers(1, 4)))
            noise = zscore(lfilter([1], [1, -random.choice(memories)], random.normal(size=len(news))))
            values = zip(news[3:], (r * signal + (1 - r * r) ** 0.5 * noise)[3:].tolist(), strict=True)
            found = graph.correlate([{"entity": id, "date": row["date"], "sales": value} for row, value in values])
            helped += any(row["helps"] for row in found)
        print(f"{title}: it helps in {helped} of {PAIRS}")


def prices(graph: Graph, rows: list[dict[str, str]], ids: dict[str, str]) -> None:
    own = [{**row, "ticker": ids[row["ticker"]]} for row in rows]
    for title, options in (
        ("days in UTC", {}),
        ("New York's close", {"time_zone": "America/New_York", "day_ends": 16}),
    ):
        found = graph.correlate(own, **options)
        print(f"prices, {title}: {verdict(found)}", {(it["name"], it["target"]) for it in found if it["helps"]} or "")


def main(standard: str, data: str, split: str = "test") -> None:
    folder = Path(data, "timeseries")
    with copy_of(Path(standard)) as graph:
        news = [row for part in ("train", "dev", "test") for row in read(folder / f"dow.news.{part}.jsonl.gz")]
        graph.link(
            ({name: row[name] for name in ("id", "title", "text")} | {"date": row["time"]} for row in news),
            effort="fast",
        )
        ids = {row["ticker"]: graph.identify(row["company"]) for row in table(folder / "dow.companies.csv.gz")}
        forecasts(graph, list(ids.values()), *SPLITS[split])
        made_up(graph, list(ids.values()), SPLITS[split][1], list(SPLITS).index(split))
        prices(graph, table(folder / "dow.prices.csv.gz"), ids)


if __name__ == "__main__":
    main(*sys.argv[1:])
