import datetime
import io
import re
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from tables.table_files import (
    grid_of,
    notes,
    ods,
    ods_cell,
    ods_row,
    saved,
    spelled,
    undone,
    values,
    with_sheet_xml,
    workbook,
    zipped,
)

from logreg.errors import DataError
from logreg.tables import limits, read_table
from logreg.tables.formats.appearance import as_code, as_percent

DATA = Path(__file__).parent / "data"
XLS = (DATA / "customers.xls").read_bytes()
BOF_END = XLS.index(b"\x09\x08\x10\x00") + 20
ROWS = [["age", "plan", "left"], [45, "basic", 1], [47, "plus", 0], [61, "basic", 1]]


def test_the_first_visible_sheet_with_a_table_is_read_and_others_can_be_chosen():
    book = workbook(
        Lists=[["a", "b", "c"], [1, 2, 3]],
        Blank=[],
        Cover=[["Author", "Jo"], ["Topic", "Churn"], ["Version", 2]],
        Data=[["Report"], [], *ROWS, [], [153, "Total"]],
        More=ROWS * 3,
    )
    book["Lists"].sheet_state = "hidden"
    book.active = 3
    table = read_table(saved(book))
    assert table.sheets == ("Lists", "Blank", "Cover", "Data", "More")
    assert (table.found.sheet, table.found.header_row, table.found.encoding) == ("Data", 3, None)
    assert table.row_numbers.tolist() == [4, 5, 6]
    assert table.labels("left").levels == ("0", "1")
    assert table.cells("age").to_pylist() == [45, 47, 61]
    assert read_table(saved(book), sheet="Lists").columns == ("a", "b", "c")
    for sheet, words in (("Blank", "empty"), ("Other", "no sheet “Other”")):
        with pytest.raises(DataError, match=words):
            read_table(saved(book), sheet=sheet)


@pytest.mark.parametrize(
    "first",
    [
        [["Variable", "Meaning", "Width"], ["age", "Age", 2], ["plan", "Plan", 5], ["left", "", 1]],
        [["plan", "n", "share"], ["basic", 24, 0.67], ["plus", 12, 0.33]],
    ],
)
def test_a_codebook_or_summary_gives_way_to_the_data(first):
    rows = ROWS[1:] * (12 if first[0][0] == "plan" else 1)
    assert read_table(saved(workbook(First=first, Data=[ROWS[0], *rows]))).found.sheet == "Data"


def test_a_workbook_outside_the_usual_folder():
    archive = zipfile.ZipFile(io.BytesIO(saved(workbook(Data=ROWS))))
    members = {
        name.removeprefix("xl/"): archive.read(name).replace(b"xl/", b"")
        for name in archive.namelist()
    }
    assert values(read_table(zipped(members)), "age") == [45, 47, 61]


def test_a_zip_whose_headers_disagree_about_the_time():
    data = bytearray(saved(workbook(Data=ROWS)))
    data[zipfile.ZipFile(io.BytesIO(data)).getinfo("xl/workbook.xml").header_offset + 10] ^= 1
    assert values(read_table(data), "age") == [45, 47, 61]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_formats_and_hidden_rows(kind):
    """One sheet, as LibreOffice saves it in each format. Row 3 and column C are hidden."""
    table = read_table(DATA / f"formatted.{kind}")
    assert list(table.cells("zip").to_pylist()) == ["02134", "10001", "00007"]
    assert table.cells("discount").to_pylist() == ["15%", "7%", "12.5%"]
    assert values(table, "discount") == [0.15, 0.07, 0.125]
    assert values(table, "stay") == [25, 0.5, 2.25]
    assert table.cells("stay").to_pylist() == ["25:00:00", "00:30:00", "02:15:00"]
    assert grid_of(table.source).units == {3: "hours"}
    assert "“age”" in notes(table, "hidden_columns")[0].message
    (note,) = notes(table, "hidden_rows")
    assert "(row 3)" in note.message
    assert undone(table, note).row_numbers.tolist() == [2, 4]


@pytest.mark.parametrize(
    ("number", "number_format", "text"),
    [
        (21340001, r"00000\-0000", "02134-0001"),
        (1234567, "000-00-0000", "001-23-4567"),
        (12345, '"A"000', "A12345"),
        (1.5, "000", None),
        (7, "0", None),
        (7, "#,##0.00", None),
        (0.07, "0.00%", "7.00%"),
        (-1.5, r"0\ %;[Red]0\ %", "-150 %"),
    ],
)
def test_number_formats(number, number_format, text):
    assert (as_code(number, number_format) or as_percent(number, number_format)) == text


def test_formulas_saved_as_zero_are_not_read_as_zero():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "double", "less one"])
        for row in (1, 2, 3):
            sheet.write_row(row, 0, [row, f"=2*A{row + 1}"])
            sheet.write_formula(row, 2, f"=A{row + 1}-1", None, row - 1)
    table = read_table(out)
    assert (table.kinds["double"], values(table, "less one")) == ("empty", [0, 1, 2])
    assert "3 formulas (column B)" in notes(table, "unsaved_formulas")[0].message


def test_typed_cells():
    day = datetime.date(2024, 1, 2)
    rows = [
        ["mixed", "zip", "flag", "day", 2024],
        [1.286, "00123", True, day, 1],
        ["2,5", 10001, False, datetime.datetime(2024, 1, 3, 9), 2],
        ["#DIV/0!", 10001, True, None, 3],
    ]
    table = read_table(saved(workbook(Data=rows)))
    assert table.columns[-1] == "2024"
    assert values(table, "mixed") == [1.286, 2.5, None]
    assert "#DIV/0!" in notes(table, "missing_markers")[0].message
    assert table.cells("mixed") == [1.286, "2,5", "#DIV/0!"]
    assert values(table, "zip") == ["00123", "10001", "10001"]
    assert values(table, "flag") == ["TRUE", "FALSE", "TRUE"]
    assert spelled(table.labels("day")) == ["2024-01-02", "2024-01-03 09:00:00", None]
    assert table.cells("day")[0] == day


def test_merged_cells_in_the_header_and_the_body():
    rows = [["shop", "person", None], [None, "age", "left"], ["a", 1, "no"], [None, 2, "yes"]]
    book = workbook(Data=[*rows, ["b", 3, "no"]])
    for cells in ("A1:A2", "B1:C1", "A3:A4"):
        book["Data"].merge_cells(cells)
    table = read_table(saved(book))
    assert table.columns == ("shop", "age", "left")
    assert values(table, "shop") == ["a", "a", "b"]


def test_formulas_without_a_saved_value_are_named():
    table = read_table(saved(workbook(Data=[*ROWS, ["=A2+1", "pro", 0]])))
    assert values(table, "age")[-1] is None
    assert "1 formula" in notes(table, "unsaved_formulas")[0].message


def test_an_offset_table_with_stray_cells_around_it():
    book = workbook(Data=[[]] * 400 + [[None, None, *row] for row in ROWS])
    for address in ("A1", "Z403", "AB900"):
        book["Data"][address] = "stray"
    table = read_table(saved(book))
    assert table.columns == ("age", "plan", "left")
    assert table.row_numbers.tolist() == [402, 403, 404]


def test_cells_without_addresses():
    data = with_sheet_xml(saved(workbook(Data=ROWS)), lambda xml: re.sub(rb' r="\w+"', b"", xml))
    assert values(read_table(data), "age") == [45, 47, 61]


def test_xls():
    table = read_table(XLS)
    assert table.row_numbers.tolist() == [4, 5, 6]
    assert values(table, "age") == [45, 47, 61.5]
    assert values(table, "zip") == ["00123", "10001", "00456"]


def test_ods():
    assert values(read_table(ods([["Report"], [], *ROWS])), "plan") == ["basic", "plus", "basic"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (saved(workbook(Data=ROWS))[:2000], "cut off"),
        (with_sheet_xml(saved(workbook(Data=ROWS)), lambda xml: xml[:-150]), "damaged"),
        (XLS[:2500], "cut off"),
        (XLS[:1531] + b"|" + XLS[1532:], "damaged"),  # This makes calamine panic.
        (saved(workbook(Data=ROWS[:1])), "no rows"),
        (saved(workbook(Data=[])), "empty"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (XLS[:BOF_END] + b"\x2f\x00" + XLS[BOF_END + 2 :], "password"),  # a FILEPASS record
        (ods(ROWS, manifest="<manifest:encryption-data/>"), "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, words):
    with pytest.raises(DataError, match=words):
        read_table(data)


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(DataError, match="unpacks"):
        read_table(saved(workbook(Data=ROWS)))


CAPPED_READER = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
from logreg.errors import DataError
from logreg.tables import read_table
for path in sys.argv[1:]:
    try:
        print(len(read_table(path)), "rows")
    except DataError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap")
def test_a_far_off_cell_is_skipped_or_named_without_taking_the_memory(tmp_path):
    def xlsx_with(cell):
        """The declared dimension stays that of the small table."""
        end = b"</sheetData>"
        row = f'<row r="1048576">{cell}</row>'.encode()
        return with_sheet_xml(saved(workbook(Data=ROWS)), lambda xml: xml.replace(end, row + end))

    beside_stray = workbook(Notes=[["a note"]], Data=ROWS)
    beside_stray["Notes"]["XFD2000"] = "stray"
    # A LABELSST record of an .xls starts with its cell's row and column.
    address = XLS.rindex(b"\xfd\x00\x0a\x00") + 4
    gap = ods_row(ods_cell(None, 16384), 1_048_571)
    cases = [
        (xlsx_with('<c r="XFD1048576"><v>1</v></c>'), "XFD1048576"),
        (xlsx_with('<c s="0" r="XFD1048576"><v>1</v></c>'), "XFD1048576"),
        (xlsx_with('<c r="XFD1048576" s="0"/>'), "3 rows"),
        (xlsx_with('<c r="D1048576"><v>1</v></c>'), "3 rows"),
        (ods(ROWS, gap + ods_row(ods_cell(None, 16383) + ods_cell(1))), "limit"),
        (ods(ROWS, ods_row(ods_cell(1, 16384), 1_000_000)), "limit"),
        (ods(ROWS, gap), "3 rows"),
        (saved(beside_stray), "3 rows"),
        (XLS[:address] + struct.pack("<2H", 400, 0xFF00) + XLS[address + 4 :], "limit of memory"),
    ]
    paths = [tmp_path / str(number) for number in range(len(cases))]
    for path, (data, _) in zip(paths, cases, strict=True):
        path.write_bytes(data)
    command = [sys.executable, "-c", CAPPED_READER, *paths]
    lines = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    for line, (_, words) in zip(lines.splitlines(), cases, strict=True):
        assert words in line
