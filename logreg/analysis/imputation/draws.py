"""The random draws that a chain is made of: of a model's parameters, and of donors."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from logreg.models.algebra import Cholesky
from logreg.models.families import Family
from logreg.models.fitting import WEAK_L2
from logreg.models.matrix import Matrix
from logreg.models.newton import newton
from logreg.models.objectives import Objective

Random = np.random.Generator

DONORS, MOST_CANDIDATES = 5, 30
TIED = 1e-10  # In standard deviations of the column.
NEAR_MODE = 0.1  # Newton's decrement before the last step, which leaves far less.
# Before the last round, it may be this share of a draw's own. The step and the draw use the same
# Hessian, so the step then errs half as much as the draw.
SHARE_OF_DRAW = 0.25


def _spread(factor: Cholesky, random: Random) -> np.ndarray:
    """Normal, with the inverse of the factorised matrix as its covariance."""
    noise = random.standard_normal(len(factor.root))
    return lapack.dtrtrs(factor.root, noise, lower=True, trans=1)[0]


class Linear(NamedTuple):
    """Coefficients are (n_columns,), with zeros for those not used."""

    mode: np.ndarray
    theta: np.ndarray  # Drawn, as is the residual SD.
    sigma: float


def linear(gram: np.ndarray, target: int, used: np.ndarray, random: Random) -> Linear:
    """From the posterior of one column's regression on others.

    Column 0 is the intercept. A weak prior on the slopes serves where the rows say nothing.
    """
    factor = Cholesky(gram[used][:, used] + np.diag(WEAK_L2 * (used > 0)))
    mode, theta = np.zeros((2, len(gram)))
    mode[used] = factor.solve(gram[used, target])
    squares = max(gram[target, target] - mode @ gram[target], 1e-12)
    sigma = float(np.sqrt(squares / random.chisquare(max(gram[0, 0] - len(used), 3))))
    theta[used] = mode[used] + sigma * _spread(factor, random)
    return Linear(mode, theta, sigma)


class Regression(NamedTuple):
    """Of classes on some columns of a design. It is read in place: a copy costs half a fit."""

    design: np.ndarray  # (n_rows, n_columns)
    used: np.ndarray  # The columns, of which the intercept is the first.
    target: np.ndarray
    weights: np.ndarray | None = None  # 0 for a row to pass over, whatever its target.

    def objective(self, family: Family) -> Objective:
        whole = Matrix([self.design.T], len(self.design))  # It adds an intercept of its own.
        matrix = whole.select(np.append(0, self.used[1:] + 1))
        return family.objective(matrix, self.target, self.weights, None)


@dataclass(frozen=True)
class LogisticDraws:
    """It keeps each model's mode and Hessian, from which the next fit is a step or two away."""

    _latest: dict[Hashable, tuple[np.ndarray, Cholesky | None]] = field(default_factory=dict)

    def copy(self) -> "LogisticDraws":
        return LogisticDraws(dict(self._latest))

    def draw(
        self, name: str | None, family: Family, regression: Regression, random: Random, exact: bool
    ) -> np.ndarray:
        """(n_equations, n_used), from the normal approximation to the posterior.

        Every class must occur. The weak prior keeps θ finite under separation. Unless `exact`, an
        earlier Hessian may serve.
        """
        objective = regression.objective(family).penalised(WEAK_L2)
        key = name, len(regression.used)
        start, factor = self._latest.get(key) or (objective.intercepts_only(), None)
        run = newton(
            objective,
            start,
            guess=factor,
            finish_exactly=exact,
            tolerance=NEAR_MODE if exact else max(NEAR_MODE, SHARE_OF_DRAW * objective.size),
            rough=objective.rough(),
        )
        factor = factor if run.hessian is None else run.factor or Cholesky(run.hessian)
        assert factor is not None
        self._latest[key] = run.theta, factor
        return objective.index.table(run.theta + _spread(factor, random))


def _nearest(ordered: np.ndarray, targets: np.ndarray, size: int) -> np.ndarray:
    """Where the `size` values that are nearest to each target begin."""
    return np.searchsorted(ordered[:-size] + ordered[size:], 2 * targets)


def matched(
    donors: np.ndarray, recipients: np.ndarray, drawn: np.ndarray, random: Random
) -> np.ndarray:
    """The position of a donor for each recipient. `drawn` are their means under a drawn θ.

    The donors are resampled first, because they too are only a sample of the possible values.
    """
    pool = random.integers(len(donors), size=len(donors))
    pool = pool[np.argsort(donors[pool])]
    means, size = donors[pool], min(DONORS, len(pool))
    first, end = (np.searchsorted(means, recipients + side) for side in (-TIED, TIED))
    # Where the predictors are categories, many donors match exactly. The nearest to a drawn mean
    # would be the same few for all recipients of a cell, and often be of another cell.
    is_exact = end - first >= size
    first = np.where(is_exact, first, _nearest(means, drawn, size))
    return pool[first + random.integers(np.where(is_exact, end - first, size))]


def neighbours(means: np.ndarray, rows: np.ndarray, random: Random) -> np.ndarray:
    """(n_candidates, len(rows)): the rows nearest in predicted mean, with ties broken at random."""
    means = means + 100 * TIED * random.random(len(means))
    order, size = np.argsort(means), min(round(len(means) ** 0.5), MOST_CANDIDATES)
    return order[_nearest(means[order], means[rows], size) + np.arange(size)[:, None]]


def chosen(log_weights: np.ndarray, random: Random) -> np.ndarray:
    """For each column of (n_choices, n), a choice in proportion to its weight (Gumbel's trick)."""
    return (log_weights + random.gumbel(size=log_weights.shape)).argmax(axis=0)
