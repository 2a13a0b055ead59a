"""Firth's penalised likelihood for two classes.

The loss is the usual one minus half the log-determinant of the Fisher information.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import expit

from logreg.models.algebra import Cholesky, require_finite
from logreg.models.matrix import Matrix
from logreg.models.newton import Run, newton
from logreg.models.objectives import Differentiable, Evaluation, Plane, Softmax
from logreg.models.row_blocks import Block

LARGE = 20_000  # Rows.
NEARLY_DEPENDENT = 1e-6  # The share of a column that the earlier ones leave unexplained.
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
    if not np.isfinite(here.loss):  # The information is singular here.
        return Run([start.ravel()], [np.inf], "stalled", np.inf)
    return newton(
        objective,
        start,
        guess=here.hessian,
        finish_exactly=False,
        tolerance=tolerance,
        patience=8,
        here=here._replace(hessian=None),
    )


def _well_conditioned(likelihood: Softmax) -> tuple[Softmax, np.ndarray]:
    """The same model on other columns, if these are nearly dependent, and T such that it has Tθ.

    Rounding would otherwise swamp the log-determinant. Firth's fit does not depend on the columns.
    """
    matrix = likelihood.matrix
    gram = matrix.gram(likelihood.weights) / likelihood.count
    root = Cholesky(gram).root
    if (root.diagonal() ** 2 > NEARLY_DEPENDENT * gram.diagonal()).all():
        return likelihood, np.eye(matrix.width)
    columns = solve_triangular(root, matrix.dense(), lower=True)
    return replace(likelihood, matrix=Matrix([columns[1:]], matrix.rows)), root.T


def _within(firth: Firth, basis: np.ndarray) -> Differentiable:
    is_identity = np.array_equal(basis, np.eye(len(basis)))
    return firth if is_identity else Plane(firth, np.zeros(len(basis)), basis)


def firth_near(likelihood: Softmax, theta: np.ndarray) -> Differentiable:
    """Firth's objective, up to a constant, for use around θ."""
    likelihood, basis = _well_conditioned(likelihood)
    return _within(Firth.near(likelihood, basis @ theta), basis)


def _descend(likelihood: Softmax, theta: np.ndarray, tolerance: float, basis: np.ndarray) -> Run:
    """Within the span of `basis`. The stand-in is renewed until it no longer moves the fit."""
    path: list[np.ndarray] = []
    losses: list[float] = []
    for attempt in range(12):
        firth = Firth.near(likelihood, basis @ theta) if attempt < 11 else Firth(likelihood)
        run = minimise(_within(firth, basis), theta, tolerance)
        if firth.others is None or not run.losses[0] - run.losses[-1] >= 1e4 * tolerance:
            break
        theta, path, losses = run.theta, [*path, theta], [*losses, run.losses[0]]
    return replace(run, path=path + run.path, losses=losses + run.losses)


def fit_firth(
    likelihood: Softmax, start: np.ndarray, tolerance: float, free: np.ndarray | None = None
) -> Run:
    """With `free`, only those entries of θ are fitted. The run may not have converged."""
    likelihood, basis = _well_conditioned(likelihood)
    basis = basis[:, slice(None) if free is None else free]
    # Another fit's optimum can be so steep that all of these rows are certain; zero never is.
    run = _descend(likelihood, start.ravel(), tolerance, basis)
    return run if run.converged else _descend(likelihood, np.zeros(start.size), tolerance, basis)
