"""Tell a table's data from what people put around it: gaps, totals, notes and stray cells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.tables.arrays import mask, matches, trimmed, whole
from logreg.tables.records import LISTED, NO_ROWS, NoTableError, Note, SetAside, named_rows
from logreg.tables.rows import totals
from logreg.tables.rows.header import Row, Sample, is_value, quote_rows
from logreg.tables.words import NUMBER_MARKERS
from logreg.wording import counted

_HEADER = "the header again"
_TOTALS = "totals, not data"
_NOTES = "notes, not data"
_SAMPLE_ROWS = 60
# How many rows at the foot, and how many after gaps, are looked at one by one.
_CLOSE_LOOK = 50


class Body(NamedTuple):
    rows: np.ndarray  # a mask of the rows that are data
    columns: list[int]  # the positions of the columns that are
    notes: list[Note]
    set_aside: SetAside


def find_body(header: Sequence[str], columns: Sequence[pa.Array], numbers: np.ndarray) -> Body:
    """Sort the rows under a header. `columns` hold text, and `numbers` the file's row numbers."""
    rows = _Rows(header, columns)
    empty = rows.blank_in(range(len(columns)))
    if empty.all():
        raise NoTableError(NO_ROWS)
    rows.keep &= ~empty
    rows.skip(rows.header_copies(), _HEADER)
    if not rows.keep.any():
        raise NoTableError(NO_ROWS)
    rows.skip_asides(empty)

    kept = np.flatnonzero(rows.keep)
    inside = np.flatnonzero(empty[: kept[-1]])
    notes = []
    if len(columns) == 1:
        # With one column, an empty row is a missing value.
        rows.keep[inside] = True
    elif len(inside):
        # One empty row of a sheet can stand for a run of them.
        gaps = np.concatenate([np.arange(numbers[at], numbers[at + 1]) for at in inside])
        message = f"Skipped {counted(len(gaps), 'empty row')} ({named_rows(gaps)})."
        notes.append(Note("skipped_rows", message))
    for reason, at in rows.skipped.items():
        at.sort()
        message = f"Skipped {named_rows(numbers[at])}: {reason}."
        notes.append(Note("skipped_rows", message, detail=quote_rows(rows.cells(at[:LISTED]))))
    positions, column_notes = _data_columns(header, columns, rows.keep, numbers)
    return Body(rows.keep, positions, notes + column_notes, rows.set_aside(positions, numbers))


class _Rows:
    """The rows under a header, and which of them are skipped for what reason."""

    def __init__(self, header: Sequence[str], columns: Sequence[pa.Array]) -> None:
        self.header, self.columns = header, columns
        self.keep = np.ones(len(columns[0]), bool)
        self.skipped: dict[str, list[int]] = {}

    def skip(self, at: Sequence[int] | np.ndarray, reason: str) -> None:
        if len(at):
            self.keep[at] = False
            self.skipped.setdefault(reason, []).extend(at)

    def set_aside(self, positions: list[int], numbers: np.ndarray) -> SetAside:
        reasons = {int(index): why for why, at in self.skipped.items() for index in at}
        if not reasons:
            return SetAside()
        at = sorted(reasons)
        return SetAside(
            numbers[at],
            tuple(whole(self.columns[position].take(at)).fill_null("") for position in positions),
            tuple(f"This row was skipped: {reasons[index]}." for index in at),
        )

    def cells(self, at: Sequence[int] | np.ndarray) -> list[list[str]]:
        return [[column[int(index)].as_py() for column in self.columns] for index in at]

    def row(self, index: int | np.integer) -> Row:
        return Sample.folded(self.cells([int(index)])[0])

    def blank_in(self, positions: Sequence[int]) -> np.ndarray:
        blank = np.ones(len(self.keep), bool)
        for position in positions:
            column = self.columns[position]
            blank[blank] = _is_blank(column if blank.all() else column.filter(blank))
            if not blank.any():
                break
        return blank

    def header_copies(self) -> np.ndarray:
        """Rows that repeat the header, as where files were joined or pages printed."""
        names = Sample.folded(self.header)
        if len(names) < 2 or all(map(is_value, names.values())):
            return np.flatnonzero(())
        last = max(column for column, name in names.items() if not is_value(name))
        suspects = np.flatnonzero(mask(pc.equal(self.columns[last], self.header[last])))
        # If the name also turns up in other rows, it is a level, and so may the others be.
        return suspects if all(self.row(index) == names for index in suspects) else suspects[:0]

    def skip_asides(self, empty: np.ndarray) -> None:
        filled = np.flatnonzero(self.keep)
        sample = Sample(self.cells(filled[:_SAMPLE_ROWS]))
        after_gap = filled[1:][empty[filled[1:] - 1]]
        if len(self.columns) > 1:
            self._skip_second_table(sample, after_gap)
            self._skip_comments(sample)
        self._skip_foot(sample, after_gap)

    def _skip_second_table(self, sample: Sample, after_gap: np.ndarray) -> None:
        """A gap and then a new heading, with words over all the numbers, start another table."""
        for index in after_gap[:_CLOSE_LOOK]:
            row = self.row(index)
            alike, words, _ = sample.likeness(row)
            if row == sample.folded(self.header):
                self.skip([index], _HEADER)
            elif words > 1 and not alike and len(set(row.values())) == len(row):
                self.skip(index + np.flatnonzero(self.keep[index:]), "a separate table or notes")
                return

    def _skip_comments(self, sample: Sample) -> None:
        """Lines that hold only a # comment, or only words where the first column has numbers."""
        alone = self.blank_in(range(len(self.columns) - 1, 0, -1)) & self.keep
        if not 0 < alone.sum() < self.keep.sum() / 2:
            return
        pattern = r"^\s*(#\s|\pL+\s+\S)" if 0 in sample.numeric else r"^\s*#\s"
        alone[alone] = matches(self.columns[0].filter(alone), pattern)
        self.skip(np.flatnonzero(alone), _NOTES)

    def _skip_foot(self, sample: Sample, after_gap: np.ndarray) -> None:
        """Work upwards from the last row until one is data."""
        filled = np.flatnonzero(self.keep)
        foot = filled[1:][-_CLOSE_LOOK:]
        apart = after_gap[np.isin(after_gap, foot)]
        span = float(np.median([len(row) for row in sample.rows]))
        has_total = False
        statistics: list[int] = []  # unproven, but summaries if there is a total above them
        for index in foot[::-1]:
            row = self.row(index)
            is_apart = bool(len(apart) and index >= apart[0])
            if totals.is_total(sample, row, self.columns, self.keep[:index]):
                self.skip([index, *statistics], _TOTALS)
                has_total, statistics = True, []
            elif totals.is_statistic(row):
                statistics.append(index)
            elif not statistics and self._is_note(sample, row, span, is_apart):
                self.skip([index], _NOTES)
            else:
                break
        # A total can also come first, and subtotals come with a total.
        suspects = (
            np.flatnonzero(totals.with_total_labels(self.columns)) if has_total else filled[:1]
        )
        for index in suspects[self.keep[suspects]] if len(filled) > 2 else ():
            if totals.is_subtotal(sample, self.row(index)):
                self.skip([index], _TOTALS)

    def _is_note(self, sample: Sample, row: Row, span: float, apart: bool) -> bool:
        column, cell = next(iter(row.items()))
        if not any(c < len(self.header) and self.header[c].strip() for c in row):
            return any(self.header) and len(row) < span
        if (
            is_value(cell)
            or cell in NUMBER_MARKERS
            or totals.occurrences(self.columns[column], cell) > 1
        ):
            return False
        if len(row) == 1 and span > 1:
            is_prose = cell.count(" ") > 1 or ":" in cell or not any(map(str.isalnum, cell))
            return apart or is_prose or column in sample.numeric
        return apart and len(row) * 2 <= span and (column in sample.numeric or cell.endswith(":"))


def _is_blank(text: pa.Array) -> np.ndarray:
    return mask(pc.equal(trimmed(text), ""))


def _data_columns(
    header: Sequence[str], columns: Sequence[pa.Array], keep: np.ndarray, numbers: np.ndarray
) -> tuple[list[int], list[Note]]:
    """Leave out nameless columns that are empty, or that hold a stray cell beside the table."""
    named = [position for position, name in enumerate(header) if name.strip()]
    positions: list[int] = []
    empty = 0
    stray = np.zeros(len(keep), bool)
    for position, column in enumerate(columns):
        if position not in named:
            filled = ~_is_blank(column) & keep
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
