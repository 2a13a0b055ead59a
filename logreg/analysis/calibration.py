"""Whether predicted probabilities come true as often as they say."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from logreg.analysis.inference.wald import Test, wald_test
from logreg.analysis.observed import Bins
from logreg.analysis.scores import Scores
from logreg.design.terms import KNOT_SHARES, natural_spline
from logreg.design.variables import quantiles
from logreg.metrics import Ranking
from logreg.models.matrix import Matrix
from logreg.models.newton import newton
from logreg.models.objectives import Plane, Softmax

FINE_BINS = 2000
TAME = 1e-3  # A penalty that only keeps a perfect prediction's slope finite.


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
    """Observed rates against mean predictions, in up to ten bins."""
    bins = int(np.clip(scores.entries.count // 20, 2, 10))
    predicted, events, rows = pooled(scores.ranking(output), bins)
    return Bins(predicted, rows, (events / rows)[None])


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    return logit(probabilities.clip(1e-10, 1 - 1e-10))


@dataclass(frozen=True)
class Calibration:
    slope: float  # 1 is ideal; below 1, the predictions are too bold.
    intercept: float  # 0 is ideal; below 0, they are too high on the whole.
    gap: float  # The mean distance from the predictions to a smooth curve of what happened.
    test: Test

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
        straight, ideal = curved.select(np.arange(2)), np.eye(curved.size)[1]
        slope = newton(straight, ideal[:2], tolerance=1e-9).theta[1]
        shift = newton(Plane(straight, ideal[:2], np.eye(2)[:, :1]), np.zeros(1), tolerance=1e-9)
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
        return cls(float(slope), float(shift.theta[0]), float(gap), test)
