import csv

import openpyxl
import pytest


@pytest.mark.parametrize(
    ("how", "no"),
    [
        ({"encoding": "cp1252", "delimiter": ";"}, "FALSCH"),
        ({"encoding": "utf-8-sig", "quoting": csv.QUOTE_ALL}, " No "),
        ({"delimiter": "\t", "lineterminator": "\n"}, "0"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(cars, sheet_of, how, no):
    sheet = sheet_of(cars)
    sheet.row("Jaguar")["present"] = no
    sheet.rows = [{"my notes": "café"} | dict(reversed(row.items())) for row in reversed(sheet.rows)]
    assert cars.import_review(sheet.save(**how)).decisions == 1
    assert cars.decisions()[0]["decision"] == "'Jaguar' in recall is not car"


def test_a_workbook_is_answered_in_place(cars, stored):
    cars.export_review("questions.xlsx")
    book = openpyxl.load_workbook("questions.xlsx")
    row = next(row for row in book.active.iter_rows() if row[1].value == "Jaguar")
    row[4].value, row[6].value = False, "007"
    book.create_sheet("notes", 0).append(["ask Ann about Jaguar"])
    book.save("questions.xlsx")
    assert cars.import_review("questions.xlsx").changed == 1
    assert ("Jaguar", "007") in stored(cars)


def test_cells_never_become_formulas(cars, sheet_of):
    cars.link([{"title": '=HYPERLINK("x")', "text": "+1 for Land Rover\x07, the maker of cars in Britain."}])
    cars.export_review("questions.xlsx")
    cells = [cell for row in openpyxl.load_workbook("questions.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells} <= {"s", "n", "inlineStr"}
    texts = [cell for row in sheet_of(cars).rows for cell in row.values()]
    assert '\'=HYPERLINK("x")' in texts
    assert not any(text.startswith(("=", "+", "-", "@")) for text in texts)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"present": "maybe"}, "column 'present': 'maybe' is neither yes nor no"),
        ({"right entity": "Q0"}, "column 'right entity': no entity has the id or name 'Q0'"),
        ({"right entity": "Jaguar"}, "2 entities are called 'Jaguar', so give an id"),
        ({"present": "yes", "right entity": "cat"}, "it is not the proposed entity, but 'present' says otherwise"),
        ({"present": "no", "relevant": "yes"}, "an entity that is not there"),
        ({"present": "yes", "proposed": "cat"}, "column 'proposed': it should show"),
        ({"present": "yes", "ref": "r123"}, "column 'ref': it is not as"),
    ],
)
def test_a_bad_cell_is_named_and_nothing_is_applied(cars, sheet_of, cells, cause):
    sheet = sheet_of(cars)
    sheet.row("Germany")["present"] = "no"
    (bad := sheet.row("Jaguar")).update(cells)
    with pytest.raises(ValueError, match=rf"questions.csv, row {sheet.rows.index(bad) + 2}, .*{cause}"):
        sheet.apply()
    assert cars.decisions() == []


def test_two_answers_to_one_question_must_agree(cars, sheet_of):
    sheet = sheet_of(cars)
    sheet.rows = [sheet.rows[0] | {"present": answer} for answer in ("yes", "yes", "no")]
    with pytest.raises(ValueError, match=r"row 4: it gives another answer to the question of questions.csv, row 2"):
        sheet.apply()


def test_a_row_whose_article_is_gone_is_refused(cars, sheet_of):
    sheet = sheet_of(cars)
    sheet.row("Jaguar")["present"] = "yes"
    cars.remove(article="recall")
    with pytest.raises(ValueError, match="not in this database"):
        sheet.apply()


def test_a_sheet_is_never_overwritten_and_another_table_is_no_sheet(cars):
    with pytest.raises(ValueError, match="may hold answers"):
        cars.export_review("entities.csv")
    with pytest.raises(ValueError, match="has no rows under the columns"):
        cars.import_review("entities.csv")
