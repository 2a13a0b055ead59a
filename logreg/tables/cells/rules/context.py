"""What a rule knows of its column, and where it leaves its notes and questions."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from logreg.messages import say
from logreg.tables.quoting import counted_cells, named_rows
from logreg.tables.read_options import ReadOptions
from logreg.tables.records import Answer, Note, Question


@dataclass
class Context:
    name: str
    row_numbers: np.ndarray
    options: ReadOptions
    notes: list[Note] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def _for_column(self, entries: Iterable[tuple[Any, ...]]) -> list[Any]:
        """The entries for every column, and then those for this one."""
        return [
            entry[1:] for column in (None, self.name) for entry in entries if entry[0] == column
        ]

    def choice(self, rule: str) -> str | None:
        """What the user chose in place of the rule's own judgement."""
        return dict(self._for_column(self.options.cell_rules)).get(rule)

    @property
    def missing_codes(self) -> list[str]:
        real = self.real_values
        return [
            code for (code,) in self._for_column(self.options.missing_codes) if code not in real
        ]

    @property
    def real_values(self) -> list[str]:
        return [value for (value,) in self._for_column(self.options.real_values)]

    @property
    def same_labels(self) -> dict[str, str]:
        return dict(self._for_column(self.options.same_labels))

    def choosing(self, rule: str, choice: str) -> ReadOptions:
        others = [entry for entry in self.options.cell_rules if entry[:2] != (self.name, rule)]
        return replace(self.options, cell_rules=(*others, (self.name, rule, choice)))

    def as_missing(self, codes: Iterable[str]) -> ReadOptions:
        added = [(self.name, code) for code in codes]
        return replace(self.options, missing_codes=(*self.options.missing_codes, *added))

    def as_real(self, values: Iterable[str]) -> ReadOptions:
        added = [(self.name, value) for value in values]
        return replace(
            self.options,
            missing_codes=tuple(x for x in self.options.missing_codes if x not in added),
            real_values=(*self.options.real_values, *added),
        )

    def as_same(self, levels: dict[str, str]) -> ReadOptions:
        others = [x for x in self.options.same_labels if x[0] != self.name or x[1] not in levels]
        added = [(self.name, spelling, level) for spelling, level in levels.items()]
        return replace(self.options, same_labels=(*others, *added))

    def cells(self, rows: np.ndarray) -> str:
        """As "2 cells (rows 4 and 9)", from a mask of the rows."""
        where = named_rows(self.row_numbers[rows])
        return say("{cells} ({where})", cells=counted_cells(rows.sum()), where=where)

    def note(self, kind: str, message: str, detail: str, undo: Answer) -> None:
        self.notes.append(Note(kind, message, self.name, detail, undo.options, undo.label))

    def ask(self, kind: str, text: str, *answers: Answer) -> None:
        self.questions.append(Question(kind, self.name, text, answers))
