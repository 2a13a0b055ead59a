"""Whether predicted probabilities come true as often as they say."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from logreg.analysis.inference.wald import Test, margin_of_error, wald_test
from logreg.analysis.observed import Bins, binned
from logreg.analysis.scores import Entries, Estimate, Scores
from logreg.design.sampling import Sampling
from logreg.design.terms import KNOT_SHARES, natural_spline
from logreg.design.variables import quantiles
from logreg.memo import once
from logreg.metrics import Ranking
from logreg.models.matrix import Matrix
from logreg.models.newton import newton
from logreg.models.objectives import Plane, Softmax
from logreg.numerics import numerics

FINE_BINS = 2000
TAME = 1e-3  # A penalty that only keeps a perfect prediction's curve finite.
FAINT = 1e-6  # The same for a slope, which is reported.


def pooled(ranking: Ranking, bins: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Mean score, events and rows in up to so many bins of equal size, lowest score first."""
    running = ranking.hits + ranking.false_alarms
    ends = np.unique(
        np.searchsorted(running, np.arange(1, bins + 1) / bins * running[-1] * (1 - 1e-12))
    )
    scored = np.cumsum(ranking.thresholds * np.diff(running, prepend=0))
    sums, events, rows = (
        np.diff(x[ends], prepend=0)[::-1] for x in (scored, ranking.hits, running)
    )
    return sums / rows, events, rows


def reliability(scores: Scores, output: int) -> Bins:
    """Observed rates, or means, against mean predictions, in about ten bins."""
    entries = scores.entries
    bins = int(np.clip(entries.count // 20, 2, 10))
    if entries.family.has_odds_ratios and not entries.is_weighted:
        predicted, events, rows = pooled(scores.ranking(output), bins)
        return Bins(predicted, rows, (events / rows)[None])
    sampling = Sampling(len(entries.rows), entries.cases, case_weights=entries.weights)
    observed = entries.family.observed(entries.target)[[output]]
    return binned(scores.values[output], observed, sampling, max(bins, 3))


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    return logit(probabilities.clip(1e-10, 1 - 1e-10))


class CalibrationLine(NamedTuple):
    """The outcome regressed on the predicted log-odds, or on the predicted number."""

    expected: float  # The mean prediction.
    observed: float
    slope: Estimate  # 1 is ideal; below 1, the predictions are too bold. NaN if none is finite.
    intercept: Estimate  # With the slope held at 1. Below 0, they are too high on the whole.


@once
@numerics()
def calibration_line(scores: Scores, output: int) -> CalibrationLine:
    entries, predicted = scores.entries, scores.values[output]
    y = entries.family.observed(entries.target)[output].astype(float)
    weights = np.ones(len(y)) if entries.weights is None else entries.weights
    if is_chance := entries.family.has_odds_ratios:
        x, ideal = _log_odds(predicted), np.array([0.0, 1.0])
        line = Softmax(Matrix([x[None]], len(x)), y.astype(np.int8), weights).penalised(FAINT)
        start, slope = newton(line, ideal).theta
        (shift,) = newton(Plane(line, ideal, np.eye(2)[:, :1]), np.zeros(1)).theta
        shifted, sloped = expit(x + shift), expit(start + slope * x)
        events, others = x[y == 1], x[y == 0]  # Unless they overlap, the outcome is separated.
        has_slope = events.min() < others.max() and others.min() < events.max()
    else:
        x, shift = predicted - entries.mean(predicted), entries.mean(y - predicted)
        slope = entries.mean(x * (y - entries.mean(y))) / max(entries.mean(x * x), 1e-300)
        shifted, sloped = predicted + shift, entries.mean(y) + slope * x
        has_slope = np.ptp(x) > 0

    def estimate(value: float, fitted: np.ndarray, column: np.ndarray | None) -> Estimate:
        """Of the coefficient of `column` beside an intercept, or of an intercept alone."""
        curvature = weights * np.maximum(fitted * (1 - fitted), 1e-300) if is_chance else weights
        alone = 1.0 if column is None else column - np.average(column, weights=curvature)
        information, errors = max(float((curvature * alone**2).sum()), 1e-150), y - fitted
        if not entries.sampling.is_simple:
            variance, df = _variance_of_total(entries, weights * errors * alone), entries.df
        elif is_chance:
            variance, df = information, np.inf
        else:
            df = max(entries.count - (1 if column is None else 2), 1)
            variance = information * (weights @ errors**2) / df
        margin = margin_of_error(variance**0.5 / information, df)
        return Estimate(*map(float, (value, value - margin, value + margin)))

    return CalibrationLine(
        entries.mean(predicted),
        entries.mean(y),
        estimate(slope, sloped, x) if has_slope else Estimate(np.nan, np.nan, np.nan),
        estimate(shift, shifted, None),
    )


def _variance_of_total(entries: Entries, terms: np.ndarray) -> float:
    by_row = np.bincount(entries.rows, terms, entries.sampling.n_rows)[None]
    return max(entries.sampling.variance_of_total(lambda rows: by_row[:, rows], 1).item(), 0.0)


@dataclass(frozen=True, eq=False)
class Calibration:
    scores: Scores
    output: int
    gap: float  # The mean distance from the predictions to a smooth curve of what happened.
    test: Test

    @property
    def slope(self) -> float:
        return calibration_line(self.scores, self.output).slope.value

    @property
    def intercept(self) -> float:
        return calibration_line(self.scores, self.output).intercept.value

    @classmethod
    def of(cls, scores: Scores, output: int) -> "Calibration":
        entries = scores.entries
        predicted, events, rows = pooled(scores.ranking(output), FINE_BINS)
        x, y = np.tile(_log_odds(predicted), 2), np.repeat([1, 0], len(rows))
        weights = np.append(events, np.maximum(rows - events, 0))
        knots = tuple(np.unique(quantiles(x, KNOT_SHARES, weights)))

        def problem(x: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> Softmax:
            return Softmax(Matrix([x[None], natural_spline(x, knots)], len(x)), y, weights)

        curved = problem(x, y, weights).penalised(TAME)
        ideal = np.eye(curved.size)[1]
        run = newton(curved, ideal, tolerance=1e-9)
        gap = np.average(
            np.abs(expit(curved.matrix.times(run.theta[None])[0]) - expit(x)), weights=weights
        )
        test = Test.of(2 * (run.losses[0] - run.losses[-1]), curved.size)
        if not entries.sampling.is_simple and run.hessian is not None:
            each_row = problem(
                _log_odds(scores.values[output]),
                (entries.target == output).astype(int),
                entries.weights,
            )
            covariance = entries.sampling.take(entries.rows).sandwich(
                each_row, run.theta, run.hessian
            )
            test = wald_test(run.theta - ideal, covariance, entries.sampling.df(curved.size))
        return cls(scores, output, float(gap), test)
