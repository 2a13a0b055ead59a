"""The small records that pass between the readers, the Table and its users."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from logreg.errors import DataError
from logreg.messages import paragraph, say
from logreg.tables.read_options import ReadOptions

Kind = Literal["number", "category", "text", "date", "empty"]
# One column as it came. A list holds cells of mixed types, with None for an empty one.
Cells: TypeAlias = pa.Array | pa.ChunkedArray | list[Any]

UNDO = say("Undo")
NO_ROWS = say("The table has column names but no rows of data; add the rows and save it again.")


class NoTableError(DataError):
    """Nothing to read here, though another sheet may hold the table."""


class UnreadableError(DataError):
    """Reading this crashed the format's library, or took too much memory."""


@dataclass(frozen=True)
class Note:
    """One line of the receipt. `message` may be shared; only `detail` quotes the data."""

    kind: str
    message: str
    column: str | None = None
    detail: str = ""
    undo: ReadOptions | None = None  # read again with these to undo what was done
    undo_label: str = UNDO  # for the button

    def __str__(self) -> str:
        return paragraph(self.message, self.detail)


class Money(float):
    """A number that a spreadsheet shows as a currency, and that goes back out in that format."""

    number_format: str


class Answer(NamedTuple):
    label: str  # for the button
    options: ReadOptions  # read again with these; the question is then not asked


@dataclass(frozen=True)
class Question:
    """Something that the file leaves open. It may quote the data, so it is never shared."""

    kind: str
    column: str | None
    text: str
    answers: tuple[Answer, ...]


class Labels(NamedTuple):
    """A column as positions in `levels`, with -1 for missing."""

    codes: np.ndarray
    levels: tuple[str, ...]


class Declared(NamedTuple):
    """Levels that the source itself defines, which need no cleaning or sorting."""

    labels: Labels
    ordered: bool
    numbers: np.ndarray | None = None  # the codes behind value labels


class ValueLabels(NamedTuple):
    """The file's names for a column's codes. The column holds the raw codes, in an Arrow array."""

    names: dict[Any, str]  # by code: a number, or text
    ordered: bool = False


@dataclass(frozen=True, eq=False)
class SetAside:
    """The filled rows under the header that are not data, in the file's order."""

    row_numbers: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    # Text, one array for each column of the table; none if there are no such rows.
    columns: tuple[pa.Array, ...] = ()
    reasons: tuple[str, ...] = ()  # a sentence for each row

    def __len__(self) -> int:
        return len(self.row_numbers)


@dataclass
class Sheet:
    """What the first stage makes of text or a worksheet: every row, with no header found yet."""

    columns: list[Cells]  # text, or lists of a workbook's typed cells
    row_numbers: np.ndarray  # ascending; one empty row may stand for a run of them
    notes: list[Note] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    encoding: str | None = None
    separator: str | None = None
    lengths: np.ndarray | None = None  # of delimited text: the number of cells in each row
    # Cells that are merged downwards: the column's position, the first and last row's index.
    merges: list[tuple[int, int, int]] = field(default_factory=list)
    hidden_rows: Collection[int] = ()  # row numbers
    hidden_columns: Collection[int] = ()  # positions
    units: dict[int, str] = field(default_factory=dict)  # as in a CellGrid
    shown: dict[int, Cells] = field(default_factory=dict)


class Book(NamedTuple):
    """Several sheets, each loaded when it is asked for."""

    names: tuple[str, ...]
    visible: tuple[str, ...]
    load: Callable[[str], Sheet]


@dataclass
class CellGrid:
    """What every format is reduced to: a header over columns of cells, not yet typed."""

    header: list[str]
    columns: list[Cells]
    row_numbers: np.ndarray
    notes: list[Note] = field(default_factory=list)
    found: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    separator: str | None = None
    truth: tuple[str, str] = ("False", "True")  # how the source spells its booleans
    questions: list[Question] = field(default_factory=list)
    set_aside: SetAside = field(default_factory=SetAside)
    weight: int | None = None  # the position of the column that the file weights its rows by
    # The rest are by column position, for the columns that have one.
    labels: dict[int, str] = field(default_factory=dict)
    units: dict[int, str] = field(default_factory=dict)
    value_labels: dict[int, ValueLabels] = field(default_factory=dict)
    declared: dict[int, Declared] = field(default_factory=dict)
    # The cells as the user saw them, where `columns` differs: 00001 for 1, or a code that the
    # file declares missing.
    shown: dict[int, Cells] = field(default_factory=dict)
