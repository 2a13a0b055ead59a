"""Firth's penalised likelihood for two classes.

The loss is the usual one minus half the log-determinant of the Fisher information.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import expit

from logreg.memo import once
from logreg.models.algebra import Cholesky, require_finite
from logreg.models.information import Information, information_of, quickest
from logreg.models.matrix import Matrix
from logreg.models.newton import Run, newton
from logreg.models.objectives import Differentiable, Evaluation, Plane, Softmax
from logreg.models.row_blocks import Block, DenseBlock

FEW, LARGE = 500, 20_000  # Rows.
CERTAIN = 50.0  # Log-odds past which a row adds under 1e-21 to the loss and to its weight.
WEIGHTLESS = 250.0  # Log-odds past which a row gets no weight, since underflow is slow.
NEARLY_DEPENDENT = 1e-6  # The share of a column that the earlier ones leave unexplained.
LOOSE = 0.1**2  # The variance of a row's log-odds from which the row is treated exactly.
ROUGH = 1e-4  # A tolerance that leaves no need to renew the leverages of the other rows.


class Rows(NamedTuple):
    """What each evaluation needs of some rows."""

    columns: Matrix | DenseBlock
    counts: np.ndarray
    signs: np.ndarray  # 1 for an event, and else −1.
    information: Callable[[np.ndarray], Information]


class Point(NamedTuple):
    loss: float
    gradient: np.ndarray
    rows: Rows  # Those that bear on it.
    # Those rows' weights w(1 + leverage). They give no true Hessian, but with them a level of one
    # row does not stall.
    weights: np.ndarray


@dataclass(frozen=True, eq=False)
class Firth:
    """Of the rows in `likelihood`, and of any others through their expansion about `origin`."""

    likelihood: Softmax
    others: Evaluation | None = None
    origin: np.ndarray | float = 0.0
    pull: np.ndarray | float = 0.0  # The penalty's share of the others' gradient.

    @property
    @once
    def rows(self) -> Rows:
        matrix, weights = self.likelihood.matrix, self.likelihood.weights
        columns, counts = quickest(matrix), np.ones(matrix.rows) if weights is None else weights
        information = information_of(matrix, self.others and self.others.hessian, columns)
        return Rows(columns, counts, np.where(self.likelihood.target, 1.0, -1.0), information)

    def _only(self, chosen: np.ndarray) -> Rows:
        columns, counts, signs, _ = self.rows
        if isinstance(columns, Matrix):
            return replace(self, likelihood=self.likelihood.take(chosen)).rows
        columns = DenseBlock(columns.dense().take(chosen, axis=1))
        information = partial(Information, columns, self.others and self.others.hessian)
        return Rows(columns, counts[chosen], signs[chosen], information)

    @once
    def _least_penalty(self) -> float:
        """No row's variance is above a quarter, which bounds the information."""
        return -self.rows.information(self.rows.counts / 4).log_determinant() / 2

    def of_others(self, theta: np.ndarray) -> tuple[float, np.ndarray]:
        """Their loss and gradient."""
        if (others := self.others) is None:
            return 0.0, np.zeros(len(theta))
        bend = others.hessian @ (move := theta - self.origin)
        return others.loss + (others.gradient + bend / 2) @ move, others.gradient + bend

    def at(self, theta: np.ndarray, ceiling: float = np.inf) -> Point:
        """A loss above the `ceiling` is given as infinite, as soon as that is known."""
        rows = self.rows
        margins = rows.columns.times(theta[None])[0] * rows.signs
        # Under complete separation a fit is so steep that only the rows near its boundary count.
        chosen = None
        if len(margins) > FEW and 0 < np.count_nonzero(margins < CERTAIN) < len(margins) / 2:
            margins = margins[chosen := np.flatnonzero(margins < CERTAIN)]
        counts = rows.counts if chosen is None else rows.counts[chosen]
        # From the less likely class's odds, since 1 − p would round a separated row's weight away.
        sizes = np.minimum(np.abs(margins), WEIGHTLESS)
        odds = np.exp(-sizes) * (sizes < WEIGHTLESS)
        loss, gradient = self.of_others(theta)
        loss += np.dot(np.log(total := 1 + odds) - np.minimum(margins, 0), counts)
        refused = Point(np.inf, gradient, rows, np.zeros(len(rows.counts)))
        if not np.isfinite(loss) or (ceiling < np.inf and loss + self._least_penalty() > ceiling):
            return refused
        rows, variances = rows if chosen is None else self._only(chosen), odds / total**2
        information = rows.information(weights := counts * variances)
        loss -= information.log_determinant() / 2
        if information.singular or loss > ceiling:
            return refused
        leverage = np.abs(information.spread()) * weights
        wrong = np.where(margins > 0, odds, 1) / total
        residuals = (leverage * (0.5 - wrong) - counts * wrong) * rows.signs
        gradient += rows.columns.sums(residuals[None])[0]
        return Point(loss, gradient, rows, weights + leverage * variances)

    def evaluate(self, theta: np.ndarray, hessian: bool = False) -> Evaluation:
        loss, gradient, rows, weights = self.at(theta)
        if not hessian:
            return Evaluation(loss, gradient)
        extra = 0 if self.others is None else self.others.hessian
        return Evaluation(loss, gradient, rows.columns.gram(weights) + extra)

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
        spread *= ~loose if likelihood.weights is None else ~loose * likelihood.weights

        def work(block: Block) -> tuple:
            fitted = expit(block.times(theta[None]))
            return (block.sums(spread[block.rows] * fitted * (1 - fitted) * (fitted - 0.5))[0],)

        few, pull = likelihood.take(np.flatnonzero(loose)), likelihood.matrix.total(work)[0]
        loss, gradient, hessian = few.evaluate(theta, hessian=True)
        gradient = whole.gradient - gradient + pull
        others = Evaluation(whole.loss - loss, gradient, whole.hessian - hessian)
        return cls(few, others, theta, pull)

    def recentred(self, likelihood: Softmax, theta: np.ndarray) -> "Firth":
        """The stand-in at a θ nearby, for a tenth of the work: the others' leverages stay."""
        assert self.others is not None
        whole, few = likelihood.evaluate(theta), self.likelihood.evaluate(theta)
        gradient = whole.gradient - few.gradient + self.pull
        others = self.others._replace(loss=whole.loss - few.loss, gradient=gradient)
        return replace(self, others=others, origin=theta)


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


@once
def _decorrelated(matrix: Matrix) -> tuple[Matrix, np.ndarray] | None:
    """None if there is no need. Folds and tests ask of the same matrix."""
    gram = matrix.gram() / matrix.rows
    root = Cholesky(gram).root
    if (root.diagonal() ** 2 > NEARLY_DEPENDENT * gram.diagonal()).all():
        return None
    return Matrix([solve_triangular(root, matrix.dense(), lower=True)[1:]], matrix.rows), root.T


def well_conditioned(likelihood: Softmax) -> tuple[Softmax, np.ndarray]:
    """The same model on other columns, if these are nearly dependent, and T such that it has Tθ.

    Rounding would otherwise swamp the log-determinant. Firth's fit does not depend on the columns.
    """
    if (other := _decorrelated(likelihood.matrix)) is None:
        return likelihood, np.eye(likelihood.matrix.width)
    return replace(likelihood, matrix=other[0]), other[1]


def _within(firth: Firth, basis: np.ndarray) -> Differentiable:
    is_identity = np.array_equal(basis, np.eye(len(basis)))
    return firth if is_identity else Plane(firth, np.zeros(len(basis)), basis)


def _descend(likelihood: Softmax, theta: np.ndarray, tolerance: float, basis: np.ndarray) -> Run:
    """Within the span of `basis`. The stand-in is renewed until it no longer moves the fit."""
    path: list[np.ndarray] = []
    losses: list[float] = []
    firth = Firth.near(likelihood, basis @ theta)
    for attempt in range(12):
        run = minimise(_within(firth, basis), theta, tolerance)
        if firth.others is None or not (gain := run.losses[0] - run.losses[-1]) >= 1e4 * tolerance:
            break
        theta, path, losses = run.theta, [*path, theta], [*losses, run.losses[0]]
        if attempt == 10:
            firth = Firth(likelihood)
        elif tolerance >= ROUGH and gain < len(theta):
            firth = firth.recentred(likelihood, basis @ theta)
        else:
            firth = Firth.near(likelihood, basis @ theta)
    return replace(run, path=path + run.path, losses=losses + run.losses)


def fit_firth(
    likelihood: Softmax, start: np.ndarray, tolerance: float, free: np.ndarray | None = None
) -> Run:
    """With `free`, only those entries of θ are fitted. The run may not have converged."""
    likelihood, basis = well_conditioned(likelihood)
    basis = basis[:, slice(None) if free is None else free]
    # Another fit's optimum can be so steep that all of these rows are certain; zero never is.
    run = _descend(likelihood, start.ravel(), tolerance, basis)
    return run if run.converged else _descend(likelihood, np.zeros(start.size), tolerance, basis)
