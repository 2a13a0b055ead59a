"""Scattered places from which to look for a better optimum of Firth's loss.

Each optimum is the maximum-likelihood fit of the rows with pseudo-cases added, half of them events,
as many to a row as its leverage there. Optima differ in which rows hold the leverage, so a start
deals it out at random. Now and then it is a steeper fit instead, which leaves all but the rows at
the boundary without any.
"""

import numpy as np
from scipy.special import expit

from logreg.memo import once
from logreg.models.firth import Firth
from logreg.models.matrix import Matrix

STEPS = 2
FEWEST, MOST = 3, 24  # Starts for one search.
WORK = 1e8  # Starts × coefficients × the multiplications in one pass: about half a second in all.


def affordable(matrix: Matrix, separated_rows: int, coefficients: int) -> int:
    """How many starts a search may use, where so many coefficients are to be profiled.

    Several optima are the rule if nearly all rows are separated, and unseen if very few are.
    """
    share = separated_rows / matrix.rows
    work = coefficients * (matrix.rows + 500) * (matrix.width**2 + 400)
    return 0 if share < 0.05 else int(np.clip(WORK / work, FEWEST * (share > 0.9), MOST))


class Restarts:
    def __init__(self, firth: Firth) -> None:
        self._firth = firth

    @once
    def _even_leverage(self) -> np.ndarray:
        """Of one case in each row, at θ = 0."""
        rows = self._firth.rows
        return np.abs(rows.information(rows.counts / 4).spread()) / 4 + 1e-12

    def _pseudo_cases(self, draw: int) -> np.ndarray:
        """For each case. A row's lot comes from its values, so their order does not matter."""
        matrix, counts = self._firth.likelihood.matrix, self._firth.rows.counts
        random, even = np.random.default_rng(draw), self._even_leverage()
        lots = matrix.times(random.normal(0, 1000, (1, matrix.width)))[0] % 1
        sparsity = 2 * (2 * counts.sum() / matrix.width) ** random.random()
        shares = even * ((lots / lots.max()) ** sparsity + 1e-3 / sparsity)
        return shares * (counts @ even) / (counts @ shares) * random.uniform(0.3, 1.5)

    def start(
        self, draw: int, theta: np.ndarray, contrast: np.ndarray, heading: np.ndarray
    ) -> np.ndarray:
        """With the contrast that θ has. A move along `heading` adds one to that."""
        if draw % 8 != 3:
            return self._towards_pseudo_fit(draw, theta, contrast)
        steeper = np.random.default_rng(draw).uniform(1, 3) * theta
        return theta + steeper - (contrast @ steeper) * heading

    def _towards_pseudo_fit(self, draw: int, theta: np.ndarray, contrast: np.ndarray) -> np.ndarray:
        rows, pseudo_cases = self._firth.rows, self._pseudo_cases(draw)
        counts = rows.counts * (1 + pseudo_cases)
        aim = rows.signs * np.log1p(2 / pseudo_cases)
        for _ in range(STEPS):
            eta = rows.columns.times(theta[None])[0]
            residuals = counts * (expit(eta) - expit(aim))
            # Secants to each row's own best log-odds, since tangents overshoot from so far off.
            information = rows.information(np.abs(residuals) / (np.abs(eta - aim) + 1e-9))
            gradient = rows.columns.sums(residuals[None])[0] + self._firth.of_others(theta)[1]
            step, heading = information.solve(gradient), information.solve(contrast)
            theta = theta - step + heading * (contrast @ step) / (contrast @ heading)
        return theta
