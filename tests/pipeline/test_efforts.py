import io
import json

import pytest
from fastapi.testclient import TestClient

from newsgraph.api.app import create_app
from newsgraph.api.common import max_texts
from newsgraph.cli.commands.demo import SAMPLE
from newsgraph.core.errors import BadInput
from newsgraph.core.records import EFFORTS, Article
from newsgraph.ingest.articles import batches

NEWS = [json.loads(line) for line in (SAMPLE / "articles.jsonl").read_text().splitlines()]
# Long enough that `normal` reads only a part.
LONG = {"id": "long", "text": "\n\n".join(each["text"] for each in NEWS[:8])}


@pytest.fixture
def firms(graph):
    graph.load(SAMPLE / "entities.csv", SAMPLE / "edges.csv")
    return graph


@pytest.fixture
def mixed(firms):
    """An article at each effort, under the effort's name."""
    for effort in EFFORTS:
        firms.link([LONG | {"id": effort}], effort=effort)
    return firms


def efforts_in(graph):
    return tuple(graph.article(id)["effort"] for id in EFFORTS)


def assert_read_as_stored(graph, *ids):
    for stored in map(graph.article, ids or EFFORTS):
        assert stored["mentions"] == graph.annotate(stored["text"], effort=stored["effort"])["mentions"]


def test_each_effort_reads_otherwise_and_the_default_is_normal(firms):
    fast, normal, full = (firms.annotate(LONG, effort=effort) for effort in EFFORTS)
    assert fast != normal != full != fast
    assert firms.annotate(LONG) == normal
    assert list(firms.annotate_many([LONG], effort="full")) == [full]
    firms.link([LONG])
    assert firms.article("long")["effort"] == "normal"


def test_a_wrong_effort_is_refused_before_any_work(firms, tmp_path, run):
    for call in (
        lambda **effort: firms.annotate("Text.", **effort),
        lambda **effort: firms.annotate_many([], **effort),
        lambda **effort: firms.link([LONG], **effort),
        lambda **effort: firms.watch(tmp_path, once=True, **effort),
        lambda **effort: firms.evaluate("gold.jsonl", **effort),
        firms.relink,
    ):
        with pytest.raises(BadInput, match=r"no effort 'most'\. The efforts are: fast, normal, full"):
            call(effort="most")
    assert "'most' is not one of" in run("link", "--text", "Text.", "--effort", "most", status=2).stderr


def test_an_article_is_read_the_same_in_a_batch_of_other_efforts(firms):
    pipeline, articles = firms.pipeline(), [Article(LONG["text"], "long")] * 4
    efforts = ["full", "fast", "normal", "fast"]
    records = pipeline.records(articles, pipeline.annotate(articles, efforts=efforts))
    assert list(records) == [firms.annotate(LONG, effort=effort) for effort in efforts]


def test_workers_get_the_effort(firms, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 1)
    out = io.BytesIO()
    firms.link([LONG] * 10, out=out, store=False, only=["links"], effort="full", workers=2)
    assert (
        list(map(json.loads, out.getvalue().splitlines())) == [firms.annotate(LONG, only=["links"], effort="full")] * 10
    )


@pytest.mark.parametrize(
    ("asked", "relinked", "efforts"),
    [(None, 0, EFFORTS), ("fast", 0, EFFORTS), ("normal", 1, ("normal", "normal", "full")), ("full", 2, ("full",) * 3)],
)
@pytest.mark.parametrize("outdated", [False, True])
def test_linking_again_raises_an_effort_when_asked_and_never_lowers_one(
    mixed, file, asked, relinked, efforts, outdated
):
    if outdated:
        mixed.load(file("more.csv", "id,name\nz,Zyntrel\n"))
    assert mixed.link([LONG | {"id": id} for id in EFFORTS], effort=asked).relinked == (3 if outdated else relinked)
    assert efforts_in(mixed) == efforts
    assert_read_as_stored(mixed)


def test_a_correction_keeps_its_effort(mixed):
    assert mixed.link([{"id": id, "text": LONG["text"] + " More follows."} for id in EFFORTS]).corrected == 3
    assert efforts_in(mixed) == EFFORTS


@pytest.mark.parametrize(("asked", "read"), [(None, "full"), ("fast", "fast")])
def test_the_record_of_a_stored_article_has_the_effort_asked_for_or_its_own(mixed, asked, read):
    out, article = io.BytesIO(), LONG | {"id": "full"}
    assert mixed.link([article], effort=asked, out=out).unchanged == 1
    assert json.loads(out.getvalue()) == mixed.annotate(article, effort=read)
    assert efforts_in(mixed) == EFFORTS


def test_relink_keeps_each_effort_unless_another_is_asked_for(mixed):
    assert mixed.relink().read == 0
    assert mixed.relink(all=True).read == 3
    assert efforts_in(mixed) == EFFORTS
    assert_read_as_stored(mixed)
    assert [mixed.relink(effort="normal").read for _ in range(2)] == [2, 0]
    assert efforts_in(mixed) == ("normal",) * 3
    assert_read_as_stored(mixed)


def test_an_article_of_format_1_counts_as_fast(mixed):
    with mixed.store.write() as transaction:
        transaction.db.execute("UPDATE articles SET effort = NULL WHERE id = 'fast'")
    assert efforts_in(mixed) == EFFORTS
    assert mixed.link([LONG | {"id": "fast"}]).unchanged == 1
    assert mixed.relink(effort="fast").read == 2


def test_the_commands_take_an_effort(firms, file, run):
    file("inbox/news.jsonl", [LONG])
    run("link", "inbox", "--effort", "fast")
    assert firms.article("long")["effort"] == "fast"
    run("relink", "--effort", "full")
    assert firms.article("long")["effort"] == "full"


def test_the_server_takes_an_effort(firms):
    headers = {"authorization": "Bearer secret"}
    with TestClient(create_app(firms, token="secret"), base_url="http://127.0.0.1", headers=headers) as api:
        for effort in EFFORTS:
            assert api.post(f"/api/link?effort={effort}", json=LONG).json() == firms.annotate(LONG, effort=effort)
        for query in ("?effort=fast", ""):
            api.post(f"/api/articles{query}", json=LONG)
            assert api.get("/api/articles/long").json()["effort"] == "fast"
        assert 'value="full" selected' in api.post("/link", data={"text": "In London.", "effort": "full"}).text
        for path in ("/api/link", "/api/articles", "/link"):
            refused = api.post(f"{path}?effort=most", json=LONG)
            assert (refused.status_code, "normal" in refused.json()["error"]) == (422, True)
        for path in ("/api/link", "/api/articles"):
            assert api.post(f"{path}?effort=full", content=b" " * (max_texts("full") + 1)).status_code == 413
