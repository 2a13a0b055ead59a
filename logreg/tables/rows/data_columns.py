"""Which of a sheet's columns belong to the table."""

import numpy as np

from logreg.messages import say, say_count
from logreg.tables.quoting import named_rows
from logreg.tables.records import Note
from logreg.tables.rows.body import Body, is_blank


def data_columns(body: Body) -> tuple[list[int], list[Note]]:
    """Leave out nameless columns that are empty, or that hold a stray cell beside the table."""
    header, columns, keep, numbers = body.names, body.columns, body.keep, body.numbers
    named = [position for position, name in enumerate(header) if name.strip()]
    positions: list[int] = []
    empty = 0
    stray = np.zeros(len(keep), bool)
    for position, column in enumerate(columns):
        if not header[position].strip():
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
        message = say_count(
            "Skipped {count} empty column.", "Skipped {count} empty columns.", empty
        )
        notes.append(Note("skipped_columns", message))
    if stray.any():
        message = say(
            "Skipped stray cells to the right of the table ({where}).",
            where=named_rows(numbers[stray]),
        )
        notes.append(Note("skipped_columns", message))
    return positions, notes
