import json

import pytest
from fastapi.testclient import TestClient
from pydantic import TypeAdapter

from newsgraph.api.app import create_app
from newsgraph.api.common import in_path
from newsgraph.api.executors import SHORT_TEXT
from newsgraph.api.routes.authors import AuthorPage
from newsgraph.queries.types.articles import Filters


@pytest.mark.parametrize("query", ["Q36215", "Mark Zuckerberg", "zuckerberg", "Mark Zuckerburg", "mark zu", "zucker"])
def test_search_by_id_name_surname_or_with_a_typo(api, query):
    assert api.get("/api/entities", params={"q": query}).json()[0]["id"] == "Q36215"


def test_search_lists_namesakes_the_best_known_first(api):
    found = api.get("/api/entities?q=Paris").json()
    assert len(found) > 1
    assert found[0]["id"] == "Q90"
    assert api.get("/api/entities?q=Paris&limit=1").json() == found[:1]
    assert api.get("/api/entities?q=").json() == []


def test_an_entity_has_its_facts_and_articles(api, sample):
    page = api.get("/api/entities/Q355").json()
    assert page == sample.entity("Q355")
    assert ("ACQUIRED", "Instagram") in [(edge["type"], edge["entity"]["name"]) for edge in page["relations"]]
    assert "Facebook" in page["articles"][0]["excerpt"]


def test_a_running_server_sees_a_new_entity_whose_id_has_slashes(api, sample, file):
    id = "crunchbase:organization/zyntrel"
    sample.load(file("more.csv", f"id,name,type\n{id},Zyntrel Systems,organization\n"))
    assert api.get(f"/api/entities/{id}").json()["name"] == "Zyntrel Systems"
    record = api.post("/api/link", json={"text": "Shares of Zyntrel Systems rose."}).json()
    assert record["entities"][0]["id"] == id


@pytest.mark.parametrize("id", [".", "..", "~..", "two\nlines"])
def test_any_id_has_a_page_and_a_link_that_a_browser_keeps(api, sample, file, id):
    sample.load(file("more.jsonl", [{"id": id, "name": "Zyntrel"}]))
    assert in_path(id) not in (".", "..")
    assert api.get(f"/api/entities/{in_path(id)}").json()["id"] == id
    assert "Zyntrel" in api.get(f"/entities/{in_path(id)}").text


def test_link_gives_the_same_record_as_python_and_stores_nothing(api, sample):
    text = "Facebook bought Instagram."
    assert api.post("/api/link", json={"text": text}).json() == sample.annotate(text)
    assert sample.stats()["articles"] == 20


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 422, "JSON"),
        (b"[1]", 422, "object"),
        (b'["a", {"txet": "a"}]', 422, "article 2"),
        (b'{"text": "\xff"}', 422, "UTF-8"),
        (b'{"txet": "a"}', 422, "text"),
        (b'{"text": {"a": 1}}', 422, "text"),
        (b'{"text": "%s"}' % (b"a" * 10_000_001), 422, "10 MB"),
        (b" " * 30_000_001, 413, "limit"),
    ],
    ids=range(8),
)
def test_a_bad_body_is_refused_with_its_cause(api, body, status, cause):
    reply = api.post("/api/link", content=body)
    assert reply.status_code == status
    assert cause in reply.json()["error"]


def test_errors_have_one_form(api):
    assert api.get("/api/entities/nobody").status_code == 404
    for path in ("/api/entities/nobody", "/api/entities", "/api/entities?q=a&limit=0", "/nowhere"):
        assert list(api.get(path).json()) == ["error"]


def test_search_keeps_to_the_types_asked_for(api):
    assert {each["type"] for each in api.get("/api/entities?q=Amaz&type=location").json()} == {"location"}


def test_the_description_has_the_results_and_the_filters_as_they_are_declared(api):
    described = api.get("/openapi.json").json()
    schemas, search = described["components"]["schemas"], described["paths"]["/api/articles"]
    assert schemas["EntityPage"]["properties"].keys() == api.get("/api/entities/Q355").json().keys()
    assert schemas["Listed"]["properties"]["copies"]["description"] == "How many articles tell its story"
    assert [name for name in schemas if "__" in name] == []  # as two types of one name would be called
    parameters = {each["name"]: each for each in search["get"]["parameters"]}
    assert parameters.keys() > Filters.__annotations__.keys()
    assert parameters["until"]["description"] == "It is included"
    assert ("security" in search["get"], search["post"]["security"]) == (False, [{"token": []}])


def test_a_search_that_makes_no_sense_is_a_400_and_a_misspelt_filter_is_refused(api):
    reply = api.get("/api/articles", params={"q": "Facebook AND"})
    assert (reply.status_code, "after AND" in reply.json()["error"]) == (400, True)
    assert "entitiy" in api.get("/api/articles?entitiy=Q355").json()["error"]
    assert api.get("/api/articles?limit=101").status_code == 422


def test_a_merged_id_redirects(api, sample, file):
    sample.load(file("own.csv", "id,name\nfb/1,Our client\n"))
    sample.merge("fb/1", "Q355")
    for folder in ("/api/entities", "/entities"):
        reply = api.get(f"{folder}/Q355?limit=3", follow_redirects=False)
        assert (reply.status_code, reply.headers["location"]) == (307, f"{folder}/fb%2F1?limit=3")
    assert api.get("/api/entities/Q355").json()["articles"]


def test_a_batch_gives_the_records_of_its_articles_here_or_in_a_worker(api, sample):
    articles = [{"id": "a", "text": "Facebook bought Instagram."}, {"text": "Google grew. " * (SHORT_TEXT // 10)}]
    records = [sample.annotate(article) for article in articles]
    assert api.post("/api/link", json=articles[:1]).json() == records[:1]
    assert api.post("/api/link", json={"articles": articles}).json() == records
    lines = api.post(
        "/api/link", content="\n".join(map(json.dumps, articles)), headers={"content-type": "application/x-ndjson"}
    )
    assert list(map(json.loads, lines.text.splitlines())) == records
    assert "relevance" not in api.post("/api/link?only=links", json=articles[0]).json()["entities"][0]


def test_storing_and_deciding(api, sample, writer, file):
    path = str(file("private.txt", "A secret about Facebook."))
    report = api.post(
        "/api/articles", json=[path, {"id": "n", "text": "Google sells quokkas."}, {}], headers=writer
    ).json()
    assert (report["new"], report["rejected"]) == (2, 1)
    assert [api.get(f"/api/articles?q={word}").json()["total"] for word in ("quokkas", "secret")] == [1, 0]

    (doubt,) = api.get("/api/review?kind=links&limit=1").json()
    decided = api.post("/api/decisions", json=[{"ref": doubt["ref"], "present": False}], headers=writer).json()
    assert [each["number"] for each in api.get("/api/decisions").json()["decisions"]] == decided["numbers"]
    assert api.post("/api/decisions", json=[{"ref": doubt["ref"]}], headers=writer).status_code == 422
    assert api.delete(f"/api/decisions/{decided['numbers'][0]}", headers=writer).json()["decisions"] == 1
    assert sample.decisions() == []


def test_topics_and_authors(graph, wire):
    wire("a", "Acme bought Cork.", "2024-01-01", topic="trade", author="Jo Berg and Al Roy")
    api = TestClient(create_app(graph), base_url="http://127.0.0.1")
    (topic,) = api.get("/api/topics").json()
    page = api.get(f"/api/topics/{topic['id']}").json()
    assert page["authors"] == []  # one article makes nobody a leading author
    author = TypeAdapter(AuthorPage).validate_python(api.get("/api/authors/Jo Berg").json(), extra="forbid")
    assert [each["id"] for each in author["latest"]] == ["a"]
    assert [each["name"] for each in author["similar"]] == ["Al Roy"]
    assert len(api.get("/api/authors?entity=acme").json()) == 2


def test_an_articles_page_lists_a_repeated_claim_once(api, sample):
    sample.link([{"id": "twice", "text": "Microsoft acquired LinkedIn. Later, Microsoft acquired LinkedIn."}])
    assert [each["type"] for each in sample.article("twice")["relations"]] == ["ACQUIRED"] * 2
    assert api.get("/articles/twice").text.count('class="claim"') == 1


def test_a_repeated_parameter_drops_no_value(api):
    assert "'source' was given twice" in api.get("/api/articles?source=a&source=b").json()["error"]
    assert api.post("/api/link?only=links&only=topics", json={"text": "Hello."}).status_code == 422
    assert api.get("/api/articles?entity=Q355&entity=Q90&limit=1&limit=1").status_code == 200
    assert api.get("/api/events?type=ipo&type=fine").status_code == 200
