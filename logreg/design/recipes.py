"""What a saved model needs to make a column again from the cells of new rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from logreg.design.formulas import Computed
from logreg.tables import Table
from logreg.tables.cells.column_reading import Reading


def resembles(values: np.ndarray, low: float, high: float, whole: bool) -> np.ndarray:
    """Roughly like values from `low` to `high`: enough to tell 5.2 from 5200."""
    low = low / 3 if low > 0 else low * 3
    high = high * 3 if high > 0 else high / 3
    return (low <= values) & (values <= high) & ((values == values.round()) | (not whole))


@dataclass(frozen=True)
class SourceColumn:
    """A column of the training file, and how its cells were read."""

    column: str
    decimal: str
    reading: Reading
    low: float = 0.0  # To two digits, so that it is nobody's value.
    high: float = 0.0
    whole: bool = False

    @classmethod
    def learn(cls, table: Table, name: str) -> "SourceColumn":
        source = cls(name, table.decimal(name), table.reading(name))
        if table.kinds[name] != "number":
            return source
        values = table.numbers(name)[~np.isnan(table.numbers(name))]
        low, high = (float(f"{end:.1e}") for end in (values.min(), values.max()))
        return replace(source, low=low, high=high, whole=bool((values == values.round()).all()))

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "SourceColumn":
        reading = Reading(**plain["reading"])
        reading = replace(reading, rules=tuple(reading.rules), missing=tuple(reading.missing))
        return cls(**{**plain, "reading": reading})

    def is_plausible(self, values: np.ndarray) -> np.ndarray:
        return resembles(values, self.low, self.high, self.whole)


@dataclass(frozen=True)
class Recipe:
    """The last step gives the column. With no steps, it is the only source."""

    sources: tuple[SourceColumn, ...]
    steps: tuple[Computed, ...] = ()


def as_recipe(given: Recipe | Mapping[str, Any] | None) -> Recipe | None:
    """From the plain values of a model file or a script."""
    if given is None or isinstance(given, Recipe):
        return given
    sources = tuple(map(SourceColumn.from_plain, given["sources"]))
    return Recipe(sources, tuple(Computed(**step) for step in given["steps"]))
