"""Recognise a row of totals. Its label is not enough: "total" and "average" can be levels."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.tables.arrays import mask, matches, trimmed
from logreg.tables.cells.numbers import best_reading
from logreg.tables.rows.header import Row, Sample, is_value
from logreg.tables.words import NUMBER_MARKERS, STATISTIC_LABEL, TOTAL_LABEL

_CHECKED_COLUMNS = 4


def occurrences(column: pa.Array, folded: str) -> int:
    return int(mask(pc.equal(_folded(column), folded)).sum())


def with_total_labels(columns: Sequence[pa.Array]) -> np.ndarray:
    """A mask of the rows that start with a word for a total."""
    found = [matches(_folded(column), f"^(?:{TOTAL_LABEL.pattern})$") for column in columns[:2]]
    return np.any(found, axis=0)


def is_statistic(row: Row) -> bool:
    """Whether a row is labelled "mean", "count" or the like."""
    words = list(_words(row).values())
    return len(words) == 1 and bool(STATISTIC_LABEL.fullmatch(words[0]))


def is_subtotal(sample: Sample, row: Row) -> bool:
    """A row whose only word is a total's label, in place of a number or of several labels."""
    words = _words(row)
    if len(words) != 1:
        return False
    ((column, label),) = words.items()
    stands_out = column in sample.numeric or len(sample.labelled) > 1
    return bool(stands_out and TOTAL_LABEL.fullmatch(label))


def is_total(sample: Sample, row: Row, columns: Sequence[pa.Array], above: np.ndarray) -> bool:
    """Whether a row sums up the rows before it, of which `above` masks those that are data."""
    words = _words(row)
    if above.sum() < 2 or len(words) > 2:
        return False
    if not words:
        # With no label, only the arithmetic can tell.
        has_gaps = bool(sample.rows[0].keys() - row.keys())
        return has_gaps and _agreeing(np.sum, row, columns, above) >= min(2, len(row))
    if is_subtotal(sample, row):
        return True
    column, label = next(iter(words.items()))
    says_total = TOTAL_LABEL.fullmatch(label)
    if not (says_total or is_statistic(row)) or occurrences(columns[column], label) > 1:
        return False
    if column in sample.numeric or _agreeing(
        np.sum if says_total else np.mean, row, columns, above
    ):
        return True
    is_among_names = column not in sample.repeating and len(words) == 1 and above.sum() > 5
    return bool(says_total and is_among_names and " " not in label)


def _agreeing(
    statistic: Callable[[np.ndarray], float],
    row: Row,
    columns: Sequence[pa.Array],
    above: np.ndarray,
) -> int:
    """How many of a row's cells are this statistic of at least three numbers above them."""
    count = 0
    for column in [column for column, cell in row.items() if is_value(cell)][:_CHECKED_COLUMNS]:
        numbers = best_reading(columns[column][: len(above) + 1], None)[0].numbers
        terms = numbers[:-1][above & ~np.isnan(numbers[:-1])]
        if np.count_nonzero(terms) > 2:
            count += bool(np.isclose(statistic(terms), numbers[-1], rtol=1e-4))
    return count


def _words(row: Row) -> Row:
    return {c: cell for c, cell in row.items() if not is_value(cell) and cell not in NUMBER_MARKERS}


def _folded(column: pa.Array) -> pa.Array:
    return pc.utf8_lower(trimmed(column))
