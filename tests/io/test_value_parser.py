import pytest

from newsgraph.core.errors import BadInput
from newsgraph.io.value_parser import ValueParser
from tests.ingest.helpers import stored


@pytest.mark.parametrize(
    ("written", "meant"),
    {
        "2019": "2019",
        "2019-03": "2019-03",
        "March 2019": "2019-03",
        "20190331": "2019-03-31",
        "31.03.19": "2019-03-31",
        "3/31/2019 9:05 PM": "2019-03-31T21:05:00",
        "2019/3/31": "2019-03-31",
        "Sunday, 31st March 2019": "2019-03-31",
        "Sept. 3, 2019": "2019-09-03",
        "31-Mar-19": "2019-03-31",
        "March 31, 2019 at 12:30 a.m.": "2019-03-31T00:30:00",
        "2019-03-31 09:30:00 UTC": "2019-03-31T09:30:00Z",
        "Sun, 31 Mar 2019 11:30:00 +0200": "2019-03-31T09:30:00Z",
        "Sun Mar 31 09:30:00 +0000 2019": "2019-03-31T09:30:00Z",
        "1554024600": "2019-03-31T09:30:00Z",
        "1501011200": "2017-07-25T19:33:20Z",
        "1501011200000": "2017-07-25T19:33:20Z",
        "March 31, 2024 9:30 PM EST": "2024-04-01T02:30:00Z",
        "July 1, 2024 9:30 p.m. ET": "2024-07-02T01:30:00Z",
        "Sun, 31 Mar 2024 00:30:00 JST": "2024-03-30T15:30:00Z",
        "Sun, 31 Mar 2024 09:30:00 -0000": "2024-03-31T09:30:00Z",
        "Sun Mar 31 2024 21:30:00 GMT+0200 (Central European Summer Time)": "2024-03-31T19:30:00Z",
        "Sun Mar  3 09:30:00 PST 2019": "2019-03-03T17:30:00Z",
        "Sun Mar 31 09:30:00 2019": "2019-03-31T09:30:00",
        "31.03.2024 09:30 UTC-3:30": "2024-03-31T13:00:00Z",
        "2024-03-31 09:30:00 +0200 CEST": "2024-03-31T07:30:00Z",
        "202403312130": "2024-03-31T21:30:00",
        "20240331213005": "2024-03-31T21:30:05",
        "20240331T213005Z": "2024-03-31T21:30:05Z",
        "2024-03-31-05:00": "2024-03-31",
        "N/A": None,
        "0000-00-00": None,
    }.items(),
)
def test_spellings_of_a_date(written, meant):
    assert ValueParser().parse_date(written, "date") == meant


@pytest.mark.parametrize("written", ["2019-02-30", "31/31/2019", "yesterday", "43555", "20240331123"])
def test_what_is_no_date_is_refused(written):
    with pytest.raises(BadInput, match="must be a date"):
        ValueParser().parse_date(written, "date")


def test_a_zone_with_several_meanings_is_refused():
    with pytest.raises(BadInput, match="the time zone IST"):
        ValueParser().parse_date("Sun, 31 Mar 2024 00:30:00 IST", "date")


@pytest.mark.parametrize(("later", "meant"), [("13/02/2024", "2024-02-01"), ("02/13/2024", "2024-01-02")])
def test_the_column_settles_day_and_month(graph, file, later, meant):
    graph.link(file("a.csv", f"text,date\nOne,01/02/2024\nTwo,\nThree,{later}\n"))
    assert stored(graph, "text, published") == [("One", meant), ("Two", None), ("Three", "2024-02-13")]


def test_day_and_month_are_never_guessed(graph, file):
    path = file("a.csv", "text,date\nOne,01/02/2024\nTwo,03/03/2024\n")
    assert "`date_order`" in graph.link(path).causes[0]
    graph.link(path, date_order="dmy")
    assert stored(graph, "text, published") == [("Two", "2024-03-03"), ("One", "2024-02-01")]


def test_a_number_that_can_be_read_two_ways_is_settled_or_refused(graph, file):
    assert "may be 1.234 or 1234" in graph.load(file("e.csv", "id;name;popularity\n1;A;1.234\n")).causes[0]
    graph.load(file("e.csv", "id;name;popularity\n1;A;1.234\n2;B;0,5\n"))
    assert [graph.entity(id)["popularity"] for id in "12"] == [1234, 0.5]
