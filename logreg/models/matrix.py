"""The design matrix X: a column of ones, numbers, and categories kept as integer codes.

It is never built whole. Work goes through cache-sized blocks of rows. Arrays hold one row of the
data in each *column*: numbers are (columns, rows), linear predictors (equations, rows).
"""

import copy
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy import sparse

from logreg.models.parallel import each

Result = TypeVar("Result")

BLOCK_CELLS = 2**19
FEW_LEVELS = 4  # Up to here, 0/1 columns are faster than codes.


class Factor(NamedTuple):
    """A category: a 0/1 column for each of `levels` codes."""

    codes: np.ndarray
    levels: int


Part = np.ndarray | Factor


def variances(sums: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """Of columns with these sums, the first being the number of rows; 1 for a constant column."""
    variance = squares / sums[0] - (sums / sums[0]) ** 2
    return np.where(variance > 1e-13 * squares / sums[0], variance, 1.0)


class Matrix:
    """Column 0 is the intercept; the parts' columns follow in order.

    `centre` is subtracted from the columns of the number parts as they are read.
    """

    def __init__(self, parts: Sequence[Part], rows: int, centre: np.ndarray | None = None) -> None:
        self.rows = rows
        widths = [part.levels if isinstance(part, Factor) else len(part) for part in parts]
        self.owner = np.repeat(np.arange(-1, len(parts)), [1, *widths])
        self.is_level = np.repeat([False, *(isinstance(p, Factor) for p in parts)], [1, *widths])
        self._numbers: list[np.ndarray] = []
        factors: list[Factor] = []
        for part in parts:
            if not isinstance(part, Factor):
                self._numbers.append(part)
            elif part.levels <= FEW_LEVELS:
                self._numbers += [(part.codes == level)[None] for level in range(part.levels)]
            else:
                factors.append(part)
        coded = self.is_level & (np.repeat([1, *widths], [1, *widths]) > FEW_LEVELS)
        # Blocks store the ones, then all numbers, then all codes; this finds a column there.
        self._stored = np.argsort(np.argsort(coded, kind="stable"))
        self._starts = np.cumsum([0, *(factor.levels for factor in factors)])
        self._codes = np.empty((rows, len(factors)), np.int32)
        for index, factor in enumerate(factors):
            np.add(factor.codes, self._starts[index], out=self._codes[:, index], casting="unsafe")
        self._centre = None
        if centre is not None:
            self._centre = np.zeros((np.sum(~coded) - 1, 1))
            self._centre[~self.is_level[~coded][1:], 0] = centre
        self._plan()

    def _plan(self) -> None:
        self.width = len(self._stored)
        self._number_count = sum(map(len, self._numbers))
        self._stored_width = 1 + self._number_count + int(self._starts[-1])
        self._in_order = np.array_equal(self._stored, np.arange(self._stored_width))
        cells = 1 + self._number_count + self._codes.shape[1]
        count = -(-self.rows // int(np.clip(BLOCK_CELLS // cells, 2048, 65536)))
        if count > 1:
            count += count % 2
        size = -(-self.rows // max(count, 1))
        self._slices = [
            slice(at, min(at + size, self.rows)) for at in range(0, self.rows, size or 1)
        ]
        self._whole: Block | None = None

    def select(self, columns: np.ndarray) -> "Matrix":
        """Only these columns, of which the intercept is the first."""
        if len(columns) == self.width:
            return self
        chosen = copy.copy(self)
        chosen.owner, chosen.is_level = self.owner[columns], self.is_level[columns]
        stored = np.zeros(self._stored_width, bool)
        stored[self._stored[columns]] = True
        stored[1 + self._number_count :] = True
        chosen._numbers, at = [], 1
        for numbers in self._numbers:
            if needed := stored[at : at + len(numbers)].any():
                chosen._numbers.append(numbers)
            stored[at : at + len(numbers)] = needed
            at += len(numbers)
        chosen._stored = (np.cumsum(stored) - 1)[self._stored[columns]]
        if self._centre is not None:
            chosen._centre = self._centre[stored[1:at]]
        chosen._plan()
        return chosen

    def take(self, rows: np.ndarray) -> "Matrix":
        """Only these rows, copied."""
        chosen = copy.copy(self)
        chosen.rows, chosen._codes = len(rows), self._codes.take(rows, axis=0)
        chosen._numbers = [
            part.T.take(rows, axis=0).T if part.flags.f_contiguous else part[:, rows]
            for part in self._numbers
        ]
        chosen._plan()
        return chosen

    def map(self, work: Callable[["Block"], Result]) -> Iterable[Result]:
        if len(self._slices) > 1:
            return each(lambda rows: work(Block(self, rows)), self._slices)
        if self._whole is None:
            self._whole = Block(self, slice(0, self.rows))
        return each(work, [self._whole])

    def total(self, work: Callable[["Block"], tuple[Any, ...]]) -> Sequence[Any]:
        """Sum over the blocks each of the things that `work` returns."""
        results = iter(self.map(work))
        sums: Sequence[Any] = next(results)
        for result in results:
            sums = [so_far + more for so_far, more in zip(sums, result, strict=True)]
        return sums

    def joined(self, work: Callable[["Block"], np.ndarray]) -> np.ndarray:
        return np.concatenate(list(self.map(work)), axis=-1)

    def times(self, theta: np.ndarray) -> np.ndarray:
        return self.joined(lambda block: block.times(theta))

    def sums(self, values: np.ndarray) -> np.ndarray:
        return self.total(lambda block: (block.sums(values[:, block.rows]),))[0]

    def gram(self, weights: np.ndarray | None = None) -> np.ndarray:
        return self.total(lambda block: (block.gram(block.of(weights)),))[0]

    def dense(self) -> np.ndarray:
        """Every column written out, (columns, rows): for a few rows only."""
        return self.joined(Block.dense)

    def compressed(self, units: np.ndarray) -> "Matrix":
        """As many columns as rows, on which a plain L2 penalty gives the same predictions as a
        penalty scaled by `units` gives here. It makes a table that is wider than long cheap."""
        scaled = (self.dense() / np.sqrt(units)[:, None])[1:]
        values, vectors = np.linalg.eigh(scaled.T @ scaled)
        real = values > 1e-12 * values[-1]
        return Matrix([(vectors[:, real] * np.sqrt(values[real])).T[::-1].copy()], self.rows)

    def units(self, weights: np.ndarray | None = None) -> np.ndarray:
        """The variance of each number column, and 1 for a level or a constant.

        A penalty multiplied by these is the penalty on standardised columns.
        """
        sums, squares = self.total(lambda block: block.moments(block.of(weights)))
        return np.where(self.is_level, 1.0, variances(sums, squares))


class Block:
    """Some consecutive rows of a matrix, and the products that the solvers need of them."""

    def __init__(self, matrix: Matrix, rows: slice) -> None:
        self.rows, self.size = rows, rows.stop - rows.start
        self._stored, self._in_order = matrix._stored, matrix._in_order
        self._width, self._starts = matrix._stored_width, matrix._starts
        self._split = 1 + matrix._number_count
        parts = [part[:, rows] for part in matrix._numbers] or [np.empty((0, self.size))]
        if matrix._centre is not None:
            self._numbers = (parts[0] if len(parts) == 1 else np.vstack(parts)) - matrix._centre
        elif len(parts) == 1 and parts[0].flags.forc:
            self._numbers = parts[0].astype(float, copy=False)
        else:
            self._numbers = np.concatenate(parts, dtype=float)
        self._codes = matrix._codes[rows]
        self._levels = None
        if count := self._codes.size:
            ends = np.arange(0, count + 1, self._codes.shape[1], dtype=np.int32)
            ones = (np.ones(count), self._codes.ravel(), ends)
            self._levels = sparse.csr_array(ones, shape=(self.size, self._starts[-1]))

    def of(self, values: np.ndarray | None) -> np.ndarray | None:
        """This block's share of a value for each row."""
        return None if values is None else values[..., self.rows]

    def is_finite(self) -> bool:
        flat = self._numbers.ravel("K")
        return bool(np.isfinite(np.dot(flat, flat)))

    def _spread(self, values: np.ndarray) -> np.ndarray:
        if self._in_order:
            return values
        stored = np.zeros((len(values), self._width))
        stored[:, self._stored] = values
        return stored

    # np.dot, unlike the @ operator, always lets other threads run.
    def times(self, theta: np.ndarray) -> np.ndarray:
        """Xθ for each row of `theta`."""
        theta = self._spread(theta)
        result = np.dot(theta[:, 1 : self._split], self._numbers)
        result += theta[:, :1]
        if self._levels is not None:
            result += (self._levels @ theta[:, self._split :].T).T
        return result

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Xᵀv for each row of `values`."""
        result = np.empty((len(values), self._width))
        result[:, 0] = values.sum(axis=1)
        result[:, 1 : self._split] = np.dot(values, self._numbers.T)
        if self._levels is not None:
            result[:, self._split :] = (self._levels.T @ values.T).T
        return result if self._in_order else result[:, self._stored]

    def moments(self, weights: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """The weighted sum of each column, and of its squares."""
        weights = np.ones(self.size) if weights is None else weights
        sums = self.sums(weights[None])
        squares = self._spread(sums).copy()[0]
        squares[1 : self._split] = np.dot(np.square(self._numbers), weights)
        return sums[0], squares[self._stored]

    def gram(self, weights: np.ndarray | None) -> np.ndarray:
        """XᵀWX, for weights that are not negative."""
        root = np.ones(self.size) if weights is None else np.sqrt(weights)
        scaled = self._numbers if weights is None else self._numbers * root
        split, result = self._split, np.zeros((self._width, self._width))
        result[0, 0] = np.dot(root, root)
        result[0, 1:split] = result[1:split, 0] = np.dot(scaled, root)
        result[1:split, 1:split] = np.dot(scaled, scaled.T)
        if self._levels is not None:
            weighted = np.empty((self.size, split))
            np.multiply(root, root, out=weighted[:, 0])
            np.multiply(scaled, root, out=weighted[:, 1:].T)
            result[split:, :split] = self._levels.T @ weighted
            result[:split, split:] = result[split:, :split].T
            result[split:, split:] = self._crossed(weights) + np.diag(result[split:, 0])
        return result if self._in_order else result[np.ix_(self._stored, self._stored)]

    def _pairs(self) -> Iterable[tuple[slice, slice, np.ndarray]]:
        """For each pair of categories, their columns and each row's cell in their table."""
        spans = [slice(*ends) for ends in zip(self._starts, self._starts[1:], strict=False)]
        codes = np.subtract(self._codes.T, self._starts[:-1, None], order="C")
        for (one, first), (other, second) in combinations(zip(spans, codes, strict=True), 2):
            cells = first * (other.stop - other.start)
            cells += second
            yield one, other, cells

    def _crossed(self, weights: np.ndarray | None) -> np.ndarray:
        upper = np.zeros((self._starts[-1], self._starts[-1]))
        for one, other, cells in self._pairs():
            table = upper[one, other]
            table[:] = np.bincount(cells, weights, table.size).reshape(table.shape)
        return upper + upper.T

    def quadratic(self, symmetric: np.ndarray) -> np.ndarray:
        """xᵀAx for each row x."""
        form, split = self._spread(self._spread(symmetric).T), self._split
        pulled = np.dot(form[1:split, 1:split], self._numbers)
        pulled += 2 * form[1:split, :1]
        result = np.full(self.size, form[0, 0])
        if self._levels is not None:
            pulled += (self._levels @ (2 * form[split:, 1:split])).T
            result += self._levels @ (2 * form[split:, 0] + form.diagonal()[split:])
            for one, other, cells in self._pairs():
                result += (2 * form[split:, split:][one, other]).take(cells)
        return result + np.einsum("ji,ji->i", pulled, self._numbers)

    def dense(self) -> np.ndarray:
        levels = [] if self._levels is None else [self._levels.toarray().T]
        return np.vstack([np.ones(self.size), self._numbers, *levels])[self._stored]
