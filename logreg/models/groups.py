"""Groups of coefficients, in coordinates u where a group's penalty depends only on its length.

A group is some weighted sums of the design's columns, its loadings. Then θ = basis · u.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from logreg.memo import once
from logreg.models.algebra import Cholesky, independent
from logreg.models.families import Family
from logreg.models.objectives import Objective, Plane

DENSE_SIZE = 150  # Up to here, a sparse product is mostly overhead.


class Group(NamedTuple):
    columns: np.ndarray  # Of the design.
    loadings: np.ndarray  # (len(columns), n_directions)


def covariance_of(gram: np.ndarray) -> np.ndarray:
    """Of the columns after the intercept."""
    means = gram[0, 1:] / gram[0, 0]
    return gram[1:, 1:] / gram[0, 0] - np.outer(means, means)


def residual_loadings(covariance: np.ndarray, n_given: int) -> np.ndarray:
    """(n_columns, n_columns − n_given): each later column, less what the first ones explain."""
    loadings = np.eye(len(covariance))[:, n_given:]
    if n_given and len(given := independent(covariance[:n_given, :n_given])):
        factor = Cholesky(covariance[np.ix_(given, given)])
        loadings[given] = -factor.solve(covariance[given, n_given:])
    return loadings


@dataclass(frozen=True, eq=False)
class Groups:
    objective: Objective
    basis: Any  # (n_parameters, n_coordinates), dense or sparse.
    owner: np.ndarray  # (n_coordinates,): each one's group, or −1 for an intercept.
    count: int

    @classmethod
    def of(cls, family: Family, objective: Objective, groups: Sequence[Group]) -> "Groups":
        """Directions are centred. With several classes, no length depends on the baseline."""
        matrix, n_slopes = objective.matrix, len(family.compared)
        weights = np.ones(matrix.rows) if objective.weights is None else objective.weights
        means = matrix.sums(weights[None])[0] / objective.count
        owner = np.repeat(np.arange(-1, len(groups)), [1, *(x.loadings.shape[1] for x in groups)])
        directions = np.eye(matrix.width, 1) * np.eye(1, len(owner))
        start = 1
        for columns, loadings in groups:
            own = slice(start, start := start + loadings.shape[1])
            directions[columns, own], directions[0, own] = loadings, -means[columns] @ loadings
        # The inverse square root of the penalty on coefficients that are centred over the classes.
        mixing = (
            np.eye(objective.equations) + (n_slopes > 1) * (np.sqrt(n_slopes + 1) - 1) / n_slopes
        )
        index, tables = family.index(len(owner)), objective.index.positions
        # A parameter that equations share is read from the first of them.
        equations, columns = np.divmod(np.unique(tables, return_index=True)[1], matrix.width)
        basis = index.flat(mixing[equations, :, None] * directions[columns, None])
        basis = basis if index.size <= DENSE_SIZE else sparse.csr_array(basis)
        return cls(objective, basis, owner[index.columns], len(groups))

    @property
    @once
    def plane(self) -> Plane:
        """The unpenalised loss as a function of u."""
        return Plane(self.objective, np.zeros(self.basis.shape[0]), self.basis)

    def intercepts_only(self) -> np.ndarray:
        u, is_intercept = np.zeros(len(self.owner)), self.objective.index.columns == 0
        block = (self.basis @ np.eye(len(u))[:, self.owner < 0])[is_intercept]
        u[self.owner < 0] = np.linalg.solve(block, self.objective.intercepts_only()[is_intercept])
        return u

    def sums(self, values: np.ndarray) -> np.ndarray:
        """(n_groups,) from (n_coordinates,)."""
        return np.bincount(self.owner + 1, values, self.count + 1)[1:]

    def spread(self, values: np.ndarray, for_intercepts: float = 0.0) -> np.ndarray:
        """(n_coordinates,) from (n_groups,)."""
        return np.concatenate([values, [for_intercepts]])[self.owner]
