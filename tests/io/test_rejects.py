import pytest

from tests.ingest.helpers import names


@pytest.mark.parametrize(
    ("name", "content", "cause", "mend"),
    [
        ("e.csv", "id,name\n1,Zyntrel\n2,Orbix,x\n3,Quill\n", "line 3: 3 columns where the header has 2", (",x", "")),
        (
            "e.jsonl",
            '{"id":1,"name":"Zyntrel"}\n{"id":2,"name":"Orbix}\n{"id":3,"name":"Quill"}',
            "line 2: not valid JSON",
            ("x}", 'x"}'),
        ),
        (
            "e.jsonl",
            '{"id":2,"name":"Orbix"\n{"id":1,"name":"Zyntrel"}\n{"id":3,"name":"Quill"}',
            "line 1: not valid JSON",
            ('x"', 'x"}'),
        ),
    ],
)
def test_a_broken_row_is_named_and_copied_so_that_it_can_be_mended(graph, file, name, content, cause, mend):
    report = graph.load(file(name, content))
    assert cause in report.causes[0]
    assert names(graph) == {"1": "Zyntrel", "3": "Quill"}
    copy = report.rejects / name
    copy.write_text(copy.read_text().replace(*mend))
    assert graph.load(report.rejects).entities == 1


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_rejected_rows_are_copied_in_their_files_encoding(graph, file, encoding):
    rows = "id,name\n1,Café,x\n2,Zoé,x\n"
    report = graph.load(file("e.csv", rows.encode(encoding)), encoding=encoding)
    assert (report.rejects / "e.csv").read_text(encoding) == rows
