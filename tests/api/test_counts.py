import csv
import io
import random

import pytest
from fastapi.testclient import TestClient

from newsgraph.api.app import create_app
from newsgraph.queries import topics
from newsgraph.queries.entities import coverage
from newsgraph.queries.search import breakdowns, results
from tests.api.counts import Reader

PAGES = [
    *("/", "/topics", "/topics/t:trade", "/entities/acme", "/entities/oslo", "/authors/jo-berg", "/facts", "/events"),
    *("/search", "/search?q=prices&sentiment=negative", "/search?entity=acme&about=true", "/search?event=lawsuit"),
    *(
        "/search?entity=acme&entity=cork&either=true",
        "/search?topic=trade",
        "/search?since=2024-01-17&until=2024-09-11",
    ),
    "/paths?from=acme&to=bolt",
]


@pytest.fixture
def site(graph, wire, file, monkeypatch):
    """With limits so low that every list is cut."""
    for module, name in (coverage, "LATEST"), (breakdowns, "SAMPLED"), (topics, "_SAMPLE"):
        monkeypatch.setattr(module, name, 12)
    graph.load(file("towns.csv", "id,name\n" + "".join(f"t{n},Town {n}\n" for n in range(40))))
    ties = [f"oslo,{'twin of' if n < 30 else 'borders'},t{n}\n" for n in range(40)]
    graph.load(file("ties.csv", "source,type,target\n" + "".join(ties)))
    chance = random.Random(0)
    for number in range(40):
        one, other = chance.sample(["Acme", "Bolt", "Cork", "Oslo"], 2)
        text = (
            f"{one} and {other} talked of {chance.choice(['prices', 'anvils'])} for {number} hours, or a little more."
        )
        fields = {
            "tone": chance.choice([-1, 0, 1]),
            "relevance": chance.choice([0.2, 0.9, 0.9]),
            "topic": chance.choice(["trade", "steel"]),
            "source": chance.choice(["The Post", "the post", "Post"]),
            "author": chance.choice(["Jo Berg", "Jo Berg and Al Roy", "Mary Jo Berg"]),
            "language": chance.choice(["en", "en-GB", "de"]),
            **chance.choice([{}, {"event": "lawsuit", "roles": ["plaintiff"]}, {"states": "PARTNERS_WITH"}]),
        }
        day = f"2024-{1 + number // 4:02}-{chance.randint(1, 28):02}" if number % 9 else None
        for copy in range(1 + (number % 5 == 0)):
            wire(f"a{number}-{copy}", text, day, **fields)
    return TestClient(create_app(graph), base_url="http://127.0.0.1")


def test_every_count_opens_what_it_counted(site):
    reader = Reader(site)
    assert sum(len(list(reader.counts(address))) for address in PAGES) > 250
    assert [fault for address in PAGES for fault in reader.faults(address)] == []
    assert "all 10" in reader.page("/entities/oslo").text_content()


def test_a_file_has_as_many_rows_as_its_page_says(site, monkeypatch):
    monkeypatch.setattr(results, "RANKED", 7)
    page = Reader(site).page("/search?q=talked&order=relevance")
    rows = list(csv.DictReader(io.StringIO(site.get(page.xpath("//a[.='CSV']/@href")[0]).text)))
    assert page.find_class("total")[0].text == "48 articles in 40 stories"
    assert len(rows) == len({row["\ufeffid"] for row in rows}) == 48
    assert Reader(site).listed("/search?q=talked&order=relevance") == Reader(site).listed("/search?q=talked") < 48


def test_a_shared_link_works_and_a_misspelt_filter_does_not(site):
    for path in ("/search", "/events", "/facts", "/api/articles"):
        assert site.get(f"{path}?utm_source=mail&fbclid=1").status_code == 200
        assert site.get(f"{path}?sorce=mail").status_code == 422


def test_an_editor_can_come_back_to_any_list(site):
    for path in ("/facts", "/events", "/search", "/briefing", "/"):
        assert site.get(f"{path}?saved=1").status_code == 200


def test_no_page_tells_its_reader_to_run_a_command(api):
    wrong = ["/topics/none", "/events/none", "/fact?head=Q355&type=ACQUIRED&tail=Q95", "/new", "/login", "/review"]
    for path in [*wrong, "/entities/Q355", "/"]:
        text = api.get(path, headers={"accept": "text/html"}).text
        assert "`" not in text, path
        assert "<code>newsgraph" not in text, path
