"""What one visitor has loaded and chosen. Widgets show and change this, and hold nothing else."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from logreg.analysis import Analysis, Model, analyze
from logreg.design.editing import with_outcome
from logreg.design.roles import Column, assign_roles, guess_outcome
from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.tables import Table
from logreg.ui.memory import on_leaving

Result = TypeVar("Result")


@dataclass
class Workspace:
    source: bytes | str | None = None  # The file, or pasted text, to read again another way.
    table: Table | None = None
    settings: Settings | None = None
    credit: str = ""
    saved_model: Model | None = None  # One opened from a file, which needs no table.
    view: dict[str, Any] = field(default_factory=dict)  # Choices that change no analysis.
    _analyses: dict[str, Analysis] = field(default_factory=dict)
    _previous: Settings | None = None

    def load(self, table: Table, source: bytes | str, settings: Settings | None = None) -> None:
        """Replace the table, and forget whatever was chosen or computed for the last one."""
        settings = settings or Settings(guess_outcome(table))
        self.source, self.table, self.settings = source, table, settings
        self.credit, self.view, self._analyses, self._previous = "", {}, {}, None

    def loaded(self) -> tuple[Table, Settings]:
        if self.table is None or self.settings is None:
            raise DataError("No table is loaded.")
        return self.table, self.settings

    def use(self, settings: Settings) -> None:
        if settings != self.settings:
            self._previous, self.settings = self.settings, settings

    def change(self, **changes: Any) -> None:
        self.use(self.loaded()[1].but(**changes))

    def choose_outcome(self, name: str) -> None:
        self.use(with_outcome(self.loaded()[1], name))

    @property
    def can_undo(self) -> bool:
        return self._previous is not None

    def undo(self) -> None:
        self.settings, self._previous = self._previous or self.settings, None

    def kept(self, name: str, inputs: object, compute: Callable[[], Result]) -> Result:
        """The last result under this name, for as long as the table and `inputs` are the same."""
        view, key = self.view, f"kept {name}"
        if key not in view or view[key][0] != inputs:
            view[key] = (inputs, compute())
        return view[key][1]

    def columns(self) -> dict[str, Column]:
        return assign_roles(*self.loaded())

    def analysis(self, settings: Settings | None = None, slot: str = "main") -> Analysis:
        """Of the current table and settings. A page with a side analysis names a slot for it."""
        table, settings = self.loaded()[0], settings or self.loaded()[1]
        known = self._analyses.get(slot)
        if (
            known is None
            or known.table is not table
            or known.settings.but(threshold=settings.threshold) != settings
        ):
            self._analyses.pop(slot, None)
            del known  # Free its arrays before making the next ones.
            known = self._analyses[slot] = analyze(table, settings)
        return known.at_threshold(settings.threshold)


@st.cache_resource(scope="session", show_spinner=False, on_release=lambda visit: visit[1]())
def _visit() -> tuple[Workspace, Callable[[], None]]:
    """A workspace, and what to do as soon as its visitor leaves."""
    space = Workspace()
    return space, on_leaving(lambda: vars(space).update(vars(Workspace())))


def workspace() -> Workspace:
    return _visit()[0]
