"""The columns S of a design matrix that are mostly zero, and their products with each other."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, combinations, pairwise, starmap
from math import prod
from typing import Self

import numpy as np
from scipy import sparse

from logreg.memo import once

DENSE_PRODUCT_CELLS = 2**20
ROWS_PER_CELL = 16  # With fewer, crossing categories costs more than it saves.


class SparseColumns(ABC):
    @property
    @abstractmethod
    def width(self) -> int: ...

    @property
    @abstractmethod
    def entries_per_row(self) -> int: ...

    @abstractmethod
    def take(self, rows: slice | np.ndarray) -> Self: ...

    @abstractmethod
    def times(self, coefficients: np.ndarray) -> np.ndarray:
        """SA, (rows, ...), for `coefficients` of (columns, ...)."""

    @abstractmethod
    def sums(self, values: np.ndarray) -> np.ndarray:
        """SᵀV, (columns, ...), for `values` of (rows, ...)."""

    @abstractmethod
    def squares(self, weights: np.ndarray) -> np.ndarray:
        """The diagonal of SᵀWS, (columns,)."""

    @abstractmethod
    def gram(self, weights: np.ndarray, sums: np.ndarray) -> np.ndarray:
        """SᵀWS, (columns, columns), where `sums` is Sᵀw."""

    @abstractmethod
    def quadratic(self, form: np.ndarray) -> np.ndarray:
        """sᵀAs for each row s, (rows,)."""

    @abstractmethod
    def write(self, out: np.ndarray) -> None:
        """Sᵀ in full, into (columns, rows)."""

    @once
    def block(self, start: int, stop: int) -> Self:
        """These rows. Every pass asks for the same ones."""
        return self.take(slice(start, stop))


@dataclass(frozen=True, eq=False)
class SparseNumbers(SparseColumns):
    values: sparse.csr_array  # (rows, columns)

    @property
    def width(self) -> int:
        return self.values.shape[1]

    @property
    def entries_per_row(self) -> int:
        return self.values.nnz // max(self.values.shape[0], 1) + 1

    def take(self, rows: slice | np.ndarray) -> Self:
        return type(self)(self.values[rows])

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        return self.values @ coefficients

    def sums(self, values: np.ndarray) -> np.ndarray:
        return self._transposed() @ values

    def squares(self, weights: np.ndarray) -> np.ndarray:
        return self._transposed().power(2) @ weights

    def gram(self, weights: np.ndarray, sums: np.ndarray) -> np.ndarray:
        columns = self._by_column()
        entries = columns.data * weights.take(columns.indices), columns.indices, columns.indptr
        return (sparse.csr_array(entries, shape=columns.shape) @ self.values).toarray()

    def quadratic(self, form: np.ndarray) -> np.ndarray:
        """SA is dense, so it is made a few rows at a time."""
        form, size = np.ascontiguousarray(form), DENSE_PRODUCT_CELLS // self.width
        chunks = (self.values[at : at + size] for at in range(0, self.values.shape[0] or 1, size))
        return np.concatenate([chunk.multiply(chunk @ form).sum(axis=1) for chunk in chunks])

    def write(self, out: np.ndarray) -> None:
        self._transposed().toarray(out=out)

    @once
    def _transposed(self) -> sparse.csc_array:
        return self.values.T

    @once
    def _by_column(self) -> sparse.csr_array:
        return self._transposed().tocsr()


@dataclass(frozen=True, eq=False)
class Indicators(SparseColumns):
    """The 0/1 columns of categories, whose products are counts.

    A product takes a step for each category of each row. So where the rows are many, neighbouring
    categories are crossed into one, whose levels are the cells of their table.
    """

    codes: np.ndarray  # (categories, rows)
    levels: tuple[int, ...]  # Of each category.

    @property
    def width(self) -> int:
        return sum(self.levels)

    @property
    def entries_per_row(self) -> int:
        return len(self.levels)

    def take(self, rows: slice | np.ndarray) -> Self:
        codes = self.codes[:, rows] if isinstance(rows, slice) else self.codes.take(rows, axis=1)
        return type(self)(codes, self.levels)

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        for factor in reversed(self._factors()):
            coefficients = factor.times(coefficients)
        return coefficients

    def sums(self, values: np.ndarray) -> np.ndarray:
        for factor in self._factors():
            values = factor.sums(values)
        return values

    def squares(self, weights: np.ndarray) -> np.ndarray:
        return self.sums(weights)

    def gram(self, weights: np.ndarray, sums: np.ndarray) -> np.ndarray:
        result = np.diag(sums)
        for first, second, cells in self._cross_tables():
            table = result[first, second]
            table[:] = np.bincount(cells, weights, table.size).reshape(table.shape)
            result[second, first] = table.T
        return result

    def quadratic(self, form: np.ndarray) -> np.ndarray:
        result = self.times(form.diagonal())
        for first, second, cells in self._cross_tables():
            result += (2 * form[first, second]).take(cells)
        return result

    def write(self, out: np.ndarray) -> None:
        out[:] = 0
        np.put_along_axis(out, self.codes + _starts(self.levels)[:, None], 1, axis=0)

    def _cross_tables(self) -> Iterator[tuple[slice, slice, np.ndarray]]:
        """For each pair of categories: their columns, and each row's cell in their table."""
        spans = starmap(slice, pairwise(accumulate(self.levels, initial=0)))
        categories = zip(spans, self.codes.astype(np.int32), strict=True)
        for (first, first_codes), (second, second_codes) in combinations(categories, 2):
            yield first, second, first_codes * (second.stop - second.start) + second_codes

    @once
    def _factors(self) -> list[SparseNumbers]:
        """Whose product is S: the rows' cells, and then the cells' levels if any are crossed."""
        most_cells = self.codes.shape[1] // ROWS_PER_CELL
        cells, shapes = [self.codes[0]], [self.levels[:1]]
        for codes, levels in zip(self.codes[1:], self.levels[1:], strict=True):
            if prod(shapes[-1]) * levels <= most_cells:
                cells[-1], shapes[-1] = cells[-1] * np.int32(levels) + codes, (*shapes[-1], levels)
            else:
                cells.append(codes)
                shapes.append((levels,))
        of_rows = _ones_at(cells, list(map(prod, shapes)))
        return [of_rows] if len(shapes) == len(self.levels) else [of_rows, _cells(tuple(shapes))]


def _starts(levels: Sequence[int]) -> np.ndarray:
    return np.array([*accumulate(levels[:-1], initial=0)], np.int32)


def _ones_at(codes: Sequence[np.ndarray] | np.ndarray, levels: Sequence[int]) -> SparseNumbers:
    """The 0/1 columns of categories with these codes."""
    columns = np.empty((len(codes[0]), len(levels)), np.int32)
    for index, start in enumerate(_starts(levels)):
        np.add(codes[index], start, out=columns[:, index], casting="unsafe")
    ones, row_starts = _pattern(*columns.shape)
    shape = (len(columns), sum(levels))
    return SparseNumbers(sparse.csr_array((ones, columns.ravel(), row_starts), shape=shape))


@lru_cache(maxsize=4)
def _cells(shapes: tuple[tuple[int, ...], ...]) -> SparseNumbers:
    """A row for each cell of each of these tables, and a column for each level."""
    tables = [_ones_at(np.indices(x).reshape(len(x), -1), x).values for x in shapes]
    return SparseNumbers(sparse.block_diag(tables, "csr"))


@lru_cache(maxsize=2)
def _pattern(rows: int, categories: int) -> tuple[np.ndarray, np.ndarray]:
    """CSR's values and row starts. Blocks share them, since they take more room than the codes."""
    return np.ones(rows * categories), np.arange(rows + 1, dtype=np.int32) * categories
