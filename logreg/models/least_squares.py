"""Least squares and ridge regression, from one Gram matrix."""

from typing import NamedTuple

import numpy as np

from logreg.models.algebra import Cholesky, independent, require_finite
from logreg.models.fitting import NONE, Fit
from logreg.models.matrix import Matrix, variances
from logreg.models.newton import Run
from logreg.models.objectives import SquaredError
from logreg.models.row_blocks import Block


class Moments(NamedTuple):
    """All that least squares needs of some rows, for one or more targets."""

    gram: np.ndarray  # XᵀWX
    cross: np.ndarray  # XᵀWy, (targets, columns)
    squares: float  # yᵀWy over all targets

    @classmethod
    def of(cls, matrix: Matrix, targets: np.ndarray, weights: np.ndarray | None) -> "Moments":
        def work(block: Block) -> tuple:
            block_weights, values = block.of(weights), targets[:, block.rows]
            weighted = values if block_weights is None else values * block_weights
            return block.gram(block_weights), block.sums(weighted), np.vdot(weighted, values)

        return cls(*matrix.total(work))

    @classmethod
    def sum(cls, parts: list["Moments"]) -> "Moments":
        return cls._make(map(sum, zip(*parts, strict=True)))

    def units(self, is_level: np.ndarray) -> np.ndarray:
        return variances(self.gram[0], self.gram.diagonal(), is_level)

    def free(self, references: np.ndarray) -> np.ndarray:
        offered = np.delete(np.arange(len(self.gram)), references)
        return offered[independent(self.gram[np.ix_(offered, offered)])]

    def solve(self, references: np.ndarray = NONE) -> np.ndarray:
        """Least squares, (targets, columns), with zeros for references and dependent columns."""
        kept, theta = self.free(references), np.zeros_like(self.cross)
        theta[:, kept] = Cholesky(self.gram[np.ix_(kept, kept)]).solve(self.cross[:, kept].T).T
        return theta

    def ridge_path(self, strengths: np.ndarray, units: np.ndarray) -> np.ndarray:
        """(strengths, targets, columns): the fit under each penalty `strength × units`."""
        count, scale = self.gram[0, 0], units[1:] ** -0.5
        means, averages = self.gram[0, 1:] / count, self.cross[:, 0] / count
        centred = self.gram[1:, 1:] - count * np.outer(means, means)
        values, vectors = np.linalg.eigh(centred * np.outer(scale, scale))
        rotated = (self.cross[:, 1:] - count * np.outer(averages, means)) * scale @ vectors
        slopes = rotated / (np.maximum(values, 0) + strengths[:, None, None]) @ vectors.T * scale
        return np.concatenate([(averages - slopes @ means)[..., None], slopes], axis=-1)

    def squared_error(self, theta: np.ndarray) -> np.ndarray:
        """The sum of squared errors on these rows, for θ or a path of them."""
        return self.squares + ((theta @ self.gram - 2 * self.cross) * theta).sum(axis=(-2, -1))


def fit_linear(
    objective: SquaredError,
    l2: float = 0.0,
    *,
    units: np.ndarray | float = 1.0,
    references: np.ndarray = NONE,
) -> Fit:
    moments = Moments.of(objective.matrix, objective.target[None], objective.weights)
    require_finite(moments.gram)
    kept = np.arange(objective.matrix.width) if l2 else moments.free(references)
    objective = objective.penalised(l2 * units) if l2 else objective.select(kept)
    hessian = moments.gram[np.ix_(kept, kept)]
    if objective.penalty is not None:
        hessian += np.diag(objective.penalty)
    factor = Cholesky(hessian)
    theta = factor.solve(moments.cross[0, kept])
    # The normal equations square the condition number. Solving again for the residuals, which
    # come from the rows themselves, wins those digits back.
    for _ in range(4):
        here = objective.evaluate(theta)
        step = factor.solve(here.gradient)
        theta, decrement = theta - step, float(here.gradient @ step)
        if decrement <= 1e-14 * here.loss:
            break
    losses = [moments.squares / 2, here.loss]
    run = Run([np.zeros(len(kept)), theta], losses, "converged", decrement, hessian)
    return Fit("penalized" if l2 else "ols", objective, kept, run, l2)
