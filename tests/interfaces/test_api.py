import pytest
from fastapi.testclient import TestClient

from newsgraph.api.app import create_app


@pytest.fixture
def api(sample):
    with TestClient(create_app(sample), base_url="http://127.0.0.1") as client:
        yield client


@pytest.mark.parametrize("query", ["Q36215", "Mark Zuckerberg", "zuckerberg", "Mark Zuckerburg"])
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


def test_link_gives_the_same_record_as_python_and_stores_nothing(api, sample):
    text = "Facebook bought Instagram."
    assert api.post("/api/link", json={"text": text}).json() == sample.annotate(text)
    assert sample.stats()["articles"] == 20


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 422, "JSON"),
        (b"[]", 422, "object"),
        (b'{"text": "\xff"}', 422, "UTF-8"),
        (b'{"txet": "a"}', 422, "text"),
        (b'{"text": {"a": 1}}', 422, "text"),
        (b'{"text": "%s"}' % (b"a" * 10_000_001), 422, "10 MB"),
        (b" " * 30_000_001, 413, "limit"),
    ],
    ids=range(7),
)
def test_a_bad_body_is_refused_with_its_cause(api, body, status, cause):
    reply = api.post("/api/link", content=body)
    assert reply.status_code == status
    assert cause in reply.json()["error"]


def test_errors_have_one_shape(api):
    assert api.get("/api/entities/nobody").status_code == 404
    for path in ("/api/entities/nobody", "/api/entities", "/api/entities?q=a&limit=0", "/nowhere"):
        assert list(api.get(path).json()) == ["error"]


@pytest.mark.parametrize(
    ("host", "status"), [("example.org", 400), ("127.0.0.1.example.org", 400), ("KG:80", 200), ("[::1]:8000", 200)]
)
def test_the_server_answers_only_to_addresses_and_its_own_names(sample, host, status):
    assert TestClient(create_app(sample, ["kg"])).get("/", headers={"host": host}).status_code == status
