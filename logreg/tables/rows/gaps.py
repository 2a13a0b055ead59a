"""What follows an empty row: more of the table, or another one."""

from collections.abc import Sequence

import numpy as np

from logreg.messages import say, say_count
from logreg.tables.quoting import named_rows
from logreg.tables.records import Note
from logreg.tables.rows.body import Body, Reason
from logreg.tables.rows.remarks import CLOSE_LOOK, NOTES
from logreg.tables.rows.row_sample import FoldedRow, RowSample, is_value
from logreg.tables.words import NUMBER_MARKERS, STATISTIC_LABEL

_SECOND_TABLE = Reason("second_table", say("a separate table or notes"))
_AFTER_BLANK = Reason("rows_after_blank", say("after an empty row"), by_default=False)
_JUDGED_ROWS = 20


def skip_other_tables(body: Body) -> None:
    """Skip each block of rows, from one gap to the next, that does not fit the columns."""
    starts = body.after_gaps()
    if not len(starts):
        return
    starts = np.union1d(starts[:CLOSE_LOOK], starts[-CLOSE_LOOK:])
    is_other = False
    for start, end in zip(starts, [*starts[1:], len(body.keep)], strict=True):
        block = start + np.flatnonzero(body.keep[start:end])
        if len(block) < 2 and not is_other:
            continue
        sample = body.sample(before=start)
        rows = [body.row(index) for index in block[:_JUDGED_ROWS]]
        # A heading may come under a title.
        heading = next((at for at, row in enumerate(rows[:2]) if _is_heading(sample, row)), None)
        under = rows if heading is None else rows[heading + 1 :]
        if heading is not None and _names_statistics(rows[heading]):
            is_other = True
        elif under and (is_other or heading is not None):
            is_other = not _fit(sample, under)
        if is_other:
            body.skip(block, _SECOND_TABLE)
        elif heading is not None and rows[heading].keys() >= sample.numeric | sample.labelled:
            body.skip([block[heading]], NOTES)


def close_gaps(body: Body) -> None:
    """Pass over the empty rows inside the table, or end it at the first if the user says so."""
    kept = np.flatnonzero(body.keep)
    inside = np.flatnonzero(body.empty[: kept[-1]])
    if len(body.columns) == 1:
        # With one column, an empty row is a missing value.
        body.keep[inside] = True
        return
    breaks = inside[inside > kept[0]]
    if len(breaks) and not body.applies("rows_after_blank"):
        body.skip(kept[kept > breaks[0]], _AFTER_BLANK)
    elif len(inside):
        # One empty row of a sheet can stand for a run of them.
        gaps = np.concatenate([np.arange(body.numbers[at], body.numbers[at + 1]) for at in inside])
        message = say_count(
            "Skipped {count} empty row ({where}), and read on.",
            "Skipped {count} empty rows ({where}), and read on.",
            len(gaps),
            where=named_rows(gaps),
        )
        undo = body.options.without("rows_after_blank") if len(breaks) else None
        label = say("End the table at the first empty row")
        body.notes.append(Note("skipped_rows", message, undo=undo, undo_label=label))


def _is_heading(sample: RowSample, row: FoldedRow) -> bool:
    """Different words side by side, some of them over numbers."""
    alike, words, _ = sample.likeness(row)
    is_varied = len(set(row.values())) == len(row) > 1
    return is_varied and words > 0 and not alike and not sample.has_identifier(row)


def _names_statistics(row: FoldedRow) -> bool:
    return sum(bool(STATISTIC_LABEL.fullmatch(cell)) for cell in row.values()) > 1


def _fit(sample: RowSample, rows: Sequence[FoldedRow]) -> bool:
    """Whether rows have numbers under the numbers and labels under the labels."""
    usual = [
        c
        for c in sample.numeric | sample.labelled
        if len(sample.cells_of(c)) >= 0.8 * len(sample.rows)
    ]
    fitting = []
    for column in usual:
        cells = [row[column] for row in rows if column in row]
        said = [cell for cell in cells if cell not in NUMBER_MARKERS]
        clashes = sum(is_value(cell) != (column in sample.numeric) for cell in said)
        if all(cell in ("0", "1") for cell in sample.cells_of(column)):
            clashes = sum(cell not in ("0", "1") for cell in said)  # as shares or counts do
        fitting.append(bool(cells) and clashes * 2 <= len(said))
    # Sorted rows bring new levels after a gap, but not in several columns at once.
    all_new = len(sample.repeating) > 1 and not any(map(sample.has_level, rows))
    return sum(fitting) > 0.75 * len(usual) and not all_new
