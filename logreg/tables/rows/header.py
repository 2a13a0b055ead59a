"""Find the header among the first rows of a sheet or text file."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from logreg.tables.cells.dates import DATE
from logreg.tables.cells.labels import fold
from logreg.tables.records import NoTableError, Note, listed, named_rows, quoted
from logreg.tables.words import NUMBER_MARKERS

# Rows that are looked at to find the header.
SAMPLE_ROWS = 300
_SAMPLE_CELLS = 30_000
_VALUE = re.compile(
    r"[-+−(\s]*(?:[a-z]{0,2}[$€£¥₹])?[-+−(\s]*[.,]?\d[\d.,'’\s]*(?:e[-+]?\d+)?[-%$€£¥₹₽)\s]*"
)


# The filled cells of a row, folded, by column.
Row = dict[int, str]


class Header(NamedTuple):
    cells: list[str]  # empty if there is no header
    row: int  # the file's own row number; 0 if there is no header
    body: int  # how many rows come before the data
    notes: list[Note]


class Likeness(NamedTuple):
    """How the cells of one row compare with the rest of their columns."""

    alike: int  # a number among numbers, or a label that other rows have too
    words: int  # a word among numbers
    strangers: int  # a label that no other row has, among labels that repeat


def is_value(folded: str) -> bool:
    """Whether a cell looks like a number or a date."""
    return len(folded) < 50 and bool(_VALUE.fullmatch(folded) or re.match(DATE, folded))


class Sample:
    """Some rows of a table, as a yardstick for what its data look like."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        # A very wide table is judged on fewer rows.
        most = max(40, _SAMPLE_CELLS // max(1, *(sum(map(bool, row)) for row in rows)))
        self._written = rows
        self.rows = [self.folded(row) for row in rows[:most]]
        widest = max(map(len, self.rows), default=0)
        self._body = [row for row in self.rows if row and (len(row) > 1 or widest == 1)]
        self._counts = Counter(cell for row in self._body for cell in row.items())
        cells, values, repeated = Counter[int](), Counter[int](), Counter[int]()
        # The first row is the one most in doubt, so it has no say.
        for (column, cell), count in Counter(c for r in self._body[1:] for c in r.items()).items():
            if cell not in NUMBER_MARKERS:
                cells[column] += count
                values[column] += count * is_value(cell)
                repeated[column] += count * (count > 1)
        self.numeric = {c for c in cells if values[c] and values[c] * 2 >= cells[c]}
        self.labelled = {c for c in cells if cells[c] * 2 >= len(self._body) - 1} - self.numeric
        self.repeating = {c for c in cells if repeated[c] >= 0.8 * cells[c]} - self.numeric

    @staticmethod
    def folded(row: Sequence[str]) -> Row:
        """A row's filled cells by column."""
        return {column: text for column, cell in enumerate(row) if cell and (text := fold(cell))}

    def is_prose(self, index: int) -> bool:
        """Whether a row is a comment, or a sentence that was split at its commas."""
        first, *rest = self._written[index]
        return first.startswith("#") or all(cell.startswith(" ") for cell in rest if cell)

    def likeness(self, row: Row) -> Likeness:
        # A header that is repeated further down must not vouch for itself.
        copies = self._body.count(row)
        alike = words = strangers = 0
        for column, cell in row.items():
            if column in self.numeric:
                fits = is_value(cell) or cell in NUMBER_MARKERS
                alike += fits
                words += not fits
            elif self._counts[column, cell] > copies or copies > max(2, len(self._body) / 10):
                alike += 1
            else:
                strangers += column in self.repeating and cell not in NUMBER_MARKERS
        return Likeness(alike, words, strangers)


def find_header(rows: Sequence[Sequence[str]], numbers: np.ndarray, chosen: int | None) -> Header:
    """The header of a table that starts with `rows`, whose numbers in the file are `numbers`."""
    if chosen == 0:
        return Header([], 0, 0, [])
    if chosen is not None:
        index = int(np.searchsorted(numbers, chosen))
        if index >= len(rows) or numbers[index] != chosen or not Sample.folded(rows[index]):
            raise NoTableError(
                f"Row {chosen} is empty, so it cannot be the header; choose another."
            )
        return Header(list(rows[index]), chosen, index + 1, _skipped_above(rows[:index], chosen))

    sample = Sample(rows)
    index = _best_row(sample)
    number = int(numbers[index])
    notes = _skipped_above(rows[:index], number)
    if _is_data(sample, sample.rows[index]):
        message = (
            f"Row {number} looks like data, so the columns were given numbers for "
            "names; if it is the header, choose it as the header row."
        )
        return Header([], 0, index, [*notes, Note("no_header", message)])

    end = index + 1
    while end < min(index + 3, len(sample.rows) - 1) and _is_subheading(sample, sample.rows[end]):
        end += 1
    if end > index + 1:
        under = named_rows(numbers[index + 1 : end])
        message = f"Skipped {under}: units or descriptions under the header."
        notes.append(Note("skipped_rows", message, detail=quote_rows(rows[index + 1 : end])))
    # In a header of two rows, a merged cell leaves its name in only one of them.
    above = [rows[index - 1]] if index and len(sample.rows[index - 1]) > 1 else []
    cells = list(rows[index])
    for other in (*above, *rows[index + 1 : end]):
        for column, cell in enumerate(other[: len(cells)]):
            cells[column] = cells[column] if cells[column].strip() else cell
    return Header(cells, number, end, notes)


def _best_row(sample: Sample) -> int:
    """The first row that spans the table, unless a better heading follows before the data."""
    rows = sample.rows
    sizes = sorted(len(row) for row in rows if len(row) > 1) or [1]
    # The last rows have a say of their own, since notes can outnumber a few rows of data.
    span = max(sizes[len(sizes) * 3 // 4], min(map(len, [row for row in rows if row][-2:])))
    # The column of row numbers that R and pandas write has no name.
    wide = [
        index
        for index, row in enumerate(rows)
        if len(row) * 2 > span or (span == 2 and list(row) == [1] and 0 in rows[-1])
    ]
    best, data_rows = wide[0], 0
    for index in wide[1:]:
        likeness = sample.likeness(rows[index])
        data_rows += likeness.alike > likeness.words and len(rows[index]) >= span
        if data_rows > 2 and rows[index - 1]:
            break
        if not likeness.alike and _is_better_heading(sample, index, best, bool(data_rows)):
            best = index
    # A header may name only a few of its columns.
    names_a_few = best and len(rows[best - 1]) > 1 and not sample.likeness(rows[best - 1]).alike
    return best - 1 if names_a_few and _is_data(sample, rows[best]) else best


def _is_better_heading(sample: Sample, index: int, best: int, after_data: bool) -> bool:
    row, rival = sample.rows[index], sample.rows[best]
    mine, theirs = sample.likeness(row), sample.likeness(rival)
    if row == rival or mine.words < theirs.words:
        return False
    if not mine.words and (len(row) == 1 or not mine.strangers):
        # Nothing marks it as a heading, unless it is where several narrow notes end.
        return index > best + 1 and len(row) > max(map(len, sample.rows[:index])) and not after_data
    if index == best + 1 and mine.words and row.keys() - rival.keys() - {0}:
        return True  # it names a column that the row above leaves to a merged cell
    if mine.words and (sample.is_prose(best) > sample.is_prose(index) or theirs.alike):
        return len(row) >= len(rival)
    # After a gap, a heading of the same width wins over notes but not over a table.
    starts_afresh = not sample.rows[index - 1] and not (after_data and mine == theirs)
    return len(set(row.values())) + starts_afresh > len(set(rival.values()))


def _is_data(sample: Sample, row: Row) -> bool:
    alike, words, strangers = sample.likeness(row)
    if len(row) == 1 and not sample.numeric:
        return False
    if words or alike <= 2 * strangers or alike * 2 <= len(row):
        return False
    # Columns may be named by rising numbers: years, doses, or a count from 0 or 1.
    numbers = [int(cell) for cell in row.values() if cell.isdecimal() and len(cell) < 5]
    if len(numbers) < 2 or any(a >= b for a, b in pairwise(numbers)):
        return True
    counting = len(numbers) == len(row) and numbers[0] <= 1 and numbers[-1] <= len(row)
    years = all(1900 <= number <= 2100 for number in numbers)
    return not (years or (len(numbers) > 2 and (counting or strangers)))


def _is_subheading(sample: Sample, row: Row) -> bool:
    alike, words, _ = sample.likeness(row)
    dashes = sum(row[column] in NUMBER_MARKERS for column in sample.numeric & row.keys())
    bracketed = all(cell[0] in "([{" for cell in row.values())
    only_over_numbers = row.keys() <= sample.numeric and len(sample.labelled) > 1
    # The same word in each number column, beside a label, is a row of non-answers.
    varied = len({row[column] for column in sample.numeric & row.keys()}) > 1
    is_units = bracketed or only_over_numbers or (words > 1 and (varied or len(row) == words))
    return alike == dashes and words > 0 and is_units


def _skipped_above(rows: Sequence[Sequence[str]], first: int) -> list[Note]:
    if not rows:
        return []
    message = f"Skipped {named_rows(range(1, first))}, above the table."
    return [Note("skipped_rows", message, detail=quote_rows(rows))]


def quote_rows(rows: Sequence[Sequence[str]]) -> str:
    lines = [" ".join(filter(None, map(str.strip, row))) for row in rows]
    return f"Found {listed([quoted(line) for line in lines if line])}." if any(lines) else ""
