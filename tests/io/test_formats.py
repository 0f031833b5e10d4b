import gzip
import json
from datetime import date

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from xopen import xopen

from tests.ingest.helpers import edges, names, tarred, zipped

CLEAN = 'id,name,popularity\n1,"Zyntrel, Inc.",1234.5\nNA,Café Orbix,NA\n'
ROWS = [
    {"id": "1", "name": "Zyntrel, Inc.", "popularity": 1234.5},
    {"id": "NA", "name": "Café Orbix", "popularity": None},
]


def assert_loaded(graph, report):
    assert report.causes == []
    assert graph.store.rows("SELECT id, name, popularity FROM entities ORDER BY id") == ROWS


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "My companies,,\n\n" + CLEAN.replace("id,name", " ID , Name") + ",,\n\n",
        "Name\n" + CLEAN,
        "id;name;popularity\n1;Zyntrel, Inc.;1.234,5\nNA;Café Orbix;\n",
        "id\tname\tpopularity\n1\tZyntrel, Inc.\t1,234.50\nNA\tCafé Orbix\t\n",
        ROWS,
        json.dumps(ROWS),
        "\r".join(map(json.dumps, ROWS)),
        [ROWS[0], ROWS[1] | {"popularity": float("nan")}],
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        json.dumps(ROWS, indent=2),
        json.dumps({"count": 2, "data": ROWS}, indent=2),
        zipped({"a/e.csv": CLEAN, "__MACOSX/a/._e.csv": "\0", "README.md": "Hello"}),
        tarred({"e.csv.gz": gzip.compress(CLEAN.encode())}),
    ],
    ids=range(16),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(graph, file, content):
    assert_loaded(graph, graph.load(file("download", content)))


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_every_compression(graph, suffix):
    with xopen(f"e.csv.{suffix}", "w", encoding="utf-8") as packed:
        packed.write(CLEAN)
    assert_loaded(graph, graph.load(f"e.csv.{suffix}"))


def test_parquet_plain_and_compressed(graph, file, tmp_path):
    pq.write_table(pa.Table.from_pylist(ROWS), "e.parquet")
    assert_loaded(graph, graph.load("e.parquet"))
    packed = file("e.parquet.gz", gzip.compress((tmp_path / "e.parquet").read_bytes()))
    assert graph.load(packed, origin="e.parquet").unchanged == 2


def test_every_sheet_of_a_workbook(graph):
    book = openpyxl.Workbook()
    for row in (["My companies"], [], ["ID", "Name", "Popularity"], [1, "Zyntrel, Inc.", 1234.5], ["NA", "Café Orbix"]):
        book.active.append(row)
    sheet = book.create_sheet("links")
    for row in (["source", "type", "target", "on"], [1, "acquired", "NA", date(2020, 2, 1)]):
        sheet.append(row)
    book.create_sheet("empty")
    book.create_sheet("Sheet3", 0).append(["Exported on Monday"])
    book.create_sheet("Read me").append(["Source", "our CRM"])
    book.save("e.xlsx")
    assert_loaded(graph, graph.load("e.xlsx"))
    assert edges(graph) == [("1", "ACQUIRED", "NA", "current", {"on": "2020-02-01"})]


def test_a_workbook_of_one_strange_column_is_not_taken_for_notes(graph):
    book = openpyxl.Workbook()
    for row in (["Our list"], ["Zyntrel"]):
        book.active.append(row)
    book.create_sheet("empty")
    book.save("e.xlsx")
    assert "columns={'name': " in graph.load("e.xlsx").causes[0]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "mac-roman"])
@pytest.mark.parametrize("text", [CLEAN, json.dumps(ROWS, ensure_ascii=False)], ids=["csv", "json"])
def test_another_encoding_is_asked_for_and_not_guessed(graph, file, encoding, text):
    path = file("e", text.encode(encoding))
    assert "`encoding`" in graph.load(path).causes[0]
    assert_loaded(graph, graph.load(path, encoding=encoding))


def test_quotation_marks_as_mysql_escapes_them(graph, file):
    rows = ["id,name,description", r'"1","The \"Z\" Company","One', r'and \"two\""', r'"2","Orbix","C:\\"']
    assert graph.load(file("e.csv", "\n".join(rows))).causes == []
    pages = [graph.entity(id) for id in "12"]
    assert [(page["name"], page["description"]) for page in pages] == [
        ('The "Z" Company', 'One\nand "two"'),
        ("Orbix", "C:\\"),
    ]


def test_a_compressed_file_that_is_cut_off_keeps_what_came_before(graph, file):
    whole = gzip.compress(("id,name\n" + "".join(f"{n},Name {n}\n" for n in range(5000))).encode())
    report = graph.load(file("e.csv.gz", whole[: len(whole) // 2]))
    assert "ends early" in report.causes[0]
    assert len(names(graph)) > 1000
    assert all(name == f"Name {id}" for id, name in names(graph).items())


@pytest.mark.parametrize(
    "pack", [gzip.compress, lambda data: zipped({"a": data}), lambda data: tarred({"a": data, "b": data})]
)
def test_an_archive_that_unpacks_past_the_ratio_is_refused(graph, file, pack):
    report = graph.load(file("bomb", pack(b"id,name\n1," + b"a" * 2**26)))
    assert "200 times its size" in report.causes[0]
    assert report.rejected <= 2
    assert names(graph) == {}


def test_a_file_in_a_folder_that_is_not_understood_is_named(graph, file):
    for name, content in {
        "e.csv": CLEAN,
        "logo.png": b"\x89PNG\r\n\x1a\n\0\0",
        "x.csv": "a,b\n1,2\n",
        "README.md": "Hi",
    }.items():
        file(f"in/{name}", content)
    report = graph.load("in")
    assert [cause.partition(":")[0] for cause in report.causes] == ["in/logo.png", "in/x.csv"]
    assert (report.passed_over, report.entities) == (["in/README.md"], 2)


def test_a_json_document_too_large_to_parse_whole(graph, file):
    rows = [{"id": n, "name": f"Name {n}", "description": "x" * 2000} for n in range(1500)]
    report = graph.load(file("e.json", json.dumps({"status": "ok", "results": rows}, indent=1)[:-5000]))
    assert "ends early" in report.causes[0]
    assert len(names(graph)) == 1497
