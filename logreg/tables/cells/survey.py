"""The first look at a column of text, before the rest of the file is taken into account."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.tables.arrays import (
    EXACT_WHOLE,
    as_text,
    is_number,
    is_text,
    mask,
    matches,
    spread,
    trimmed,
    whole,
)
from logreg.tables.cells.column import with_stored
from logreg.tables.cells.numbers import Reading, are_codes, best_reading, other_mark, read_numbers
from logreg.tables.cells.spellings import Spellings
from logreg.tables.options import Mark
from logreg.tables.records import Cells
from logreg.tables.words import NUMBER_MARKERS

# The share of filled cells that may be unreadable in a column of numbers or dates.
UNREADABLE_SHARE = 0.2
_FEW_VALUES = 10
_BARE = r"^[-+\d.,%()\s]+$"
_INFINITY = r"(?i)^[-+]?(inf|infinity|∞)$"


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


@dataclass(frozen=True)
class Survey:
    cells: Cells
    spellings: Spellings
    stored: np.ndarray | None  # by row: numbers that the source stored as such
    typed: np.ndarray | None = None  # by spelling: it stands for such a number
    reading: Reading | None = None  # None if hardly any cell looks like a number
    proven: bool | None = None  # see best_reading
    gaps: Gaps | None = None  # None unless this is a column of numbers

    def numbers(self) -> np.ndarray:
        assert self.reading is not None
        return with_stored(self.spellings.by_row(self.reading.numbers), self.stored)

    def under(self, mark: Mark) -> "Survey":
        """The column read with this mark."""
        if self.reading is None or self.reading.mark == mark:
            return self
        if self.proven is None:
            return replace(self, reading=self.reading._replace(mark=mark))
        return _judged(self, read_numbers(_written(self), mark))

    def uses_na(self) -> bool:
        if self.gaps is None or not self.gaps.markers.any():
            return False
        markers = trimmed(self.spellings.text.filter(self.gaps.markers))
        return bool(is_among(pc.utf8_lower(markers), frozenset({"na"})).any())


def is_among(text: pa.Array, words: frozenset[str]) -> np.ndarray:
    return mask(pc.is_in(text, pa.array(list(words), text.type)))


def survey(cells: Cells, truth: tuple[str, str]) -> Survey:
    text = as_text(cells, truth)
    if isinstance(cells, list):
        stored = np.array([_stored(cell) for cell in cells], float)
        found = Survey(cells, Spellings(text), stored, ~np.isnan(stored))
    else:
        spellings = Spellings.of(text)
        if pa.types.is_dictionary(cells.type):
            return Survey(cells, spellings, None)
        # Keep one copy of the text, and the smaller one.
        compact = is_text(cells.type) and not cells.null_count
        found = Survey(spellings.cells() if compact else cells, spellings, None)
    if not _may_be_numbers(found.spellings.text):
        return found
    reading, proven = best_reading(_written(found), found.spellings.counts)
    return _judged(replace(found, proven=proven), reading)


def _stored(cell: object) -> float:
    if not is_number(cell) or (isinstance(cell, int) and abs(cell) > EXACT_WHOLE):
        return np.nan
    number = float(cell)  # type: ignore[arg-type]
    return number if np.isfinite(number) else np.nan


def _written(found: Survey) -> pa.Array:
    """The spellings that were text in the source: only they have a decimal mark to find."""
    text = found.spellings.text
    return text if found.typed is None else pc.if_else(found.typed, "", text)


def _may_be_numbers(text: pa.Array) -> bool:
    if len(text) <= 2_000:
        return bool(matches(text, r"\p{Nd}|[$€£]|^\s+-\s\s").any())
    sample = spread(text, 500)
    reading, _ = best_reading(sample, None)
    failed = np.isnan(reading.numbers)
    return bool(Gaps.among(sample, failed).unreadable.mean() < 0.75)


def _judged(found: Survey, reading: Reading) -> Survey:
    """The survey with this reading, and with its gaps if that makes a column of numbers."""
    spellings = found.spellings
    numbers = with_stored(reading.numbers, found.stored)
    read = ~np.isnan(numbers)
    gaps = Gaps.among(spellings.text, ~read)
    is_numeric = (
        read.any()
        and not are_codes(_written(found), numbers)
        and _are_slips(spellings, numbers, gaps.unreadable, reading.mark)
    )
    return replace(found, reading=reading, gaps=gaps if is_numeric else None)


def _are_slips(spellings: Spellings, numbers: np.ndarray, odd: np.ndarray, mark: Mark) -> bool:
    """Whether the cells that are not numbers are slips among numbers, and not levels."""
    if not odd.any():
        return True
    read = ~np.isnan(numbers)
    text = spellings.text.filter(odd)
    # A number with the other decimal mark, or an infinite one, is no sign of a category.
    other = ~np.isnan(read_numbers(text, other_mark(mark)).numbers) & matches(text, _BARE)
    words = ~other & ~matches(text, _INFINITY)
    weights = None if spellings.counts is None else spellings.counts[odd][words]
    counts = np.bincount(whole(text.filter(words)).dictionary_encode().indices.to_numpy(), weights)
    filled = spellings.count(read | odd)
    share = counts.sum() / filled
    if len(np.unique(numbers[read][:50_000])) > _FEW_VALUES:
        # Many measurements beside one or two words, such as "refused", are still measurements.
        return bool(share <= (0.5 if len(counts) <= 3 else UNREADABLE_SHARE))
    # Beside a few numbers, a word that keeps coming back is a level: 0, 1, 2, 3+.
    return bool(share <= UNREADABLE_SHARE and counts.max(initial=0) < max(3, filled / 100))
