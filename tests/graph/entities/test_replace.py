import pytest

from newsgraph.core.errors import BadInput


def export(file, numbers, extra=""):
    file("export/entities.csv", "id,name\n" + "".join(f"{n},Name {n}\n" for n in numbers) + extra)
    file("export/edges.csv", "source,type,target\n" + "".join(f"{n},SUBSIDIARY_OF,0\n" for n in numbers))
    file("export/aliases.csv", "id,alias\n" + "".join(f"{n},N{n}\n" for n in numbers))
    return "export"


def counts(graph):
    return graph.stats()["origins"]


@pytest.fixture
def loaded(graph, file):
    graph.load(export(file, range(20)), origin="crm")
    graph.load(file("other.csv", "id,name\nx,Other\n"))
    return counts(graph)


def test_a_fresh_export_is_applied_as_a_difference(graph, file, loaded):
    revision = graph.store.revision
    report = graph.load(export(file, [*range(19), 30]), origin="crm", replace=True)
    assert (report.entities, report.deleted) == (1, {"entities": 1, "edges": 1, "aliases": 1})
    assert counts(graph) == loaded
    assert len(graph.store.changes_since(revision).entities) == 3
    assert graph.load(export(file, range(20)), origin="crm", replace=True).entities == 1


def test_a_dry_run_tells_and_changes_nothing(graph, file, loaded, run):
    revision = graph.store.revision
    said = run("load", export(file, [*range(19), 30]), "--origin", "crm", "--replace", "--dry-run").stderr
    assert "Would load 1 entity" in said and "Would delete 1 entity, 1 edge, 1 alias" in said
    assert graph.store.revision == revision


def test_more_than_a_tenth_needs_force(graph, file, loaded, run):
    assert "--force" in run("load", export(file, range(17)), "--origin", "crm", "--replace", status=1).stderr
    assert counts(graph) == loaded
    assert graph.load("export", origin="crm", replace=True, force=True).deleted["entities"] == 3


def test_nothing_is_deleted_after_a_reject_or_an_empty_export(graph, file, loaded):
    assert (
        "not read in full"
        in graph.load(export(file, range(19), "19,\n"), origin="crm", replace=True, force=True).withheld
    )
    assert "hold nothing" in graph.load(file("empty.csv", "id,name\n"), origin="crm", replace=True, force=True).withheld
    assert counts(graph) == loaded


def test_replace_needs_an_origin(graph, file):
    with pytest.raises(BadInput, match="needs `origin`"):
        graph.load(export(file, range(2)), replace=True)
