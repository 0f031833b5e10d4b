import csv
import io
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from newsgraph.core.records import Entity
from newsgraph.io import column_types
from newsgraph.io.batches import Reader
from newsgraph.io.column_types import ColumnTypes
from newsgraph.io.delimited import delimited_table
from newsgraph.io.sources import Download


def typed(delimiter=",", **columns):
    """The same columns, after a way through a file."""
    text = io.StringIO()
    rows = zip(range(100), *columns.values(), strict=False)
    csv.writer(text, delimiter=delimiter).writerows([["id", *columns], *rows])
    with (source := Download("a.csv", text.getvalue().encode(), "utf-8")).open() as stream:
        types = ColumnTypes(source, delimited_table(stream, lambda columns: "id" in columns))
        table = types.table

        def read(row):
            return [Entity("", "", properties={name: cell for name, cell in table.cells(row).items() if cell})]

        reader = types.typed(Reader(source, table, read, ""))
        found = [reader.read(row)[0].properties for row in table.rows]
    return {name: [row.get(name) for row in found] for name in set().union(*found) - {"id"}}


@pytest.mark.parametrize(
    ("delimiter", "written", "meant"),
    [
        (",", ["9", "12000", "-3", "0", "", "N/A"], [9, 12000, -3, 0, None, None]),
        (",", ["1.5", "2", ".5", "1.2E+11", "1e-05", "−4", "+0.5"], [1.5, 2, 0.5, 1.2e11, 1e-5, -4, 0.5]),
        (",", ["12,000", "500"], [12000, 500]),
        (",", ["1.234", "5"], [1.234, 5]),
        (",", ["1,234.50", "12,34,567"], [1234.5, 1234567]),
        (";", ["250.000", "1.500.000"], [250000, 1500000]),
        (";", ["1,234", "0,5", "1 000,25", "1\xa0000"], [1.234, 0.5, 1000.25, 1000]),
        (";", ["1'234.50", "1.234"], [1234.5, 1.234]),
        ("\t", ["1.234"], [1.234]),
        (",", ["TRUE", "false", "NA"], [True, False, None]),
    ],
)
def test_a_column_of_numbers_is_numbers(delimiter, written, meant):
    assert repr(typed(delimiter, v=written)) == repr({"v": meant})


@pytest.mark.parametrize(
    "written",
    [
        ["02134", "10115"],
        ["+4712345678"],
        ["2E10"],
        ["1" * 19],
        ["NA"],
        ["1.2.3"],
        ["$5", "€6"],
        ["5%", "0.3"],
        ["１２"],
    ],
)
def test_what_only_looks_like_numbers_stays_text(written):
    assert typed(v=written) == {"v": written}


def test_an_identifier_stays_text():
    texts, numbers = ["Zip", "phone number", "employeeId", "SIC code", "tax_id"], ["paid", "phone sales", "Number"]
    found = typed(**dict.fromkeys(texts + numbers, ("10115",)))
    assert found == {name: ["10115"] for name in texts} | {name: [10115] for name in numbers}


def test_a_unit_is_kept_beside_its_number():
    found = typed(price=["$1,200.50", "-$3", "$-4"], share=["12 %", "0.5%", ""])
    assert found == {
        "price": [1200.5, -3, -4],
        "price_unit": ["$"] * 3,
        "share": [12, 0.5, None],
        "share_unit": ["%", "%", None],
    }


def test_another_column_shows_the_decimal_mark(caplog):
    assert typed(";", amount=["250.000"], share=["0,5"])["amount"] == [250000]
    assert typed(";", amount=["250.000"], share=["0.5"])["amount"] == [250]
    assert not caplog.text
    assert typed(";", amount=["250.000"])["amount"] == ["250.000"]
    assert "'250.000' may be 250 or 250000" in caplog.text


def test_text_among_numbers_is_named(caplog):
    assert typed(staff=["1", "2", "about 3"]) == {"staff": ["1", "2", "about 3"]}
    assert "'staff' stays text, since it has 'about 3'" in caplog.text


def test_a_column_is_judged_where_it_is_first_filled(monkeypatch, caplog):
    monkeypatch.setattr(column_types, "LOOK_AHEAD", 2)
    found = typed(early=["1", "2", "3", "many"], late=["", "", "1,5", "2"])
    assert found == {"early": [1, 2, 3, "many"], "late": [None, None, 1.5, 2]}
    assert "'early' is text in line 5" in caplog.text


def exported(graph, table, *columns):
    files = {file.stem: file for file in graph.export(f"out{graph.store.revision}{table}", "parquet")}
    return [tuple(map(row.get, columns)) for row in pq.read_table(files[table]).to_pylist()]


def test_numbers_and_headers_in_any_case_reach_the_graph(graph, file):
    graph.load(file("a.csv", "id,name,Staff,Sector\n1,Acme,9,Tools\n"))
    assert exported(graph, "entities", "Staff") == [(9,)]
    graph.load(
        file("b.csv", "ID;Name;STAFF;ticker\n2;Bolt;12.000.000;7203\n"),
        file("r.csv", "Source;Type;Target;Amount\n1;INVESTED_IN;2;250.000\n2;INVESTED_IN;1;1.500.000\n"),
    )
    assert exported(graph, "entities", "staff", "Sector", "ticker") == [(9, "Tools", None), (12_000_000, None, "7203")]
    assert sorted(exported(graph, "relations", "amount")) == [(250_000,), (1_500_000,)]
    assert graph.query("MATCH (e:Entity) RETURN max(e.staff) AS most") == [{"most": 12_000_000}]
    graph.link(file("n.csv", "text,Views\nOne.,10\n"), only=["links"], effort="fast")
    graph.link([{"text": "Another.", "views": 9}], only=["links"], effort="fast")
    assert exported(graph, "articles", "views") == [(10,), (9,)]


def test_a_workbooks_numbers_are_its_own_and_its_hidden_sheets_stay_out(graph):
    book = openpyxl.Workbook()
    for row in (["id", "name", "ratio", "typed"], ["a", "Acme", 1.234, "0,5"]):
        book.active.append(row)
    hidden = book.create_sheet("Old")
    hidden.sheet_state = "hidden"
    for row in (["id", "name"], ["b", "Bolt"]):
        hidden.append(row)
    book.save("book.xlsx")
    assert graph.load("book.xlsx").entities == 1
    assert graph.entity("a")["properties"] == {"ratio": 1.234, "typed": 0.5}


def test_parquets_decimals_are_numbers(graph):
    pq.write_table(pa.table({"id": ["a"], "name": ["Acme"], "price": [Decimal("1.50")]}), "a.parquet")
    graph.load("a.parquet")
    assert graph.entity("a")["properties"] == {"price": 1.5}
