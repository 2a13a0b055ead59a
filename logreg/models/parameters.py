"""Where each equation's coefficient of each design column stands in the flat vector θ."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np


@dataclass(frozen=True, eq=False)
class ParameterIndex:
    """θ begins with the first equation's coefficients, in the order of the columns."""

    positions: np.ndarray  # (n_equations, n_columns). Equations may share a parameter.
    columns: np.ndarray  # (n_parameters,): the design column that each multiplies.

    @property
    def size(self) -> int:
        return len(self.columns)

    def table(self, theta: np.ndarray) -> np.ndarray:
        """θ as (n_equations, n_columns)."""
        return theta.take(self.positions)

    def vector(self, table: np.ndarray) -> np.ndarray:
        """The θ of such a table."""
        theta = np.empty(self.size)
        theta[self.positions] = table
        return theta

    def flat(self, gradients: np.ndarray) -> np.ndarray:
        """Gradients in the table, (..., n_equations, n_columns), as gradients in θ."""
        if self.size == self.positions.size:
            return gradients.reshape(*gradients.shape[:-2], self.size)
        result = np.zeros((*gradients.shape[:-2], self.size))
        for equation, positions in enumerate(self.positions):
            result[..., positions] += gradients[..., equation, :]
        return result

    def in_equations(self, contrasts: np.ndarray, count: int) -> np.ndarray:
        """Contrasts of the columns, (n, n_columns), in each of the first `count` equations."""
        result = np.zeros((count, len(contrasts), self.size))
        for equation, positions in enumerate(self.positions[:count]):
            result[equation][:, positions] = contrasts
        return result.reshape(-1, self.size)


@lru_cache(64)
def separate_slopes(n_equations: int, n_columns: int) -> ParameterIndex:
    positions = np.arange(n_equations * n_columns)
    return ParameterIndex(positions.reshape(n_equations, n_columns), positions % n_columns)


@lru_cache(64)
def shared_slopes(n_equations: int, n_columns: int) -> ParameterIndex:
    """Each later equation adds only an intercept."""
    positions = np.tile(np.arange(n_columns), (n_equations, 1))
    positions[1:, 0] = n_columns + np.arange(n_equations - 1)
    return ParameterIndex(positions, np.pad(np.arange(n_columns), (0, n_equations - 1)))
