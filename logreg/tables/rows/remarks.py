"""Lines that people write among and under the rows: comments, footnotes, the header again."""

import numpy as np
import pyarrow.compute as pc

from logreg.messages import say
from logreg.tables.arrays import mask, matches
from logreg.tables.rows.body import Body, Reason
from logreg.tables.rows.row_sample import FoldedRow, RowSample, is_sentence, is_value, occurrences
from logreg.tables.words import NUMBER_MARKERS

NOTES = Reason("notes", say("notes, not data"))
_HEADER = Reason("header_copies", say("the header again"))
# How many rows at the foot, and how many after gaps, are looked at one by one.
CLOSE_LOOK = 50


def skip_header_copies(body: Body) -> None:
    """Rows that repeat the header, as where files were joined or pages printed."""
    names = RowSample.folded(body.names)
    if len(names) < 2 or all(map(is_value, names.values())):
        return
    last = max(column for column, name in names.items() if not is_value(name))
    suspects = np.flatnonzero(mask(pc.equal(body.columns[last], body.names[last])))
    # If the name also turns up in other rows, it is a level, and so may the others be.
    if all(body.row(index) == names for index in suspects):
        body.skip(suspects, _HEADER)
    for index in body.after_gaps()[:CLOSE_LOOK]:
        row = body.row(index)
        if len(row) * 2 > len(names) and row.items() <= names.items():
            body.skip([index], _HEADER)


def skip_comments(body: Body, sample: RowSample) -> None:
    """Lines that hold only a # comment, or only words where the first column has numbers."""
    alone = body.blank_after_first & body.keep
    if 0 < alone.sum() < body.keep.sum() / 2:
        pattern = r"^\s*(#\s|\pL+\s+\S)" if 0 in sample.numeric else r"^\s*#\s"
        alone[alone] = matches(body.columns[0].filter(alone), pattern)
        body.skip(np.flatnonzero(alone), NOTES)


def skip_footnotes(body: Body, sample: RowSample, lengths: np.ndarray | None) -> None:
    """Work upwards from the last row until one is no note."""
    foot = np.flatnonzero(body.keep)[1:][-CLOSE_LOOK:]
    for index in foot[::-1]:
        row = body.row(index)
        apart = bool(body.empty[foot[0] - 1 : index].any())
        # A line of text has a length of its own, and may have been split at its commas.
        is_line = lengths is not None and lengths[index] != len(body.columns)
        if is_line and is_sentence(body.cells([index])[0]):
            row, apart = dict([min(row.items())]), True
        if not _is_note(body, sample, row, apart):
            return
        body.skip([index], NOTES)


def _is_note(body: Body, sample: RowSample, row: FoldedRow, apart: bool) -> bool:
    span = float(np.median([len(other) for other in sample.rows]))
    column, cell = next(iter(row.items()))
    if not any(body.names[position].strip() for position in row):
        return any(body.names) and len(row) < span
    if is_value(cell) or cell in NUMBER_MARKERS or sample.has_identifier(row):
        return False
    if len(row) == 1 and span > 1:
        stands_out = apart or column in sample.numeric or _is_prose(cell, sample.cells_of(column))
    else:
        is_caption = column in sample.numeric or cell.endswith(":")
        stands_out = apart and len(row) * 2 <= span and is_caption
    return stands_out and occurrences(body.columns[column], cell) <= 1


def _is_prose(cell: str, others: list[str]) -> bool:
    """Whether a cell reads as a remark beside the others of its column, which may be names."""
    if ":" in cell or not cell[0].isalnum():
        return True
    most_words = max((len(other.split()) for other in others if other != cell), default=1)
    return len(cell.split()) > 2 * most_words
