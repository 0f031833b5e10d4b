"""Whether a row of entities or edges that comes again is the same one."""

import json

import pytest

from newsgraph.core.errors import BadInput, NotFound
from newsgraph.graph.entities import matching
from newsgraph.graph.store.likeness import Row, pair_up, readings
from newsgraph.ingest import load

FIRMS = "id,name\n1,Acme\n2,Borealis\n3,Cork\n"
ROUNDS = "source,type,target,round,amount\n"


def names(graph):
    return dict(graph.store.db.execute("SELECT id, name FROM entities"))


def employers(graph):
    query = "SELECT id, properties FROM profiles JOIN ids ON key = entity"
    return {json.loads(cells)["employer"]: id for id, cells in graph.store.db.execute(query)}


def edges(graph):
    rows = graph.store.db.execute("SELECT status, coalesce(properties, '{}') FROM relations ORDER BY key")
    return [" ".join([status, *map(str, json.loads(cells).values())]) for status, cells in rows]


def table(rows):
    return "id,name\n" + "".join(f"{number},{name}\n" for number, name in enumerate(rows))


def test_another_table_of_the_same_name_is_refused_with_its_edges_every_time(graph, file):
    graph.load(file("us/companies.csv", "id,name\n1,Acme Robotics\n"))
    file("uk/companies.csv", "id,name\n1,Thames Water\n2,Tesco\n")
    file("uk/edges.csv", "source,type,target\n2,ACQUIRED,1\n")
    for _ in range(2):
        first, second = graph.load("uk").causes
        assert "already belongs to 'Acme Robotics'" in first and "entity '1' was refused" in second
    assert (names(graph)["1"], edges(graph)) == ("Acme Robotics", [])


@pytest.mark.parametrize("path", ["a.csv", "feb/a.csv", "a (1).csv"])
@pytest.mark.parametrize("row", ["ACME Inc.,,x", "Acme Robotics,,", "Orbix,Acme,"])
def test_a_row_with_a_name_in_common_updates_its_entity_from_any_file(graph, file, path, row):
    graph.load(file("a.csv", "id,name,aliases,note\n1,Acme,,old\n"))
    before = graph.entity("1")
    report = graph.load(file(path, f"id,name,aliases,note\n1,{row}\n"))
    assert (report.replaced, report.rejected, names(graph)) == (1, 0, {"1": row.split(",")[0]})
    assert [each["was"] for each in graph.versions(entity="1")] == ["Acme (note: old)"]
    assert graph.restore() == {"entities": 1}
    assert [graph.entity("1")[key] for key in ("name", "properties")] == ["Acme", before["properties"]]


@pytest.mark.parametrize(
    ("path", "renamed", "refused"), [("a.csv", 6, 0), ("a.csv", 7, 7), ("feb/a.csv", 1, 0), ("feb/a.csv", 2, 2)]
)
def test_a_new_name_is_a_renaming_where_the_other_rows_vouch_for_the_table(graph, file, path, renamed, refused):
    old = [f"Old{number}" for number in range(12)]
    graph.load(file("a.csv", table(old)))
    report = graph.load(file(path, table([f"New{number}" for number in range(renamed)] + old[renamed:])))
    assert (report.rejected, report.replaced) == (refused, renamed - refused)


def test_row_numbers_that_have_shifted_rename_nothing(graph, file):
    old = [f"Old{number}" for number in range(30)]
    graph.load(file("a.csv", table(old)))
    assert graph.load(file("a.csv", table([*old[:28], "New", *old[28:]]))).rejected == 2
    assert names(graph)["28"] == "Old28"


def test_a_restored_entity_has_its_identifiers_and_no_name_of_the_other(graph, file):
    graph.load(file("q.csv", "id,name\nQ7,Acme\n"), file("us/a.csv", "id,name,qid\n1,Acme,Q7\n"))
    graph.load(file("uk/a.csv", "id,name\n1,Thames Water\n"), update=True)
    graph.restore()
    assert (graph.entity("Q7")["id"], graph.entity("1")["name"], graph.entity("1")["aliases"]) == ("1", "Acme", [])
    graph.remove(entity="1")
    with pytest.raises(NotFound, match="was removed"):
        graph.restore()


@pytest.mark.parametrize("purge", [False, True])
def test_a_removed_id_swallows_no_other_entity(graph, file, purge):
    graph.load(file("a.csv", "id,name\n1,Acme\n"))
    (graph.purge if purge else graph.remove)(entity="1")
    assert graph.load(file("a.csv", "id,name,note\n1,Acme Inc.,x\n")).removed == 1
    assert "which was removed" in graph.load(file("a.csv", "id,name\n1,Thames Water\n")).causes[0]


@pytest.mark.parametrize("batch", [1, 50_000])
def test_namesakes_keep_their_ids_as_rows_are_added_edited_and_sorted(graph, file, monkeypatch, batch):
    def sheet(*rows):
        return graph.load(file("people.csv", "name,employer,city\n" + "".join(f"John Smith,{it}\n" for it in rows)))

    monkeypatch.setattr(load, "BATCH", batch)
    sheet("Acme,Oslo")
    first = employers(graph)["Acme"]
    assert sheet("Tesco,Leeds", "Acme,Oslo").replaced == 0
    second = employers(graph)["Tesco"]
    assert sheet("Acme,Bergen", "BP,Leeds").replaced == 2
    assert employers(graph) == {"Acme": first, "BP": second}
    assert sheet("Tesco,Leeds", "BP,Leeds", "Acme,Bergen").entities == 1
    assert sheet("BP,Leeds", "Acme,Bergen", "Tesco,Leeds").unchanged == len(employers(graph)) == 3
    graph.remove(entity=second)
    graph.purge(entity=first)
    assert (sheet("BP,Leeds", "Acme,Bergen", "Tesco,Leeds").removed, list(employers(graph))) == (2, ["Tesco"])


def test_a_namesake_in_another_file_is_refused_unless_only_numbers_differ(graph, file):
    graph.load(file("us/people.csv", "name,employer,pay\nJohn Smith,Acme,1\n"))
    assert graph.load(file("uk/people.csv", "name,employer,pay\nJohn Smith,Tesco,1\n")).rejected == 1
    assert graph.load(file("feb/people.csv", "name,employer,pay\nJohn Smith,Acme,2\n")).replaced == 1


@pytest.mark.parametrize("batch", [1, 50_000])
def test_an_edited_edge_replaces_the_one_that_its_file_no_longer_has(graph, file, monkeypatch, batch):
    monkeypatch.setattr(load, "BATCH", batch)
    graph.load(file("firms.csv", FIRMS), file("r.csv", f"{ROUNDS}1,INVESTED_IN,2,A,5\n1,INVESTED_IN,2,B,7\n"))
    edited = file("r.csv", f"{ROUNDS}1,INVESTED_IN,2,C,5\n1,INVESTED_IN,2,B,8\n1,INVESTED_IN,2,A,5\n")
    report = graph.load(edited)
    assert (report.replaced, report.unlisted, edges(graph)) == (1, 0, ["current A 5", "current B 8", "current C 5"])
    assert graph.load(edited).unchanged == 3
    assert graph.restore() == {"edges": 1}
    assert edges(graph) == ["current A 5", "current B 7", "current C 5"]


@pytest.mark.parametrize(("path", "row"), [("feb/r.csv", "2,A,6"), ("r.csv", "2,B,6"), ("r.csv", "3,A,5")])
def test_another_edge_is_kept_beside_the_first_and_the_summary_says_so(graph, file, run, path, row):
    graph.load(file("firms.csv", FIRMS), file("r.csv", f"{ROUNDS}1,INVESTED_IN,2,A,5\n"))
    assert "lack 1 earlier edge" in run("load", file(path, f"{ROUNDS}1,INVESTED_IN,{row}\n")).stderr
    assert len(edges(graph)) == 2


def test_a_table_that_has_moved_is_known_by_its_rows(graph, file):
    rows = ROUNDS + "".join(f"1,INVESTED_IN,2,R{at},{at}\n" for at in range(10))
    graph.load(file("firms.csv", FIRMS), file("r.csv", rows))
    assert (graph.load(file("moved/r.csv", rows.replace("R9,9", "R9,90"))).replaced, len(edges(graph))) == (1, 10)


def test_an_edge_with_an_id_follows_a_corrected_end(graph, file):
    graph.load(file("firms.csv", FIRMS), file("r.csv", "id,source,type,target\ne1,1,ACQUIRED,2\n"))
    assert graph.load(file("r.csv", "id,source,type,target\ne1,1,ACQUIRED,3\n")).replaced == 1
    assert [edge["entity"]["id"] for edge in graph.entity("1")["relations"]] == ["3"]


def test_rows_that_differ_only_in_status_are_both_kept(graph, file):
    graph.load(file("firms.csv", FIRMS))
    for rows in (["past", "current"], ["current", "past"], ["current"]):
        graph.load(file("r.csv", "source,type,target,status\n" + "".join(f"1,CEO_OF,2,{it}\n" for it in rows)))
        assert sorted(edges(graph)) == ["current", "past"]


def test_a_removed_origin_is_loaded_only_with_update_and_can_still_be_brought_back(graph, file):
    graph.load(file("firms.csv", FIRMS))
    graph.remove(origin="firms.csv")
    later = file("firms.csv", "id,name\n1,Acme Robotics\n")
    assert "was removed" in graph.load(later).causes[0]
    graph.load(later, update=True)
    graph.remove(origin="firms.csv", undo=True)
    assert names(graph) == {"1": "Acme Robotics", "2": "Borealis", "3": "Cork"}
    assert [each["was"] for each in graph.versions()] == ["Acme"]


def test_an_origin_does_not_come_back_under_ids_that_others_have_taken(graph, file):
    graph.load(file("firms.csv", FIRMS))
    graph.remove(origin="firms.csv")
    graph.load(file("other.csv", "id,name\n1,Thames Water\n"))
    with pytest.raises(BadInput, match="now belongs to 'Thames Water'"):
        graph.remove(origin="firms.csv", undo=True)
    graph.remove(origin="other.csv")
    assert graph.remove(origin="firms.csv", undo=True) == {"entities": 3}


@pytest.mark.parametrize(
    ("cell", "other", "same"),
    [
        *[("3000.0", 3000, True), ("$1,200.50", "1.200,5", True), ("250.000", 250_000, True), ("1e3", "1000", True)],
        *[("02/01/2020", "2020-01-02", True), ("AT&amp;T ", "at&t", True), ("-5", -5.0, True)],
        *[(5, 50, False), ("-5", "5", False), ("2020-02-01", "2020-01-02", False), ("C++", "C#", False)],
        *[("1234567890123456789", "1234567890123456788", False), ("12345678901234567", "12345678901234568", False)],
    ],
)
def test_cells_are_compared_by_what_they_mean(cell, other, same):
    assert readings(cell).isdisjoint(readings(other)) != same


def test_the_work_on_namesakes_grows_with_their_number(graph, file, monkeypatch):
    def counting(function):
        return lambda *given, **options: calls.append(1) or function(*given, **options)

    calls, count = [], 400
    monkeypatch.setattr(Row, "compared", counting(Row.compared))
    monkeypatch.setattr(matching, "_may_be_one", counting(matching._may_be_one))
    old = [{"employer": f"e{at // 20}", "city": f"c{at % 20}", "pay": 1} for at in range(count)]
    new = [Row(row | {"pay": 2}) for row in reversed(old)]
    assert pair_up(new, list(map(Row, old)), lambda *_: True) == {at: count - 1 - at for at in range(count)}
    for name in "ab":
        rows = "".join(f"{name}{at},Acme,ACME,acme.example\n" for at in range(count))
        report = graph.load(file(f"{name}.csv", f"id,name,ticker,website\n{rows}"), match=True)
    assert report.merged == 0 < report.proposed <= 6 * count
    assert len(calls) < 30 * count
