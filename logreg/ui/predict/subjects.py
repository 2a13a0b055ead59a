"""Whose row each scored row is, so that a list of the likeliest can name each person once."""

from dataclasses import dataclass

import numpy as np

from logreg.analysis import Model
from logreg.design.names import is_subject
from logreg.design.replay import find_columns, source_columns
from logreg.design.roles import assign_roles
from logreg.design.settings import AUTO, Settings
from logreg.tables import Table


@dataclass(frozen=True, eq=False)
class Subjects:
    column: str
    codes: np.ndarray  # By row; −1 where the cell is empty.

    @classmethod
    def find(cls, model: Model, table: Table) -> "Subjects | None":
        """The column that says whose row it is, if anyone has several rows."""
        for name in _subject_columns(model, table):
            codes = table.labels(name).codes
            if np.bincount(codes[codes >= 0]).max(initial=0) > 1:
                return cls(name, codes)
        return None

    def first_of_each(self, rows: np.ndarray) -> np.ndarray:
        """A row with no subject is its own."""
        codes = self.codes[rows]
        chosen = codes < 0
        chosen[np.unique(codes, return_index=True)[1]] = True
        return rows[chosen]


def _subject_columns(model: Model, table: Table) -> list[str]:
    groups = model.settings.groups
    if groups != AUTO:
        return [] if groups is None else list(find_columns([groups], table.columns).values())
    # New rows need not have the outcome, so a predictor takes its role.
    names = [*model.variables, *source_columns(model.variables.values())]
    predictors = list(find_columns(names, table.columns).values())
    columns = assign_roles(table, Settings(predictors[0], predictors=tuple(predictors[1:])))
    return [name for name, column in columns.items() if column.role == "groups"] + [
        name for name, column in columns.items() if column.private and is_subject(name)
    ]
