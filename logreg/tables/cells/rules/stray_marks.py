"""A cell typed with the other decimal mark: 3,25 among 5.068 and 7.622."""

import numpy as np

from logreg.messages import say
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.rules.context import Context
from logreg.tables.records import Answer
from logreg.wording import quoted_column

FEW = 2  # So few cells may be slips, and prove nothing about many others.
MANY_TIMES = 5


def are_slips(cells: int, others: int) -> bool:
    return cells <= FEW and others >= MANY_TIMES * cells


def decide(context: Context, stray: np.ndarray, reading: Reading) -> Reading:
    """`stray` is by row."""
    if context.choice("stray_marks") == "off":
        return reading
    if stray.any():
        context.note(
            "stray_marks",
            say(
                "In {name}, the other decimal mark was accepted in {cells}.",
                name=quoted_column(context.name),
                cells=context.cells(stray),
            ),
            "",
            Answer(say("Read them as missing"), context.choosing("stray_marks", "off")),
        )
    return reading.with_rule("stray_marks")
