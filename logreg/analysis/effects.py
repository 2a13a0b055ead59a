"""Average marginal effects and curves: set a column to a value in every row, and average.

One path serves them all: `_average` gives a mean prediction and its gradient in θ, and the delta
method turns a difference of two into an interval.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from logreg.analysis.contrasts import (
    Given,
    Move,
    conditions,
    differences,
    has_levels,
    label,
    moves,
    partners,
)
from logreg.analysis.fitted import Fitted
from logreg.analysis.inference import critical
from logreg.analysis.lazy import once
from logreg.design.cases import Cases
from logreg.design.variables import Category, quantiles
from logreg.errors import DataError
from logreg.models.matrix import Matrix
from logreg.models.objectives import probabilities
from logreg.wording import named, quoted

ROWS = 10_000  # Larger tables are averaged over this many, evenly spaced along the prediction.
MOST_CONDITIONS = 4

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

    @property
    def is_known(self) -> bool:
        """False if no row allows the comparison with all else held equal."""
        return bool(np.isfinite(self.estimate).all())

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

    def _matrix(self, cases: Cases, scenario: Scenario) -> Matrix:
        size = len(cases.rows)
        values = cases.values | {name: np.broadcast_to(x, size) for name, x in scenario.items()}
        return self.fitted.encoding.matrix(values)

    def _shares(self, name: str, *matrices: Matrix) -> np.ndarray:
        """Each row's weight in an average: none where the data cannot speak to a scenario.

        Setting "online backup" to yes, say, means nothing for a customer with no internet.
        With no row left they are NaN, and so is the average.
        """
        cases = self._cases(name)
        weights = np.ones(len(cases.rows)) if cases.weights is None else cases.weights
        for matrix in matrices:
            weights = weights * self.fitted.is_estimable(matrix)
        return weights / weights.sum()

    def _scenarios(self, name: str, *scenarios: Scenario) -> tuple[list[Matrix], np.ndarray]:
        matrices = [self._matrix(self._cases(name), scenario) for scenario in scenarios]
        return matrices, self._shares(name, *matrices)

    def mean_rows(self, name: str, *scenarios: Scenario) -> np.ndarray:
        """(design columns, scenarios): their means, which is all that a linear model needs."""
        matrices, shares = self._scenarios(name, *scenarios)
        return np.vstack([matrix.sums(shares[None]) for matrix in matrices]).T

    def _average(
        self, matrix: Matrix, shares: np.ndarray, theta: np.ndarray | None = None
    ) -> Average:
        fit = self.fitted.fit
        theta = fit.theta if theta is None else theta.reshape(fit.theta.shape)
        if not self.fitted.cases.classes:
            row = matrix.sums(shares[None])[0, fit.kept]
            return Average(theta @ row, row[None])
        matrix = matrix.select(fit.kept)
        p = probabilities(matrix.times(theta))
        slopes = (p * shares)[1:, None] * (np.eye(len(theta))[..., None] - p[1:])
        gradient = matrix.sums(slopes.reshape(-1, matrix.rows)).reshape(len(theta), -1)
        return Average(p @ shares, np.vstack([-gradient.sum(axis=0), gradient]))

    def _reach(self, gradient: np.ndarray) -> np.ndarray:
        variances = (gradient @ self.fitted.covariance * gradient).sum(axis=1)
        return critical(self.fitted.residual_df) * np.sqrt(np.maximum(variances, 0))

    def _limits(
        self, name: str, move: Move, given: Given, is_clear: bool
    ) -> tuple[np.ndarray, ...]:
        """θ at the ends of the odds ratio's interval, where that should replace the delta method.

        That method fails at separation, and near the border it can contradict the p-value.
        """
        fitted = self.fitted
        if fitted.cases.task != "binary" or set(partners(fitted, name)) != set(given):
            return ()
        contrast = differences(fitted, name, [(move, given)])[0, fitted.fit.kept]
        low, high = ends = fitted.limits(contrast)
        disagrees = is_clear != ((contrast @ low) * (contrast @ high) > 0)
        return ends if disagrees or fitted.is_separated(contrast) else ()

    def scenarios(self, name: str, move: Move) -> tuple[Scenario, Scenario]:
        """Before and after."""
        if move.step is None:
            return {name: move.start}, {name: move.end}
        return {}, {name: self._cases(name).values[name] + move.step}

    def _effect(self, name: str, move: Move, given: Given) -> Effect:
        scenarios = ({**given, **scenario} for scenario in self.scenarios(name, move))
        (before, after), shares = self._scenarios(name, *scenarios)

        def change(theta: np.ndarray | None = None) -> Average:
            start, end = (self._average(matrix, shares, theta) for matrix in (before, after))
            return Average(end.value - start.value, end.gradient - start.gradient)

        estimate, gradient = change()
        reach = self._reach(gradient)
        low, high = estimate - reach, estimate + reach
        if np.isfinite(reach).all() and (
            limits := self._limits(name, move, given, bool(low[-1] * high[-1] > 0))
        ):
            ends = [estimate, *(change(theta).value for theta in limits)]
            low, high = np.min(ends, axis=0), np.max(ends, axis=0)
        if self.fitted.cases.classes:
            low, high = low.clip(-1), high.clip(None, 1)
        held = next(((other, self._shown(other, x)) for other, x in given.items()), None)
        if move.step is not None:
            return Effect(name, estimate, low, high, step=move.step, given=held)
        start, end = self._shown(name, move.start), self._shown(name, move.end)
        return Effect(name, estimate, low, high, start, end, given=held)

    def _shown(self, name: str, x: float) -> str | float:
        variable = self.fitted.cases.variables[name]
        return variable.levels[int(x)] if isinstance(variable, Category) else x

    def _check(self, name: str) -> None:
        if name not in self.fitted.cases.variables:
            known = named(self.fitted.predictors, 12)
            raise DataError(f"The model has no predictor {quoted(name)}. It has {known}.")

    @once
    def of(self, name: str) -> list[Effect]:
        self._check(name)
        return [self._effect(name, move, {}) for move in moves(self.fitted, name)]

    @once
    def within(self, name: str, other: str, which: int = 0) -> list[Effect]:
        """One of a column's effects, at the commonest levels of another or at its quartiles."""
        cases, move = self.fitted.cases, moves(self.fitted, name)[which]
        held = conditions(cases, [other])
        if len(held) > MOST_CONDITIONS:
            sizes = np.bincount(cases.values[other], cases.weights)
            held = sorted(held, key=lambda given: -sizes[int(given[other])])[:MOST_CONDITIONS]
        return [self._effect(name, move, given) for given in held]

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

    def points(self, name: str) -> list[list[Scenario]]:
        """A curve's scenarios. The rows of each must also suit the scenario that follows it."""
        variable = self.fitted.cases.variables[name]
        if isinstance(variable, Category) and self.fitted.has_aliases:
            start = {name: variable.levels.index(variable.reference)}
            return [[{name: x}, start] for x in self.grid(name)]
        return [[{name: x}] for x in self.grid(name)]

    @once
    def curve(self, name: str) -> Curve:
        self._check(name)
        variable, grid = self.fitted.cases.variables[name], self.grid(name)
        averages = [
            self._average(matrices[0], shares)
            for matrices, shares in (self._scenarios(name, *point) for point in self.points(name))
        ]
        estimate = np.array([own.value for own in averages]).T
        reach = np.array([self._reach(own.gradient) for own in averages]).T
        x = np.array([label(variable, x) for x in grid], object) if has_levels(variable) else grid
        if not self.fitted.cases.classes:
            return Curve(x, estimate, estimate - reach, estimate + reach)
        return Curve(x, estimate, *probability_band(estimate, reach))


def probability_band(estimate: np.ndarray, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A symmetric interval carried to the log-odds, so that it stays between 0 and 1."""
    p = estimate.clip(1e-15, 1 - 1e-15)
    return expit(logit(p) - reach / (p * (1 - p))), expit(logit(p) + reach / (p * (1 - p)))
