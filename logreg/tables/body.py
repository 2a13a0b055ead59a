"""Tell a table's data from what people put around it: gaps, totals, notes and stray cells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.tables.arrays import mask, matches, trimmed, whole
from logreg.tables.header import Sample, is_value, quote_rows
from logreg.tables.labels import fold
from logreg.tables.numbers import best_reading
from logreg.tables.records import LISTED, NO_ROWS, NoTableError, Note, counted, named_rows
from logreg.tables.words import NUMBER_MARKERS, STATISTIC_LABEL, TOTAL_LABEL

_SAMPLE_ROWS = 60
# How many rows at the foot, and how many after gaps, are looked at one by one.
_CLOSE_LOOK = 50


class Body(NamedTuple):
    rows: np.ndarray  # a mask of the rows that are data
    columns: list[int]  # the positions of the columns that are
    notes: list[Note]


def find_body(header: Sequence[str], columns: Sequence[pa.Array], numbers: np.ndarray) -> Body:
    """Sort the rows under a header. `columns` hold text, and `numbers` the file's row numbers."""
    rows = _Rows(header, columns)
    empty = rows.blank_in(range(len(columns)))
    if empty.all():
        raise NoTableError(NO_ROWS)
    rows.keep &= ~empty
    rows.skip(rows.header_copies(), "the header again")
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
    return Body(rows.keep, positions, notes + column_notes)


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

    def cells(self, at: Sequence[int] | np.ndarray) -> list[list[str]]:
        return [[column[int(index)].as_py() for column in self.columns] for index in at]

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
        named = [(c, name) for c, name in zip(self.columns, self.header, strict=False) if name]
        same = np.full(len(self.keep), len(named) > 1)
        for column, name in named:
            if same.any():
                same = same & mask(pc.equal(column, name))
        is_data = all(is_value(fold(name)) for _, name in named)
        return np.flatnonzero(same & (not is_data))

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
            row = sample.folded(self.cells([index])[0])
            alike, words, _ = sample.likeness(row)
            labels = any(TOTAL_LABEL.fullmatch(cell) for cell in list(row.values())[:1])
            if words > 1 and not alike and not labels:
                self.skip(index + np.flatnonzero(self.keep[index:]), "a separate table or notes")
                return

    def _skip_comments(self, sample: Sample) -> None:
        """Lines that hold only a # comment, or only words where the first column has numbers."""
        alone = self.blank_in(range(len(self.columns) - 1, 0, -1)) & self.keep
        if not 0 < alone.sum() < self.keep.sum() / 2:
            return
        pattern = r"^\s*(#\s|\pL+\s+\S)" if 0 in sample.numeric else r"^\s*#\s"
        alone[alone] = matches(self.columns[0].filter(alone), pattern)
        self.skip(np.flatnonzero(alone), "notes, not data")

    def _skip_foot(self, sample: Sample, after_gap: np.ndarray) -> None:
        """Work upwards from the last row until one is data."""
        filled = np.flatnonzero(self.keep)
        foot = filled[1:][-_CLOSE_LOOK:]
        apart = after_gap[np.isin(after_gap, foot)]
        span = float(np.median([len(row) for row in sample.rows]))
        has_total = False
        for index in foot[::-1]:
            row = sample.folded(self.cells([index])[0])
            if self._is_total(sample, index, row):
                self.skip([index], "totals, not data")
                has_total = True
            elif self._is_note(sample, row, span, bool(len(apart) and index >= apart[0])):
                self.skip([index], "notes, not data")
            else:
                break
        for index in self._labelled_totals() if has_total else filled[:1]:
            row = sample.folded(self.cells([index])[0])
            if row and self._is_subtotal(sample, row) and self.keep.sum() > 2:
                self.skip([index], "totals, not data")

    def _is_note(self, sample: Sample, row: dict[int, str], span: float, apart: bool) -> bool:
        column, cell = next(iter(row.items()))
        if not any(c < len(self.header) and self.header[c].strip() for c in row):
            return any(self.header) and len(row) < span
        if is_value(cell) or cell in NUMBER_MARKERS or self._occurrences(column, cell) > 1:
            return False
        if len(row) == 1 and span > 1:
            return apart or column in sample.numeric or cell.count(" ") > 1 or ":" in cell
        return apart and len(row) * 2 <= span and (column in sample.numeric or cell.endswith(":"))

    def _is_total(self, sample: Sample, index: int, row: dict[int, str]) -> bool:
        words = _words(row)
        if self.keep[:index].sum() < 2 or len(words) > 2:
            return False
        label_columns = set(range(len(self.columns))) - sample.numeric
        if not words:
            # With no label, only the arithmetic can tell.
            is_sparse = any(c not in row and c in sample.rows[0] for c in range(len(self.columns)))
            return is_sparse and self._sums(index, row) >= min(2, len(row))
        column, label = next(iter(words.items()))
        is_total = TOTAL_LABEL.fullmatch(label)
        if not (is_total or STATISTIC_LABEL.fullmatch(label)):
            return False
        if self._is_subtotal(sample, row) or self._sums(index, row):
            return True
        # "Total" and "average" can be levels too, so the row must also stand out.
        if len(words) > 1 or self._occurrences(column, label) > 1:
            return False
        is_bare = any(c != column and c in sample.rows[0] for c in label_columns)
        is_named = label_columns == {column} and not sample.likeness({column: label}).strangers
        return column in sample.numeric or is_bare or (is_named and len(label.split()) == 1)

    def _is_subtotal(self, sample: Sample, row: dict[int, str]) -> bool:
        """A row whose only word is a total's label, in place of a number or of other labels."""
        words = _words(row)
        if len(words) != 1:
            return False
        ((column, label),) = words.items()
        usual = [_words(other) for other in sample.rows]
        stands_out = column in sample.numeric or np.median([len(w) for w in usual]) > 1
        return bool(TOTAL_LABEL.fullmatch(label) and stands_out)

    def _labelled_totals(self) -> np.ndarray:
        found = np.zeros(len(self.keep), bool)
        for column in self.columns[:2]:
            found |= matches(pc.utf8_lower(trimmed(column)), f"^(?:{TOTAL_LABEL.pattern})$")
        return np.flatnonzero(found & self.keep)[:10_000]

    def _occurrences(self, column: int, folded: str) -> int:
        return int(mask(pc.equal(pc.utf8_lower(trimmed(self.columns[column])), folded)).sum())

    def _sums(self, index: int, row: dict[int, str]) -> int:
        """How many of a row's cells are the sum of at least three numbers above them."""
        count = 0
        for column in [column for column, cell in row.items() if is_value(cell)][:4]:
            numbers = best_reading(whole(self.columns[column][: index + 1]), None)[0].numbers
            above = np.nan_to_num(numbers[:-1][self.keep[:index]])
            count += bool(
                np.count_nonzero(above) > 2 and np.isclose(above.sum(), numbers[-1], 1e-4)
            )
        return count


def _words(row: dict[int, str]) -> dict[int, str]:
    return {c: cell for c, cell in row.items() if not is_value(cell) and cell not in NUMBER_MARKERS}


def _is_blank(text: pa.Array) -> np.ndarray:
    return mask(pc.or_(pc.equal(text, ""), pc.utf8_is_space(text)))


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
