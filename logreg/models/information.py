"""The Fisher information XᵀWX of two classes, factorised for any weights of the rows.

No row has two levels of one category, so that category's block is diagonal. Where it has many
levels it is eliminated first, and only the other columns need a Cholesky factor.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse
from scipy.linalg import blas

from logreg.models.algebra import Cholesky
from logreg.models.matrix import DENSE_CELLS, Factor, Matrix
from logreg.models.row_blocks import DenseBlock

FEWEST_LEVELS = 30
MOST_ENTRIES = 2**22  # Of the rows, which elimination writes out once more.
# So few columns are quickest written out, zeros and all, up to so many cells.
FEW_COLUMNS, MOST_CELLS = 64, 2**20


class Information(Cholesky):
    """`extra` is the information of rows that `matrix` lacks."""

    def __init__(
        self, matrix: Matrix | DenseBlock, extra: np.ndarray | None, weights: np.ndarray
    ) -> None:
        self._matrix, gram = matrix, matrix.gram(weights)
        super().__init__(gram if extra is None else gram + extra)

    def spread(self) -> np.ndarray:
        """(rows,): the variance of each row's log-odds."""
        if isinstance(self._matrix, Matrix):
            return self._matrix.quadratic(self.inverse())
        # For few rows, the inverse would cost as much as all the rest.
        rows = blas.dtrsm(1, self.root, self._matrix.dense().T, side=1, lower=True, trans_a=True)
        return np.einsum("ij,ij->i", rows, rows)


def _category(matrix: Matrix, columns: np.ndarray) -> Factor:
    """Of these levels, and a last one for the rows that have none of them."""
    places = np.zeros((1, matrix.width))
    places[0, columns] = np.arange(1, len(columns) + 1)
    codes = np.rint(matrix.times(places)[0]).astype(np.intp) - 1
    return Factor(codes % (len(columns) + 1), len(columns) + 1)


@dataclass(frozen=True, eq=False)
class _Layout:
    """A matrix as one category and the rest."""

    levels: np.ndarray  # The category's columns,
    columns: np.ndarray  # and the others, in the order of `rest`.
    codes: np.ndarray
    rest: Matrix
    # From the rows' weights to the sum of each of the rest's columns in each level, and back.
    to_sums: sparse.csr_array
    to_rows: sparse.csc_array

    @classmethod
    def of(cls, matrix: Matrix, numbers: np.ndarray, categories: list[np.ndarray]) -> "_Layout":
        """Both are columns. The first number is the intercept; the first category is set apart."""
        first, *others = (_category(matrix, columns) for columns in categories)
        values = matrix.times(np.eye(matrix.width)[numbers])
        whole = Matrix([values[1:], *others], matrix.rows)
        ends = len(numbers) + np.cumsum([0, *(x.levels for x in others)])
        real = np.delete(np.arange(whole.width), ends[1:] - 1)

        places = np.vstack(
            [np.tile(np.arange(len(numbers))[:, None], matrix.rows)]
            + [x.codes + start for x, start in zip(others, ends, strict=False)]
        )
        entries = np.vstack([values, np.ones((len(others), matrix.rows))])
        cells = (first.codes * whole.width + places).ravel(), np.indices(places.shape)[1].ravel()
        shape = (first.levels * whole.width, matrix.rows)
        wanted = (np.arange(first.levels - 1)[:, None] * whole.width + real).ravel()
        to_sums = sparse.csr_array((entries.ravel(), cells), shape=shape)[wanted]
        columns = np.concatenate([numbers, *categories[1:]])
        return cls(categories[0], columns, first.codes, whole.select(real), to_sums, to_sums.T)


class _Absorbed(Information):
    """The Cholesky factor is that of the other columns, less their mean in each level."""

    def __init__(self, layout: _Layout, extra: np.ndarray | None, weights: np.ndarray) -> None:
        sums = (layout.to_sums @ weights).reshape(len(layout.levels), -1)
        gram = layout.rest.gram(weights)
        if extra is not None:
            sums += extra[np.ix_(layout.levels, layout.columns)]
            gram += extra[np.ix_(layout.columns, layout.columns)]
        self._layout, self._totals = layout, np.maximum(sums[:, 0], 1e-150)
        self._means = sums / self._totals[:, None]
        Cholesky.__init__(self, gram - np.dot(sums.T, self._means))
        self.singular |= not sums[:, 0].all()

    def log_determinant(self) -> float:
        return super().log_determinant() + float(np.log(self._totals).sum())

    def solve(self, values: np.ndarray) -> np.ndarray:
        levels, columns, result = self._layout.levels, self._layout.columns, np.empty(len(values))
        result[columns] = super().solve(values[columns] - values[levels] @ self._means)
        result[levels] = values[levels] / self._totals - self._means @ result[columns]
        return result

    def spread(self) -> np.ndarray:
        layout, leaning = self._layout, np.dot(self._means, self.inverse())
        of_level = 1 / self._totals + np.einsum("ij,ij->i", leaning, self._means)
        spread = layout.rest.quadratic(self.inverse()) - layout.to_rows @ (2 * leaning).ravel()
        return spread + np.append(of_level, 0).take(layout.codes)


def quickest(matrix: Matrix) -> Matrix | DenseBlock:
    """For many passes over the same rows."""
    most = MOST_CELLS if matrix.width <= FEW_COLUMNS else DENSE_CELLS
    return DenseBlock(matrix.dense()) if matrix.rows * matrix.width <= most else matrix


def information_of(
    matrix: Matrix, extra: np.ndarray | None, columns: Matrix | DenseBlock
) -> Callable[[np.ndarray], Information]:
    """From the rows' weights to their information. `columns` are the `quickest` of `matrix`."""
    sizes = np.bincount(matrix.owner[matrix.is_level], minlength=1)
    parts = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    numbers = np.flatnonzero(~matrix.is_level)
    entries = matrix.rows * (len(numbers) + len(parts))
    if sizes.max() < FEWEST_LEVELS or entries > min(matrix.width**3 / 20, MOST_ENTRIES):
        return partial(Information, columns, extra)
    categories = [np.flatnonzero(matrix.is_level & (matrix.owner == part)) for part in parts]
    return partial(_Absorbed, _Layout.of(matrix, numbers, categories), extra)
