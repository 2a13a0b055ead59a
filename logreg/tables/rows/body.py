"""The rows under a header, and which of them the rules have skipped."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.messages import say
from logreg.tables.arrays import as_text, from_objects, mask, trimmed, whole
from logreg.tables.quoting import LISTED, named_rows
from logreg.tables.read_options import ReadOptions, Rule
from logreg.tables.records import Cells, Note, SetAside
from logreg.tables.rows.row_sample import FoldedRow, RowSample, quote_rows, rows_at

_SAMPLE_ROWS = 60


class Reason(NamedTuple):
    """Why rows are skipped, and the rule whose switching brings them back."""

    rule: Rule
    why: str  # a label that can stand alone, as "totals, not data"
    by_default: bool = True  # False if the rows are skipped because the rule is off


class Body:
    def __init__(
        self, names: list[str], columns: list[pa.Array], numbers: np.ndarray, options: ReadOptions
    ) -> None:
        """`columns` hold text, and `numbers` the file's row numbers."""
        self.names, self.columns, self.numbers, self.options = names, columns, numbers, options
        self.blank_after_first = _blank_in(columns[:0:-1], np.ones(len(numbers), bool))
        self.empty = _blank_in(columns[:1], self.blank_after_first)
        self.keep = ~self.empty
        self.notes: list[Note] = []
        self._skipped: dict[Reason, list[int]] = {}

    def applies(self, rule: Rule) -> bool:
        return rule not in self.options.rules_off

    def skip(self, indices: Sequence[int] | np.ndarray, reason: Reason) -> None:
        if len(indices) and self.applies(reason.rule) == reason.by_default:
            self.keep[indices] = False
            self._skipped.setdefault(reason, []).extend(indices)

    def cells(self, indices: Sequence[int] | np.ndarray) -> list[list[str]]:
        return rows_at(self.columns, indices)

    def row(self, index: int | np.integer) -> FoldedRow:
        return RowSample.folded([column[int(index)].as_py() or "" for column in self.columns])

    def sample(self, before: int | None = None) -> RowSample:
        return RowSample(self.cells(np.flatnonzero(self.keep[:before])[:_SAMPLE_ROWS]))

    def after_gaps(self) -> np.ndarray:
        """The indices of the rows that follow an empty one, except the first row of data."""
        following = np.flatnonzero(self.empty[:-1] & self.keep[1:]) + 1
        return following if len(following) and self.keep[: following[0]].any() else following[1:]

    def receipt(self) -> list[Note]:
        notes = list(self.notes)
        for reason, indices in self._skipped.items():
            at = np.sort(indices)
            message = say(
                "Skipped {where}: {why}.", where=named_rows(self.numbers[at]), why=reason.why
            )
            detail = quote_rows([self.cells([index])[0] for index in at[:LISTED]])
            off = set(self.options.rules_off) ^ {reason.rule}
            undo = replace(self.options, rules_off=tuple(sorted(off)))
            notes.append(Note("skipped_rows", message, None, detail, undo, say("Keep as data")))
        return notes

    def set_aside(self, columns: Sequence[Cells], positions: list[int]) -> SetAside:
        """The skipped rows in the table's columns. A cell beside those joins its neighbour."""
        sentences = {
            reason: say("This row was skipped: {why}.", why=reason.why) for reason in self._skipped
        }
        reasons = {int(i): sentences[reason] for reason, at in self._skipped.items() for i in at}
        if not reasons:
            return SetAside()
        chosen = np.zeros(len(self.numbers), bool)
        chosen[list(reasons)] = True
        cells = [whole(as_text(select(column, chosen))) for column in columns]
        groups = np.split(np.arange(len(columns)), positions[1:])
        return SetAside(
            self.numbers[chosen],
            tuple(_joined([cells[position] for position in group]) for group in groups),
            tuple(reasons[index] for index in sorted(reasons)),
        )


def select(cells: Cells, rows: np.ndarray) -> Cells:
    if rows.all():
        return cells
    if isinstance(cells, list):
        return from_objects(list(compress(cells, rows)))
    return cells.filter(rows)


def is_blank(text: pa.Array) -> np.ndarray:
    return mask(pc.equal(trimmed(text), ""))


def _blank_in(columns: Sequence[pa.Array], among: np.ndarray) -> np.ndarray:
    """Which rows, of those that `among` masks, are blank in all of these columns."""
    blank = among.copy()
    for column in columns:
        if not blank.any():
            break
        blank[blank] = is_blank(select(column, blank))
    return blank


def _joined(parts: list[pa.Array]) -> pa.Array:
    if len(parts) == 1:
        return parts[0]
    return trimmed(pc.binary_join_element_wise(*map(trimmed, parts), " "))
