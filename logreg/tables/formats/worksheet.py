"""A worksheet's values and its layout as a sheet."""

import datetime
import math
from typing import Any

import numpy as np

from logreg.messages import say_count
from logreg.tables import limits
from logreg.tables.formats import durations
from logreg.tables.formats.appearance import (
    Address,
    Appearance,
    as_code,
    as_percent,
    is_currency,
    is_kept,
)
from logreg.tables.quoting import LISTED
from logreg.tables.records import Money, NoTableError, Note, Sheet
from logreg.wording import listed

_Corner = tuple[int, int]


class Worksheet:
    def __init__(
        self,
        columns: dict[int, list[Any]],
        numbers: list[int],
        merges: list[tuple[_Corner, _Corner]],
    ) -> None:
        """`columns` are the filled ones, by their position. `merges` count rows from 0."""
        self.columns, self.merges = columns, merges
        self.indices = {number: index for index, number in enumerate(numbers)}
        self.shown: dict[int, list[Any]] = {}

    def to_sheet(self, appearance: Appearance) -> Sheet:
        notes = self._blank_formulas(appearance.uncomputed)
        if notes and all(len(cells) - cells.count(None) < 2 for cells in self.columns.values()):
            raise NoTableError(notes[0].message)
        self._apply_formats(appearance.formats)
        timed = [position for position in self.columns if self._to_hours(position)]
        # One empty column stands for a run of them.
        gaps = {position + 1 for position in self.columns} - {max(self.columns) + 1}
        places = {position: place for place, position in enumerate(sorted({*self.columns, *gaps}))}
        limits.check_shape(0, len(self.columns))
        numbers = np.fromiter(self.indices, int)
        return Sheet(
            [self.columns.get(position) or [None] * len(numbers) for position in places],
            numbers,
            [*notes, durations.NOTE] if timed else notes,
            merges=[
                (places[column], self.indices[top + 1], int(numbers.searchsorted(bottom + 2)) - 1)
                for (top, column), (bottom, _) in self.merges
                if top < bottom and column in self.columns and top + 1 in self.indices
            ],
            hidden_rows=appearance.hidden_rows,
            hidden_columns={places[column] for column in appearance.hidden_columns & places.keys()},
            units={places[position]: durations.UNIT for position in timed},
            shown={places[position]: cells for position, cells in self.shown.items()},
        )

    def _cells_at(self, addresses: list[Address]) -> list[tuple[int, int]]:
        """The position and the row's index of each address that is in the sheet."""
        inside = (a for a in addresses if a[0] in self.indices and a[1] in self.columns)
        return [(column, self.indices[row]) for row, column in inside]

    def _show(self, position: int, index: int, cell: str | Money) -> None:
        if position not in self.shown:
            self.shown[position] = list(self.columns[position])
        self.shown[position][index] = cell

    def _blank_formulas(self, addresses: list[Address]) -> list[Note]:
        if not addresses:
            return []
        for position, index in self._cells_at(addresses):
            self.columns[position][index] = None
        letters = [_letters(column) for column in sorted({column for _, column in addresses})]
        message = say_count(
            "No value was computed for {count} formula (column {letters}), read as missing; "
            "open the file in a spreadsheet program, recalculate it and save it again.",
            "No value was computed for {count} formulas (column {letters}), read as missing; "
            "open the file in a spreadsheet program, recalculate it and save it again.",
            len(addresses),
            letters=listed(letters, LISTED),
        )
        return [Note("unsaved_formulas", message)]

    def _apply_formats(self, formats: dict[str, list[Address]]) -> None:
        """A code such as 02134 is text, as it is in a CSV file. Other formats leave a number."""
        for number_format in filter(is_kept, formats):
            is_money = is_currency(number_format)
            for position, index in self._cells_at(formats[number_format]):
                number = self.columns[position][index]
                if type(number) not in (int, float) or not math.isfinite(number):
                    continue
                if is_money:
                    money = Money(number)
                    money.number_format = number_format
                    self._show(position, index, money)
                elif percent := as_percent(number, number_format):
                    self._show(position, index, percent)
                elif code := as_code(number, number_format):
                    self._show(position, index, code)
                    self.columns[position][index] = code

    def _to_hours(self, position: int) -> bool:
        """Convert a column that is mostly times, and say whether it was one."""
        cells = self.columns[position]
        if not {datetime.time, datetime.timedelta} & set(map(type, cells)):
            return False
        times = {i: s for i, s in enumerate(map(durations.seconds_of, cells)) if s is not None}
        if len(times) < sum(
            type(cell) in (float, int, datetime.date, datetime.datetime) for cell in cells
        ):
            return False
        for index, seconds in times.items():
            self._show(position, index, durations.clock(seconds))
            cells[index] = seconds / 3600
        return True


def _letters(position: int) -> str:
    return (_letters(position // 26 - 1) if position > 25 else "") + chr(65 + position % 26)
