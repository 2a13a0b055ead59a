"""Average marginal effects and curves: set a column to a value in every row, and average.

One path serves them all: `Estimates.average` gives a mean prediction and its gradient in θ, and the
delta method turns a difference of two into an interval.
"""

from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from logreg.analysis.contrasts import (
    Given,
    Move,
    Steps,
    differences,
    has_levels,
    label,
    moves,
    partners,
)
from logreg.analysis.estimates import Average
from logreg.analysis.fitted import Fitted
from logreg.analysis.model import NO_CHANCES
from logreg.analysis.scenarios import Design, Patched, Scenario
from logreg.design.cases import Cases
from logreg.design.variables import Category, quantiles
from logreg.errors import DataError
from logreg.memo import latest, once
from logreg.messages import say
from logreg.numerics import numerics
from logreg.wording import named, quoted

ROWS = 10_000  # Larger tables are averaged over this many, evenly spaced along the prediction.


@dataclass(frozen=True, eq=False)
class Effect:
    """The change in each output's mean prediction from `start` to `end`, or for a `step` more."""

    column: str
    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray
    start: str | float | None = None
    end: str | float | None = None
    step: float | None = None

    @property
    def is_known(self) -> bool:
        """False if no row allows the comparison with all else held equal."""
        return bool(np.isfinite(self.estimate).all())

    def is_clear(self, output: int) -> bool:
        return bool(self.low[output] > 0 or self.high[output] < 0)


@dataclass(frozen=True, eq=False)
class Curve:
    """The mean prediction at each of `x`, with its 95% band: (n_outputs, n_points)."""

    x: np.ndarray
    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray


def _widest(ends: np.ndarray, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The range of `ends` (n_ends, n_outputs), widened to the delta method's but never past zero.

    The odds ratio's limits alone would leave out the doubt about the other coefficients.
    """
    least, most = ends.min(axis=0), ends.max(axis=0)
    return (
        np.where((least > 0) & (low <= 0), least, np.minimum(least, low)),
        np.where((most < 0) & (high >= 0), most, np.maximum(most, high)),
    )


@dataclass(frozen=True, eq=False)
class Effects:
    fitted: Fitted
    steps: Steps = field(default_factory=dict)
    at_least: bool = False  # Of ordered classes: each output is that class or a higher one.

    def moves(self, name: str) -> list[Move]:
        return moves(self.fitted, name, self.steps)

    def _outputs(self, of_classes: np.ndarray) -> np.ndarray:
        return np.cumsum(of_classes[::-1], axis=0)[::-1] if self.at_least else of_classes

    def _average(self, matrix: Patched, shares: np.ndarray) -> Average:
        return Average(*map(self._outputs, self.fitted.estimates.average(matrix, shares)))

    @once
    def _cases(self, name: str) -> Cases:
        """The rows to average over: those in which the column was not filled in."""
        rows, values = self.fitted.sample(ROWS), self.fitted.cases.values[name]
        if name in self.fitted.filled and (present := ~np.isnan(values[rows])).any():
            return self.fitted.cases.take(rows[present])
        return self._sample()

    @once
    def _sample(self) -> Cases:
        """Under imputation, the rows of as many completed sets as there is room for."""
        rows = self.fitted.sample(ROWS)
        sets = list(islice(self.fitted.sets(), ROWS // len(rows)))
        if sets == [self.fitted.cases] and len(rows) == len(sets[0].rows):
            return sets[0]
        sets = [cases.take(rows) for cases in sets]
        values = {x: np.concatenate([cases.values[x] for cases in sets]) for x in sets[0].values}
        return replace(self.fitted.cases.take(np.tile(rows, len(sets))), values=values)

    @latest
    def _design(self, cases: Cases) -> Design:
        return Design(self.fitted.encoding, cases.values)

    def _shares(self, name: str, *matrices: Patched) -> np.ndarray:
        """Each row's weight in an average: none where the data cannot speak to a scenario.

        Setting "online backup" to yes, say, means nothing for a customer with no internet.
        With no row left they are NaN, and so is the average.
        """
        cases = self._cases(name)
        weights = np.ones(len(cases.rows)) if cases.weights is None else cases.weights
        for matrix in matrices:
            weights = weights * self.fitted.is_estimable(matrix)
        return weights / weights.sum()

    def _scenarios(self, name: str, *scenarios: Scenario) -> tuple[list[Patched], np.ndarray]:
        matrices = [self._design(self._cases(name)).under(scenario) for scenario in scenarios]
        return matrices, self._shares(name, *matrices)

    def mean_rows(self, name: str, *scenarios: Scenario) -> np.ndarray:
        """(design columns, scenarios): their means, which is all that a linear model needs."""
        matrices, shares = self._scenarios(name, *scenarios)
        return np.vstack([matrix.sums(shares[None]) for matrix in matrices]).T

    def _limits(
        self, name: str, move: Move, given: Given, is_clear: bool
    ) -> tuple[np.ndarray, ...]:
        """θ at the ends of the odds ratio's interval, where the delta method needs their help.

        That method fails at separation, and near the border it can contradict the p-value.
        """
        fitted, inference = self.fitted, self.fitted.inference
        is_monotone = self.at_least or fitted.family.n_equations == 1
        if not is_monotone or set(partners(fitted, name)) != set(given):
            return ()
        change = differences(fitted, name, [(move, given)])
        gradient = fitted.estimates.gradients(change[:, fitted.fit.kept])[0]
        low, high = ends = inference.limits(gradient)
        disagrees = is_clear != ((gradient @ low) * (gradient @ high) > 0)
        return ends if disagrees or inference.is_skewed(gradient) else ()

    def scenarios(self, name: str, move: Move) -> tuple[Scenario, Scenario]:
        """Before and after."""
        if move.step is None:
            return {name: move.start}, {name: move.end}
        return {}, {name: self._cases(name).values[name] + move.step}

    def between(
        self, name: str, move: Move, given: Given, shares: np.ndarray | None = None
    ) -> Effect:
        """With `shares`, over the rows that `along` averaged over."""
        scenarios = ({**given, **scenario} for scenario in self.scenarios(name, move))
        (before, after), estimable = self._scenarios(name, *scenarios)
        shares = estimable if shares is None else shares

        estimates, span = self.fitted.estimates, self.fitted.family.span
        first, second = (self._average(matrix, shares) for matrix in (before, after))
        estimate = second.value - first.value
        change = estimates.inference.contrast(second.gradient - first.gradient, estimate)
        low, high = change.ci_low, change.ci_high
        if np.isfinite(estimate).all() and (
            limits := self._limits(name, move, given, bool(low[-1] * high[-1] > 0))
        ):
            ends = [
                self._outputs(estimates.predict(after, x) - estimates.predict(before, x)) @ shares
                for x in limits
            ]
            low, high = _widest(np.array([estimate, *ends]), low, high)
        low, high = low.clip(-span), high.clip(None, span)
        if move.step is not None:
            return Effect(name, estimate, low, high, step=move.step)
        start, end = self._shown(name, move.start), self._shown(name, move.end)
        return Effect(name, estimate, low, high, start, end)

    def _shown(self, name: str, x: float) -> str | float:
        variable = self.fitted.cases.variables[name]
        return variable.levels[int(x)] if isinstance(variable, Category) else x

    def _check(self, name: str) -> None:
        if not self.fitted.family.has_predictions:
            raise DataError(NO_CHANCES)
        if name not in self.fitted.cases.variables:
            known = named(self.fitted.predictors, 12)
            raise DataError(
                say(
                    "The model has no predictor {name}. It has {known}.",
                    name=quoted(name),
                    known=known,
                )
            )

    @once
    @numerics()
    def of(self, name: str) -> list[Effect]:
        self._check(name)
        return [self.between(name, move, {}) for move in self.moves(name)]

    def _curve(self, x: np.ndarray, averages: list[Average]) -> Curve:
        limits = [self.fitted.estimates.interval(average) for average in averages]
        low, high = np.transpose(limits, (1, 2, 0))
        return Curve(x, np.transpose([average.value for average in averages]), low, high)

    def along(self, name: str, x: np.ndarray, given: Given) -> tuple[Curve, np.ndarray]:
        """At numbers or levels' codes, all over the same rows, whose shares come with the curve.

        A value is passed over if no row suits both it and the values before it.
        """
        cases = self._cases(name)

        def matrix(at: float) -> Patched:
            return self._design(cases).under({**given, name: at})

        kept, shares = list(x), self._shares(name)
        for at in x if self.fitted.has_aliases else ():
            if (suited := shares * self.fitted.is_estimable(matrix(at))).any():
                shares = suited / suited.sum()
            elif at != x[0]:
                kept.remove(at)
            else:
                kept = kept[:1]
                break
        averages = [self._average(matrix(at), shares) for at in kept]
        return self._curve(np.array(kept), averages), shares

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
    @numerics()
    def curve(self, name: str) -> Curve:
        self._check(name)
        variable, grid = self.fitted.cases.variables[name], self.grid(name)
        averages = [
            self._average(matrices[0], shares)
            for matrices, shares in (self._scenarios(name, *point) for point in self.points(name))
        ]
        x = np.array([label(variable, x) for x in grid], object) if has_levels(variable) else grid
        return self._curve(x, averages)
