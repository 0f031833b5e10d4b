from datetime import date, timedelta
from xml.etree import ElementTree

import numpy as np
import pyarrow.parquet as pq
import pytest

from newsgraph.core.errors import BadInput
from newsgraph.display.briefing import verdict
from newsgraph.graph.store.ids import key_of
from newsgraph.ingest.options import ReadOptions
from newsgraph.ingest.own_series import read_series
from newsgraph.io.sources import Source

DAYS = [date(2023, 1, 2) + timedelta(day) for day in range(364)]


def columns(rows, *names):
    return [tuple(map(row.get, names)) for row in rows]


@pytest.fixture
def year(graph, wire):
    """Acme's daily counts, with quiet weekends. They go straight into the rollups, which are all that is read."""
    counts = np.random.default_rng(0).poisson([4 if day.weekday() > 4 else 20 for day in DAYS])
    rows = [
        (key, day.toordinal(), n)
        for day, n in zip(DAYS, counts.tolist(), strict=True)
        for key in (0, key_of(graph.store, "acme"))
    ]
    with graph.store.write() as transaction:
        transaction.db.executemany("INSERT INTO rollups VALUES (?1, ?2, ?3, ?3, ?3, 0, 0, 0, 0, 0)", rows)
    return counts


def test_a_series_has_its_empty_days_and_shares_that_add_up(graph, wire):
    story = "Acme and Bolt have opened a new factory for anvils in the north of the country."
    wire("a", story, "2024-03-01", tone=1)
    wire("copy", story, "2024-03-01", tone=1)
    wire("b", "Acme fell.", "2024-03-01", tone=-1)
    wire("c", "Bolt rose.", "2024-03-04")
    wire("undated", "Acme is.")
    rows = graph.series("acme", "Bolt")
    assert columns(rows[:2], "entity", "date", "articles", "stories", "share", "tone") == [
        ("acme", "2024-03-01", 3, 2, 0.6, 0.2),
        ("acme", "2024-03-02", 0, 0, None, None),
    ]
    assert columns(rows[4::3], "entity", "share") == [("bolt", 0.4), ("bolt", 1)]
    assert columns(graph.series(["bolt"], unit="week"), "date", "articles") == [("2024-02-26", 2), ("2024-03-04", 1)]
    assert graph.series("acme", "bolt", time_zone="Europe/London") == rows  # which is counted article by article
    assert columns(graph.compare("acme", "bolt", since="2024-03-03")["entities"], "share", "earlier_share") == [
        (0, 0.6),
        (1, 0.4),
    ]


def test_a_day_ends_at_the_markets_close_in_summer_and_winter(graph, wire):
    for time in ("08T20:59", "08T21:00", "11T19:59", "11T20:00"):  # the clocks changed on the 10th
        wire(time, "Acme spoke.", f"2024-03-{time}Z")
    wire("no time", "Acme wrote.", "2024-03-10")
    rows = graph.series("acme", time_zone="America/New_York", day_ends="16:00")
    assert columns(rows, "date", "articles") == [(f"2024-03-{day:02}", 1) for day in range(8, 13)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"time_zone": "../etc"}, "such as America/New_York"),
        ({"day_ends": "4pm"}, "such as 16:00"),
        ({"unit": "hour"}, "day, week, month"),
        ({"forecast": True}, "14 days"),
        ({"since": "0001", "until": "9999"}, "more than 500,000 days"),
    ],
)
def test_a_series_that_makes_no_sense(graph, wire, options, cause):
    wire("a", "Acme spoke.", "2024-03-01")
    with pytest.raises(BadInput, match=cause):
        graph.series("acme", **options)


def test_a_forecast_knows_weekends_and_uses_only_earlier_days(graph, year):
    rows = graph.series("acme", since=DAYS[100], forecast=True)
    past, coming = rows[:-7], rows[-7:]
    assert columns(coming[:1], "date", "articles", "outside") == [("2024-01-01", None, None)]
    assert [17 < row["forecast"] < 23 for row in coming] == [True] * 5 + [False] * 2
    assert 0.14 < np.mean([row["outside"] for row in past]) < 0.26
    earlier = graph.series("acme", since=DAYS[100], until=DAYS[199], forecast=True, days=1)[-1]
    assert columns([earlier], "date", "forecast", "high") == columns([past[100]], "date", "forecast", "high")


def table(**columns):
    return [
        {"entity": "Acme", "date": day, **{name: it[at] for name, it in columns.items()}} for at, day in enumerate(DAYS)
    ]


def test_news_helps_only_where_it_comes_first_and_adds_to_the_past(graph, year):
    noise = np.random.default_rng(1).normal(size=(3, len(year)))
    weekly = [day.weekday() > 4 for day in DAYS] * np.array(-9) + noise[0]
    led, echo = (np.roll(year, lag) / 4 + noise[2] for lag in (2, -1))
    rows = graph.correlate(table(led=led, echo=echo, weekly=weekly, walk=noise[1].cumsum()), lags=3)
    assert columns([row for row in rows if row["helps"]], "entity", "signal", "target", "lag") == [
        ("acme", "articles", "led", 2)
    ]
    found = {(row["target"], row["lag"]): row for row in rows}
    assert found["led", 2]["r"] == pytest.approx(np.corrcoef(year[:-2], led[2:])[0, 1], abs=0.001)
    assert found["echo", -1]["low"] > 0.5 and found["walk", 1]["low"] < 0 < found["walk", 1]["high"]
    assert "does not help" in verdict([row for row in rows if row["target"] == "weekly"])


def test_the_news_of_days_without_a_row_counts_for_the_next_row(graph, year):
    mondays = [
        np.mean(year[max(at - 2, 0) : at + 1]) if day.weekday() == 0 else year[at] for at, day in enumerate(DAYS)
    ]
    rows = [row for row in table(close=np.array(mondays, float)) if row["date"].weekday() < 5]
    assert columns(graph.correlate(rows, lags=0), "r", "gain") == [(1, None)]
    weeks = [{"entity": "acme", "date": DAYS[at + 4], "sales": int(year[at : at + 7].sum())} for at in range(0, 364, 7)]
    assert columns(graph.correlate(weeks, lags=0), "unit", "r") == [("week", 1)]


def test_a_table_as_a_spreadsheet_saves_it(file):
    content = "\ufeffCompany;Date;Net Sales;Note\r\n"
    content += "Acme;01.02.2024;-1.234,5 €;x\r\nAcme;13.02.2024;(7);y\r\nAcme;14.02.2024;n/a;\r\n"
    days = date(2024, 2, 1).toordinal(), date(2024, 2, 13).toordinal()
    assert read_series(Source(file("own.csv", content)), ReadOptions()) == {
        "Acme": {"Net Sales": dict(zip(days, (-1234.5, -7), strict=True))}
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("entity,date,x\nacme,2023-05-01,1\nacme,2023-05-01,2\n", "line 3: 'acme' has an earlier row"),
        ("entity,date,x\nacme,2023-05-01,1\nacme,2023-05-02,2\nacme,2023-05-03,lots\n", "line 4: x must be a number"),
        ("entity,date,x\nacme,2023-05-01,high\n", "no column of numbers"),
        ("entity,date,x\nacme,2023-05-01,1\nACME,2023-05-01,2\n", "under another name too"),
        ("entity,x\nacme,1\n", "needs the columns entity and date"),
        ("entity,date,x\nacme,1999-05-01,1\n", "no series has 8"),
    ],
)
def test_a_table_that_cannot_be_used(graph, year, file, content, cause):
    with pytest.raises(BadInput, match=cause):
        graph.correlate(file("own.csv", content))


def test_the_commands_write_parquet_and_a_plot(graph, year, run, file):
    run("series", "acme", "--forecast", "--out", "acme.parquet")
    written = pq.read_table("acme.parquet")
    assert written["date"][0].as_py() == DAYS[0] and written["articles"].to_pylist()[:-7] == year.tolist()
    own = file("own.jsonl", [row | {"date": str(row["date"])} for row in table(**{"<b>": np.roll(year, 1).tolist()})])
    assert "helps to forecast 1 of 1" in run("correlate", own, "--plot", "plot.svg").stderr
    assert "articles and <b>" in "".join(ElementTree.parse("plot.svg").getroot().itertext())
