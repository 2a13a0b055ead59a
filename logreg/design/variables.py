"""How one column becomes numbers or level codes: learned on the training rows, then frozen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from logreg.design.computed import days, is_computed, recipe_for
from logreg.design.recipes import Recipe, as_recipe, resembles
from logreg.design.row_rules import Keep
from logreg.errors import DataError
from logreg.messages import say
from logreg.models.extremes import spaced, usual_spread
from logreg.tables import Labels, Table, fold_label
from logreg.tables.cells.column_reading import Reading
from logreg.wording import number, quoted_column, round_step, value

MISSING, OTHER = "(missing)", "(other)"
OUTLIER_SD_RATIO = 1000  # An SD this many times the usual spread comes from a few outliers.


@dataclass(frozen=True)
class Number:
    column: str
    decimal: str
    centre: float  # The mean; the median if far-out rows drag the mean away from the rest.
    scale: float
    low: float
    high: float
    whole: bool
    two_valued: bool
    fill: float | None = None  # What stands in for a missing value, if anything may.
    reading: Reading = field(default_factory=Reading)
    recipe: Recipe | None = None  # If the column is computed.
    limits: tuple[float, float] | None = None  # A value beyond these counts as the nearer one.

    def __post_init__(self) -> None:
        vars(self).update(recipe=as_recipe(self.recipe))

    @classmethod
    def learn(
        cls, column: str, decimal: str, values: np.ndarray, weights: np.ndarray | None, fills: bool
    ) -> "Number":
        fill = median(values, weights) if fills else None
        if fill is not None:
            values = np.where(np.isnan(values), fill, values)
        low, high = float(values.min()), float(values.max())
        if max(-low, high) > 1e100 or 0 < high - low < 1e-100:
            raise DataError(
                say(
                    "The numbers in {column} are too extreme. Change their unit.",
                    column=quoted_column(column),
                )
            )
        centre = float(np.average(values, weights=weights))
        scale = float(np.average(np.square(values - centre), weights=weights)) ** 0.5
        if 0 < OUTLIER_SD_RATIO * usual_spread(spaced(values)) < scale:
            centre = median(values, weights)
        some = values[:100]
        whole = all((x == x.round()).all() for x in (some, values))
        two_valued = all(((x == low) | (x == high)).all() for x in (some, values))
        return cls(column, decimal, centre, scale or 1.0, low, high, whole, two_valued, fill)

    def entered(self, values: np.ndarray) -> np.ndarray:
        """As the model takes them: filled in, and within the limits."""
        values = values if self.fill is None else np.where(np.isnan(values), self.fill, values)
        return values if self.limits is None else np.clip(values, *self.limits)

    def standardised(self, values: np.ndarray) -> np.ndarray:
        return (self.entered(values) - self.centre) / self.scale

    @property
    def step(self) -> float:
        """A round change of about one standard deviation, or a little less."""
        if self.two_valued:
            return self.high - self.low
        return max(round_step(0.8 * self.scale), 1.0 if self.whole else 0.0)

    def is_plausible(self, values: np.ndarray) -> np.ndarray:
        return resembles(values, self.low, self.high, self.whole)

    def rounded(self, amount: float) -> float:
        """To the digits that matter in this column."""
        digits = 1 - int(np.floor(np.log10(self.scale)))
        return float(
            np.clip(round(amount, min(digits, 0) if self.whole else digits), self.low, self.high)
        )

    @property
    def typical(self) -> float:
        if self.two_valued:
            return self.high if 2 * self.centre > self.low + self.high else self.low
        return self.rounded(self.centre)


@dataclass(frozen=True)
class Category:
    column: str
    decimal: str
    levels: tuple[str, ...]
    reference: str
    typical: str
    cuts: tuple[float, ...] = ()
    merge: Mapping[str, str] = field(default_factory=dict)
    reading: Reading = field(default_factory=Reading)
    recipe: Recipe | None = None
    other: str | None = None  # The level for any other label, and for a gap that has no level.

    def __post_init__(self) -> None:
        vars(self).update(recipe=as_recipe(self.recipe))


Variable = Number | Category
ColumnValues = np.ndarray | Labels  # Numbers with NaN for a gap, or labels.


def with_reading(variable: Variable, table: Table) -> Variable:
    """With what was decided about its cells, for scoring to replay."""
    reading = table.reading(variable.column)
    if isinstance(variable, Category) and not variable.cuts:
        reading = reading.limited_to({*variable.levels, *variable.merge})
    recipe = recipe_for(table, variable.column) if is_computed(table, variable.column) else None
    return replace(variable, reading=reading, recipe=recipe)


def quantiles(
    values: np.ndarray, shares: Sequence[float] | np.ndarray, weights: np.ndarray | None
) -> np.ndarray:
    """Values that occur, so that row counts and the expanded table agree. NaN is ignored."""
    present = ~np.isnan(values) if weights is None else ~np.isnan(values) & (weights > 0)
    if not present.any():
        return np.zeros(len(shares))
    known = values[present]
    if weights is not None:
        return np.quantile(known, shares, weights=weights[present], method="inverted_cdf")
    at = np.ceil(np.multiply(shares, len(known)) - 1).clip(0).astype(np.intp)
    return np.sort(known)[at]  # The same, in a fraction of the time.


def median(values: np.ndarray, weights: np.ndarray | None) -> float:
    return float(quantiles(values, [0.5], weights)[0] - quantiles(-values, [0.5], weights)[0]) / 2


def band_names(cuts: Sequence[float]) -> tuple[str, ...]:
    """Each band includes its lower end. As text, these are fixed levels, whatever the voice."""
    ends = [value(cut) for cut in cuts]
    if len(set(ends)) < len(ends):
        ends = [number(cut, 17) for cut in cuts]
    inner = [say("{low} to under {high}", low=low, high=high) for low, high in pairwise(ends)]
    return (say("under {high}", high=ends[0]), *inner, say("{low} or more", low=ends[-1]))


def recoded(codes: np.ndarray, lookup: Sequence[int] | np.ndarray, missing: int = -1) -> np.ndarray:
    if missing == -1 and np.array_equal(lookup, np.arange(len(lookup))):
        return codes
    return np.array([*lookup, missing], np.int16 if len(lookup) < 2**14 else np.int32)[codes]


def matching(labels: Sequence[str], levels: Sequence[str]) -> list[int]:
    """Where each label stands among the levels, or −1. Case, and 1 against 1.0, do not matter."""
    exact = {level: at for at, level in enumerate(levels)}
    loose = {_loosely(level): at for level, at in reversed(exact.items())}
    return [exact[x] if x in exact else loose.get(_loosely(x), -1) for x in labels]


def _loosely(label: str) -> str | float:
    try:
        return float(label) if np.isfinite(float(label)) else fold_label(label)
    except ValueError:
        return fold_label(label)


def read_labels(
    table: Table, column: str, cuts: Sequence[float], merge: Mapping[str, str]
) -> Labels:
    """A column's labels, after cutting it into bands and merging levels."""
    return merged(banded(table.numbers(column), cuts) if cuts else table.labels(column), merge)


def banded(values: np.ndarray, cuts: Sequence[float]) -> Labels:
    bands = np.where(np.isnan(values), -1, np.searchsorted(cuts, values, side="right"))
    return Labels(bands, band_names(cuts))


def merged(labels: Labels, merge: Mapping[str, str], known: Sequence[str] = ()) -> Labels:
    if not merge:
        return labels
    targets = list(merge.values())
    renamed = [
        label if at < 0 or (label in known and label not in merge) else targets[at]
        for label, at in zip(labels.levels, matching(labels.levels, list(merge)), strict=True)
    ]
    levels = {level: at for at, level in enumerate(dict.fromkeys(renamed))}
    return Labels(recoded(labels.codes, [levels[x] for x in renamed]), tuple(levels))


def kept_rows(table: Table, column: str, rule: Keep) -> np.ndarray:
    if rule.levels is not None:
        return kept_labels(table.labels(column, rule.levels), rule.levels)
    if not rule.is_period:
        return rule.covers(table.numbers(column))
    has_dates = table.kinds[column] == "date"
    return rule.covers(days(table, column)) if has_dates else np.zeros(len(table), bool)


def kept_labels(labels: Labels, levels: Sequence[str]) -> np.ndarray:
    """The rows with one of these levels."""
    exact = set(levels) <= set(labels.levels)
    found = matching(labels.levels, levels)
    wanted = [x in levels if exact else at >= 0 for x, at in zip(labels.levels, found, strict=True)]
    return np.array([*wanted, False])[labels.codes]
