"""A workbook of one long table. It is built in memory, so that no row is written to disk."""

import datetime as dt
import io
import math
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileSizeError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from logreg.errors import DataError
from logreg.messages import say, spoken
from logreg.tables.arrays import as_text, is_text, matches, spell
from logreg.tables.records import Cells, Money

MAX_DIGITS = 15  # Excel rounds a number with more.
GENERAL, PERCENT = "General", "0.0%"
DECIMALS = [f"{0:.{places}f}" for places in range(MAX_DIGITS)]
DAY, MOMENT, TIME, SPAN = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss"

_DAY_ZERO, _A_DAY = dt.datetime(1899, 12, 30), dt.timedelta(days=1)
_PERCENTAGE = r"^-?(0|[1-9]\d{0,9})(\.\d{1,4})?%$"


class SheetColumn(NamedTuple):
    name: str
    cells: Cells
    number_format: str = GENERAL  # For its floats.
    spells_numbers: bool = False  # Its text goes in as numbers, wherever `plain_numbers` holds.
    spells_percents: bool = False  # Text such as 15% goes in as a number, and is shown so.


def plain_numbers(text: pa.Array) -> np.ndarray:
    """Which cells Excel can show, as numbers, just as they are written: 1.50 but not 007."""
    short = matches(text, rf"^-?(\.?\d){{1,{MAX_DIGITS}}}$")
    return short & matches(text, r"^-?(0|[1-9]\d*)(\.\d+)?$")


def workbook(name: str, columns: Sequence[SheetColumn]) -> bytes:
    file = io.BytesIO()
    book = Workbook(file, {"in_memory": True})
    sheet, bold = book.add_worksheet(spoken(name)), book.add_format({"bold": True})
    style = cache(lambda number_format: book.add_format({"num_format": number_format}))
    for position, column in enumerate(columns):
        sheet.set_column(position, position, _width(column))
        write_text(sheet, 0, position, column.name, bold)
        for row, (value, number_format) in enumerate(_entries(column), 1):
            if number_format:
                sheet.write_number(row, position, value, style(number_format))
            elif isinstance(value, bool):
                sheet.write_boolean(row, position, value)
            elif value:
                write_text(sheet, row, position, value)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(columns[0].cells), len(columns) - 1)
    try:
        book.close()
    except FileSizeError:
        raise DataError(say("These rows are too large for a workbook. Use CSV.")) from None
    return file.getvalue()


def write_text(sheet: Worksheet, row: int, position: int, text: str, *style: Format) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take such a string for its own markup, but it escapes fragments.
        sheet.write_rich_string(row, position, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, position, text, *style)


def _width(column: SheetColumn) -> int:
    """In characters. A number or date that does not fit shows as ####."""
    cells = [] if column.number_format == PERCENT else column.cells[:50]
    margin = 8 if isinstance(cells, list) and Money in map(type, cells) else 2
    longest = max(map(len, as_text(cells).to_pylist()), default=0)
    return min(max(len(column.name) + 4, longest + margin, 12), 40)


def _entries(column: SheetColumn) -> list[tuple[Any, str]]:
    """Each cell as a number with its format, or as text or a boolean with none."""
    if isinstance(column.cells, list):
        return [_entry(cell, column.number_format) for cell in column.cells]
    if not is_text(column.cells.type):
        return [_entry(cell, column.number_format) for cell in column.cells.to_pylist()]
    text = as_text(column.cells)
    is_number = plain_numbers(text) if column.spells_numbers else np.zeros(len(text), bool)
    if column.spells_percents:
        is_number = is_number | matches(text, _PERCENTAGE)
    cells = zip(text.to_pylist(), is_number.tolist(), strict=True)
    return [_spelled_number(cell) if numeric else (cell, "") for cell, numeric in cells]


def _spelled_number(text: str) -> tuple[float, str]:
    """The number, and the format that shows it with the same digits."""
    digits = text.removesuffix("%")
    decimals = DECIMALS[len(digits.partition(".")[2])]
    return (float(digits), decimals) if digits == text else (float(f"{digits}e-2"), f"{decimals}%")


def _entry(cell: Any, float_format: str) -> tuple[Any, str]:
    """A typed cell is a number only if Excel can hold it so unharmed."""
    match cell:
        case bool():
            return cell, ""
        case Money():
            return cell, cell.number_format
        case float() if math.isfinite(cell):
            return cell, float_format
        case float() if math.isnan(cell):
            return "", ""
        case int() | Decimal() if len((digits := f"{Decimal(cell):f}").lstrip("-")) <= MAX_DIGITS:
            return _spelled_number(digits)
        case dt.datetime(tzinfo=None) if cell.year > 1900:
            days = (dt.datetime.combine(cell.date(), cell.time()) - _DAY_ZERO) / _A_DAY
            return days, DAY if days.is_integer() else MOMENT
        case dt.date() if cell.year > 1900 and not isinstance(cell, dt.datetime):
            return (cell - _DAY_ZERO.date()).days, DAY
        case dt.time(tzinfo=None):
            return (dt.datetime.combine(_DAY_ZERO, cell) - _DAY_ZERO) / _A_DAY, TIME
        case dt.timedelta() if cell >= dt.timedelta():
            return cell / _A_DAY, SPAN
    return spell(cell), ""
