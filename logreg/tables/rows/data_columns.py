"""Which of a sheet's columns belong to the table."""

import numpy as np

from logreg.tables.records import Note, named_rows
from logreg.tables.rows.body import Body, is_blank
from logreg.wording import counted


def data_columns(body: Body) -> tuple[list[int], list[Note]]:
    """Leave out nameless columns that are empty, or that hold a stray cell beside the table."""
    header, columns, keep, numbers = body.names, body.columns, body.keep, body.numbers
    named = [position for position, name in enumerate(header) if name.strip()]
    positions: list[int] = []
    empty = 0
    stray = np.zeros(len(keep), bool)
    for position, column in enumerate(columns):
        if position not in named:
            filled = ~is_blank(column) & keep
            is_apart = bool(named) and position > max([*named, *positions]) + 1
            if not filled.any():
                empty += 1
                continue
            if is_apart and filled.sum() * 2 < keep.sum():
                stray |= filled
                continue
        positions.append(position)
    notes = []
    if empty:
        notes.append(Note("skipped_columns", f"Skipped {counted(empty, 'empty column')}."))
    if stray.any():
        message = f"Skipped stray cells to the right of the table ({named_rows(numbers[stray])})."
        notes.append(Note("skipped_columns", message))
    return positions, notes
