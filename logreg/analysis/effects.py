"""Average marginal effects and curves: set a column to a value in every row, and average.

One path serves them all: `average` gives a mean prediction and its gradient in θ, and the delta
method turns a difference of two into an interval.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit

from logreg.analysis.fitted import Fitted
from logreg.analysis.inference import critical
from logreg.analysis.lazy import once
from logreg.design.cases import Cases
from logreg.design.terms import Key
from logreg.design.variables import Category, Number, quantiles
from logreg.models.matrix import Matrix
from logreg.models.objectives import probabilities

ROWS = 10_000  # Larger tables are averaged over this many, evenly spaced along the prediction.
Scenario = Mapping[str, np.ndarray | float]


class Average(NamedTuple):
    value: np.ndarray  # (lines,)
    gradient: np.ndarray  # (lines, coefficients)


@dataclass(frozen=True, eq=False)
class Effect:
    """The change in each line's mean prediction from `start` to `end`, or for a `step` more."""

    column: str
    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray
    start: str | float | None = None
    end: str | float | None = None
    step: float | None = None
    given: tuple[str, str | float] | None = None  # Another column, held at this value.

    def is_clear(self, line: int) -> bool:
        return bool(self.low[line] > 0 or self.high[line] < 0)


@dataclass(frozen=True, eq=False)
class Curve:
    """Each line's mean prediction at each of `x`, with its 95% band: (lines, points)."""

    x: np.ndarray
    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, eq=False)
class Effects:
    fitted: Fitted

    @once
    def _cases(self, name: str) -> Cases:
        """The rows to average over: those in which the column was not filled in."""
        rows, values = self.fitted.sample(ROWS), self.fitted.cases.values[name]
        if name in self.fitted.filled and (present := ~np.isnan(values[rows])).any():
            return self.fitted.cases.take(rows[present])
        return self._sample()

    @once
    def _sample(self) -> Cases:
        return self.fitted.cases.take(self.fitted.sample(ROWS))

    def _matrix(self, cases: Cases, scenario: Scenario) -> tuple[Matrix, np.ndarray]:
        size = len(cases.rows)
        values = cases.values | {name: np.broadcast_to(x, size) for name, x in scenario.items()}
        shares = np.full(size, 1 / size) if cases.weights is None else cases.weights / cases.count
        return self.fitted.encoding.matrix(values), shares

    def mean_row(self, name: str, scenario: Scenario) -> np.ndarray:
        """The mean of each design column, which is all that a linear model's average needs."""
        matrix, shares = self._matrix(self._cases(name), scenario)
        return matrix.sums(shares[None])[0]

    def average(self, name: str, scenario: Scenario, theta: np.ndarray | None = None) -> Average:
        fit = self.fitted.fit
        theta = fit.theta if theta is None else theta.reshape(fit.theta.shape)
        if not self.fitted.cases.classes:
            row = self.mean_row(name, scenario)[fit.kept]
            return Average(theta @ row, row[None])
        matrix, shares = self._matrix(self._cases(name), scenario)
        matrix = matrix.select(fit.kept)
        p = probabilities(matrix.times(theta))
        slopes = (p * shares)[1:, None] * (np.eye(len(theta))[..., None] - p[1:])
        gradient = matrix.sums(slopes.reshape(-1, matrix.rows)).reshape(len(theta), -1)
        return Average(p @ shares, np.vstack([-gradient.sum(axis=0), gradient]))

    def _reach(self, gradient: np.ndarray) -> np.ndarray:
        variances = (gradient @ self.fitted.covariance * gradient).sum(axis=1)
        return critical(self.fitted.residual_df) * np.sqrt(np.maximum(variances, 0))

    def _needs_own_interval(self, key: Key, is_clear: bool) -> bool:
        """Whether to follow the coefficient's interval instead of the delta method's.

        That method fails at separation, and near the border it can contradict the p-value.
        """
        fitted, (keys, mapping) = self.fitted, self.fitted.reporting
        if fitted.cases.task != "binary" or key not in keys:
            return False
        low, high = (mapping[keys.index(key)] @ theta for theta in fitted.limits(key))
        return fitted.profile(key) is not None or is_clear != (low * high > 0)

    def _change(
        self, name: str, before: Scenario, after: Scenario, key: Key | None, start: Average
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        end = self.average(name, after)
        estimate, reach = end.value - start.value, self._reach(end.gradient - start.gradient)
        low, high = estimate - reach, estimate + reach
        if key is not None and self._needs_own_interval(key, bool(low[-1] * high[-1] > 0)):
            ends = [
                self.average(name, after, theta).value - self.average(name, before, theta).value
                for theta in self.fitted.limits(key)
            ]
            low, high = np.min([*ends, estimate], axis=0), np.max([*ends, estimate], axis=0)
        if self.fitted.cases.classes:
            low, high = low.clip(-1), high.clip(None, 1)
        return estimate, low, high

    def moves(self, name: str) -> list[tuple[Scenario, Scenario, dict[str, Any]]]:
        """The changes of a column that are worth a sentence: before, after, and their labels."""
        variable, values = self.fitted.cases.variables[name], self._cases(name).values[name]
        if isinstance(variable, Category):
            start = {name: variable.levels.index(variable.reference)}
            return [
                (start, {name: code}, {"start": variable.reference, "end": level})
                for code, level in enumerate(variable.levels)
                if level != variable.reference
            ]
        if variable.two_valued or name in self.fitted.settings.splines:
            stops = self._landmarks(variable, (0.1, 0.5, 0.9))
            return [({name: a}, {name: b}, {"start": a, "end": b}) for a, b in pairwise(stops)]
        return [({}, {name: values + variable.step}, {"step": variable.step})]

    def _landmarks(self, variable: Number, shares: tuple[float, ...]) -> list[float]:
        cases = self._cases(variable.column)
        found = quantiles(cases.values[variable.column], shares, cases.weights)
        stops = sorted({variable.rounded(float(x)) for x in found})
        return (
            stops if len(stops) > 1 and not variable.two_valued else [variable.low, variable.high]
        )

    def _effects(
        self, name: str, held: Scenario, given: tuple[str, str | float] | None
    ) -> list[Effect]:
        alone = len(self.fitted.encoding.involving([name])) == 1
        effects, previous, start = [], None, None
        for before, after, labels in self.moves(name):
            if start is None or before is not previous:
                start, previous = self.average(name, {**held, **before}), before
            level = labels.get("end") if isinstance(labels.get("end"), str) else None
            key = Key(name, level) if alone else None
            change = self._change(name, {**held, **before}, {**held, **after}, key, start)
            effects.append(Effect(name, *change, **labels, given=given))
        return effects

    @once
    def of(self, name: str) -> list[Effect]:
        return self._effects(name, {}, None)

    @once
    def within(self, name: str, other: str) -> list[Effect]:
        """A column's effects at the commonest levels of another, or where it is low and high."""
        variable = self.fitted.cases.variables[other]
        stops: list[tuple[float, str | float]]
        if isinstance(variable, Category):
            sizes = np.bincount(self.fitted.cases.values[other], self.fitted.cases.weights)
            stops = [
                (code, variable.levels[code])
                for code in sorted(np.argsort(-sizes, kind="stable")[:4])
            ]
        else:
            stops = [(x, x) for x in self._landmarks(variable, (0.25, 0.75))]
        return [
            effect
            for x, label in stops
            for effect in self._effects(name, {other: x}, (other, label))
        ]

    @once
    def average_slope(self, name: str) -> np.ndarray:
        """The derivative of each line's prediction in a number, averaged over the rows."""
        variable, values = self.fitted.cases.variables[name], self._cases(name).values[name]
        assert isinstance(variable, Number)
        nudge = 1e-4 * variable.scale
        up, down = (self.average(name, {name: values + x}).value for x in (nudge, -nudge))
        return (up - down) / (2 * nudge)

    def grid(self, name: str) -> np.ndarray:
        """Level codes, or numbers across the range less its extreme half percents."""
        variable = self.fitted.cases.variables[name]
        if isinstance(variable, Category):
            return np.arange(len(variable.levels))
        cases = self._cases(name)
        low, high = quantiles(cases.values[name], (0.005, 0.995), cases.weights)
        if low == high or variable.two_valued:
            low, high = variable.low, variable.high
        return np.linspace(low, high, 2 if variable.two_valued else 31)

    @once
    def curve(self, name: str) -> Curve:
        variable, grid = self.fitted.cases.variables[name], self.grid(name)
        averages = [self.average(name, {name: x}) for x in grid]
        estimate = np.array([own.value for own in averages]).T
        reach = np.array([self._reach(own.gradient) for own in averages]).T
        x = np.array(variable.levels, object) if isinstance(variable, Category) else grid
        if not self.fitted.cases.classes:
            return Curve(x, estimate, estimate - reach, estimate + reach)
        return Curve(x, estimate, *probability_band(estimate, reach))


def probability_band(estimate: np.ndarray, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A symmetric interval carried to the log-odds, so that it stays between 0 and 1."""
    p = estimate.clip(1e-15, 1 - 1e-15)
    return expit(logit(p) - reach / (p * (1 - p))), expit(logit(p) + reach / (p * (1 - p)))
