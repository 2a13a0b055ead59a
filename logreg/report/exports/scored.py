"""Rows going back out as they came in, with their predictions beside them."""

import datetime
import io
import math
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv
from xlsxwriter import Workbook

from logreg.errors import DataError
from logreg.tables import Table, fold_label
from logreg.tables.arrays import as_text, is_text, matches, spell, spell_numbers, whole
from logreg.tables.records import Cells
from logreg.wording import quoted

# Excel's limits. Past them XlsxWriter drops rows and cuts text, and raises nothing.
MAX_ROWS, MAX_CHARACTERS, MAX_DIGITS = 1_048_576, 32_767, 15
BLOCK_CELLS = 200_000
DATE_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_FORMULA = r"^[=+\-@]"
_SIGNED_NUMBER = r"^[+-] ?\p{Sc}? ?[.,]?\d[\d.,'’\pZ]*([eE][+-]?\d+)? ?[%\p{Sc}]? *$"


def scored_csv(table: Table, scored: pd.DataFrame) -> bytes:
    """`scored` is `model.predict(table)`, or any choice of its rows in any order.

    A table with decimal commas goes out with them, and with semicolons, as its Excel expects.
    """
    commas = table.found.decimal == ","
    columns = [_csv_text(cells, commas) for cells in _columns(table, scored)]
    names = _csv_text(header(table, scored), commas).to_pylist()
    file = io.BytesIO()
    file.write("\ufeff".encode())  # Without this mark, Excel does not take the file for UTF-8.
    options = csv.WriteOptions(delimiter=";" if commas else ",")
    csv.write_csv(pa.table(columns, names), file, options)
    return file.getvalue()


def scored_workbook(table: Table, scored: pd.DataFrame) -> bytes:
    """`scored` is `model.predict(table)`, or any choice of its rows in any order."""
    if obstacle := workbook_obstacle(table, scored):
        raise DataError(obstacle)
    file, names = io.BytesIO(), header(table, scored)
    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        sheet, bold = book.add_worksheet("Scored rows"), book.add_format({"bold": True})
        style = cache(lambda pattern: book.add_format({"num_format": pattern}))
        for at, name in enumerate(names):
            is_chance = at >= len(table.columns) and name.startswith("probability_")
            width = min(max(len(name) + 4, 12), 40)
            sheet.set_column(at, at, width, style("0.0%") if is_chance else None)
            sheet.write_string(0, at, name, bold)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(scored), len(names) - 1)
        for row, cells in enumerate(_workbook_rows(table, scored), 1):
            for at, cell in enumerate(cells):
                if type(cell) is float and math.isfinite(cell):
                    sheet.write_number(row, at, cell)
                elif cell is None or cell == "" or cell != cell:
                    continue
                elif isinstance(cell, bool):
                    sheet.write_boolean(row, at, cell)
                elif pattern := _excel_pattern(cell):
                    sheet.write(row, at, cell, style(pattern))
                else:
                    sheet.write_string(row, at, spell(cell))
    return file.getvalue()


def workbook_obstacle(table: Table, scored: pd.DataFrame) -> str | None:
    """Why Excel could not hold these rows whole, if it could not."""
    if len(scored) >= MAX_ROWS:
        return f"A workbook holds at most {MAX_ROWS - 1:,} rows. Use CSV for these {len(scored):,}."
    for name, cells in zip(header(table, scored), _columns(table, scored), strict=True):
        if _longest(cells) > MAX_CHARACTERS or _longest([name]) > MAX_CHARACTERS:
            return (
                f"A cell in {quoted(name[:60])} is longer than the {MAX_CHARACTERS:,} characters "
                "that a workbook holds. Use CSV."
            )
    return None


def header(table: Table, scored: pd.DataFrame) -> list[str]:
    """The file's own names stay. A new column whose name is taken becomes “name (2)”."""
    names = [old or new for old, new in zip(table.header, table.columns, strict=True)]
    taken = set(map(fold_label, names))
    for name in scored.columns:
        candidates = (name if copy == 1 else f"{name} ({copy})" for copy in count(1))
        names.append(next(own for own in candidates if fold_label(own) not in taken))
        taken.add(fold_label(names[-1]))
    return names


def source_cells(table: Table, name: str, rows: pd.Index) -> Cells:
    cells = table.cells(name)
    if rows.equals(pd.RangeIndex(len(table))):
        return cells
    return [cells[at] for at in rows] if isinstance(cells, list) else cells.take(rows.to_numpy())


def _columns(table: Table, scored: pd.DataFrame) -> list[Cells]:
    if not isinstance(table, Table):
        raise DataError("Pass the Table that was scored; Table.from_frame makes one.")
    added = [pa.array(own, from_pandas=True) for _, own in scored.items()]
    return [*(source_cells(table, name, scored.index) for name in table.columns), *added]


def _csv_text(cells: Cells, commas: bool) -> pa.Array:
    mark = "," if commas else "."
    if isinstance(cells, list):
        cells = [spell(x).replace(".", mark) if isinstance(x, float) else x for x in cells]
    elif pa.types.is_floating(cells.type):
        numbers = cells.to_numpy(zero_copy_only=False)
        text = pa.array(spell_numbers(numbers), pa.string(), mask=np.isnan(numbers))
        return pc.replace_substring(text, ".", mark)
    text = whole(as_text(cells))
    if (formulas := matches(text, _FORMULA)).any():
        formulas = formulas & ~matches(text, _SIGNED_NUMBER)
        text = pc.if_else(formulas, pc.binary_join_element_wise("'", text, ""), text)
    return text


def _longest(cells: Cells) -> int:
    """In UTF-16 units, as Excel counts; 0 where no cell comes near its limit."""
    if not isinstance(cells, list):
        if not is_text(cells.type):
            return 0
        text = as_text(cells)
        cells = text.filter(pc.greater(pc.binary_length(text), MAX_CHARACTERS)).to_pylist()
    return max((len(x.encode("utf-16-le")) // 2 for x in cells if isinstance(x, str)), default=0)


def _workbook_rows(table: Table, scored: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """A block at a time, since Python's objects take many times the memory of Arrow's."""
    columns = _columns(table, scored)
    numeric = {at for at, name in enumerate(table.columns) if _holds_plain_numbers(table, name)}
    step = BLOCK_CELLS // len(columns) + 1
    for start in range(0, len(scored), step):
        block = []
        for at, cells in enumerate(columns):
            part = cells[start : start + step]
            values = part if isinstance(part, list) else part.to_pylist()
            if at in numeric:
                values = [
                    _number(x) if plain else x
                    for x, plain in zip(values, _plain(part), strict=True)
                ]
            block.append(values)
        yield from zip(*block, strict=True)


def _plain(cells: Cells) -> np.ndarray:
    """Which cells Excel would show, as numbers, just as they are written: 1.50 but not 007."""
    text = as_text(cells)
    short = matches(text, rf"^-?(\.?\d){{1,{MAX_DIGITS}}}$")
    return short & matches(text, r"^-?(0|[1-9]\d*)(\.\d+)?$")


def _holds_plain_numbers(table: Table, name: str) -> bool:
    """Only a text file leaves types open. A column turns into numbers whole, or not at all."""
    is_delimited = table.found.header_row is not None and not table.sheets
    if not is_delimited or table.kinds[name] != "number":
        return False
    cells = table.cells(name)
    if table.decimal(name) == "," and matches(as_text(cells), r"\.").any():
        return False
    return np.array_equal(_plain(cells), ~np.isnan(table.numbers(name)))


def _number(text: str) -> float | Decimal:
    """A Decimal remembers the zeros at its end."""
    return Decimal(text) if text[-1] == "0" and "." in text else float(text)


def _excel_pattern(cell: Any) -> str | None:
    """The format under which Excel shows a number or date unharmed. None: write it as text."""
    if isinstance(cell, str):
        return None
    if isinstance(cell, int | Decimal):
        _, digits, exponent = Decimal(cell).as_tuple()
        if isinstance(exponent, str) or len(digits) > MAX_DIGITS:
            return None
        return f"{0:.{max(-exponent, 0)}f}"
    if getattr(cell, "tzinfo", None) or getattr(cell, "year", 1901) <= 1900:
        return None
    return next((DATE_FORMATS[kind] for kind in type(cell).mro() if kind in DATE_FORMATS), None)
