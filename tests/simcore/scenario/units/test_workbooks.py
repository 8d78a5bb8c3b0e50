"""Tables of units in Excel workbooks."""

import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest

from simcore import InputError
from tests.simcore.scenario.drafts import draft

HEADINGS = ["Unit", "Attack", "Move", "VP"]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def rewrite(old, new):
    """Change the first sheet's XML, to what only a spreadsheet would save."""
    with zipfile.ZipFile("units.xlsx") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    text = parts[SHEET].decode().replace("<v />", "<v></v>").replace("<v/>", "<v></v>")
    assert old in text
    with zipfile.ZipFile("units.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (parts | {SHEET: text.replace(old, new)}).items():
            archive.writestr(name, data)


def read(book=None, name="units.xlsx"):
    if book:
        book.save("units.xlsx")
    return draft(f"unit_table = '{name}'").known_units


def refusal(book=None, name="units.xlsx"):
    with pytest.raises(InputError, match=r"^units\.") as raised:
        read(book, name)
    return str(raised.value)


def test_a_sheet_with_titles_and_margins_gives_the_units_that_toml_would():
    rows = [
        ["House units", datetime.date(2026, 1, 2)],
        [],
        [None, *HEADINGS, "Provisional", "Note", "# Changed"],
        [None, "Heavy Tank", "5/3", 2.0, 6.125, True, "NA", datetime.date(2026, 4, 2)],
        [],
        [None, "GEV", 0.1 * 3 * 10, "M4-2", None, None, 7, "=1/0"],
    ]
    book = workbook(Notes=[["Read me"]], Units=rows)
    book["Units"].merge_cells("C1:H1")
    book["Units"]["A5000"].number_format = "0.00"
    assert read(book) == draft("""
        units.HVY = { attack = 5, range = 3, move = 2, vp = 6.125, provisional = true, note = "NA" }
        units.gev = { attack = 3, move = 4, second_move = 2, note = "7" }
    """).known_units  # fmt: skip


def test_of_several_tables_one_must_be_named_or_the_others_hidden():
    book = workbook(Old=[["Unit", "VP"], ["GEV", 5]], New=[["Unit", "VP"], ["GEV", 7]])
    assert "'Old', 'New' each have a table of units; put one after" in refusal(book)
    assert read(name="units.xlsx#new")["gev"].vp == 7
    assert "unknown sheet 'Nwe'; did you mean 'New'" in refusal(name="units.xlsx#Nwe")
    book["New"].sheet_state = "hidden"
    assert read(book)["gev"].vp == 5


def test_a_formula_gives_its_saved_result():
    book = workbook(Units=[HEADINGS, ["GEV", 3, '=IF(B2>9,1,"")', "=B2*2.5"]])
    assert "sheet Units, row 2: Move: '=IF(B2>9,1,\"\")' has no saved result" in refusal(book)
    rewrite('<c r="C2">', '<c r="C2" t="str">')
    assert "row 2: VP: '=B2*2.5' has no saved result; open the workbook" in refusal()
    rewrite("2.5</f><v></v>", "2.5</f><v>7.5</v>")
    assert (read()["gev"].vp, read()["gev"].move) == (7.5, 4)


@pytest.mark.parametrize(
    ("row", "result", "words"),
    [
        (["GEV", "=4/2"], 2, "Attack: =4/2 may be 2 or the figures 4/2; format the column as Text"),
        (["GEV", None, "=+4+3"], 7, "Move: =+4+3 may be 7 or the figures 4+3"),
    ],
)
def test_figures_that_became_a_sum_are_refused(row, result, words):
    workbook(Units=[HEADINGS, row]).save("units.xlsx")
    rewrite("<v></v>", f"<v>{result}</v>")
    assert words in refusal()


@pytest.mark.parametrize(
    ("value", "shown_as", "words"),
    [
        (datetime.date(2026, 4, 2), "d-mmm", "Excel has made this a date or a time, 2026-04-02;"),
        (2, "# ?/?", "the spreadsheet has made this a fraction, worth 2; format the column"),
        ("#REF!", "General", "it holds an error"),
    ],
)
def test_a_cell_that_excel_changed_is_refused(value, shown_as, words):
    book = workbook(Units=[["Title"], [], HEADINGS, ["GEV", value, 4]])
    book["Units"]["B4"].number_format = shown_as
    assert f"units.xlsx, sheet Units, row 4: Attack: {words}" in refusal(book)


def test_a_merged_cell_serves_each_of_its_rows_but_not_two_columns():
    book = workbook(Units=[HEADINGS, ["GEV", 3, None, 8], ["HVY", 5]])
    book["Units"].merge_cells("D2:D3")
    assert read(book)["heavy-tank"].vp == 8
    book["Units"].merge_cells("B3:C3")
    assert "row 3: Attack: '5' is merged over several columns; unmerge B3:C3" in refusal(book)


@pytest.mark.parametrize(("row", "column"), [(1000, 256), (1001, 256), (1000, 257)])
def test_no_cell_is_dropped_for_being_far_away(row, column):
    book = workbook(Units=[["Unit", "VP"]])
    for place, value in {(1, column): "Attack", (row, 1): "GEV", (row, column): 9}.items():
        book["Units"].cell(*place, value)
    if (row, column) == (1000, 256):
        assert read(book)["gev"].attack == 9
    else:
        assert "is beyond the 1,000 rows and 256 columns that are read" in refusal(book)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (" " * (8 << 20), "it unpacks to over 8,388,608 bytes"),
        ('<mergeCells><mergeCell ref="E1:XFD99999"/></mergeCells>', "over 100,000 merged"),
    ],
    ids=["spaces", "merged cells"],
)
def test_a_small_workbook_cannot_swell(more, words):
    workbook(Units=[HEADINGS, ["GEV", 3]]).save("units.xlsx")
    rewrite("</sheetData>", f"</sheetData>{more}")
    assert words in refusal()


def test_what_is_no_workbook_of_units_is_explained():
    assert "no row has the heading `unit`" in refusal(workbook(Empty=[], Notes=[["a", "b"]]))
    for name, cure in ("units.xlsx", "save it again as an Excel"), ("units.numbers", "export it"):
        Path(name).write_text("unit,vp\ngev,3")
        assert cure in refusal(name=name)
