import pytest

TEXT = (
    "Facebook bought Instagram for a billion dollars on Monday, the two companies said. "
    "The deal is the largest that the social network has made in its short life. "
    "Analysts called the price high for a firm that has no revenue at all. "
    "Regulators in several countries are expected to look at the purchase closely."
)
OTHER = "Microsoft opened a research office in London, and plans to hire two hundred people there."


def texts(graph):
    return [row["text"] for row in graph.store.rows("SELECT text FROM texts ORDER BY article")]


def test_an_article_without_an_id_is_stored_once(graph):
    assert graph.link([{"text": TEXT}]).new == 1
    revision = graph.store.revision
    assert graph.link([{"text": TEXT}]).unchanged == 1
    assert graph.store.revision == revision


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"id": "1", "text": TEXT}, {"id": "1", "text": TEXT.replace("Monday", "Tuesday")}),
        (
            {"id": "1", "url": "https://a.example/x", "text": TEXT},
            {"id": "1", "url": "https://a.example/x", "text": OTHER},
        ),
        ({"url": "https://a.example/x", "text": TEXT}, {"url": "https://a.example/x", "text": TEXT + OTHER}),
    ],
)
def test_a_correction_replaces_the_text_and_its_mentions(graph, first, second):
    graph.link([first])
    assert graph.link([second]).corrected == 1
    assert texts(graph) == [second["text"]]
    assert graph.stats()["mentions"] == len(graph.annotate(second)["mentions"])


def test_another_article_with_a_known_id_is_refused(graph):
    graph.link([{"id": "1", "text": TEXT}])
    other = [{"id": "1", "text": OTHER}]
    assert "`id_prefix`" in graph.link(other).causes[0]
    graph.link(other, id_prefix="b:")
    assert texts(graph) == [TEXT, OTHER]
    graph.link(other, update=True)
    assert texts(graph) == [OTHER, OTHER]


def test_a_front_page_identifies_no_article(graph):
    for text in (TEXT, OTHER):
        graph.link([{"url": "https://a.example/", "text": text}])
    assert texts(graph) == [TEXT, OTHER]


def test_a_removed_article_stays_out_until_that_is_undone(sample):
    article = {"id": "x", "text": TEXT}
    sample.link([article])
    before = sample.entity("Q355")
    sample.remove(article="x")
    assert sample.link([article]).removed == 1
    assert sample.entity("Q355")["article_count"] == before["article_count"] - 1
    sample.remove(article="x", undo=True)
    assert sample.entity("Q355") == before


def test_copies_of_a_wire_story_are_kept_and_counted_as_one(sample):
    before, stats = sample.entity("Q355"), sample.stats()
    copies = [TEXT, f"MENLO PARK (Wire) - {TEXT} Reporting by a staff writer.", TEXT.rsplit(". ", 1)[0] + "."]
    own = "Facebook bought Instagram for a billion dollars on Monday, the two companies said. " + OTHER * 2
    sample.link([{"id": f"c{n}", "text": text, "published": "2030"} for n, text in enumerate([*copies, own])])
    page = sample.entity("Q355")
    assert (page["article_count"] - before["article_count"], page["story_count"] - before["story_count"]) == (4, 2)
    assert [(article["id"], article["copies"]) for article in page["articles"][:2]] == [("c0", 3), ("c3", 1)]
    assert sample.stats()["stories"] == stats["stories"] + 2
