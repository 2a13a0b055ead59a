"""Which rows to keep, and which to set aside for a test."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np

from logreg.design.formulas import as_days
from logreg.design.recipes import Recipe, as_recipe
from logreg.errors import DataError
from logreg.messages import amount, level, say
from logreg.wording import listed, quoted, quoted_column, value


@dataclass(frozen=True)
class Keep:
    """The rows to keep: by `levels`, from `low` to `high`, or from `since` to `until`.

    Both ends are included. Dates are days, as "2024-01-31", whatever the time of day.
    """

    levels: tuple[str, ...] | None = None
    low: float | None = None
    high: float | None = None
    since: str | None = None
    until: str | None = None
    recipe: Recipe | None = field(default=None, compare=False, repr=False)  # In a saved model.

    def __post_init__(self) -> None:
        vars(self).update(
            levels=None if self.levels is None else as_texts(self.levels),
            low=_bound(self.low),
            high=_bound(self.high),
            since=_day(self.since),
            until=_day(self.until),
            recipe=as_recipe(self.recipe),
        )
        has_range = (self.low, self.high) != (None, None)
        if self.is_period + has_range + (self.levels is not None) > 1:
            raise DataError(say("Keep rows by dates, by levels or by numbers, but not by several."))

    @property
    def is_period(self) -> bool:
        return bool(self.since or self.until)

    def covers(self, values: np.ndarray) -> np.ndarray:
        """Which numbers lie in the range, or which days since 1970 in the period."""
        ends = (
            as_days(np.array([self.since, self.until], "M8[D]"))
            if self.is_period
            else np.array([self.low, self.high], float)
        )
        return ~(np.isnan(values) | (values < ends[0]) | (values > ends[1]))

    def condition(self, name: str, shown: Callable[[str], str] = quoted_column) -> str:
        """As a clause, such as "“age” is at least 18", for the column `name`."""
        subject = shown(name)
        if self.levels is not None:
            levels = [level(name, code) for code in self.levels]
            if len(levels) < 3:
                return say("{name} is {levels}", name=subject, levels=listed(levels, last="or"))
            return say("{name} is one of {levels}", name=subject, levels=listed(levels, 8))
        low, high = (None if x is None else amount(name, value(x)) for x in (self.low, self.high))
        if self.since and self.until:
            return say(
                "{name} is from {since} to {until}",
                name=subject,
                since=self.since,
                until=self.until,
            )
        if self.since:
            return say("{name} is on or after {since}", name=subject, since=self.since)
        if self.until:
            return say("{name} is on or before {until}", name=subject, until=self.until)
        if low and high:
            return say(
                "{name} is at least {low} and at most {high}", name=subject, low=low, high=high
            )
        if low:
            return say("{name} is at least {low}", name=subject, low=low)
        if high:
            return say("{name} is at most {high}", name=subject, high=high)
        return say("{name} is a number", name=subject)


@dataclass(frozen=True, kw_only=True)
class Holdout(Keep):
    """The rows to test on: those that pass this rule in `column`, or else a random `share`."""

    column: str | None = None
    share: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(
            column=None if self.column is None else str(self.column),
            share=None if self.share is None else float(self.share),
            seed=operator.index(self.seed),
        )
        has_rule = self.is_period or self.levels or (self.low, self.high) != (None, None)
        if not bool(has_rule) == (self.column is not None) == (self.share is None):
            raise DataError(
                say(
                    "Say which {rows} to test on: a column with its dates, levels or range, or "
                    "else a random share."
                )
            )
        if self.seed < 0 or (self.share is not None and not 0 < self.share < 1):
            raise DataError(
                say("A test's share must lie between 0 and 1, and its seed be 0 or more.")
            )


def _bound(given: float | None) -> float | None:
    return None if given is None or math.isinf(float(given)) else float(given)


def _day(given: Any) -> str | None:
    """From a date, or its text with the year first."""
    try:
        return None if given is None else datetime.fromisoformat(str(given)).date().isoformat()
    except ValueError:
        raise DataError(
            say("{text} is not a date such as 2024-01-31.", text=quoted(str(given)))
        ) from None


def as_text(label: Any) -> str:
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def as_texts(names: Any) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(dict.fromkeys(map(as_text, names)))
