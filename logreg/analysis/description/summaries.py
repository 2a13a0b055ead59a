"""A column's summary in each group of rows."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from logreg.design.sampling import Sampling
from logreg.design.variables import quantiles
from logreg.memo import once

SKEWED = 1.0  # Beyond this skewness, the median and quartiles stand for a column.
QUARTILES = np.array([0.25, 0.5, 0.75])


@dataclass(frozen=True, eq=False)
class Recorded:
    """The rows in which one column has a value. Arrays are (n_rows,)."""

    values: np.ndarray  # Numbers, or codes from 0.
    groups: np.ndarray  # Codes from 0.
    n_groups: int
    sampling: Sampling

    def totals(self, amounts: np.ndarray | None = None) -> np.ndarray:
        """(n_groups,): the weighted sums of `amounts`, or of 1."""
        weights = self.sampling.weights
        if amounts is None:
            return self.sizes if weights is self.sampling.counts else self._sums(weights)
        return self._sums(amounts if weights is None else amounts * weights)

    def _sums(self, amounts: np.ndarray | None) -> np.ndarray:
        if self.n_groups == 1:  # Ten times as quick.
            return np.array([len(self.groups) if amounts is None else amounts.sum()])
        return np.bincount(self.groups, amounts, self.n_groups)

    @property
    @once
    def sizes(self) -> np.ndarray:
        """(n_groups,): cases, whatever their survey weights."""
        return self._sums(self.sampling.counts)

    def crossed(self, n_levels: int, weights: np.ndarray | None) -> np.ndarray:
        """(n_levels, n_groups)."""
        cells = self.values * self.n_groups + self.groups
        return np.bincount(cells, weights, n_levels * self.n_groups).reshape(n_levels, -1)

    @once
    def moments(self) -> tuple[np.ndarray, np.ndarray]:
        """Each group's mean and variance."""
        totals, sizes = self.totals(), self.sizes
        means = self.totals(self.values) / totals
        squares = self.totals(np.square(self.values - means[self.groups]))
        return means, squares / totals * sizes / (sizes - 1)

    def quartiles(self) -> np.ndarray:
        """(3, n_groups)."""
        found = np.full((3, self.n_groups), np.nan)
        for group in np.flatnonzero(self.sizes):
            rows = np.flatnonzero(self.groups == group)
            found[:, group] = _quartiles(self.values[rows], self.sampling.take(rows))
        return found

    def is_skewed(self) -> bool:
        weights = self.sampling.weights
        centred = self.values - np.average(self.values, weights=weights)
        squares = np.square(centred)
        third = np.average(squares * centred, weights=weights)
        return bool(abs(third) > SKEWED * np.average(squares, weights=weights) ** 1.5)

    def midranks(self) -> np.ndarray:
        """As a share of the total weight."""
        at = np.unique(self.values, return_inverse=True)[1]
        sizes = np.bincount(at, self.sampling.weights)
        return ((np.cumsum(sizes) - sizes / 2) / sizes.sum())[at]


def _quartiles(values: np.ndarray, sampling: Sampling) -> np.ndarray:
    """Interpolated, as by R and Excel. Survey weights have no such rule, and take a value."""
    if sampling.case_weights is not None:
        return quantiles(values, QUARTILES, sampling.case_weights)
    if sampling.counts is None:
        return np.quantile(values, QUARTILES)
    order, places = np.argsort(values), QUARTILES * (sampling.n_cases - 1)
    ends = np.cumsum(sampling.counts[order])
    below, above = (
        values[order][np.searchsorted(ends, at, "right")]
        for at in (np.floor(places), np.ceil(places))
    )
    return below + places % 1 * (above - below)


def standardised_difference(means: np.ndarray, covariances: np.ndarray) -> float:
    """Averaged over the pairs of groups, from (n_groups, size) and (n_groups, size, size).

    A category's is the Mahalanobis distance between its shares (Yang and Dalton, 2012).
    """

    def between(one: int, other: int) -> float:
        gap, spread = means[one] - means[other], (covariances[one] + covariances[other]) / 2
        solved = np.linalg.pinv(spread, 1e-12, hermitian=True) @ gap
        # Groups that share no level, or have no spread, are infinitely far apart.
        is_finite = np.allclose(spread @ solved, gap, rtol=0, atol=1e-6 * np.abs(gap).max())
        return float(np.sqrt(max(gap @ solved, 0))) if is_finite else np.inf

    known = np.flatnonzero(np.isfinite(covariances).all(axis=(1, 2))).tolist()
    pairs = [between(*pair) for pair in combinations(known, 2)]
    return float(np.mean(pairs)) if pairs else np.nan
