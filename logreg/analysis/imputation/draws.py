"""The random draws that a chain is made of: of a model's parameters, and of donors."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
from scipy.linalg import lapack

from logreg.models.algebra import Cholesky
from logreg.models.families import Family
from logreg.models.fitting import WEAK_L2
from logreg.models.matrix import Matrix
from logreg.models.newton import newton

Random = np.random.Generator

TIE_BREAK = 1e-7  # In standard deviations of the column.
NEAR_MODE = 0.1  # Newton's decrement before the last step, which leaves far less.


def _spread(factor: Cholesky, random: Random) -> np.ndarray:
    """Normal, with the inverse of the factorised matrix as its covariance."""
    noise = random.standard_normal(len(factor.root))
    return lapack.dtrtrs(factor.root, noise, lower=True, trans=1)[0]


def linear(
    gram: np.ndarray, target: int, used: np.ndarray, random: Random
) -> tuple[np.ndarray, float]:
    """From the posterior of one column's regression on others: θ for every column, and σ.

    Column 0 is the intercept. A weak prior on the slopes serves where the rows say nothing.
    """
    factor = Cholesky(gram[used][:, used] + np.diag(WEAK_L2 * (used > 0)))
    mode = factor.solve(gram[used, target])
    squares = max(gram[target, target] - mode @ gram[used, target], 1e-12)
    sigma = float(np.sqrt(squares / random.chisquare(max(gram[0, 0] - len(used), 3))))
    theta = np.zeros(len(gram))
    theta[used] = mode + sigma * _spread(factor, random)
    return theta, sigma


@dataclass(frozen=True)
class LogisticDraws:
    """It keeps each model's mode and Hessian, from which the next fit is a step or two away."""

    _latest: dict[Hashable, tuple[np.ndarray, Cholesky | None]] = field(default_factory=dict)

    def draw(
        self,
        name: Hashable,
        family: Family,
        design: np.ndarray,
        target: np.ndarray,
        random: Random,
        exact: bool,
    ) -> np.ndarray:
        """(n_equations, n_columns), from the normal approximation to the posterior.

        `design` is (n_rows, n_columns), with the intercept first. Every class must occur. The weak
        prior keeps θ finite under separation. Unless `exact`, an earlier Hessian may serve.
        """
        matrix = Matrix([design[:, 1:].T], len(design))
        objective = family.objective(matrix, target, None, None).penalised(WEAK_L2)
        start, factor = self._latest.get(name) or (objective.intercepts_only(), None)
        run = newton(objective, start, guess=factor, finish_exactly=exact, tolerance=NEAR_MODE)
        factor = factor if run.hessian is None else run.factor or Cholesky(run.hessian)
        assert factor is not None
        self._latest[name] = run.theta, factor
        return objective.index.table(run.theta + _spread(factor, random))


def neighbourhoods(
    donors: np.ndarray, recipients: np.ndarray, size: int, random: Random
) -> tuple[np.ndarray, np.ndarray]:
    """The donors in order of predicted mean, and where each recipient's nearest `size` begin.

    Ties are broken at random, so that recipients with one mean do not all share a few donors.
    """
    donors, recipients = (x + TIE_BREAK * random.random(len(x)) for x in (donors, recipients))
    order = np.argsort(donors)
    means = donors[order]
    return order, np.searchsorted(means[:-size] + means[size:], 2 * recipients)


def chosen(log_weights: np.ndarray, random: Random) -> np.ndarray:
    """For each column of (n_choices, n), a choice in proportion to its weight (Gumbel's trick)."""
    return (log_weights + random.gumbel(size=log_weights.shape)).argmax(axis=0)
