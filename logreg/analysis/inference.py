"""Covariances and tests that do not care which model they are about."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtri, stdtr, stdtrit

from logreg.models.algebra import Cholesky, whiten
from logreg.models.objectives import Objective


class Test(NamedTuple):
    statistic: float  # χ²; for an F test, F times its degrees of freedom.
    df: int
    p_value: float

    @classmethod
    def of(cls, statistic: float, df: int, residual_df: float = np.inf) -> "Test":
        statistic = max(statistic, 0.0)
        if not df:
            return cls(0.0, 0, 1.0)
        if np.isinf(residual_df):
            return cls(statistic, df, float(chdtrc(df, statistic)))
        return cls(statistic, df, float(fdtrc(df, residual_df, statistic / df)))


def wald(estimates: np.ndarray, covariance: np.ndarray, residual_df: float = np.inf) -> Test:
    distances = whiten(covariance, estimates)
    return Test.of(float(distances @ distances), len(distances), residual_df)


def critical(residual_df: float) -> float:
    """Half the width of a 95% interval, in standard errors."""
    return float(ndtri(0.975) if np.isinf(residual_df) else stdtrit(residual_df, 0.975))


def two_sided(distances: np.ndarray, residual_df: float) -> np.ndarray:
    if np.isinf(residual_df):
        return chdtrc(1, distances**2)
    return 2 * stdtr(residual_df, -np.abs(distances))


def cluster_robust(
    objective: Objective, theta: np.ndarray, hessian: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """The sandwich of each subject's summed scores, times G / (G − 1)."""
    matrix = objective.matrix
    residuals = objective.residuals(
        matrix.times(theta.reshape(objective.equations, -1)), objective.target
    )
    if objective.weights is not None:
        residuals *= objective.weights
    order = np.argsort(groups, kind="stable")
    firsts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    # Rows go in runs of whole subjects, so that the design is never written out at once.
    runs = np.split(firsts, np.flatnonzero(np.diff(firsts // max(2**21 // objective.size, 1))) + 1)
    ends = [run[0] for run in runs[1:]] + [matrix.rows]
    meat = np.zeros_like(hessian)
    for run, end in zip(runs, ends, strict=True):
        rows = order[run[0] : end]
        scores = (residuals[:, None, rows] * matrix.take(rows).dense()).reshape(objective.size, -1)
        summed = np.add.reduceat(scores, run - run[0], axis=1)
        meat += summed @ summed.T
    bread = Cholesky(hessian).inverse()
    return bread @ meat @ bread * len(firsts) / max(len(firsts) - 1, 1)


def inflation(information: np.ndarray, owner: np.ndarray) -> dict[int, float]:
    """The generalised VIF of each owner's columns. The intercepts' owner is −1."""
    slopes = owner >= 0
    covariance = Cholesky(information).inverse()[np.ix_(slopes, slopes)]
    precision = Cholesky(covariance).inverse()
    blocks = {int(own): np.ix_(*[owner[slopes] == own] * 2) for own in np.unique(owner[slopes])}
    return {
        own: float(
            np.exp(sum(np.linalg.slogdet(both[block])[1] for both in (covariance, precision)))
        )
        for own, block in blocks.items()
    }
