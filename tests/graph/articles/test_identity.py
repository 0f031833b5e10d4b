"""Whether an article that comes again is the same one."""

import io
import json

import pytest

from tests.graph.articles.test_writer import OTHER, TEXT, texts

URL = "https://a.example/x"
ACME = "Acme said on Monday that its profit rose 5 percent in the first quarter, beating the forecasts of analysts."
TESCO = "Tesco said on Monday that its profit rose 9 percent in the first quarter, beating the forecasts of analysts."
LONG = f"{TEXT} {OTHER}"


@pytest.fixture
def link(graph):
    return lambda *given, **options: graph.link(given, only=["links"], effort="fast", **options)


def ids(graph):
    return graph.store.column("SELECT id FROM articles ORDER BY key")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"url": URL, "text": TEXT}, {"url": URL, "text": TEXT.replace("Monday", "Tuesday")}),
        ({"url": URL, "text": "Facebook bought Insta…"}, {"url": f"{URL}/?utm_source=feed", "text": TEXT}),
        ({"url": URL, "title": "A deal", "text": "Its largest."}, {"url": URL, "title": "A deal", "text": TEXT}),
        ({"url": URL, "text": TEXT, "date": "2024-03-01"}, {"url": URL, "text": LONG, "date": "2024-03-09"}),
        ({"text": "Caf&eacute; Nero <b>fell</b>.It rose."}, {"text": "Café Nero fell. It rose."}),
        ({"text": TEXT.replace("price", "cafÃ©")}, {"text": TEXT.replace("price", "café")}),
        ({"text": f"{LONG} Sign up for our newsletter."}, {"text": LONG}),
        ({"text": OTHER, "date": "2024-03-01"}, {"text": OTHER, "date": "2024-01-03"}),
        ({"text": OTHER, "date": "2024-03-01T23:10Z"}, {"text": OTHER, "date": "2024-03-02T04:10Z"}),
        ({"text": OTHER, "title": "An office | The Daily"}, {"text": OTHER, "title": "An office", "date": "2024"}),
    ],
)
def test_a_new_version_keeps_the_stored_id_and_the_old_one_can_be_had_back(graph, link, first, second):
    link(first)
    (id,), out = ids(graph), io.BytesIO()
    assert link(second, out=out).corrected == 1
    assert (ids(graph), texts(graph), json.loads(out.getvalue())["id"]) == ([id], [second["text"]], id)
    assert link(second).unchanged == 1
    assert [each["record"]["text"] for each in graph.versions(article=id)] == [first["text"]]
    assert graph.restore() == {"articles": 1}
    assert (ids(graph), texts(graph)) == ([id], [first["text"]])


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"url": URL, "text": TEXT}, {"url": URL, "text": OTHER}),
        ({"url": URL, "text": ACME, "date": "2024-03-01"}, {"url": URL, "text": TESCO, "date": "2024-03-02"}),
        ({"url": URL, "text": ACME, "title": "Live"}, {"url": URL, "text": OTHER, "title": "Live"}),
        ({"text": f"{ACME} {TEXT}"}, {"text": f"{TESCO} {TEXT}"}),
        ({"text": TEXT, "source": "The Daily"}, {"text": TEXT, "source": "The Courier"}),
        ({"text": TEXT, "url": URL}, {"text": TEXT, "url": "https://b.example/y"}),
        ({"text": "Markets are closed.", "date": "2024-03-01"}, {"text": "Markets are closed.", "date": "2024-03-02"}),
    ],
)
def test_another_article_without_an_id_is_stored_beside_the_first(graph, link, first, second, together):
    for given in [[first, second]] if together else [[first], [second]]:
        link(*given)
    assert link(first, second).unchanged == 2
    assert (texts(graph), graph.versions()) == ([first["text"], second["text"]], [])


@pytest.mark.parametrize("teaser", ["Facebook bought Insta...", "The social network's largest purchase.", ""])
def test_a_teaser_leaves_the_whole_article_as_it_is(graph, link, teaser):
    link({"id": "a1", "url": URL, "title": "A deal", "text": TEXT})
    assert link({"url": URL, "title": "A deal", "text": teaser}).teasers == 1
    assert (ids(graph), texts(graph)) == (["a1"], [TEXT])


def test_a_much_shorter_text_under_the_same_id_and_title_takes_update(graph, link):
    link(article := {"id": "1", "url": URL, "title": "A deal", "text": TEXT})
    assert link(article | {"text": f"{TEXT[:60]}… [+250 chars]"}).teasers == 1
    assert "update=True" in link(article | {"text": "Withdrawn."}).causes[0]
    assert link(article | {"text": "Withdrawn."}, update=True).corrected == 1


def test_a_reused_id_is_refused_although_the_words_are_alike(graph, link):
    link({"id": "1", "title": "Acme reports", "date": "2024-03-01", "text": ACME})
    assert link({"id": "1", "title": "Tesco reports", "date": "2024-05-09", "text": TESCO}).rejected == 1
    assert texts(graph) == [ACME]


def test_urls_that_differ_in_tracking_are_one_page(graph, link):
    given = [{"url": URL + query, "text": TEXT} for query in ("", "?ref=rss", "?utm_source=a&fbclid=b", "?page=2")]
    assert (link(*given).new, link(*given).unchanged) == (2, 4)


def test_an_edited_text_file_is_the_same_article_and_a_namesake_is_not(graph, link, file):
    link(file("mon/report.txt", ACME))
    (id,) = ids(graph)
    assert link(file("tue/report.txt", TESCO)).new == 1
    assert link(file("mon/report.txt", edited := ACME.replace("5", "6"))).corrected == 1
    assert link(file("mon/report.txt", OTHER)).new == 1
    assert (ids(graph)[0], texts(graph)) == (id, [edited, TESCO, OTHER])


@pytest.mark.parametrize("purge", [False, True])
@pytest.mark.parametrize("known_by", [{"id": "1"}, {"url": URL}, {}])
def test_what_was_removed_stays_out_when_it_is_cleaned_and_swallows_no_other(graph, link, known_by, purge):
    link(known_by | {"text": TEXT.replace(". ", ".<br>")})
    (graph.purge if purge else graph.remove)(article=ids(graph)[0])
    assert link(known_by | {"text": TEXT}).removed == 1
    other = link(known_by | {"text": OTHER})
    if "id" in known_by:
        assert "which was removed" in other.causes[0]
    else:  # all that is known of a purged page is its URL
        assert (other.new, other.removed) == ((0, 1) if purge and known_by else (1, 0))


def test_a_purged_page_stays_out_under_another_id(graph, link):
    link({"id": "1", "url": URL, "text": TEXT})
    graph.purge(article="1")
    assert link({"id": "2", "url": f"{URL}?utm_medium=rss", "text": TEXT}).removed == 1


def test_a_removed_origin_can_be_brought_back_whatever_has_come_since(graph, link, file):
    link(old := file("news.jsonl", [{"id": "1", "text": TEXT}, {"id": "2", "text": ACME}]))
    graph.remove(origin="news.jsonl")
    assert link(old).removed == 2
    assert link(file("news.jsonl", [{"id": "2", "text": OTHER}])).new == 1
    assert graph.remove(origin="news.jsonl") == {"articles": 1}
    for _ in range(2):
        graph.remove(origin="news.jsonl", undo=True)
    assert texts(graph) == [TEXT, OTHER]
    assert [each["record"]["text"] for each in graph.versions(article="2")] == [ACME]


def test_the_commands_count_list_and_restore(graph, link, file, run):
    link({"id": "1", "title": "A deal", "text": TEXT})
    edited = file("a.jsonl", [{"id": "1", "text": TEXT.replace("Monday", "Tuesday")}])
    said = run("link", edited, "--only", "links", "--effort", "fast").stderr
    assert "1 corrected" in said and "`newsgraph restore`" in said
    (version,) = json.loads(run("versions", "--format", "json").stdout)
    assert (version["id"], version["was"], version["origin"]) == ("1", "A deal", "direct")
    assert "there is no version 99" in run("restore", 99, status=1).stderr
    assert "Restored 1 article." in run("restore", version["number"]).stderr
    assert texts(graph) == [TEXT]
