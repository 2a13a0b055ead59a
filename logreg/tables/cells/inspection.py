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
    matches,
    spread,
    trimmed,
    whole,
)
from logreg.tables.cells.amounts import Amounts, Gaps
from logreg.tables.cells.numbers import MarkEvidence, Numbers, are_codes, best_reading, read_numbers
from logreg.tables.cells.rules import boxes
from logreg.tables.cells.spellings import Spellings, is_among
from logreg.tables.read_options import Mark
from logreg.tables.records import Cells
from logreg.tables.words import NO_WORDS, YES_WORDS

# The share of filled cells that may be unreadable in a column of numbers or dates.
UNREADABLE_SHARE = 0.2
_FEW_VALUES = 10
_INFINITY = r"(?i)^[-+]?(inf|infinity|∞)$"


@dataclass(frozen=True)
class Inspection:
    spellings: Spellings
    stored: np.ndarray | None = None  # by row: numbers that the source stored as such
    reads_limits: bool = True
    plain: Numbers | None = None  # None if hardly any cell looks like a number
    evidence: MarkEvidence = MarkEvidence()  # noqa: RUF009 (a tuple)
    amounts: Amounts | None = None  # None unless this is a column of numbers
    boxes: "boxes.Certainty | None" = None

    def under(self, mark: Mark, unit: str | None = None) -> "Inspection":
        """The column read with this mark, and in this unit."""
        if self.plain is None or (self.plain.mark == mark and unit is None):
            return self
        has_odd_cells = self.amounts is not None and self.amounts.gaps.unreadable.any()
        if unit is None and not (any(self.evidence) or has_odd_cells):
            return replace(self, plain=self.plain._replace(mark=mark))
        return _judged(self, read_numbers(self.written(), mark, unit))

    def written(self) -> pa.Array:
        return written(self.spellings, self.stored)

    def uses_na(self) -> bool:
        if self.amounts is None or not self.amounts.gaps.markers.any():
            return False
        markers = trimmed(self.spellings.text.filter(self.amounts.gaps.markers))
        return bool(is_among(pc.utf8_lower(markers), frozenset({"na"})).any())


def written(spellings: Spellings, stored: np.ndarray | None) -> pa.Array:
    """The spellings that were text in the source: only they have a decimal mark to find."""
    return spellings.text if stored is None else pc.if_else(np.isnan(stored), spellings.text, "")


def inspect_text(cells: Cells, truth: tuple[str, str], reads_limits: bool) -> Inspection:
    text = as_text(cells, truth)
    if isinstance(cells, list):
        found = Inspection(Spellings(text), np.array([_stored(cell) for cell in cells], float))
    else:
        found = Inspection(Spellings.of(text))
        if pa.types.is_dictionary(cells.type):
            return found
    if not _may_be_numbers(found.spellings.text):
        return found
    plain, evidence = best_reading(found.written(), found.spellings.counts)
    may_be_boxes = plain.mark == "," or np.isnan(plain.numbers).any()
    certainty = boxes.certainty(found.spellings) if may_be_boxes else None
    return _judged(
        replace(found, reads_limits=reads_limits, evidence=evidence, boxes=certainty), plain
    )


def compacted(cells: Cells, found: Inspection) -> Cells:
    """One copy of the text is kept, and the smaller one."""
    is_compact = not isinstance(cells, list) and is_text(cells.type) and not cells.null_count
    return found.spellings.cells() if is_compact else cells


def _stored(cell: object) -> float:
    if not is_number(cell) or (isinstance(cell, int) and abs(cell) > EXACT_WHOLE):
        return np.nan
    number = float(cell)  # type: ignore[arg-type]
    return number if np.isfinite(number) else np.nan


def _may_be_numbers(text: pa.Array) -> bool:
    if len(text) <= 2_000:
        # A glance at a few cells usually spares compiling the pattern for each column.
        if any(map(str.isdecimal, "".join(text[:3].to_pylist()))):
            return True
        return bool(matches(text, r"\p{Nd}|[$€£]|^\s+-\s\s").any())
    sample = spread(text, 500)
    plain, _ = best_reading(sample, None)
    gaps = Gaps.among(sample, np.isnan(plain.numbers)).among_measurements(sample)
    return bool(gaps.unreadable.mean() < 0.75)


def _judged(found: Inspection, plain: Numbers) -> Inspection:
    """The inspection with this reading, and with its amounts if that makes a column of numbers."""
    amounts = Amounts.of(found.spellings.text, plain, found.stored)
    is_exact = ~np.isnan(amounts.numbers) & (amounts.side == 0)
    is_numeric = (
        is_exact.any()
        and not are_codes(found.written(), amounts.numbers)
        and _are_slips(found, amounts, is_exact)
    )
    return replace(found, plain=plain, amounts=amounts if is_numeric else None)


def _are_slips(found: Inspection, amounts: Amounts, is_exact: np.ndarray) -> bool:
    """Whether the cells that are not numbers are slips or limits among numbers, and not levels."""
    spellings, odd = found.spellings, amounts.gaps.unreadable & ~is_exact
    if not odd.any():
        return True
    filled, values = spellings.count(is_exact | odd), np.unique(amounts.numbers[is_exact][:50_000])
    are_many = len(values) > _FEW_VALUES
    if found.reads_limits and (are_many or (len(values) > 3 and (values % 1).any())):
        odd &= amounts.side == 0
    if are_many:
        odd &= amounts.gaps.among_measurements(spellings.text).unreadable
    odd[odd] = ~matches(spellings.text.filter(odd), _INFINITY)
    words = whole(spellings.text.filter(odd))
    weights = None if spellings.counts is None else spellings.counts[odd]
    counts = np.bincount(words.dictionary_encode().indices.to_numpy(), weights)
    share = counts.sum() / filled
    if are_many:
        # Many measurements beside one or two words, such as "refused", are still measurements.
        return bool(share <= (0.5 if len(counts) <= 3 else UNREADABLE_SHARE))
    are_answers = is_among(pc.utf8_lower(trimmed(words)), YES_WORDS | NO_WORDS)
    if are_answers.any() and are_answers.all() and set(values) <= {0, 1}:
        return False
    # Beside a few numbers, a word that keeps coming back is a level: 0, 1, 2, 3+.
    return bool(share <= UNREADABLE_SHARE and counts.max(initial=0) < max(3, filled / 100))
