"""Some consecutive rows of a design matrix, and the products that the solvers need of them.

np.dot is used throughout because, unlike the @ operator, it always lets other threads run.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas

from logreg.models.sparse_columns import SparseColumns


class Block(ABC):
    def __init__(self, rows: slice) -> None:
        self.rows, self.size = rows, rows.stop - rows.start

    def of(self, values: np.ndarray | None) -> np.ndarray | None:
        """This block's rows of `values`, (..., all rows)."""
        return None if values is None else values[..., self.rows]

    def for_many_grams(self) -> "Block":
        return self

    @abstractmethod
    def times(self, theta: np.ndarray) -> np.ndarray:
        """Xθ, (outputs, rows), for `theta` of (outputs, columns)."""

    @abstractmethod
    def sums(self, values: np.ndarray) -> np.ndarray:
        """Xᵀv, (outputs, columns), for `values` of (outputs, rows)."""

    @abstractmethod
    def squares(self, weights: np.ndarray) -> np.ndarray:
        """The weighted sum of squares of each column, (columns,)."""

    @abstractmethod
    def gram(self, weights: np.ndarray | None) -> np.ndarray:
        """XᵀWX, (columns, columns), for weights that are not negative."""

    @abstractmethod
    def quadratic(self, symmetric: np.ndarray) -> np.ndarray:
        """xᵀAx for each row x, (rows,)."""

    @abstractmethod
    def dense(self) -> np.ndarray:
        """Every column written out, (columns, rows)."""


class DenseBlock(Block):
    """Every column written out. For a small table, the number of NumPy calls sets the time."""

    def __init__(self, columns: np.ndarray) -> None:
        super().__init__(slice(0, columns.shape[1]))
        self._columns = columns

    def times(self, theta: np.ndarray) -> np.ndarray:
        return np.dot(theta, self._columns)

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.dot(values, self._columns.T)

    def squares(self, weights: np.ndarray) -> np.ndarray:
        return np.dot(np.square(self._columns), weights)

    def gram(self, weights: np.ndarray | None) -> np.ndarray:
        scaled = self._columns if weights is None else self._columns * np.sqrt(weights)
        return np.dot(scaled, scaled.T)

    def quadratic(self, symmetric: np.ndarray) -> np.ndarray:
        return np.einsum("ji,ji->i", np.dot(symmetric, self._columns), self._columns)

    def dense(self) -> np.ndarray:
        return self._columns


class Storage(NamedTuple):
    """How the matrix's columns follow from the stored ones: the ones, the dense, the sparse."""

    positions: np.ndarray  # (columns,): where each is stored. Some stored columns may be unused.
    dense_width: int  # With the ones.
    width: int
    centres: np.ndarray | None  # (width,): what is still to be subtracted from each stored column,
    scales: np.ndarray | None  # and what it is then to be divided by.

    def stored_coefficients(self, theta: np.ndarray) -> np.ndarray:
        """(outputs, width) from (outputs, columns), with the same linear predictors."""
        stored = np.zeros((len(theta), self.width))
        stored[:, self.positions] = theta
        if self.centres is not None and self.scales is not None:
            stored /= self.scales
            stored[:, 0] -= np.dot(stored, self.centres)
        return stored

    def column_sums(self, stored: np.ndarray) -> np.ndarray:
        """(outputs, columns) from the sums of the stored columns, (outputs, width)."""
        if self.centres is not None:
            stored = (stored - stored[:, :1] * self.centres) / self.scales
        return stored.take(self.positions, axis=1)

    def column_products(self, stored: np.ndarray) -> np.ndarray:
        """(columns, columns) from the stored columns' Gram matrix, which it may overwrite."""
        positions = self.positions
        if len(positions) < self.width or (np.diff(positions) < 0).any():
            stored = stored.take(positions, axis=0).take(positions, axis=1)
        if self.centres is None or self.scales is None:
            return stored
        centres, factors = self.centres[positions], 1 / self.scales[positions]
        # Centring takes off c·sᵀ + s·cᵀ − n·c·cᵀ, where s are the sums: one update of rank two.
        pair = np.array([centres, stored[0] - stored[0, 0] / 2 * centres])
        stored = blas.dgemm(-1, pair, pair[::-1], 1, stored.T, trans_a=True, overwrite_c=True).T
        stored *= factors
        stored *= factors[:, None]
        return stored

    def standardised(self, numbers: np.ndarray) -> np.ndarray:
        """The dense numbers, (columns, rows), centred and scaled."""
        if self.centres is None or self.scales is None:
            return numbers
        span = slice(1, self.dense_width)
        return (numbers - self.centres[span, None]) / self.scales[span, None]


class MixedBlock(Block):
    """Dense `numbers`, (columns, rows), beside columns that stay sparse."""

    def __init__(
        self,
        rows: slice,
        numbers: np.ndarray,
        sparse: SparseColumns | None,
        storage: Storage,
    ) -> None:
        super().__init__(rows)
        self._numbers, self._sparse, self._storage = numbers, sparse, storage
        self._split = storage.dense_width

    def for_many_grams(self) -> Block:
        """Columns that are written out are twice as quick to weight as rows read in place."""
        return DenseBlock(self.dense()) if self._sparse is None else self

    def times(self, theta: np.ndarray) -> np.ndarray:
        theta = self._storage.stored_coefficients(theta)
        result = np.dot(theta[:, 1 : self._split], self._numbers)
        result += theta[:, :1]
        if self._sparse is not None:
            result += self._sparse.times(theta[:, self._split :].T).T
        return result

    def sums(self, values: np.ndarray) -> np.ndarray:
        result = np.empty((len(values), self._storage.width))
        result[:, 0] = values.sum(axis=1)
        result[:, 1 : self._split] = np.dot(values, self._numbers.T)
        if self._sparse is not None:
            result[:, self._split :] = self._sparse.sums(values.T).T
        return self._storage.column_sums(result)

    def squares(self, weights: np.ndarray) -> np.ndarray:
        numbers = self._storage.standardised(self._numbers)
        result = np.empty(self._storage.width)
        result[0], result[1 : self._split] = weights.sum(), np.dot(np.square(numbers), weights)
        if self._sparse is not None:
            result[self._split :] = squares = self._sparse.squares(weights)
            if self._storage.centres is not None and self._storage.scales is not None:
                centres, sums = self._storage.centres[self._split :], self._sparse.sums(weights)
                squares = squares - centres * (2 * sums - centres * result[0])
                result[self._split :] = squares / self._storage.scales[self._split :] ** 2
        return result[self._storage.positions]

    def gram(self, weights: np.ndarray | None) -> np.ndarray:
        root = np.ones(self.size) if weights is None else np.sqrt(weights)
        scaled = self._numbers if weights is None else self._numbers * root
        split, result = self._split, np.empty((self._storage.width,) * 2)
        result[0, 0] = np.dot(root, root)
        result[0, 1:split] = result[1:split, 0] = np.dot(scaled, root)
        result[1:split, 1:split] = np.dot(scaled, scaled.T)
        if self._sparse is not None:
            if weights is not None:
                scaled *= root
            weights = root if weights is None else weights
            result[split:, 0] = self._sparse.sums(weights)
            result[split:, 1:split] = self._sparse.sums(np.ascontiguousarray(scaled.T))
            result[:split, split:] = result[split:, :split].T
            result[split:, split:] = self._sparse.gram(weights, result[split:, 0])
        return self._storage.column_products(result)

    def quadratic(self, symmetric: np.ndarray) -> np.ndarray:
        to_stored, split = self._storage.stored_coefficients, self._split
        form = to_stored(to_stored(symmetric).T)
        multipliers = np.dot(form[1:split, 1:split], self._numbers)  # Of each dense number.
        multipliers += 2 * form[1:split, :1]
        result = np.full(self.size, form[0, 0])
        if self._sparse is not None:
            crossed = self._sparse.times(2 * form[split:, :split]).T
            multipliers += crossed[1:]
            result += crossed[0] + self._sparse.quadratic(form[split:, split:])
        return result + np.einsum("ji,ji->i", multipliers, self._numbers)

    def dense(self) -> np.ndarray:
        stored = np.empty((self._storage.width, self.size))
        stored[0], stored[1 : self._split] = 1, self._numbers
        if self._sparse is not None:
            self._sparse.write(stored[self._split :])
        if self._storage.centres is not None and self._storage.scales is not None:
            stored -= self._storage.centres[:, None]
            stored /= self._storage.scales[:, None]
        return stored[self._storage.positions]
