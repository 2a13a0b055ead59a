"""Rows and columns that the spreadsheet hides, by hand or with a filter."""

from collections.abc import Collection

import numpy as np

from logreg.tables.records import Note, listed, named_rows
from logreg.tables.rows.body import Body, Reason
from logreg.wording import counted

_HIDDEN = Reason("hidden_rows", "hidden in the spreadsheet", by_default=False)


def report_hidden_rows(body: Body, numbers: Collection[int]) -> None:
    """They stay, since a filter left on by chance must not lose rows."""
    if not numbers:
        return
    indices = np.flatnonzero(body.keep & np.isin(body.numbers, list(numbers)))
    body.skip(indices, _HIDDEN)
    if len(indices) and body.applies("hidden_rows"):
        message = (
            f"The table includes {counted(len(indices), 'row')} hidden in the spreadsheet "
            f"({named_rows(body.numbers[indices])})."
        )
        undo = body.options.without("hidden_rows")
        body.notes.append(Note("hidden_rows", message, undo=undo, undo_label="Leave them out"))


def hidden_columns_note(names: list[str]) -> Note:
    message = (
        f"The table includes {counted(len(names), 'column')} hidden in the spreadsheet "
        f"({listed([f'“{name}”' for name in names])})."
    )
    return Note("hidden_columns", message)
