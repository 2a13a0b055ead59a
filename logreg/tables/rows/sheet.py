"""One sheet to a grid: its header, then each rule about its rows in turn."""

import numpy as np
import pyarrow as pa

from logreg.messages import say, say_count
from logreg.tables import limits
from logreg.tables.arrays import as_text, from_objects, pieces
from logreg.tables.read_options import ReadOptions
from logreg.tables.records import NO_ROWS, CellGrid, Cells, NoTableError, Note, Sheet
from logreg.tables.rows import gaps, hidden, remarks, totals, uneven
from logreg.tables.rows.body import Body, select
from logreg.tables.rows.data_columns import data_columns
from logreg.tables.rows.descriptions import DESCRIPTIONS
from logreg.tables.rows.header import Header, find_header
from logreg.tables.rows.row_sample import SAMPLE_ROWS, RowSample


def grid_from_sheet(sheet: Sheet, options: ReadOptions) -> CellGrid:
    """Empties `sheet.columns`, so that no cells are held twice."""
    head = _first_rows(sheet, SAMPLE_ROWS + (options.header_row or 0))
    if not any(map(RowSample.folded, head)):
        raise NoTableError(say("The file is empty; check that it was saved with the data in it."))
    header = find_header(head, sheet.row_numbers, options)
    first = header.body + header.described.rows
    if sheet.lengths is None:
        names = header.cells or [""] * len(sheet.columns)
    else:
        names = uneven.fit_header(header, head[first:])
    merge_notes = _fill_merges(sheet, first)
    cells = [_below(sheet.columns.pop(0), header.body) for _ in range(len(sheet.columns))]
    shown = {position: _below(column, header.body) for position, column in sheet.shown.items()}
    numbers = sheet.row_numbers[header.body :]
    limits.check_shape(len(numbers), len(names))

    text = list(map(_rough_text, cells))
    body = Body(names, text[: len(names)], numbers, options)
    body.skip(np.arange(header.described.rows), DESCRIPTIONS)
    lengths = None if sheet.lengths is None else sheet.lengths[header.body :]
    _skip_asides(body, lengths)
    hidden.report_hidden_rows(body, sheet.hidden_rows)
    _need_rows(body)
    positions, column_notes = data_columns(body)
    if lengths is not None:
        breaks = sum(cell.count("\n") for row in head[: header.body] for cell in row)
        rows = uneven.UnevenRows(body, text, lengths, breaks)
        rows.refuse_long()
        rows.fill_short(positions[-1] + 1)
        _need_rows(body)
    gaps.close_gaps(body)
    if concealed := [names[position] for position in positions if position in sheet.hidden_columns]:
        column_notes.append(hidden.hidden_columns_note(concealed))

    grid = CellGrid(
        header=[names[position] for position in positions],
        columns=[],
        row_numbers=numbers[body.keep],
        notes=[*sheet.notes, *header.notes, *merge_notes, *body.receipt(), *column_notes],
        found=ReadOptions(encoding=sheet.encoding, header_row=header.row),
        separator=sheet.separator,
        truth=("FALSE", "TRUE"),
        questions=sheet.questions,
        set_aside=body.set_aside(
            [shown.get(p, column) for p, column in enumerate(cells)], positions
        ),
    )
    text.clear()
    body.columns.clear()
    labels, units = _meanings(header, len(names))
    for place, position in enumerate(positions):
        grid.columns.append(select(cells[position], body.keep))
        cells[position] = []
        if position in shown:
            grid.shown[place] = select(shown[position], body.keep)
        if position in labels:
            grid.labels[place] = labels[position]
        if unit := sheet.units.get(position) or units.get(position):
            grid.units[place] = unit
    return grid


def _skip_asides(body: Body, lengths: np.ndarray | None) -> None:
    remarks.skip_header_copies(body)
    _need_rows(body)
    if len(body.columns) > 1:
        gaps.skip_other_tables(body)
    sample = body.sample()
    if len(body.columns) > 1:
        remarks.skip_comments(body, sample)
    # Notes and totals can alternate at the foot.
    for _ in range(3):
        before = body.keep.sum()
        remarks.skip_footnotes(body, sample, lengths)
        totals.skip_totals(body, sample)
        if body.keep.sum() == before:
            break


def _need_rows(body: Body) -> None:
    if not body.keep.any():
        raise NoTableError(NO_ROWS)


def _first_rows(sheet: Sheet, count: int) -> list[list[str]]:
    columns = [as_text(column[:count]).to_pylist() for column in sheet.columns]
    rows = list(map(list, zip(*columns, strict=True)))
    if sheet.lengths is None:
        return rows
    return [row[:length] for row, length in zip(rows, sheet.lengths, strict=False)]


def _fill_merges(sheet: Sheet, start: int) -> list[Note]:
    merges = [merge for merge in sheet.merges if merge[1] >= start]
    for position, first, last in merges:
        for column in (sheet.columns[position], sheet.shown.get(position)):
            if isinstance(column, list):
                column[first : last + 1] = [column[first]] * (last + 1 - first)
    message = say_count(
        "The value of {count} merged cell was given to every row spanned.",
        "The value of {count} merged cells was given to every row spanned.",
        len(merges),
    )
    return [Note("merged_cells", message)] if merges else []


def _meanings(header: Header, width: int) -> tuple[dict[int, str], dict[int, str]]:
    """The labels and units by position, unless row names have shifted the header."""
    if width > len(header.cells):
        return {}, {}
    return header.described.labels, header.described.units


def _below(cells: Cells, start: int) -> Cells:
    if isinstance(cells, list):
        return from_objects(cells[start:])
    # The first piece is copied, since searches of a column's bytes would find its name in them.
    parts = pieces(cells[start:])
    return pa.chunked_array([*map(pa.concat_arrays, zip(parts[:1])), *parts[1:]], cells.type)


def _rough_text(cells: Cells) -> pa.Array:
    """Text that is good enough to tell data from notes, without spelling each number."""
    return as_text(cells if isinstance(cells, list) else cells.cast(pa.string()))
