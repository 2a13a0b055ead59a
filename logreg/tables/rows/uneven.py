"""Rows of delimited text that have fewer or more cells than the table has columns."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.errors import DataError
from logreg.messages import say, say_count
from logreg.tables.arrays import mask, matches, trimmed
from logreg.tables.quoting import named_rows
from logreg.tables.records import Note
from logreg.tables.rows.body import Body, Reason, is_blank
from logreg.tables.rows.header import Header
from logreg.tables.rows.row_sample import RowSample, is_sentence, usual_width
from logreg.tables.words import NUMBER_MARKERS

_SHORT = Reason("short_rows", say("fewer values than columns"), by_default=False)
_FEW_LEVELS = 50


def fit_header(header: Header, rows: list[list[str]]) -> list[str]:
    """A name for each of the table's columns, where header and rows differ in length."""
    rows = [row for row in rows if "".join(row).strip()]
    names, width = header.cells, usual_width(rows)
    if not names:
        return [""] * width
    named = max((position for position, name in enumerate(names, 1) if name.strip()), default=0)
    full = [row for row in rows if len(row) == width]
    if width <= len(names) or not any("".join(row[len(names) :]).strip() for row in full):
        return (names + [""] * width)[: max(width, named)]
    if width == len(names) + 1 and len({row[0] for row in full}) == len(rows) > 2:
        message = say("The header is one name short, so the first column was taken for row names.")
        header.notes.append(Note("row_names", message))
        return ["", *names]
    return names


class UnevenRows:
    def __init__(
        self, body: Body, columns: Sequence[pa.Array], lengths: np.ndarray, breaks_above: int
    ) -> None:
        """`columns` go on beyond the body's. `breaks_above` are line breaks in earlier cells."""
        self.body, self.columns, self.lengths = body, columns, lengths
        self.breaks_above = breaks_above

    def refuse_long(self) -> None:
        width = len(self.body.columns)
        long = np.zeros(len(self.lengths), bool)
        for column in self.columns[width:]:
            long |= ~is_blank(column)
        if (long := long & (self.body.keep | self.body.empty)).any():
            self._refuse(int(long.argmax()), width)

    def fill_short(self, width: int) -> None:
        """Some programs leave out the empty cells at the end of a row. One odd row is a fault."""
        body = self.body
        short = body.keep & (self.lengths < width)
        indices = np.flatnonzero(short)
        if not len(indices) or not body.applies("short_rows"):
            body.skip(indices, _SHORT)
            return
        full = body.keep & ~short
        is_habit = len(indices) > 2 or (len(indices) == 2 and full.sum() < 20)
        # If no row is full, a name that holds the separator may be what lengthens the header.
        split_name = not full.any() and any(name.startswith(" ") for name in body.names)
        if not is_habit or (split_name and not is_sentence(body.names)):
            self._refuse(indices[0], width)
        if (shifted := self._shifted(short, full, body.sample())).any():
            self._refuse(indices[shifted.argmax()], width)
        message = say_count(
            "{count} row stops short of the last column, and the rest of it "
            "was taken as empty ({where}).",
            "{count} rows stop short of the last column, and the rest of each "
            "was taken as empty ({where}).",
            len(indices),
            where=named_rows(body.numbers[indices]),
        )
        undo = body.options.without("short_rows")
        body.notes.append(Note("short_rows", message, undo=undo, undo_label=say("Leave them out")))

    def _shifted(self, short: np.ndarray, full: np.ndarray, sample: RowSample) -> np.ndarray:
        """Which short rows have a cell that belongs further right, as a lost value leaves it."""
        shifted = np.zeros(short.sum(), bool)
        later_levels: set[str] = set()
        later_numbers = False
        for position in reversed(range(len(self.body.columns))):
            column = self.body.columns[position]
            cells = trimmed(column.filter(short))
            known = trimmed(column.filter(full)[:1000])
            if position in sample.numeric and (not len(known) or matches(known, r"\d").any()):
                shifted |= _among(cells, later_levels)
                later_numbers = True
                continue
            levels = set(known.unique().to_pylist()) - {""}
            if len(known) < 5 or not 0 < len(levels) <= _FEW_LEVELS:
                continue
            if not levels & later_levels:
                shifted |= _among(cells, later_levels)
            if later_numbers and not matches(known, r"\d").any():
                shifted |= matches(cells, r"^[-+]?[\d.,]*\d$")
            later_levels |= {level for level in levels if _is_word(level)}
        return shifted

    def _refuse(self, index: int, width: int) -> NoReturn:
        count = int(self.lengths[index])
        breaks = (pc.sum(pc.count_substring(c[:index], "\n")).as_py() or 0 for c in self.columns)
        line = self.body.numbers[index] + self.breaks_above + sum(breaks)
        facts = {
            "line": line,
            "values": say_count("{count} value", "{count} values", count),
            "columns": say_count("{count} column", "{count} columns", width),
        }
        if count > width:
            message = say(
                "Line {line} has {values} where the table has {columns}; remove the extra value, "
                "or put quotes around one that holds the separator.",
                **facts,
            )
        elif index == len(self.lengths) - 1:
            message = say(
                "Line {line} has {values} where the table has {columns}; the file may have been "
                "cut off, so export it again or remove that line.",
                **facts,
            )
        else:
            message = say(
                "Line {line} has {values} where the table has {columns}; add the missing values "
                "or remove that line.",
                **facts,
            )
        raise DataError(message)


def _is_word(cell: str) -> bool:
    """Whether a cell could not stand in a column of numbers."""
    return cell.lower() not in NUMBER_MARKERS and not any(map(str.isdigit, cell))


def _among(cells: pa.Array, words: set[str]) -> np.ndarray:
    return mask(pc.is_in(cells, pa.array(list(words), pa.string())))
