"""A forgotten percent sign: 10 among 11% and 12% is 10%."""

from dataclasses import replace

import numpy as np

from logreg.messages import say
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.rules.context import Context
from logreg.tables.records import Answer
from logreg.wording import quoted_column

_SAMPLE = 200
_LARGEST_FRACTION = 1.5  # Numbers that are typically larger are percentage points.


def apply(numbers: np.ndarray, signed: np.ndarray, reading: Reading) -> np.ndarray:
    """`numbers` has the cells with a sign as fractions, and the others as written."""
    if reading.percent_from is not None:
        return np.where(_forgotten(numbers, signed, reading.percent_from), numbers / 100, numbers)
    if reading.one_percent == 1 and signed.any():
        return np.where(signed, (100 * numbers).round(10), numbers)
    return numbers


def _forgotten(numbers: np.ndarray, signed: np.ndarray, least: float) -> np.ndarray:
    return ~signed & (np.abs(numbers) >= least)


def decide(context: Context, numbers: np.ndarray, signed: np.ndarray, reading: Reading) -> Reading:
    """`numbers` and `signed` are by row. The column keeps the scale that most cells have."""
    if context.choice("percent") == "off":
        return reading
    if signed.any() and 2 * signed.sum() >= np.count_nonzero(~np.isnan(numbers)):
        least = _least_percentage(np.abs(numbers[signed]))
        if (rows := _forgotten(numbers, signed, least)).any():
            message = say(
                "In {name}, the percent sign was taken to be forgotten in {cells}.",
                name=quoted_column(context.name),
                cells=context.cells(rows),
            )
            _note(context, message)
        return replace(reading, percent_from=least)
    step = len(numbers) // _SAMPLE + 1
    sizes = np.abs(numbers[::step][~signed[::step]])
    if not (sizes > _LARGEST_FRACTION).sum() * 2 > (sizes > 0).sum():
        return reading
    if signed.any():
        message = say(
            "In {name}, most cells have no percent sign, so it was dropped from {cells}.",
            name=quoted_column(context.name),
            cells=context.cells(signed),
        )
        _note(context, message)
    return replace(reading, one_percent=1.0)


def _note(context: Context, message: str) -> None:
    undo = Answer(say("Read each cell as written"), context.choosing("percent", "off"))
    context.note("percent", message, "", undo)


def _least_percentage(fractions: np.ndarray) -> float:
    """A bare number that fits among the fractions is one, as where a spreadsheet stored it."""
    top = float(fractions.max())
    if top > 1:
        return 2 * top
    return max(float(np.nextafter(top, 2)), min(10 * float(np.median(fractions)), 1.0))
