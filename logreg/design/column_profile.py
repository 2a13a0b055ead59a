"""What a column holds, as far as its default role depends on that."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from logreg.design import names, people
from logreg.memo import once
from logreg.parallel import each
from logreg.tables import Table


@dataclass(frozen=True)
class ColumnProfile:
    """`distinct` is counted only where a default depends on it: in labels and whole numbers."""

    kind: str
    rows: int
    present: int
    distinct: int | None = None
    repeated: int = 0  # The rows whose value occurs more than once.
    whole: bool = False
    low: float = np.nan
    high: float = np.nan
    naming: people.Naming | None = None
    could_name: bool = False  # Its labels look like full names, but might be other proper nouns.

    @classmethod
    def of(cls, table: Table, name: str) -> "ColumnProfile":
        kind, rows = table.kinds[name], len(table)
        if kind == "number":
            profile = cls._of_numbers(table.numbers(name))
            is_phone = profile.whole and profile.low >= 1e6 and names.is_contact(name)
            return replace(profile, naming="person") if is_phone else profile
        if kind == "category" or (kind == "text" and _may_identify(table, name)):
            codes, levels = table.labels(name)
            counts = np.bincount(codes.astype(np.intp) + 1)[1:]
            present, repeated = int(counts.sum()), int(counts[counts > 1].sum())
            naming = people.naming(name, levels)
            profile = cls(kind, rows, present, len(counts), repeated, naming=naming)
            return replace(profile, could_name=people.could_name(levels))
        return cls(kind, rows, int(table.frame[name].count()))

    @classmethod
    def _of_numbers(cls, values: np.ndarray) -> "ColumnProfile":
        rows = len(values)
        if np.isnan(values.min()):
            values = values[~np.isnan(values)]
        if not len(values):
            return cls("empty", rows, 0)
        low, high, some = values.min(), values.max(), values[:: len(values) // 200 + 1]
        whole = bool((some == some.round()).all() and (values == values.round()).all())
        if whole and high - low <= 2 * rows:
            counts = np.bincount((values - low).astype(np.intp))
        elif whole or len(np.unique(some)) <= 2:
            counts = np.bincount(pd.factorize(values)[0])
        else:
            return cls("number", rows, len(values), None, 0, whole, low, high)
        distinct, repeated = int((counts > 0).sum()), int(counts[counts > 1].sum())
        return cls("number", rows, len(values), distinct, repeated, whole, low, high)

    @property
    def consecutive(self) -> bool:
        return self.whole and self.distinct == self.high - self.low + 1


def _may_identify(table: Table, name: str) -> bool:
    """Whether a column of mostly distinct text is worth the count of its repeats."""
    first = table.frame[name].head(people.SAMPLE).dropna().unique().tolist()
    return names.is_subject(name) or people.naming(name, first) is not None


@once
def profiles(table: Table) -> dict[str, ColumnProfile]:
    found = each(partial(ColumnProfile.of, table), table.columns, len(table))
    return dict(zip(table.columns, found, strict=True))
