import pytest

from newsgraph.core.errors import BadInput


def ids(graph, reader, **options):
    return [each["id"] for each in graph.recommend(reader, **options)]


@pytest.fixture
def read(graph, report):
    report("f1", "f2", "r1", "r2", "c1")
    return lambda reader, article, action="view": graph.add_reads(
        {"reader": reader, "article": article, "action": action, "time": "2024-03-11T16:00Z"}
    )


def test_a_reader_gets_unread_stories_like_their_own_and_is_told_why(graph, read, wire):
    wire("copy", graph.article("r1")["text"], "2024-03-11T15:30")
    read("ada", "r1")
    first, *_ = graph.recommend("ada")
    assert first["id"] == "r2"
    assert first["why"] == "It is like “Bolt recalls rusty nuts”, which you read. Both are about Bolt."
    assert {"r1", "copy"}.isdisjoint(ids(graph, "ada"))
    assert ids(graph, "ada", among=["f2", "r2"]) == ["r2", "f2"]


def test_more_and_less_change_the_order(graph, read):
    assert ids(graph, "ada")[0] == "f2"
    read("ada", "f1", "less")
    assert ids(graph, "ada")[-1] == "f2"
    read("bob", "f1"), read("bob", "r1"), read("bob", "r1", "more")
    assert ids(graph, "bob")[0] == "r2"


def test_what_others_read_now_comes_first_but_not_before_they_did(graph, read):
    for other in range(6):
        read(f"reader {other}", "r1")
    first, *_ = graph.recommend("new")
    assert (first["id"], first["why"]) == ("r1", "6 other readers opened it within a day.")
    assert ids(graph, "new", at="2024-03-11T11:30") == ["r2", "r1", "f1"]


def test_a_log_loads_once_and_its_bad_rows_are_set_aside(graph, read, file, run):
    log = file(
        "reads.csv",
        "Reader,Article,Time,Action\n"
        "7,r1,2024-03-11 12:00,Like\n7,later,1710160000,\n7,r2,,view\n7,r2,2024-03-11,nap\n",
    )
    assert "Loaded 2 reads" in run("load", log, status=1).stderr
    again = graph.load(log)
    assert (again.reads, again.unchanged, again.rejected) == (0, 2, 2)
    assert [(each["article"], each["action"]) for each in graph.reads("7")] == [("later", "view"), ("r1", "like")]
    assert graph.remove(origin="reads.csv") == {"reads": 2}
    assert "liked" not in str(graph.recommend("7"))
    graph.remove(origin="reads.csv", undo=True)
    assert "which you liked" in run("recommend", "7", "--limit", 1).stdout


def test_a_batch_with_a_bad_read_stores_nothing(graph):
    with pytest.raises(BadInput, match="read 2: article is empty"):
        graph.add_reads([{"reader": "ada", "article": "a"}, {"reader": "ada"}])
    assert graph.reads("ada") == []


def test_an_erased_reader_is_nowhere_on_disk(graph, read, file):
    graph.load(file("old.csv", "reader,article,time\nzyxwv@example.org,r2,2024-03-01\n"))
    graph.remove(origin="old.csv")
    read("zyxwv@example.org", "r1"), read("bob", "r1")
    assert len(graph.reads("zyxwv@example.org")) == graph.erase_reader("zyxwv@example.org") == 2
    assert len(graph.reads("bob")) == 1
    assert [path for path in graph.folder.rglob("*") if path.is_file() and b"zyxwv" in path.read_bytes()] == []
