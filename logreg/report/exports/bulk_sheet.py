"""A workbook of one long table.

XlsxWriter makes the workbook, but goes cell by cell, which takes minutes for a million rows and
spools them to disk. So the rows' XML is made here, a column at a time, and spliced in.
"""

import datetime as dt
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name, xl_range

from logreg.errors import DataError
from logreg.tables.arrays import as_text, in_threads, is_text, matches, spell, whole
from logreg.tables.records import Cells

MAX_DIGITS = 15  # Excel rounds a number with more.
PERCENT = "0.0%"
DECIMALS = [f"{0:.{places}f}" for places in range(MAX_DIGITS)]
DAY, MOMENT, TIME, SPAN = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss"
PERCENTS = [f"{pattern}%" for pattern in DECIMALS[:5]]
PATTERNS = ["General", DAY, MOMENT, TIME, SPAN, *DECIMALS, *PERCENTS]

_SHEET, _BLOCK_CELLS = "xl/worksheets/sheet1.xml", 400_000
_DAY_ZERO, _A_DAY = dt.datetime(1899, 12, 30), dt.timedelta(days=1)
_TEXT = ('" t="inlineStr"><is><t xml:space="preserve">', "</t></is></c>")
# What XML reserves or cannot hold, and the start of what Excel would read as an escape.
_RESERVED, _ESCAPE = "[&<>\x00-\x08\x0b-\x1f\ufffe\uffff]", "x[0-9A-Fa-f]{4}_"
_PERCENTAGE = r"^-?(0|[1-9]\d{0,9})(\.\d{1,4})?%$"
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}

Styles = Mapping[str, str]  # From a pattern to its number in the workbook.


class Column(NamedTuple):
    name: str
    cells: Cells
    pattern: str = "General"  # For its floats.
    spells_numbers: bool = False  # Its text goes in as numbers, wherever `plain_numbers` holds.
    spells_percents: bool = False  # Text such as 15% goes in as a number, and is shown so.


def plain_numbers(text: pa.Array) -> np.ndarray:
    """Which cells Excel can show, as numbers, just as they are written: 1.50 but not 007."""
    short = matches(text, rf"^-?(\.?\d){{1,{MAX_DIGITS}}}$")
    return short & matches(text, r"^-?(0|[1-9]\d*)(\.\d+)?$")


def workbook(name: str, columns: Sequence[Column]) -> bytes:
    file = io.BytesIO()
    with (
        ZipFile(_skeleton(name, columns)) as skeleton,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for part in skeleton.namelist():
            content = skeleton.read(part)
            with book.open(part, "w") as target:
                size = 0
                for piece in _sheet(content.decode(), columns) if part == _SHEET else [content]:
                    if (size := size + len(piece)) > ZIP64_LIMIT:
                        raise DataError("These rows are too large for a workbook. Use CSV.")
                    target.write(piece)
    return file.getvalue()


def _skeleton(name: str, columns: Sequence[Column]) -> io.BytesIO:
    """The header, over a row with one sample of each pattern."""
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
        for at, column in enumerate(columns):
            sheet.set_column(at, at, min(max(len(column.name) + 4, _least_width(column)), 40))
            sheet.write_string(0, at, column.name, bold)
        for at, pattern in enumerate(PATTERNS):
            sheet.write_number(1, at, 0, book.add_format({"num_format": pattern}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(columns[0].cells), len(columns) - 1)
    return file


def _least_width(column: Column) -> int:
    """A number or date that does not fit shows as ####."""
    some = [] if column.pattern == PERCENT else as_text(column.cells[:50]).to_pylist()
    return max([12, *(len(cell) + 2 for cell in some)])


def _sheet(skeleton: str, columns: Sequence[Column]) -> Iterator[bytes | pa.Buffer]:
    rows = len(columns[0].cells)
    head, samples, tail = re.split(r'(<row r="2".*</row>)', skeleton)
    found = re.findall(r'<c r="\w+"(?: s="(\d+)")?', samples)
    styles = {pattern: own or "0" for pattern, own in zip(PATTERNS, found, strict=True)}
    extent = f'<dimension ref="{xl_range(0, 0, rows, len(columns) - 1)}"/>'
    yield re.sub(r"<dimension [^>]*>", extent, re.sub(r' spans="[\d:]+"', "", head)).encode()
    step = _BLOCK_CELLS // len(columns) + 1
    for start in range(0, rows, step):
        yield _rows(columns, start, min(start + step, rows), styles)
    yield tail.encode()


def _rows(columns: Sequence[Column], start: int, end: int, styles: Styles) -> pa.Buffer:
    numbers = pa.array(np.arange(start, end) + 2).cast(pa.string())

    def cells(at: int) -> pa.Array:
        rests = _rests(columns[at]._replace(cells=columns[at].cells[start:end]), styles)
        return _joined(f'<c r="{xl_col_to_name(at)}', numbers, rests).fill_null("")

    rows = _joined('<row r="', numbers, '">', *in_threads(cells, range(len(columns))), "</row>")
    return pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "")[0].as_buffer()


def _joined(*parts: str | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def _rests(column: Column, styles: Styles) -> pa.Array:
    """Each cell's XML from the end of its address on; null for an empty cell."""
    cells = column.cells if isinstance(column.cells, list) else whole(column.cells)
    if not isinstance(cells, list):
        if is_text(cells.type):
            return _texts(as_text(cells), column, styles)
        if pa.types.is_float64(cells.type) and pc.all(pc.is_finite(cells), min_count=0).as_py():
            return _joined(
                f'" s="{styles[column.pattern]}"><v>', cells.cast(pa.string()), "</v></c>"
            )
        cells = cells.to_pylist()
    return pa.array([_rest(cell, styles) for cell in cells], pa.string())


def _texts(text: pa.Array, column: Column, styles: Styles) -> pa.Array:
    safe = text
    if (reserved := matches(text, f"{_RESERVED}|_{_ESCAPE}")).any():
        escaped = pa.array(map(_escaped, text.filter(reserved).to_pylist()), pa.string())
        safe = pc.replace_with_mask(text, reserved, escaped)
    rests = pc.if_else(pc.equal(text, ""), None, _joined(_TEXT[0], safe, _TEXT[1]))
    if column.spells_numbers:
        rests = _numbers(text, plain_numbers(text), "", [styles[x] for x in DECIMALS], rests)
    if column.spells_percents and (signed := matches(text, _PERCENTAGE)).any():
        rests = _numbers(
            pc.utf8_rtrim(text, "%"), signed, "e-2", [styles[x] for x in PERCENTS], rests
        )
    return rests


def _numbers(
    digits: pa.Array, chosen: np.ndarray, exponent: str, by_places: list[str], rests: pa.Array
) -> pa.Array:
    """`rests`, with the chosen cells as numbers in the style for their decimal places."""
    point = pc.find_substring(digits, ".").to_numpy()
    places = np.where(chosen & (point > 0), pc.binary_length(digits).to_numpy() - point - 1, 0)
    style = pa.array(by_places).take(places)
    return pc.if_else(chosen, _joined('" s="', style, '"><v>', digits, exponent, "</v></c>"), rests)


def _escaped(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"

    return re.sub(f"{_RESERVED}|_(?={_ESCAPE})", escape, text)


def _rest(cell: Any, styles: Styles) -> str | None:
    if cell is None or cell == "" or cell != cell:
        return None
    if isinstance(cell, bool):
        return f'" t="b"><v>{cell:d}</v></c>'
    if numeric := _as_number(cell):
        return f'" s="{styles[numeric[1]]}"><v>{numeric[0]}</v></c>'
    return _escaped(spell(cell)).join(_TEXT)


def _as_number(cell: Any) -> tuple[float | Decimal, str] | None:
    """A number and its pattern, if Excel can hold the cell so unharmed."""
    match cell:
        case float() if math.isfinite(cell):
            return cell, "General"
        case int() | Decimal() if len(digits := f"{Decimal(cell):f}".lstrip("-")) <= MAX_DIGITS:
            return cell, DECIMALS[len(digits.partition(".")[2])]
        case dt.datetime(tzinfo=None) if cell.year > 1900:
            days = (dt.datetime.combine(cell.date(), cell.time()) - _DAY_ZERO) / _A_DAY
            return days, DAY if days.is_integer() else MOMENT
        case dt.date() if cell.year > 1900 and not isinstance(cell, dt.datetime):
            return (cell - _DAY_ZERO.date()).days, DAY
        case dt.time(tzinfo=None):
            return (dt.datetime.combine(_DAY_ZERO, cell) - _DAY_ZERO) / _A_DAY, TIME
        case dt.timedelta() if cell >= dt.timedelta():
            return cell / _A_DAY, SPAN
    return None
