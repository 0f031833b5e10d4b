from tests.ingest.helpers import names


def test_other_headers_and_made_ids_that_survive_sorting_and_edits(graph, file):
    rows = ["Zyntrel,ZYN,Oslo", "Orbix,,Rome", "Orbix,,Lima"]
    columns = {"name": "Selskap", "ticker": "Kode"}
    assert "columns={'name': " in graph.load(file("w.csv", "\n".join(["Selskap,Kode,City", *rows]))).causes[0]
    graph.load("w.csv", columns=columns)
    before = names(graph)
    assert sorted(before.values()) == ["Orbix", "Orbix", "Zyntrel"]
    graph.load(file("w.csv", "\n".join(["Selskap,Kode,City", *rows[::-1]]).replace("Oslo", "Bergen")), columns=columns)
    assert names(graph) == before
    assert graph.entity(max(before))["aliases"] == ["$ZYN"]
    assert "no such column" in graph.load("w.csv", columns=columns | {"id": "Nummer"}).causes[0]
