import io

import pyarrow.parquet as pq
import pytest
from fastapi.testclient import TestClient

from newsgraph.api.app import create_app
from tests.api.conftest import TOKEN
from tests.api.counts import Reader

WATCHED = "entity=Acme&entity=bolt&since=2024-03-01"


@pytest.fixture
def site(graph, report):
    report()
    app = create_app(graph, token=TOKEN)
    yield TestClient(app, base_url="http://127.0.0.1")
    app.state.executors.close()


def test_the_routes_give_what_the_library_does(graph, site):
    both, since = ["acme", "bolt"], {"since": "2024-03-01"}
    assert site.get(f"/api/series?{WATCHED}&unit=week").json() == graph.series(both, unit="week", **since)
    assert (
        pq.read_table(io.BytesIO(site.get(f"/api/series?{WATCHED}&forecast=1&format=parquet").content)).num_rows == 116
    )
    assert site.get(f"/api/compare?{WATCHED}").json() == graph.compare(both, **since)
    assert site.get(f"/api/digest?{WATCHED}").json() == graph.digest(both, **since)
    assert site.get("/api/clusters?limit=1").json() == {"clusters": graph.clusters(limit=1), "next": "1"}
    assert site.get("/api/clusters/f2").json() == graph.cluster("f2")


def test_each_count_opens_what_it_counted(site):
    reader = Reader(site)
    pages = [f"/briefing?{WATCHED}", f"/compare?{WATCHED}", "/clusters", "/?clusters=1", "/entities/acme?clusters=1"]
    pages.append("/search?clusters=1&entity=bolt")
    assert all(any("/clusters/" in it[0] or "compare" in page for it in reader.counts(page)) for page in pages)
    assert [fault for page in pages[:3] for fault in reader.faults(page)] == []
    assert "no entity has the id or name" in site.get("/briefing?entity=Qwxz").text.lower()


def test_a_pasted_table_is_correlated(site):
    table = "entity\tdate\tsales\n" + "".join(f"Acme\t2024-03-{day}\t{day % 3}\n" for day in range(11, 31))
    assert "could not be tested" in site.post("/correlate", data={"table": table}).text
    assert site.post("/api/correlate?lags=0", content=table).json()[0]["target"] == "sales"
    assert "needs the columns entity and date" in site.post("/correlate", data={"table": "x"}).text


def test_readers_data_needs_the_token(site, writer):
    read = {"reader": "ada", "article": "r1"}
    for method, path in [
        ("GET", "recommendations"),
        ("GET", "reads"),
        ("POST", "reads"),
        ("DELETE", "reads"),
        ("POST", "pictures"),
    ]:
        assert site.request(method, f"/api/{path}?reader=ada", json=[read]).status_code == 401
    assert "Token" in site.get("/for-you").text
    assert site.post("/for-you", data={"action": "start", "reader": "ada"}).status_code == 401
    assert site.post("/api/reads", json=read, headers=writer).json() == {"reads": 1}
    assert site.get("/api/recommendations?reader=ada", headers=writer).json()[0]["id"] == "r2"
    assert site.delete("/api/reads?reader=ada", headers=writer).json() == {"reads": 1}
    assert site.get("/api/reads?reader=ada", headers=writer).json()["reads"] == []
