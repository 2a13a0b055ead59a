"""How much single rows move the fit."""

from dataclasses import dataclass

import numpy as np

from logreg.analysis.fitted import Fitted
from logreg.analysis.inference import two_sided
from logreg.models.matrix import Matrix
from logreg.models.objectives import probabilities

MOST_ROWS = 20_000


def eta_covariance(matrix: Matrix, covariance: np.ndarray) -> np.ndarray:
    """(rows, equations, equations): the covariance of each row's linear predictors."""
    equations = len(covariance) // matrix.width
    blocks = covariance.reshape((equations, matrix.width) * 2)
    spread = np.empty((matrix.rows, equations, equations))
    for one, other in zip(*np.triu_indices(equations), strict=True):
        form = (blocks[one, :, other] + blocks[other, :, one]) / 2
        spread[:, one, other] = spread[:, other, one] = matrix.quadratic(form)
    return spread


@dataclass(frozen=True, eq=False)
class Influence:
    """Of every row, or in a large table of those that pull hardest. A counted row is one copy."""

    rows: np.ndarray  # Positions among the cases.
    leverage: np.ndarray
    cooks_distance: np.ndarray
    surprise: np.ndarray  # How likely the row's outcome is to a model fitted without it.

    @classmethod
    def of(cls, fitted: Fitted) -> "Influence":
        objective, theta = fitted.fit.objective, fitted.fit.theta
        equations, size = objective.equations, objective.size
        covariance = fitted.fit.factor.inverse()
        residuals = objective.residuals(fitted.eta, objective.target)
        rows, most = np.arange(objective.matrix.rows), MOST_ROWS // equations
        matrix = objective.matrix
        if len(rows) > most:
            overall = np.einsum("aiaj->ij", covariance.reshape(theta.shape * 2))
            reach = matrix.quadratic(overall)
            pull = reach * np.abs(residuals).sum(axis=0)
            rows = np.sort(np.argpartition(pull, -most)[-most:])
            matrix = matrix.take(rows)

        spread = eta_covariance(matrix, covariance)
        pulls, eta = residuals[:, rows].T[..., None], fitted.eta[:, rows]
        curvature = np.ones((len(rows), 1, 1))
        if fitted.cases.classes:
            p = fitted.predictions[1:, rows].T
            curvature = p[..., None] * (np.eye(equations) - p[:, None])
        hat = curvature @ spread
        rest = np.eye(equations) * (1 + 1e-12) - hat
        inflated = pulls / rest if equations == 1 else np.linalg.solve(rest, pulls)
        moved = spread @ inflated  # What leaving the row out does to its own η, in one Newton step.
        dispersion = max(objective.dispersion(fitted.fit.run.losses[-1]), 1e-300)
        distance = (inflated * moved).sum(axis=(1, 2)) / (size * dispersion)

        if fitted.cases.classes:
            without = probabilities(eta + moved[..., 0].T)
            surprise = without[objective.target[rows], np.arange(len(rows))]
        else:
            df, drop = max(objective.count - size - 1, 1), (pulls * inflated).ravel()
            others = np.maximum(2 * fitted.loss - drop, 1e-300) / df
            surprise = two_sided(np.sqrt(np.abs(drop) / others), df)
        return cls(rows, np.einsum("iaa->i", hat), distance, surprise)
