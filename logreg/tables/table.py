"""The Table: typed columns, the cells that they came from, and the receipt."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from logreg.errors import DataError
from logreg.memo import once
from logreg.messages import say
from logreg.tables.arrays import SPACES
from logreg.tables.cells import units
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.kinds import type_columns
from logreg.tables.cells.replay_cells import Plausible, Replayed, replay_labels, replay_numbers
from logreg.tables.cells.typed_column import TypedColumn
from logreg.tables.formats.dataframe import SETTLED, grid_from_frame
from logreg.tables.quoting import LISTED
from logreg.tables.read_options import Mark, ReadOptions
from logreg.tables.records import CellGrid, Cells, Kind, Labels, Note, Question, SetAside
from logreg.tables.words import composed
from logreg.wording import named


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """An immutable table, safe to read from several threads."""

    name: str
    header: tuple[str, ...]  # as it came; `columns` has the names to use
    columns: tuple[str, ...]
    row_numbers: np.ndarray  # the file's own, from 1
    notes: tuple[Note, ...]
    options: ReadOptions  # as the caller gave them
    found: ReadOptions  # as used
    sheets: tuple[str, ...]
    source: bytes | str | None  # the file's bytes, or pasted text; None for a DataFrame
    weight_column: str | None  # the column that the file, or the user, weights its rows by
    survey_weight: str | None  # the column that the user said is a survey weight
    questions: tuple[Question, ...]
    set_aside: SetAside
    _columns: dict[str, TypedColumn]

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, **options: Any) -> "Table":
        """Type and clean a DataFrame's columns. Every row stays, and the frame is untouched.

        `options` are those of `read_table` that concern cells.
        """
        return table_from_grid(grid_from_frame(frame), "table", ReadOptions.of(options))

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __repr__(self) -> str:
        return f"<Table {self.name!r}: {len(self):,} rows, {len(self.columns):,} columns>"

    @property
    def kinds(self) -> Mapping[str, Kind]:
        return MappingProxyType(self._kinds())

    @once
    def _kinds(self) -> dict[str, Kind]:
        return {name: column.kind for name, column in self._columns.items()}

    @property
    def frame(self) -> pd.DataFrame:
        """The typed values. Changing the result leaves the table as it is."""
        # While the kept frame lives, pandas copies a column before writing to it.
        return self._frame().copy(deep=False)

    @once
    def _frame(self) -> pd.DataFrame:
        values = {name: column.for_frame() for name, column in self._columns.items()}
        frame = pd.DataFrame(values, index=pd.RangeIndex(len(self)), copy=False)
        frame.attrs[SETTLED] = list(self.columns)  # pandas saves attrs as JSON
        return frame

    def numbers(self, column: str, decimal: str | None = None) -> np.ndarray:
        """Any column as floats, NaN where missing or unreadable.

        `decimal` is used only if this file leaves the column's decimal mark open (1,286).
        """
        return self._column(column).numbers(cast(Mark | None, decimal))

    def decimal(self, column: str) -> str:
        """The decimal mark that the column was read with."""
        return self._column(column).mark

    def labels(self, column: str, known: Collection[str] = ()) -> Labels:
        """Any column as labels. A cell that is one of the `known` levels is read as that level."""
        return self._column(column).labels(known)

    def reading(self, column: str) -> Reading:
        """What was decided about the column's cells."""
        return self._column(column).reading

    def replay_numbers(
        self, column: str, reading: Reading, decimal: str, plausible: Plausible | None = None
    ) -> Replayed:
        """The cells as numbers by another table's decisions, and by none of this one's."""
        marks = cast(Mark, decimal), self.options.decimal
        return replay_numbers(self._column(column), reading, *marks, plausible)

    def replay_labels(
        self, column: str, reading: Reading, decimal: str, known: Collection[str]
    ) -> Labels:
        """The cells as the `known` levels by another table's decisions, likewise."""
        marks = cast(Mark, decimal), self.options.decimal
        return replay_labels(self._column(column), reading, *marks, known)

    def label(self, column: str) -> str:
        """What to call the column: the file's description, or its name, without the unit."""
        return self._column(column).label

    def unit(self, column: str) -> str:
        """The unit of its numbers, or "" if none is known."""
        return self._column(column).unit

    def shown_unit(self, column: str) -> str:
        """As people should read it: 岁, and not "years", for the column 年龄."""
        return units.shown(self.unit(column), column)

    def code_names(self, column: str) -> Mapping[str, str]:
        """The file's names for the column's codes, as {"1": "male"}."""
        return MappingProxyType(self._column(column).code_names)

    def level_coded_one(self, column: str) -> str | None:
        """Of a category whose two levels are named codes 0 and 1, the level that is 1."""
        names = self.code_names(column)
        zero, one = names.get("0", "0"), names.get("1", "1")
        is_labelled = bool(names) and self.kinds[column] == "category"
        return one if is_labelled and set(self.labels(column).levels) == {zero, one} else None

    def without_levels(self, column: str, levels: Collection[str], note: Note) -> "Table":
        """A table in which these labels of a column are missing, with a note that says why."""
        changed = self._columns | {column: self._column(column).without(levels)}
        return replace(self, notes=(*self.notes, note), _columns=changed)

    def with_column(
        self, name: str, values: np.ndarray, unit: str = "", decimal: str = "."
    ) -> "Table":
        """A table with one more column, of these floats, under a name that is not taken."""
        cells = pa.array(values, from_pandas=True)
        kind: Kind = "empty" if cells.null_count == len(cells) else "number"
        column = TypedColumn(
            kind, cells, values, stored=values, mark=cast(Mark, decimal), label=name, unit=unit
        )
        return replace(
            self,
            header=(*self.header, name),
            columns=(*self.columns, name),
            _columns=self._columns | {name: column},
        )

    def is_ordered(self, column: str) -> bool:
        """Whether the source declares that the levels have an order."""
        return self._column(column).ordered

    def holds_months(self, column: str) -> bool:
        """Whether its dates were written with no day, as 2024-12."""
        return self._column(column).are_months

    def cells(self, column: str) -> Cells:
        """The cells as they came, for writing the rows back out."""
        return self._column(column).source_cells()

    def _column(self, name: str) -> TypedColumn:
        if name not in self._columns:
            raise DataError(
                say(
                    "The table has no column “{name}”; choose one of {names}.",
                    name=name,
                    names=named(self.columns, LISTED),
                )
            )
        return self._columns[name]


def table_from_grid(
    grid: CellGrid, name: str, options: ReadOptions, source: bytes | str | None = None
) -> Table:
    # A DataFrame's names stay as they are, since the caller's code refers to them.
    header = grid.header if source is None else list(map(composed, grid.header))
    names, name_notes = _column_names(header)
    typed = type_columns(grid, names, options)
    unused = [
        Note(
            "unused_choice",
            say("A choice was made for “{name}”, but there is no such column.", name=column),
        )
        for column in options.named_columns()
        if column not in names
    ]
    grid.row_numbers.flags.writeable = False
    return Table(
        name=name,
        header=tuple(grid.header),
        columns=tuple(names),
        row_numbers=grid.row_numbers,
        notes=(*grid.notes, *name_notes, *unused, *typed.notes),
        options=options,
        found=replace(
            options,
            sheet=grid.found.sheet,
            encoding=grid.found.encoding,
            header_row=grid.found.header_row,
            decimal=typed.mark,
        ),
        sheets=grid.sheets,
        source=source,
        weight_column=typed.weights.get("counts") if grid.weight is None else names[grid.weight],
        survey_weight=typed.weights.get("survey"),
        questions=(*grid.questions, *typed.questions),
        set_aside=grid.set_aside,
        _columns=dict(zip(names, typed.columns, strict=True)),
    )


def _column_names(header: Sequence[str]) -> tuple[list[str], list[Note]]:
    """A name for each column: trimmed, on one line, not empty and not repeated."""
    tidy = [" ".join(line.strip() for line in cell.strip(SPACES).splitlines()) for cell in header]
    reserved = set(tidy)
    names: dict[str, None] = {}
    notes = []
    for position, cell in enumerate(tidy, 1):
        name = stem = cell or f"Column {position}"
        copy = 1
        while name in names or (name != cell and name in reserved):
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
        if cell and name != cell:
            message = say(
                "A second column named “{old}” is now called “{new}”.", old=cell, new=name
            )
            notes.append(Note("renamed", message, name))
        elif not cell and any(tidy):
            message = say(
                "Column {position} has no name, and is now called “{name}”.",
                position=position,
                name=name,
            )
            notes.append(Note("renamed", message, name))
    if padded := [new for old, new in zip(header, tidy, strict=True) if new and old != new]:
        message = say(
            "Extra spaces or line breaks were removed from the names {names}.",
            names=named(padded, LISTED),
        )
        notes.append(Note("renamed", message))
    return list(names), notes
