"""Firth's penalised likelihood for two classes, and its profile intervals.

The loss is the usual one minus half the log-determinant of the Fisher information.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import null_space
from scipy.special import chdtrc, expit, ndtri

from logreg.errors import DataError
from logreg.models.algebra import Cholesky
from logreg.models.matrix import Block
from logreg.models.newton import Run, newton
from logreg.models.objectives import Differentiable, Evaluation, Softmax


@dataclass(frozen=True, eq=False)
class Firth:
    likelihood: Softmax

    def evaluate(self, theta: np.ndarray, hessian: bool = False) -> Evaluation:
        loss, gradient, information = self.likelihood.evaluate(theta, hessian=True)
        assert information is not None
        if not np.isfinite(loss) or (factor := Cholesky(information)).singular:
            return Evaluation(np.inf, gradient, information if hessian else None)
        covariance = factor.inverse()

        def work(block: Block) -> tuple:
            fitted = expit(block.times(theta[None])[0])
            variance, weights = fitted * (1 - fitted), block.of(self.likelihood.weights)
            leverage = block.quadratic(covariance) * variance * (1 if weights is None else weights)
            pull = block.sums((leverage * (fitted - 0.5))[None])[0]
            return (pull, block.gram(np.abs(leverage) * variance)) if hessian else (pull,)

        pull, *extra = self.likelihood.matrix.total(work)
        # Not the true Hessian: weights w(1 + leverage), with which a one-row level does not stall.
        curvature = information + extra[0] if hessian else None
        return Evaluation(loss - factor.log_determinant() / 2, gradient + pull, curvature)


def minimise(objective: Differentiable, start: np.ndarray, tolerance: float = 1e-12) -> Run:
    """Fit with BFGS updates, which learn what the approximate Hessian lacks."""
    guess = objective.evaluate(start.ravel(), hessian=True).hessian
    return newton(
        objective, start, guess=guess, finish_exactly=False, tolerance=tolerance, patience=8
    )


def fit_firth(likelihood: Softmax, start: np.ndarray, tolerance: float) -> Run:
    run = minimise(Firth(likelihood), start, tolerance)
    if not run.converged:
        raise DataError("Firth's fit did not settle. Remove some predictors, or add a penalty.")
    return run


@dataclass(frozen=True, eq=False)
class Plane:
    """An objective on the plane through `origin` that `basis` spans."""

    objective: Differentiable
    origin: np.ndarray
    basis: np.ndarray

    def evaluate(self, theta: np.ndarray, hessian: bool = False) -> Evaluation:
        loss, gradient, full = self.objective.evaluate(self.origin + self.basis @ theta, hessian)
        curvature = None if full is None else self.basis.T @ full @ self.basis
        return Evaluation(loss, gradient @ self.basis, curvature)


class Profile(NamedTuple):
    """θ at each end of the 95% interval of a contrast, and the p-value of its being zero."""

    low: np.ndarray
    high: np.ndarray
    p_value: float


def profile(
    objective: Differentiable, best: np.ndarray, covariance: np.ndarray, contrast: np.ndarray
) -> Profile:
    """Invert the penalised likelihood-ratio test of `contrast · θ`."""
    least, basis = objective.evaluate(best).loss, null_space(contrast[None])
    error = np.sqrt(contrast @ covariance @ contrast)
    along = covariance @ contrast / error  # One standard error, the others adjusting.
    solved = {0.0: best}

    def root(distance: float) -> tuple[float, float]:
        """The root of the test statistic at so many standard errors away, and its slope."""
        near = min(solved, key=lambda known: abs(known - distance))
        origin = solved[near] + (distance - near) * along
        if not np.isfinite(objective.evaluate(origin).loss):
            root((near + distance) / 2)
            return root(distance)
        run = minimise(Plane(objective, origin, basis), np.zeros(basis.shape[1]), 1e-8)
        solved[distance] = origin + basis @ run.theta
        loss, gradient, _ = objective.evaluate(solved[distance])
        size = np.sqrt(2 * max(loss - least, 1e-300))
        return size, abs(gradient @ along) / size

    def limit(side: int) -> np.ndarray:
        inside, outside, distance, target = 0.0, np.inf, 1.0, ndtri(0.975)
        for _ in range(50):
            size, slope = root(side * distance)
            if abs(size - target) < 1e-5:
                break
            inside, outside = (distance, outside) if size < target else (inside, distance)
            guess = min(distance + (target - size) / max(slope, 1e-9), 3 * distance)
            distance = guess if inside < guess < outside else (inside + outside) / 2
        return solved[min(solved, key=lambda known: abs(known - side * distance))]

    low, high = limit(-1), limit(1)
    return Profile(low, high, float(chdtrc(1, root(-(contrast @ best) / error)[0] ** 2)))
