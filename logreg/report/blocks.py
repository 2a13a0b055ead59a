"""The blocks that a topic is made of. Pages, the HTML report and the workbook only render them.

All text here is plain, and may hold users' text: speaking and escaping it is the renderer's job.
What is `private` shows or points to single rows, and stays out of shared files.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import plotly.graph_objects as go

from logreg import wording
from logreg.analysis.checks.answers import Remedy
from logreg.messages import say

Style = Literal[
    "count", "number", "number4", "value", "ratio", "p", "percent", "percent1", "percent2",
    "fixed1", "fixed2", "fixed3", "fixed4", "fixed7",
]  # fmt: skip

_STYLES: dict[str, Callable[[float], str]] = {
    "count": partial(wording.fixed, decimals=0),
    "number": wording.number,
    "number4": partial(wording.number, digits=4),
    "value": wording.value,
    "ratio": wording.ratio,
    "p": wording.p_value,
    "percent": wording.percent,
    "percent1": lambda share: wording.fixed(100 * share, 1) + "%",
    "percent2": lambda share: wording.fixed(100 * share, 2) + "%",
    **{f"fixed{n}": partial(wording.fixed, decimals=n) for n in (1, 2, 3, 4, 7)},
}


class Num(NamedTuple):
    """A number that a workbook keeps whole and a page rounds."""

    value: float
    style: Style = "number"

    def __str__(self) -> str:
        return _STYLES[self.style](float(self.value))


class Compound(NamedTuple):
    """Several figures in one cell, as "12 (34%)". It is text, but lines up with numbers."""

    text: str

    def __str__(self) -> str:
        return self.text


def interval(estimate: float, low: float, high: float, style: Style = "number") -> Compound:
    """As journals print it: "1.52 (1.10 to 2.09)"."""
    middle, start, end = (str(Num(figure, style)) for figure in (estimate, low, high))
    return Compound(say("{estimate} ({low} to {high})", estimate=middle, low=start, high=end))


Cell = str | Num | Compound


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    text: str
    label: str = ""  # Set in bold before the text.
    aside: bool = False  # Small print.
    remedies: tuple[Remedy, ...] = ()


class Figure(NamedTuple):
    label: str
    value: Cell
    note: str = ""
    term: str | None = None  # Its key in the glossary.


@dataclass(frozen=True)
class Figures:
    items: Sequence[Figure]


@dataclass(frozen=True)
class Grid:
    """A table. A heading or cell that is a glossary `Term` explains itself."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""  # Under the table, as its footnote.
    private: bool = False
    spans: Sequence[tuple[str, int]] = ()  # Headings above the header, each over so many columns.
    indented: Collection[int] = ()  # The rows that stand under a label, as levels do.
    minor: Collection[int] = ()  # The columns that a narrow screen leaves out.

    @property
    def numeric(self) -> list[bool]:
        """Whether each column holds figures."""
        columns = range(len(self.header))
        return [any(isinstance(row[at], Num | Compound) for row in self.rows) for at in columns]


@dataclass(frozen=True)
class Chart:
    figure: go.Figure
    caption: str  # How to read it; also what a screen reader says.
    title: str = ""
    private: bool = False
    wide: bool = False  # On a phone it scrolls sideways, since its labels would collide.


class Card(NamedTuple):
    """One finding: a sentence with its picture."""

    title: str
    text: str
    chart: Chart  # Small. Its caption is read aloud, and not shown.


@dataclass(frozen=True)
class Cards:
    items: Sequence[Card]


@dataclass(frozen=True)
class Notice:
    severity: Literal["good", "note", "warning", "problem"]
    text: str
    title: str = ""
    remedies: tuple[Remedy, ...] = ()
    private_text: str = ""


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Row:
    """Side by side, where there is room."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Details:
    """On request: a page builds the content only once it is opened."""

    title: str
    build: Callable[[], Sequence["Block"]]
    status: Literal["good", "note", "warning", "problem", "skipped"] | None = None
    opened: bool = False


Block = Heading | Text | Figures | Grid | Chart | Cards | Notice | Code | Row | Details
