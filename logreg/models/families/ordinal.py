"""Ordered classes, with proportional odds.

Equation k gives the log-odds of a class above k, as xβ less that cut's threshold. So the intercepts
fall from one equation to the next, and a positive slope means higher.
"""

import numpy as np
from scipy.special import expit, logit

from logreg.models.families.classification import Classification
from logreg.models.matrix import Matrix
from logreg.models.objectives import Likelihood, Objective, RowWise, Softmax
from logreg.models.parameters import ParameterIndex, shared_slopes
from logreg.models.row_blocks import Block

TINY = 1e-300
HOPELESS = 300.0  # Log-odds against a row's own class, past which its loss is linear.


def _between(upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    """expit(upper) − expit(lower), without losing digits where both are near 1."""
    return np.maximum(expit(upper) * expit(-lower) * -np.expm1(lower - upper), 0)


class CumulativeLogit(Likelihood, RowWise):
    @property
    def index(self) -> ParameterIndex:
        return shared_slopes(self.equations, self.matrix.width)

    def intercepts_only(self) -> np.ndarray:
        counts, table = self.class_counts(), np.zeros((self.equations, self.matrix.width))
        table[:, 0] = logit(1 - np.cumsum(counts)[:-1] / counts.sum())
        return self.index.vector(table)

    def as_softmax(self) -> tuple[Softmax, np.ndarray]:
        """A row lies above the cut before its class, and below the cut after it."""
        above, below = np.flatnonzero(self.target), np.flatnonzero(self.target < self.equations)
        rows, cuts = np.append(above, below), np.append(self.target[above] - 1, self.target[below])
        matrix = self.matrix.take(rows).beside(cuts == np.arange(1, self.equations)[:, None], -1)
        return Softmax(matrix, np.repeat([1, 0], [len(above), len(below)])), rows

    def residuals(self, eta: np.ndarray, target: np.ndarray) -> np.ndarray:
        return self._fit(eta, target, None)[2]

    def _fit(
        self, eta: np.ndarray, target: np.ndarray, weights: np.ndarray | None
    ) -> tuple[float, np.ndarray, np.ndarray]:
        """A class's chance is expit(upper) × expit(−lower) × (1 − exp(lower − upper))."""
        n_rows = len(target)
        padded = np.empty((self.equations + 2, n_rows))
        padded[0], padded[1:-1], padded[-1] = np.inf, eta, -np.inf
        cells = target * np.intp(n_rows) + np.arange(n_rows)
        upper, lower = padded.take(cells), padded.take(cells + n_rows)
        gap, excess = -np.expm1(lower - upper), 0.0
        if np.abs(eta).max(initial=0) > HOPELESS:  # A far-out row, whose cuts may round to one.
            gap[gap == 0], excess = 0.5, np.maximum(np.maximum(-upper, lower) - HOPELESS, 0)
            upper, lower = np.maximum(upper, -HOPELESS), np.minimum(lower, HOPELESS)
        odds_under, odds_over = np.exp(-upper), np.exp(lower)
        # Where thresholds cross, the loss is no number, and the solver steps back.
        losses = np.log((1 + odds_under) * (1 + odds_over) / gap) + excess
        under, over, tension = (
            odds_under / (1 + odds_under),
            odds_over / (1 + odds_over),
            1 / gap - 1,
        )
        padded[:] = 0
        padded.put(cells, -under - tension)
        padded.put(cells + n_rows, over + tension)
        fitted = np.stack([target, under * (1 - under), over * (1 - over), tension / gap])
        return losses.sum() if weights is None else losses @ weights, fitted, padded[1:-1]

    def _hessian(self, block: Block, fitted: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        target, n_classes = fitted[0].astype(np.intp), self.equations + 1
        upper, lower, tension = fitted[1:] if weights is None else fitted[1:] * weights
        by_cut, rows = np.zeros((n_classes + 1, block.size)), np.arange(block.size)
        by_cut[target, rows], by_cut[target + 1, rows] = upper, lower
        crossed, springs = block.sums(by_cut[1:-1]), np.bincount(target, tension, n_classes)[1:-1]
        # Only the gap between a class's two cuts ties them together.
        gaps, cuts = np.diff(np.eye(self.equations), axis=0), self.index.positions[:, 0]
        slopes, result = slice(1, self.matrix.width), np.empty((self.size, self.size))
        result[slopes, slopes] = block.gram(upper + lower)[1:, 1:]
        result[cuts, slopes], result[slopes, cuts] = crossed[:, 1:], crossed[:, 1:].T
        result[np.ix_(cuts, cuts)] = np.diag(crossed[:, 0]) + gaps.T * springs @ gaps
        return result


class Ordinal(Classification):
    name, measures = "ordinal", ("concordance", *Classification.measures)
    checks, solvers = (*Classification.checks, "unequal_odds"), ("newton",)
    has_intercept = False

    @property
    def compared(self) -> list[int | None]:
        return [None]

    def index(self, n_columns: int) -> ParameterIndex:
        return shared_slopes(self.n_equations, n_columns)

    def objective(
        self, matrix: Matrix, y: np.ndarray, weights: np.ndarray | None, sets: np.ndarray | None
    ) -> Objective:
        return CumulativeLogit(matrix, y, weights, equations=self.n_equations)

    def predict(self, raw_prediction: np.ndarray) -> np.ndarray:
        middle = _between(raw_prediction[:-1], raw_prediction[1:])
        return np.vstack([expit(-raw_prediction[:1]), middle, expit(raw_prediction[-1:])])

    def _densities(self, predictions: np.ndarray) -> np.ndarray:
        """(n_equations, n_samples): the slope of each cut's chance in its log-odds."""
        return predictions.cumsum(axis=0)[:-1] * predictions[::-1].cumsum(axis=0)[-2::-1]

    def jacobian(self, predictions: np.ndarray) -> np.ndarray:
        shape = (self.n_outputs, self.n_equations)
        return (np.eye(*shape, -1) - np.eye(*shape))[..., None] * self._densities(predictions)

    def curvature(self, predictions: np.ndarray) -> np.ndarray:
        densities, precisions = self._densities(predictions), 1 / (predictions + TINY)
        result, cuts = np.zeros((self.n_equations, *densities.shape)), np.arange(self.n_equations)
        result[cuts, cuts] = densities**2 * (precisions[:-1] + precisions[1:])
        result[cuts[1:], cuts[:-1]] = result[cuts[:-1], cuts[1:]] = (
            -densities[:-1] * densities[1:] * precisions[1:-1]
        )
        return result
