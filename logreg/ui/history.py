"""The states of a visitor's work, to step back and forth between."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from logreg.analysis import Model
from logreg.design.settings import Settings
from logreg.project import frames
from logreg.tables import MAX_BYTES, ReadOptions, Table, read_pasted, read_table

MOST_STEPS = 100


@dataclass(frozen=True, eq=False)
class Source:
    """All that is needed to make a table again, in a fraction of the table's memory."""

    source: bytes | str | Table  # A file, pasted text, or a table that has neither.
    name: str
    options: ReadOptions = field(default_factory=ReadOptions)

    @classmethod
    def of(cls, table: Table) -> "Source":
        return cls(table if table.source is None else table.source, table.name, table.options)

    def read(self) -> Table:
        if isinstance(self.source, Table):
            unchanged = self.options == self.source.options
            return self.source if unchanged else frames.read_again(self.source, self.options)
        if isinstance(self.source, str):
            return read_pasted(self.source, name=self.name, **vars(self.options))
        return read_table(self.source, name=self.name, **vars(self.options))


@dataclass(frozen=True, eq=False)
class State:
    reading: Source | None = None
    settings: Settings | None = None
    asks_outcome: bool = False  # The settings' outcome is only a guess, so nothing is fitted.
    chosen: bool = False  # The visitor has made a choice about this table.
    models: Mapping[str, Settings] = field(default_factory=dict)  # Named, to compare.
    saved_model: Model | None = None  # One opened from a file, which needs no table.
    model_name: str = ""
    uses_saved: bool = False
    step: str = ""  # What led here, to follow "Undo".
    dropped: tuple[str, ...] = ()  # The choices that this step could not keep.

    @property
    def source(self) -> bytes | str | Table | None:
        return self.reading.source if self.reading else None


@dataclass
class History:
    past: list[State] = field(default_factory=list)
    now: State = field(default_factory=State)
    future: list[State] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.past) + len(self.future)

    def add(self, state: State) -> None:
        self.past, self.now, self.future = [*self.past, self.now][-MOST_STEPS:], state, []
        while len(self.past) > 1 and _source_bytes(self.past) > MAX_BYTES:
            del self.past[0]

    def undo(self) -> None:
        if self.past:
            self.future.append(self.now)
            self.now = self.past.pop()

    def redo(self) -> None:
        if self.future:
            self.past.append(self.now)
            self.now = self.future.pop()


def _source_bytes(states: list[State]) -> int:
    return sum({id(x.source): len(x.source or b"") for x in states}.values())
