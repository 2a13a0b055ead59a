"""A first look at single columns, before any model."""

from dataclasses import dataclass

import numpy as np

from logreg.design.cases import Cases, select_cases
from logreg.design.column_profile import profiles
from logreg.design.settings import Settings
from logreg.numerics import numerics
from logreg.parallel import each
from logreg.tables import Table

BARS = 12


@dataclass(frozen=True)
class Outline:
    missing: float  # A share of the rows.
    distinct: int
    shape: list[int]  # Rows in bins of equal width, or at the commonest levels.

    @classmethod
    def of(cls, table: Table, name: str) -> "Outline":
        profile, shape = profiles(table)[name], np.zeros(0, int)
        if profile.kind == "number":
            values = np.sort(table.numbers(name))[: profile.present]
            distinct = 1 + int(np.count_nonzero(values[1:] != values[:-1]))
            edges = np.linspace(values[0], values[-1], min(distinct, BARS) + 1)[1:-1]
            shape = np.diff([0, *np.searchsorted(values, edges), len(values)])
        elif profile.kind == "category":
            counts = np.bincount(table.labels(name).codes.astype(np.intp) + 1)[1:]
            distinct, shape = len(counts), np.sort(counts)[::-1][:BARS]
        else:
            distinct = table.frame[name].nunique()
        return cls(1 - profile.present / profile.rows, int(distinct), shape.tolist())


def outlines(table: Table) -> dict[str, Outline]:
    profiles(table)  # Computed here, so that the threads do not each compute it.
    found = each(lambda name: Outline.of(table, name), table.columns, len(table))
    return dict(zip(table.columns, found, strict=True))


@numerics()
def with_one_column(table: Table, settings: Settings, name: str) -> Cases:
    """The outcome and one other column, on every kept row that has both."""
    return select_cases(
        table, settings.with_predictors([name]).but(groups=None, goal="explain", missing="drop")
    )
