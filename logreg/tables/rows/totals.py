"""Recognise a row of totals. Its label is not enough: "total" and "average" can be levels."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from logreg.messages import say
from logreg.tables.arrays import matches
from logreg.tables.cells.numbers import best_reading
from logreg.tables.rows.body import Body, Reason
from logreg.tables.rows.remarks import CLOSE_LOOK
from logreg.tables.rows.row_sample import FoldedRow, RowSample, folded_column, is_value, occurrences
from logreg.tables.rows.summaries import find_summaries
from logreg.tables.words import NUMBER_MARKERS, STATISTIC_LABEL, TOTAL_LABEL

_TOTALS = Reason("totals", say("totals, not data"))
_CHECKED_COLUMNS = 4
_ROUNDING = 1e-4


def skip_totals(body: Body, sample: RowSample) -> None:
    if not body.applies("totals"):
        return
    filled = np.flatnonzero(body.keep)
    at_ends = (word for index in filled[[0, -1]] for word in _words(body.row(index)).values())
    if any(map(TOTAL_LABEL.fullmatch, at_ends)):
        body.skip(_sums_of_groups(body, sample), _TOTALS)
    body.skip(find_summaries(body, sample), _TOTALS)
    statistics: list[int] = []  # unproven, but summaries if there is a total beside them
    has_total = not body.keep[filled[-1]]
    for index in filled[body.keep[filled]][1:][::-1][:CLOSE_LOOK]:
        row = body.row(index)
        if _is_total(sample, row, body.columns, body.keep[:index]):
            body.skip([index, *statistics], _TOTALS)
            has_total, statistics = True, []
        elif not _is_statistic(row):
            break
        elif has_total and not sample.has_level(row):
            body.skip([index], _TOTALS)
        else:
            statistics.append(index)
    # A total can also come first, and subtotals come with a total.
    suspects = np.flatnonzero(_with_total_labels(body.columns)) if has_total else filled[:1]
    for index in suspects[body.keep[suspects]] if len(filled) > 2 else ():
        if _is_subtotal(sample, body.row(index)):
            body.skip([index], _TOTALS)


def _sums_of_groups(body: Body, sample: RowSample) -> np.ndarray:
    """The rows with a total's label, if in some column each sums the group above it, or all."""
    is_labelled = body.keep & _with_total_labels(body.columns)
    at = np.flatnonzero(is_labelled)
    for position in sorted(sample.numeric)[:_CHECKED_COLUMNS] if len(at) else ():
        numbers = best_reading(body.columns[position], None)[0].numbers
        terms = np.where(body.keep & ~is_labelled, np.nan_to_num(numbers), 0)
        running = terms.cumsum()
        of_group = np.isclose(numbers[at], np.diff(running[at], prepend=0), rtol=_ROUNDING)
        of_all = np.isclose(numbers[at], running[-1], rtol=_ROUNDING)
        covers_all = of_all.any() or not terms[at[-1] :].any()
        if (of_group | of_all).all() and covers_all and np.count_nonzero(terms) > 2:
            return at
    return at[:0]


def _with_total_labels(columns: Sequence[pa.Array]) -> np.ndarray:
    """A mask of the rows that start with a word for a total."""
    found = [
        matches(folded_column(column), f"^(?:{TOTAL_LABEL.pattern})$") for column in columns[:2]
    ]
    return np.any(found, axis=0)


def _is_statistic(row: FoldedRow) -> bool:
    """Whether a row is labelled "mean", "count" or the like."""
    words = list(_words(row).values())
    return len(words) == 1 and bool(STATISTIC_LABEL.fullmatch(words[0]))


def _is_subtotal(sample: RowSample, row: FoldedRow) -> bool:
    """A row whose only word is a total's label, in place of a number or of several labels."""
    words = _words(row)
    if len(words) != 1:
        return False
    ((column, label),) = words.items()
    stands_out = column in sample.numeric or len(sample.labelled) > 1
    return bool(stands_out and TOTAL_LABEL.fullmatch(label))


def _is_total(
    sample: RowSample, row: FoldedRow, columns: Sequence[pa.Array], above: np.ndarray
) -> bool:
    """Whether a row sums up the rows before it, of which `above` masks those that are data."""
    words = _words(row)
    if above.sum() < 2 or not 0 < len(words) <= 2:
        return False
    if _is_subtotal(sample, row):
        return True
    column, label = next(iter(words.items()))
    says_total = TOTAL_LABEL.fullmatch(label)
    if not (says_total or _is_statistic(row)) or occurrences(columns[column], label) > 1:
        return False
    if column in sample.numeric or _agreeing(
        np.sum if says_total else np.mean, row, columns, above
    ):
        return True
    is_among_names = column not in sample.repeating and len(words) == 1 and above.sum() > 5
    return bool(says_total and is_among_names and " " not in label)


def _agreeing(
    statistic: Callable[[np.ndarray], float],
    row: FoldedRow,
    columns: Sequence[pa.Array],
    above: np.ndarray,
) -> int:
    """How many of a row's cells are this statistic of at least three numbers above them."""
    count = 0
    for column in [column for column, cell in row.items() if is_value(cell)][:_CHECKED_COLUMNS]:
        numbers = best_reading(columns[column][: len(above) + 1], None)[0].numbers
        terms = numbers[:-1][above & ~np.isnan(numbers[:-1])]
        if np.count_nonzero(terms) > 2:
            count += bool(np.isclose(statistic(terms), numbers[-1], rtol=_ROUNDING))
    return count


def _words(row: FoldedRow) -> FoldedRow:
    return {c: cell for c, cell in row.items() if not is_value(cell) and cell not in NUMBER_MARKERS}
