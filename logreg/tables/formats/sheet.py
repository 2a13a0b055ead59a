"""One sheet of a workbook as a grid."""

from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CellError

from logreg.tables import limits
from logreg.tables.arrays import as_text, from_objects, spell
from logreg.tables.options import ReadOptions
from logreg.tables.records import Cells, Grid, NoTableError, Note
from logreg.tables.rows.body import find_body
from logreg.tables.rows.header import SAMPLE_ROWS, Sample, find_header
from logreg.wording import counted

_Corner = tuple[int, int]


def grid_from_sheet(
    sheet: CalamineSheet, merges: list[tuple[_Corner, _Corner]], header_row: int | None
) -> Grid:
    rows: list[list[Any]] = sheet.to_python(preserve_errors=True, empty_as_none=True)
    top, left = sheet.start or (0, 0)
    # A stray cell can put a million empty rows or thousands of empty columns in the way.
    kept = _without_runs([row.count(None) < len(row) for row in rows]) | (sheet.width == 1)
    numbers = top + 1 + np.flatnonzero(kept)
    filled_rows = list(compress(rows, kept))
    sample = [
        [_text(cell) for cell in row] for row in filled_rows[: SAMPLE_ROWS + (header_row or 0)]
    ]
    if not any(map(Sample.folded, sample)):
        raise NoTableError(f"Sheet “{sheet.name}” is empty; choose a sheet that holds the table.")
    header = find_header(sample, numbers, header_row)
    numbers = numbers[header.body :]

    notes = header.notes
    tall = [(a, b) for a, b in merges if a[0] < b[0] and len(numbers) and a[0] + 1 >= numbers[0]]
    for (first, column), (last, _) in tall:
        if 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    if tall:
        message = (
            f"The value of {counted(len(tall), 'merged cell')} was given to every row spanned."
        )
        notes.append(Note("merged_cells", message))

    columns = list(zip(*filled_rows[header.body :], strict=True)) or [()] * sheet.width
    names = header.cells or [""] * sheet.width
    used = _without_runs(
        [bool(name) or c.count(None) < len(c) for name, c in zip(names, columns, strict=True)]
    )
    names = list(compress(names, used))
    limits.check_shape(len(numbers), len(names))
    cells = [_cells(list(column)) for column in compress(columns, used)]
    body = find_body(names, [_rough_text(column) for column in cells], numbers)
    return Grid(
        header=[names[position] for position in body.columns],
        columns=[_select(cells[position], body.rows) for position in body.columns],
        row_numbers=numbers[body.rows],
        notes=notes + body.notes,
        set_aside=body.set_aside,
        found=ReadOptions(header_row=header.row),
        truth=("FALSE", "TRUE"),
    )


def _without_runs(filled: list[bool]) -> np.ndarray:
    """A mask of all that is filled, and of the first of each run that is not."""
    keep = np.array(filled, bool)
    keep[1:] |= keep[:-1].copy()
    return keep


def _text(cell: Any) -> str:
    return cell.value if isinstance(cell, CellError) else spell(cell)


def _cells(column: list[Any]) -> Cells:
    if CellError in set(map(type, column)):
        column = [cell.value if isinstance(cell, CellError) else cell for cell in column]
    return from_objects(column)


def _rough_text(cells: Cells) -> pa.Array:
    """Text that is good enough to tell data from notes, without spelling each number."""
    return as_text(cells if isinstance(cells, list) else cells.cast(pa.string()))


def _select(cells: Cells, rows: np.ndarray) -> Cells:
    if rows.all():
        return cells
    return (
        from_objects(list(compress(cells, rows))) if isinstance(cells, list) else cells.filter(rows)
    )
