"""Firth's penalised likelihood for two classes.

The loss is the usual one minus half the log-determinant of the Fisher information.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from logreg.errors import DataError
from logreg.models.algebra import Cholesky, require_finite
from logreg.models.blocks import Block
from logreg.models.newton import Run, newton
from logreg.models.objectives import Differentiable, Evaluation, Plane, Softmax

LARGE = 20_000  # Rows.
LOOSE = 0.1**2  # The variance of a row's log-odds from which the row is treated exactly.


def _leverage(
    likelihood: Softmax, block: Block, theta: np.ndarray, spread: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The probabilities and leverages of rows whose log-odds have the variances `spread`."""
    fitted, weights = expit(block.times(theta[None])[0]), block.of(likelihood.weights)
    return fitted, spread * fitted * (1 - fitted) * (1 if weights is None else weights)


@dataclass(frozen=True, eq=False)
class Firth:
    """Of the rows in `likelihood`, and of any others through their expansion about `origin`."""

    likelihood: Softmax
    others: Evaluation | None = None
    origin: np.ndarray | float = 0.0

    def evaluate(self, theta: np.ndarray, hessian: bool = False) -> Evaluation:
        loss, gradient, information = self.likelihood.evaluate(theta, hessian=True)
        assert information is not None
        if self.others is not None and self.others.hessian is not None:
            move = theta - self.origin
            bend = self.others.hessian @ move
            loss += self.others.loss + (self.others.gradient + bend / 2) @ move
            gradient = gradient + self.others.gradient + bend
            information = information + self.others.hessian
        if not np.isfinite(loss) or (factor := Cholesky(information)).singular:
            return Evaluation(np.inf, gradient, information if hessian else None)
        covariance = factor.inverse()

        def work(block: Block) -> tuple:
            fitted, leverage = _leverage(self.likelihood, block, theta, block.quadratic(covariance))
            pull = block.sums((leverage * (fitted - 0.5))[None])[0]
            return (
                (pull, block.gram(np.abs(leverage) * fitted * (1 - fitted))) if hessian else (pull,)
            )

        pull, *extra = self.likelihood.matrix.total(work)
        # Not the true Hessian: weights w(1 + leverage), with which a one-row level does not stall.
        curvature = information + extra[0] if hessian else None
        return Evaluation(loss - factor.log_determinant() / 2, gradient + pull, curvature)

    @classmethod
    def near(cls, likelihood: Softmax, theta: np.ndarray) -> "Firth":
        """A cheap stand-in for a large table's objective, with its exact loss and gradient at θ.

        Most rows have log-odds that the data pin down, where a quadratic is as good as the truth.
        """
        if likelihood.matrix.rows < LARGE:
            return cls(likelihood)
        whole = likelihood.evaluate(theta, hessian=True)
        assert whole.hessian is not None
        require_finite(whole.hessian)
        spread = likelihood.matrix.quadratic(Cholesky(whole.hessian).inverse())
        loose = spread >= min(LOOSE, spread.max())
        if loose.mean() > 0.5:
            return cls(likelihood)
        spread[loose] = 0

        def work(block: Block) -> tuple:
            fitted, leverage = _leverage(likelihood, block, theta, spread[block.rows])
            return (block.sums((leverage * (fitted - 0.5))[None])[0],)

        few = likelihood.take(np.flatnonzero(loose))
        loss, gradient, hessian = few.evaluate(theta, hessian=True)
        gradient = whole.gradient - gradient + likelihood.matrix.total(work)[0]
        return cls(few, Evaluation(whole.loss - loss, gradient, whole.hessian - hessian), theta)


def minimise(objective: Differentiable, start: np.ndarray, tolerance: float = 1e-12) -> Run:
    """Fit with BFGS updates, which learn what the approximate Hessian lacks."""
    here = objective.evaluate(start.ravel(), hessian=True)
    return newton(
        objective,
        start,
        guess=here.hessian,
        finish_exactly=False,
        tolerance=tolerance,
        patience=8,
        here=here._replace(hessian=None),
    )


def _descend(likelihood: Softmax, theta: np.ndarray, tolerance: float, basis: np.ndarray) -> Run:
    """Within the span of `basis`. The stand-in is renewed until it no longer moves the fit."""
    path: list[np.ndarray] = []
    losses: list[float] = []
    for attempt in range(12):
        firth = Firth.near(likelihood, basis @ theta) if attempt < 11 else Firth(likelihood)
        objective = firth if len(theta) == len(basis) else Plane(firth, 0 * basis[:, 0], basis)
        if not np.isfinite(objective.evaluate(theta).loss):  # The information is singular here.
            return Run([theta], [np.inf], "stalled", np.inf)
        run = minimise(objective, theta, tolerance)
        if firth.others is None or run.losses[0] - run.losses[-1] < 1e4 * tolerance:
            break
        theta, path, losses = run.theta, [*path, theta], [*losses, run.losses[0]]
    return replace(run, path=path + run.path, losses=losses + run.losses)


def fit_firth(
    likelihood: Softmax, start: np.ndarray, tolerance: float, free: np.ndarray | None = None
) -> Run:
    """With `free`, only those entries of θ are fitted, and the others stay at zero."""
    basis = np.eye(likelihood.size)[:, slice(None) if free is None else free]
    # Another fit's optimum can be so steep that all of these rows are certain; zero never is.
    for theta in (start.ravel(), np.zeros(start.size)):
        if (run := _descend(likelihood, theta, tolerance, basis)).converged:
            return run
    raise DataError("Firth's fit did not settle. Remove some predictors, or add a penalty.")
