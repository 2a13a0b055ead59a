"""The menu of operations that make a column from others. A row's result depends on it alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from logreg.errors import DataError
from logreg.messages import say, say_count
from logreg.wording import named, quoted

DIGITS = 14  # Significant digits that survive arithmetic on floats.


def _rounded(results: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Without binary noise, so that 0.3 − 0.1 falls in the band that starts at 0.2."""
    decimals = DIGITS - np.ceil(np.log10(sizes))
    scale = 10.0**decimals
    is_exact = (decimals >= 0) & (decimals <= 22)  # Floats hold no other power of ten exactly.
    return np.where(is_exact, np.round(results * scale) / scale, results)


def _ratio(inputs: np.ndarray) -> np.ndarray:
    ratios = inputs[0] / inputs[1]
    return _rounded(ratios, np.abs(ratios))


def _sum(inputs: np.ndarray) -> np.ndarray:
    return _rounded(inputs.sum(axis=0), np.abs(inputs).sum(axis=0))


def _difference(inputs: np.ndarray) -> np.ndarray:
    return _sum(inputs * [[1], [-1]])


def _mean(inputs: np.ndarray) -> np.ndarray:
    present = np.count_nonzero(~np.isnan(inputs), axis=0)
    means = _ratio(np.array([_sum(np.nan_to_num(inputs)), present]))
    return np.where(2 * present >= len(inputs), means, np.nan)


def _months_since_1970(days: np.ndarray) -> np.ndarray:
    months = np.nan_to_num(days).astype(np.int64).astype("M8[D]").astype("M8[M]")
    return np.where(np.isnan(days), np.nan, months.astype(np.int64))


class Operation(NamedTuple):
    apply: Callable[[np.ndarray], np.ndarray]  # From (columns, rows) to (rows,).
    arity: int | None  # None for two or more columns.
    takes_dates: bool = False  # They come as whole days since 1970.
    keeps_unit: bool = False


OPERATIONS = {
    "log": Operation(lambda inputs: np.log(inputs[0]), 1),
    "log1p": Operation(lambda inputs: np.log1p(inputs[0]), 1),
    "ratio": Operation(_ratio, 2),
    "difference": Operation(_difference, 2, keeps_unit=True),
    "sum": Operation(_sum, None, keeps_unit=True),
    "mean": Operation(_mean, None, keeps_unit=True),
    "days": Operation(lambda days: days[1] - days[0], 2, takes_dates=True),
    "year": Operation(lambda days: 1970 + _months_since_1970(days[0]) // 12, 1, takes_dates=True),
    "month": Operation(lambda days: 1 + _months_since_1970(days[0]) % 12, 1, takes_dates=True),
}


@dataclass(frozen=True)
class Computed:
    """A new column `name`, made from `columns` by one of the `OPERATIONS`."""

    name: str
    operation: str
    columns: tuple[str, ...]

    def __post_init__(self) -> None:
        columns = (self.columns,) if isinstance(self.columns, str) else self.columns
        vars(self).update(name=str(self.name), columns=tuple(map(str, columns)))
        if not self.name.strip():
            raise DataError(say("A computed column needs a name."))
        if self.operation not in OPERATIONS:
            raise DataError(
                say(
                    "There is no operation {operation}. Choose {operations}.",
                    operation=quoted(self.operation),
                    operations=named(OPERATIONS, len(OPERATIONS), "or"),
                )
            )
        arity, count = OPERATIONS[self.operation].arity, len(set(self.columns))
        if count < len(self.columns):
            raise DataError(say("A column is chosen twice. Choose different columns."))
        if arity is None and count < 2:
            raise DataError(say("A sum or a mean needs at least two columns."))
        if arity not in (None, count):
            raise DataError(
                say_count(
                    "{name} must be computed from {count} column.",
                    "{name} must be computed from {count} columns.",
                    arity or 0,
                    name=quoted(self.name),
                )
            )

    @property
    def takes_dates(self) -> bool:
        return OPERATIONS[self.operation].takes_dates

    def apply(self, inputs: Sequence[np.ndarray]) -> np.ndarray:
        """From an array for each of `columns`. NaN where there is no finite result."""
        with np.errstate(all="ignore"):
            results = OPERATIONS[self.operation].apply(np.array(inputs, float))
        return np.where(np.isfinite(results), results + 0.0, np.nan)


def as_days(dates: np.ndarray) -> np.ndarray:
    """Whole days since 1970, whatever the time of day, and NaN where there is no date."""
    return np.where(np.isnat(dates), np.nan, dates.astype("M8[D]").astype(np.int64))


def ancestors(steps: Sequence[Computed], name: str) -> set[str]:
    """A column, and all that it is computed from, directly or not."""
    found = {name}
    for step in reversed(steps):
        if step.name in found:
            found.update(step.columns)
    return found


def descendants(steps: Sequence[Computed], *names: str) -> set[str]:
    """These columns, and all that is computed from any of them, directly or not."""
    found = set(names)
    for step in steps:
        if found.intersection(step.columns):
            found.add(step.name)
    return found


def relatives(steps: Sequence[Computed], name: str) -> set[str]:
    """The columns that share a source with this one, and so may give it away."""
    return descendants(steps, *ancestors(steps, name))
