import pytest
from markdown_it import MarkdownIt

from newsgraph.core.errors import BadInput
from newsgraph.display.rendering import templates

STORY = "Acme has opened a new factory for anvils in the north. It will employ four hundred people by next spring."


def stories(digest):
    return sorted(article["id"] for entity in digest["entities"] for article in entity["articles"])


def test_last_lists_each_story_once_however_late_it_comes(graph, wire):
    wire("first", STORY, "2024-03-10")
    wire("passing", "It rained on Acme.", "2024-03-10", relevance=0.1)
    assert stories(graph.digest(["acme"])) == ["first"]
    wire("late", "Acme was late.", "2024-03-01")
    wire("undated", "Acme has no date.")
    wire("archive", "Acme bought Cork long ago.", "2004-03-01", states="ACQUIRED")
    wire("copy", STORY, "2024-03-11")
    wire("much later", "Acme is still there.", "2024-09-01")
    assert stories(graph.digest(["acme"], limit=2)) == ["much later", "undated"]
    assert stories(graph.digest(["acme"])) == ["archive", "late"]
    assert graph.digest(["acme"])["entities"] == []
    assert stories(graph.digest(["acme"], since="2024-03-10")) == ["first", "much later"]


def test_what_is_beyond_the_limit_comes_next_time_unless_it_catches_up(graph, wire):
    for other in ("Bolt", "Cork", "Ann"):
        wire(other, f"Acme bought {other}.", "2024-03-10", states="ACQUIRED", event="acquisition", roles=["target"])
    first, second = (graph.digest(["acme"], limit=1, catch_up=catch_up)["entities"][0] for catch_up in (False, True))
    assert (first["more"], second["more"]) == (2, 1)
    assert all(first[part] and second[part] and first[part] != second[part] for part in ("articles", "events", "edges"))
    assert graph.digest(["acme"])["entities"] == []


def test_a_story_comes_once_it_is_linked_to_a_listed_entity(graph, wire):
    wire("old", "Bolt was founded.", "2004-03-10")
    wire("a", "Cork opened a mill.", "2024-03-10")
    wire("b", "Acme opened a mine.", "2024-03-10", relevance=0.1)
    assert stories(graph.digest(["acme"], name="daily")) == []
    graph.store.db.execute("UPDATE mentions SET relevance = 0.9")  # as a relink may
    assert stories(graph.digest(["acme", "bolt", "cork"], name="daily")) == ["a", "b"]


def test_a_digest_of_format_1_repeats_nothing(graph, wire):
    wire("told", STORY, "2024-03-10")
    graph.store.db.execute("INSERT INTO digests VALUES ('daily', ?, 0)", [graph.store.revision])
    wire("copy", STORY, "2024-03-11")
    wire("new", "Acme is still there.", "2024-03-11")
    assert [stories(graph.digest(["acme"], name="daily")) for _ in range(2)] == [["new"], []]


def test_a_new_edge_is_told_once_with_its_evidence(graph, wire):
    wire("a", "Acme bought Cork.", "2024-03-10", states="ACQUIRED")
    wire("b", "Acme is based in Oslo.", "2024-03-10", states="HEADQUARTERED_IN")
    (edge,) = graph.digest(["acme"])["entities"][0]["edges"]
    assert edge["evidence"] == [{"article": "a", "sentence": "Acme bought Cork."}]
    wire("c", "Acme has purchased Cork.", "2024-03-11", states="ACQUIRED")
    assert graph.digest(["acme"])["entities"][0]["edges"] == []


def test_a_digest_that_was_not_delivered_is_not_lost(graph, wire):
    def full_disk(_):
        raise OSError

    wire("a", STORY, "2024-03-10")
    with pytest.raises(OSError):
        graph.digest(["acme"], deliver=full_disk)
    graph.digest(["acme"], dry_run=True)
    graph.digest(["acme"], name="someone else's")
    assert stories(graph.digest(["acme"])) == ["a"]


@pytest.mark.parametrize(
    "content",
    ["acme\nBolt\nNobody\n", "\ufeffName;Note\r\nAcme;x\r\n\r\nBolt;y\r\n", '{"id": "acme"}\n{"id": "bolt"}\n'],
)
def test_a_list_has_ids_or_names_in_lines_or_a_table(graph, wire, file, content):
    assert graph.digest(file("list.txt", content))["watched"] == 2


def test_text_stays_text_in_markdown_and_html(graph, wire):
    wire("a", "Acme [x](javascript:1) <b>*y*</b>\n# z", "2024", title="<script>1</script>", url="javascript:alert(1)")
    digest, environment = graph.digest(["acme"]), templates("newsgraph.display")
    as_markdown = MarkdownIt().render(environment.get_template("digest.md").render(digest=digest))
    for html in (as_markdown, environment.get_template("digest.html").render(digest=digest)):
        assert "&lt;script&gt;" in html
        assert "[x](javascript:1) &lt;b&gt;*y*&lt;/b&gt; # z" in html
        assert "href" not in html


def test_the_command_writes_a_new_file_only(graph, wire, run, tmp_path):
    wire("a", STORY, "2024-03-10", title="A factory", url="https://example.org/a")
    origin = next(name for name in graph.stats()["origins"] if name.startswith("firms"))
    assert "[A factory](<https://example.org/a>)" in run("digest", "--origin", origin, "--dry-run").stdout
    run("digest", "--origin", origin, "--out", "today.html")
    assert "exists" in run("digest", "--origin", origin, "--out", "today.html", status=1).stderr
    assert 'href="https://example.org/a"' in (tmp_path / "today.html").read_text()


def test_a_briefing_on_a_past_period(graph, wire, report):
    for day in range(1, 29):
        wire(f"usual {day}", f"Bolt traded on day {day}.", f"2024-02-{day:02}", tone=1)
    report()
    for number in range(5):
        wire(
            f"sued {number}",
            f"Cork sued Bolt, claim {number}.",
            "2024-03-11",
            tone=-1,
            event="lawsuit",
            roles=["plaintiff"],
        )
    wire("hindsight", "Acme bought Cork.", "2024-05-01", event="acquisition", roles=["target"], date="2024-03")
    digest = graph.digest(["acme", "bolt"], since="2024-03-11", until="2024-03-12")
    assert [event["type"] for event in digest["events"]] == ["lawsuit"]
    assert {"f1", "r1"} <= {cluster["id"] for cluster in digest["clusters"]}
    assert [quote["speaker"]["id"] for quote in digest["quotes"]] == ["bolt"]
    changes = {(each["id"], each["measure"]): each for each in digest["changes"]}
    assert changes["bolt", "volume"]["value"] == 7 and changes["bolt", "tone"]["evidence"][0]["id"].startswith("sued")
    assert [(each["id"], each["articles"], each["share"]) for each in digest["share_of_voice"]] == [
        ("bolt", 7, 0.6364),
        ("acme", 4, 0.3636),
    ]
    assert {"l1", "hindsight"}.isdisjoint(stories(digest))
    for name in ("digest.md", "digest.html"):
        text = templates("newsgraph.display").get_template(name).render(digest=digest)
        places = list(
            map(text.index, ["Events", "Most reported", "Quotes", "Unusual", "Share of voice", "example.org/c1"])
        )
        assert places == sorted(places) and "example.org/r1" in text
    with pytest.raises(BadInput, match="needs a date"):
        graph.digest(["acme"], until="2024")


def test_one_entity_is_set_beside_its_competitors(graph, report, file):
    graph.load(file("rivals.csv", "source,type,target\nbolt,COMPETES_WITH,acme\n"))
    report()
    assert [each["id"] for each in graph.digest(["acme"], since="2024")["share_of_voice"]] == ["acme", "bolt"]
