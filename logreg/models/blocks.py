"""Some consecutive rows of a design matrix, and the products that the solvers need of them.

np.dot is used throughout because, unlike the @ operator, it always lets other threads run.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse


class Block(ABC):
    def __init__(self, rows: slice) -> None:
        self.rows, self.size = rows, rows.stop - rows.start

    def of(self, values: np.ndarray | None) -> np.ndarray | None:
        """This block's share of a value for each row."""
        return None if values is None else values[..., self.rows]

    @abstractmethod
    def times(self, theta: np.ndarray) -> np.ndarray:
        """Xθ for each row of `theta`."""

    @abstractmethod
    def sums(self, values: np.ndarray) -> np.ndarray:
        """Xᵀv for each row of `values`."""

    @abstractmethod
    def squares(self, weights: np.ndarray) -> np.ndarray:
        """The weighted sum of squares of each column."""

    @abstractmethod
    def gram(self, weights: np.ndarray | None) -> np.ndarray:
        """XᵀWX, for weights that are not negative."""

    @abstractmethod
    def quadratic(self, symmetric: np.ndarray) -> np.ndarray:
        """xᵀAx for each row x."""

    @abstractmethod
    def dense(self) -> np.ndarray:
        """Every column written out, (columns, rows)."""


class DenseBlock(Block):
    """Every column written out. For a small table, fewer calls matter more than fewer cells."""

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
    """A coded block stores the ones, then all numbers, then all levels, used or not."""

    places: np.ndarray | None  # Where each column of the matrix is, unless all are, in order.
    split: int  # Where the levels begin.
    starts: tuple[int, ...]  # Where each category's levels begin among them, and where they end.
    centres: np.ndarray | None  # What is still to be subtracted from each stored column,
    scales: np.ndarray | None  # and what it is then to be divided by.

    @property
    def width(self) -> int:
        return self.split + self.starts[-1]


class Levels(NamedTuple):
    """The 0/1 columns of the categories, as a sparse matrix and as its transpose."""

    matrix: sparse.csr_array
    transposed: sparse.csc_array

    @classmethod
    def of(cls, codes: np.ndarray, count: int, ones: np.ndarray, ends: np.ndarray) -> "Levels":
        """`codes` is (rows, categories). `ones` and `ends` are shared by all blocks."""
        parts = (ones[: codes.size], codes.ravel(), ends[: len(codes) + 1])
        matrix, transposed = (
            sparse.csr_array((len(codes), count)),
            sparse.csc_array((count, len(codes))),
        )
        for own in (matrix, transposed):  # The constructor would copy these views.
            own.data, own.indices, own.indptr = parts
        return cls(matrix, transposed)


class CodedBlock(Block):
    """Numbers as a dense array, and categories as codes."""

    def __init__(
        self, rows: slice, numbers: np.ndarray, levels: Levels | None, storage: Storage
    ) -> None:
        super().__init__(rows)
        self._numbers, self._levels, self._storage = numbers, levels, storage
        self._split = storage.split

    def _spread(self, theta: np.ndarray) -> np.ndarray:
        """Coefficients of the matrix's columns, as coefficients of the stored ones."""
        places, _, _, centres, scales = self._storage
        if places is not None:
            theta, given = np.zeros((len(theta), self._storage.width)), theta
            theta[:, places] = given
        if centres is not None:
            theta = theta / scales
            theta[:, 0] -= np.dot(theta, centres)
        return theta

    def _picked(self, sums: np.ndarray) -> np.ndarray:
        """Sums of the stored columns, as sums of the matrix's."""
        places, _, _, centres, scales = self._storage
        if centres is not None:
            sums = (sums - sums[:, :1] * centres) / scales
        return sums if places is None else sums.take(places, axis=1)

    def times(self, theta: np.ndarray) -> np.ndarray:
        theta = self._spread(theta)
        result = np.dot(theta[:, 1 : self._split], self._numbers)
        result += theta[:, :1]
        if self._levels is not None:
            result += (self._levels.matrix @ theta[:, self._split :].T).T
        return result

    def _stored_sums(self, values: np.ndarray) -> np.ndarray:
        result = np.empty((len(values), self._storage.width))
        result[:, 0] = values.sum(axis=1)
        result[:, 1 : self._split] = np.dot(values, self._numbers.T)
        if self._levels is not None:
            result[:, self._split :] = (self._levels.transposed @ values.T).T
        return result

    def sums(self, values: np.ndarray) -> np.ndarray:
        return self._picked(self._stored_sums(values))

    def squares(self, weights: np.ndarray) -> np.ndarray:
        places, split, _, centres, scales = self._storage
        result = self._stored_sums(weights[None])[0]
        numbers = self._numbers
        if centres is not None and scales is not None:
            numbers = (numbers - centres[1:split, None]) / scales[1:split, None]
        result[1:split] = np.dot(np.square(numbers), weights)
        return result if places is None else result[places]

    def gram(self, weights: np.ndarray | None) -> np.ndarray:
        root = np.ones(self.size) if weights is None else np.sqrt(weights)
        scaled = self._numbers if weights is None else self._numbers * root
        split, result = self._split, np.zeros((self._storage.width,) * 2)
        result[0, 0] = np.dot(root, root)
        result[0, 1:split] = result[1:split, 0] = np.dot(scaled, root)
        result[1:split, 1:split] = np.dot(scaled, scaled.T)
        if self._levels is not None:
            weighted = np.empty((self.size, split))
            np.multiply(root, root, out=weighted[:, 0])
            np.multiply(scaled, root, out=weighted[:, 1:].T)
            result[split:, :split] = self._levels.transposed @ weighted
            result[:split, split:] = result[split:, :split].T
            crossed = result[split:, split:]
            for one, other, cells in self._pairs(self._levels):
                table = crossed[one, other]
                table[:] = np.bincount(cells, weights, table.size).reshape(table.shape)
                crossed[other, one] = table.T
            np.fill_diagonal(crossed, result[split:, 0])
        return self._picked(self._picked(result).T)

    def _pairs(self, levels: Levels) -> Iterable[tuple[slice, slice, np.ndarray]]:
        """For each pair of categories, their columns and each row's cell in their table."""
        starts = self._storage.starts
        by_row = levels.matrix.indices.reshape(self.size, -1)
        codes = np.subtract(by_row.T, np.array(starts[:-1], np.int32)[:, None], order="C")
        spans = [slice(*ends) for ends in pairwise(starts)]
        for (one, first), (other, second) in combinations(zip(spans, codes, strict=True), 2):
            cells = first * (other.stop - other.start)
            cells += second
            yield one, other, cells

    def quadratic(self, symmetric: np.ndarray) -> np.ndarray:
        form, split = self._spread(self._spread(symmetric).T), self._split
        pulled = np.dot(form[1:split, 1:split], self._numbers)
        pulled += 2 * form[1:split, :1]
        result = np.full(self.size, form[0, 0])
        if self._levels is not None:
            pulled += (self._levels.matrix @ (2 * form[split:, 1:split])).T
            result += self._levels.matrix @ (2 * form[split:, 0] + form.diagonal()[split:])
            for one, other, cells in self._pairs(self._levels):
                result += (2 * form[split:, split:][one, other]).take(cells)
        return result + np.einsum("ji,ji->i", pulled, self._numbers)

    def dense(self) -> np.ndarray:
        stored = np.empty((self._storage.width, self.size))
        stored[0], stored[1 : self._split] = 1, self._numbers
        if self._levels is not None:
            stored[self._split :] = self._levels.transposed.toarray()
        places, split, _, centres, scales = self._storage
        if centres is not None and scales is not None:
            stored[:split] -= centres[:split, None]
            stored[:split] /= scales[:split, None]
        return stored if places is None else stored[places]
