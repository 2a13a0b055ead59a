"""Rows and columns that the spreadsheet hides, by hand or with a filter."""

from collections.abc import Collection

import numpy as np

from logreg.messages import say, say_count
from logreg.tables.quoting import LISTED, named_rows
from logreg.tables.records import Note
from logreg.tables.rows.body import Body, Reason
from logreg.wording import named

_HIDDEN = Reason("hidden_rows", say("hidden in the spreadsheet"), by_default=False)


def report_hidden_rows(body: Body, numbers: Collection[int]) -> None:
    """They stay, since a filter left on by chance must not lose rows."""
    if not numbers:
        return
    indices = np.flatnonzero(body.keep & np.isin(body.numbers, list(numbers)))
    body.skip(indices, _HIDDEN)
    if len(indices) and body.applies("hidden_rows"):
        message = say_count(
            "The table includes {count} row hidden in the spreadsheet ({where}).",
            "The table includes {count} rows hidden in the spreadsheet ({where}).",
            len(indices),
            where=named_rows(body.numbers[indices]),
        )
        undo = body.options.without("hidden_rows")
        body.notes.append(Note("hidden_rows", message, undo=undo, undo_label=say("Leave them out")))


def hidden_columns_note(names: list[str]) -> Note:
    message = say_count(
        "The table includes {count} column hidden in the spreadsheet ({names}).",
        "The table includes {count} columns hidden in the spreadsheet ({names}).",
        len(names),
        names=named(names, LISTED),
    )
    return Note("hidden_columns", message)
