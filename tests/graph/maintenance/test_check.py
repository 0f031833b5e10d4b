import json

import pytest

from newsgraph.graph.store.database import STORE_FILE

QUESTION = "MATCH (a:Article) RETURN count(a) AS articles"


def states(graph, **options):
    return {each.part: each.state for each in graph.check(**options) if each.state != "sound"}


def test_a_sound_database_is_left_as_it_is(sample, run):
    sample.query(QUESTION)
    revision = sample.store.revision
    assert {row["state"] for row in json.loads(run("check", "--format", "json").stdout)} == {"sound"}
    assert sample.store.revision == revision


@pytest.mark.parametrize(
    ("part", "fault"),
    [
        ("denormalized columns", "UPDATE mentions SET published = '1999' WHERE article = 1"),
        ("denormalized columns", "DELETE FROM spellings"),
        ("search index and rollups", "DELETE FROM rollups WHERE entity = 0"),
        ("search index and rollups", "INSERT INTO search (search) VALUES ('delete-all')"),
        ("authors", "INSERT INTO beats VALUES (1, 0, 1)"),
        ("alias filter", "INSERT INTO blocked_aliases VALUES (1, 'Zyntrel', 'place')"),
    ],
)
def test_a_wrong_table_is_found_and_rebuilt(sample, part, fault):
    page = sample.entity("Q355")
    sample.store.db.execute(fault)
    assert states(sample, dry_run=True) == states(sample, dry_run=True) == {part: "faulty"}
    assert states(sample) == {part: "rebuilt"}
    assert sample.entity("Q355") == page


@pytest.mark.parametrize(("kind", "part"), [("index", "linking index"), ("cypher", "embedded Cypher database")])
def test_a_damaged_file_is_found_and_rebuilt(sample, kind, part):
    answers = sample.query(QUESTION), sample.annotate("Facebook bought Instagram.")
    files = [file for file in sample.folder.glob(f"derived/{kind}-*/*/**/*") if file.is_file()]
    with max(files, key=lambda file: file.stat().st_size).open("r+b") as file:
        file.seek(500)
        file.write(b"\xa5" * 8)
    assert states(sample) == {part: "rebuilt"}
    assert (sample.query(QUESTION), sample.annotate("Facebook bought Instagram.")) == answers


def test_copies_that_missed_a_change_are_found(sample):
    sample.query(QUESTION)
    sample.store.db.execute("DELETE FROM profiles WHERE name = 'Seattle'")
    assert states(sample) == {"linking index": "rebuilt", "embedded Cypher database": "rebuilt"}


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("DELETE FROM texts WHERE article = 1", "1 articles have no text"),
        ("UPDATE texts SET text = 'x' WHERE article = 1", "mentions outside their text"),
        ("DROP INDEX mentions_by_name", "the index `mentions_by_name` is missing"),
        ("INSERT INTO decisions VALUES (1, 'link', '', NULL, '{', 0, '')", "cannot be read"),
    ],
)
def test_nothing_is_built_from_a_damaged_store(sample, fault, said):
    sample.store.db.execute(fault)
    (result,) = sample.check()
    assert result.state == "faulty" and said in result.faults[0]


def test_a_damaged_page_sets_the_exit_status(sample, run):
    page = sample.store.value("SELECT rootpage FROM sqlite_schema WHERE name = 'mentions_by_name'")
    sample.close()
    with (sample.folder / STORE_FILE).open("r+b") as file:
        file.seek(8192 * (page - 1))
        file.write(b"\xa5" * 4000)
    assert "Go back to a backup" in run("check", status=1).stderr
