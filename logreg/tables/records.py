"""The small records that pass between the readers, the Table and its users."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from logreg.errors import DataError

Kind = Literal["number", "category", "text", "date", "empty"]
Mark = Literal[".", ","]
# One column as it came. A list holds cells of mixed types, with None for an empty one.
Cells: TypeAlias = pa.Array | pa.ChunkedArray | list[Any]

LISTED = 8
NO_ROWS = "The table has column names but no rows of data; add the rows and save it again."


class NoTableError(DataError):
    """Nothing to read here, though another sheet may hold the table."""


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means: find out."""

    sheet: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # the file's own row number, from 1; 0 for no header
    decimal: Mark | None = None
    keep_spellings: tuple[str, ...] = ()  # columns whose labels are not merged

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise DataError("The decimal mark must be a point or a comma.")
        if self.header_row is not None and self.header_row < 0:
            raise DataError("The header row must be a row number, or 0 if there is no header.")


@dataclass(frozen=True)
class Note:
    """One line of the receipt. `message` may be shared; only `detail` quotes the data."""

    kind: str
    message: str
    column: str | None = None
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.message} {self.detail}".rstrip()


class Labels(NamedTuple):
    """A column as positions in `levels`, with -1 for missing."""

    codes: np.ndarray
    levels: tuple[str, ...]


class Declared(NamedTuple):
    """Levels that the source itself defines, which need no cleaning or sorting."""

    labels: Labels
    ordered: bool
    numbers: np.ndarray | None = None  # the codes behind value labels


@dataclass
class Grid:
    """What every format is reduced to: a header over columns of cells, not yet typed."""

    header: list[str]
    columns: list[Cells]
    row_numbers: np.ndarray
    notes: list[Note] = field(default_factory=list)
    found: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    separator: str | None = None
    truth: tuple[str, str] = ("False", "True")  # how the source spells its booleans
    # By column position: levels that the source declares, and values that stand in for cells.
    declared: dict[int, Declared] = field(default_factory=dict)
    masked: dict[int, Cells] = field(default_factory=dict)


def listed(items: Sequence[str], total: int | None = None) -> str:
    """The first few items, and how many more there are."""
    shown = items[:LISTED]
    more = (len(items) if total is None else total) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def named_rows(numbers: Sequence[int] | np.ndarray) -> str:
    """'row 4', 'rows 1 to 16' or 'rows 2, 5, 9', from ascending row numbers."""
    if len(numbers) == 1:
        return f"row {numbers[0]}"
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"rows {numbers[0]} to {numbers[-1]}"
    return "rows " + listed([str(number) for number in numbers[:LISTED]], len(numbers))


def quoted(text: str) -> str:
    """A cell in quotes, on one line, cut short if it is long."""
    text = " ".join(text.splitlines())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"
