"""Access control and escaping, tried on servers that the tests start."""

import csv
import io
import threading
from concurrent.futures import ThreadPoolExecutor

import feedparser
import httpx
import pytest
from fastapi.testclient import TestClient
from lxml import html

from newsgraph.api.app import create_app
from newsgraph.library import Graph

MARKUP = "<script>alert(1)</script>\"'><img src=x onerror=alert(1)>"


def client(graph, *hosts, **options):
    return TestClient(create_app(graph, hosts, **options), base_url="http://127.0.0.1", follow_redirects=False)


def test_the_server_answers_only_to_addresses_and_its_own_names(graph):
    api, statuses = (
        client(graph, "kg"),
        {"example.org": 400, "127.0.0.1.example.org": 400, "KG:80": 200, "[::1]:8": 200},
    )
    assert {host: api.get("/healthz", headers={"host": host}).status_code for host in statuses} == statuses


def test_only_its_own_pages_and_chosen_sites_may_call_it(graph):
    api = client(graph, origins=["https://desk.example"])

    def status(path="/api/stats", **headers):
        return api.get(path, headers={name.replace("_", "-"): value for name, value in headers.items()}).status_code

    assert status(origin="http://127.0.0.1") == status(origin="https://desk.example") == 200
    assert (
        status(origin="https://example.org") == status(origin="null") == status(origin="http://127.0.0.1:3333") == 403
    )
    assert status(sec_fetch_site="cross-site", sec_fetch_mode="no-cors") == 403
    assert status("/", sec_fetch_site="cross-site", sec_fetch_mode="navigate") == 200
    refine = api.options("/api/reconcile", headers={"origin": "http://127.0.0.1:3333"})
    assert refine.headers["access-control-allow-origin"] == "http://127.0.0.1:3333"


@pytest.mark.parametrize("token", [None, "secret"])
def test_every_write_needs_the_token(graph, token):
    api = client(graph, token=token)
    paths = api.get("/openapi.json").json()["paths"]
    reads = {"/api/link", "/api/cypher", "/api/correlate", "/api/nif", "/api/reconcile", "/rest/annotate"}
    writes = [(method, path) for path in paths.keys() - reads for method in paths[path].keys() - {"get"}]
    assert len(writes) >= 4
    for method, path in writes:
        for given in ("", "Bearer ", "Bearer wrong", "Bearer None", "Basic !"):
            reply = api.request(method, path.format(number=1), json={"text": "a"}, headers={"authorization": given})
            assert reply.status_code == 401


def test_a_private_server_takes_the_token_for_all_but_its_health(graph):
    api = client(graph, token="secret", private=True)
    assert [api.get(path).status_code for path in ("/api/stats", "/metrics", "/openapi.json", "/")] == [401] * 4
    assert api.get("/healthz").json() == {"status": "ok"}
    assert api.get("/api/stats", auth=("anyone", "secret")).status_code == 200
    assert (
        api.get("/search?q=a", headers={"accept": "text/html"}).headers["location"] == "/login?next=%2Fsearch%3Fq%3Da"
    )
    assert api.post("/login", data={"token": "wrong"}).status_code == 403
    entered = api.post("/login", data={"token": "secret", "next": "//example.org"})
    assert entered.headers["location"] == "/"
    assert "secret" not in entered.headers["set-cookie"]
    assert api.get("/api/stats").status_code == 200


def test_another_address_is_refused_without_a_token(graph, run, monkeypatch):
    monkeypatch.delenv("NEWSGRAPH_TOKEN", raising=False)
    assert "NEWSGRAPH_TOKEN" in run("serve", "--host", "0.0.0.0", status=1).stderr


def test_what_came_from_the_data_stays_text(graph, wire, file):
    odd = {"id": f"../{MARKUP}", "name": MARKUP, "description": MARKUP, "home": "javascript:alert(1)", MARKUP: MARKUP}
    graph.load(file("odd.jsonl", [odd]), file("more.jsonl", [{"source": "acme", "type": MARKUP, "target": odd["id"]}]))
    fields = {"title": f"={MARKUP}", "source": MARKUP, "author": MARKUP, "url": " JavaScript:alert(1)"}
    fields |= {"event": "appointment", "roles": ["person"], "details": {"job_title": MARKUP}}
    wire(odd["id"], f"Acme “{MARKUP}” bought Bolt.\x0b", "2024-01-01", states="ACQUIRED", topic=MARKUP, **fields)
    api, waiting, seen = client(graph), ["/", "/entities/acme", f"/search?q={MARKUP}", f"/link?text={MARKUP}"], set()
    while waiting:  # every page that these lead to, one of each kind of query
        reply = api.get(waiting.pop(), headers={"accept": "text/html"})
        assert "default-src 'none'" in reply.headers["content-security-policy"]
        assert reply.status_code == 200 or "search?q=" in str(reply.url), reply.url
        page = html.fromstring(reply.text)
        assert not page.xpath("//script[not(starts-with(@src, '/static/'))] | //*[@onerror or @style]")
        assert all(link[0] in "/#" for link in page.xpath("//@href | //@src | //@action"))
        for link in page.xpath(
            "//a/@href[starts-with(., '/') and not(starts-with(., '/api/') or contains(., '.json'))]"
        ):
            if (kind := (link.partition("?")[0], link.rpartition("&")[2].partition("=")[0])) not in seen:
                seen.add(kind)
                waiting.append(link)
    assert {path.split("/")[1] for path, _ in seen} >= {
        "entities",
        "articles",
        "search",
        "events",
        "quotes",
        "facts",
        "fact",
        "paths",
        "topics",
        "authors",
    }
    feed = feedparser.parse(api.get("/api/articles?format=atom").content)
    assert (feed.bozo, feed.version, feed.entries[0].title) == (False, "atom10", f"={MARKUP}")
    assert feed.entries[0].link.startswith("http://127.0.0.1/articles/")
    with api:
        table = api.get("/api/articles?format=csv").content.decode("utf-8-sig")
    assert next(csv.DictReader(io.StringIO(table)))["title"] == f"'={MARKUP}"


def test_queries_that_fill_their_queue_hold_up_nothing_else(sample, serve, monkeypatch):
    release, query = threading.Event(), Graph.query
    monkeypatch.setattr(Graph, "query", lambda *given: release.wait() and query(*given))
    with httpx.Client(base_url=serve(sample.folder), timeout=60) as api, ThreadPoolExecutor(8) as pool:
        heavy = [pool.submit(api.post, "/api/cypher", json={"query": "DELETE"}) for _ in range(8)]
        try:
            for path in ("/api/entities/Q355", "/api/entities?q=Face", "/api/articles?q=deal", "/"):
                assert api.get(path).status_code == 200
            assert api.post("/api/link", json={"text": "Facebook"}).status_code == 200
            assert not any(each.done() for each in heavy)
        finally:
            release.set()


def test_it_reads_while_a_writer_holds_the_store(api, sample):
    with sample.store.write():
        assert api.get("/api/articles?q=Facebook").json()["total"]
        assert api.get("/entities/Q355").status_code == 200


def test_metrics_count_routes_and_not_addresses(api):
    api.get("/api/entities/Q355")
    metrics = api.get("/metrics").text
    assert 'route="/api/entities/{id}",status="200"' in metrics
    assert "newsgraph_articles 20.0" in metrics
    assert "Q355" not in metrics
