"""What each cell of a column of numbers says, and the number that a Reading makes of that."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.tables.arrays import mask, trimmed
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.numbers import Numbers, other_mark, read_numbers
from logreg.tables.cells.rules import censored, codes, percent
from logreg.tables.cells.spellings import is_among
from logreg.tables.words import NO_VALUE_WORDS, NUMBER_MARKERS


@dataclass(frozen=True)
class Gaps:
    """Why cells gave no value. The masks have an entry for each spelling."""

    markers: np.ndarray
    unreadable: np.ndarray

    @classmethod
    def among(cls, text: pa.Array, failed: np.ndarray) -> "Gaps":
        markers, unreadable = np.zeros(len(text), bool), np.zeros(len(text), bool)
        if failed.any():
            cells = pc.utf8_lower(trimmed(text.filter(failed)))
            markers[failed] = is_among(cells, NUMBER_MARKERS)
            unreadable[failed] = mask(pc.not_equal(cells, ""))
        return cls(markers, unreadable & ~markers)

    def among_measurements(self, text: pa.Array) -> "Gaps":
        """With words such as "not measured" as markers, since here they can be no level."""
        words = np.zeros(len(text), bool)
        if self.unreadable.any():
            cells = pc.utf8_lower(trimmed(text.filter(self.unreadable)))
            words[self.unreadable] = is_among(cells, NO_VALUE_WORDS)
        return Gaps(self.markers | words, self.unreadable & ~words)


@dataclass(frozen=True)
class Amounts:
    """Each array has an entry for each spelling."""

    numbers: np.ndarray  # as written, but percentages as fractions; NaN for no number
    percent: np.ndarray  # it has a percent sign
    stray: np.ndarray  # it is a number only with the other decimal mark
    side: np.ndarray  # −1 for "below this", 1 for "above this", else 0
    gaps: Gaps  # of the cells that are not plainly numbers

    @classmethod
    def of(cls, text: pa.Array, plain: Numbers, stored: np.ndarray | None = None) -> "Amounts":
        """`plain` is the text read with one mark. A number that was `stored` needs no reading."""
        numbers, signed = with_stored(plain.numbers, stored), plain.percent
        gaps = Gaps.among(text, np.isnan(numbers))
        stray, side = np.zeros(len(text), bool), np.zeros(len(text), np.int8)
        if (odd := gaps.unreadable).any():
            sides, cells = censored.split(text.filter(odd))
            same, other = (
                read_numbers(cells, mark, plain.unit)
                for mark in (plain.mark, other_mark(plain.mark))
            )
            numbers, signed = numbers.copy(), signed.copy()
            numbers[odd] = with_stored(other.numbers, same.numbers)
            signed[odd] = same.percent | other.percent
            stray[odd] = np.isnan(same.numbers) & ~np.isnan(other.numbers)
            side[odd] = np.where(np.isnan(numbers[odd]), 0, sides)
        return cls(numbers, signed, stray, side, gaps)

    def under(self, reading: Reading) -> np.ndarray:
        numbers = percent.apply(self.numbers, self.percent, reading)
        if "stray_marks" not in reading.rules and self.stray.any():
            numbers = np.where(self.stray, np.nan, numbers)
        exact = codes.apply(numbers, reading)
        if not self.side.any():
            return exact
        return np.where(self.side == 0, exact, censored.apply(numbers, self.side, reading))


def stored_under(numbers: np.ndarray, reading: Reading) -> np.ndarray:
    """For numbers that the source stored as such."""
    return codes.apply(percent.apply(numbers, np.zeros(len(numbers), bool), reading), reading)


def with_stored(numbers: np.ndarray, stored: np.ndarray | None) -> np.ndarray:
    return numbers if stored is None else np.where(np.isnan(stored), numbers, stored)
