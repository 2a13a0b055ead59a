"""The design matrix X: a column of ones, numbers, categories as integer codes, and sparse columns.

A large one is never built whole: work goes through cache-sized blocks of rows. Dense arrays are
transposed: numbers are (columns, rows), and linear predictors (outputs, rows).
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import accumulate, chain, compress, pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from scipy import sparse

from logreg.memo import copy_without_results, latest
from logreg.models.row_blocks import Block, DenseBlock, MixedBlock, Storage
from logreg.models.sparse_columns import Indicators, SparseColumns, SparseNumbers
from logreg.parallel import MOST_THREADS, each
from logreg.progress import checkpoint

Result = TypeVar("Result")

BLOCK_CELLS, MIN_BLOCK_ROWS, MAX_BLOCK_ROWS = 2**20, 2048, 65536
DENSE_CELLS = 2**17  # Up to here, a matrix is written out once and kept.
DENSE_SHARE = 1 / 4  # Columns with this share of nonzero entries are faster dense than sparse.
KEPT_CELLS = 2**22  # Up to here, blocks are put together once and kept.
# So many numbers, each with at most this share of nonzero entries, are stored as sparse columns.
MANY_EMPTY, EMPTY_SHARE = 32, 1 / 16
AS_IT_IS = (0.0, 1.0)  # A centre and a scale.


class Factor(NamedTuple):
    """A category: a 0/1 column for each of `levels` codes."""

    codes: np.ndarray  # (rows,)
    levels: int


class Scaled(NamedTuple):
    """(values − centre) / scale, without a copy: it is applied to θ and to the sums instead.

    That would lose digits if the centre is `far` from zero, so then each block subtracts it.
    """

    values: np.ndarray  # (columns, rows)
    centre: np.ndarray | float = 0.0  # (columns, 1) only if `far`
    scale: float = 1.0
    far: bool = False


class Sparse(NamedTuple):
    """values − centres. Only the columns that are centred, or far from empty, are made dense."""

    values: sparse.csr_array  # (rows, columns)
    centres: np.ndarray  # (columns,)


Part = np.ndarray | Scaled | Factor | Sparse
Stored: TypeAlias = Scaled | Factor | sparse.csr_array
# A part's dense columns, its sparse ones, and whether each of its columns is sparse.
Divided = tuple[list[Scaled], list[Stored], list[bool]]


def variances(
    sums: np.ndarray, squares: np.ndarray, is_level: np.ndarray | bool = False
) -> np.ndarray:
    """Of columns with these sums, the first being the number of rows; 1 for a level or constant."""
    variance = squares / sums[0] - (sums / sums[0]) ** 2
    return np.where(is_level | (variance <= 1e-13 * squares / sums[0]), 1.0, variance)


def _divided(part: Part) -> Divided:
    if isinstance(part, Factor):
        if part.levels * DENSE_SHARE > 1:
            return [], [part], [True] * part.levels
        columns = [Scaled((part.codes == code)[None]) for code in range(part.levels)]
        return columns, [], [False] * part.levels
    if isinstance(part, Sparse):
        rows, width = part.values.shape
        counts = np.bincount(part.values.indices, minlength=width)
        is_dense = (counts >= DENSE_SHARE * rows) | (part.centres != 0)
        centres = part.centres[is_dense, None]
        dense = Scaled(part.values[:, is_dense].toarray().T)
        if centres.any():
            dense = dense._replace(centre=centres, far=True)
        return [dense], [] if is_dense.all() else [part.values[:, ~is_dense]], (~is_dense).tolist()
    scaled = part if isinstance(part, Scaled) else Scaled(part)
    return [scaled], [], [False] * len(scaled.values)


def _is_mostly_zero(numbers: Scaled) -> bool:
    """Of a single column, by a sample of it."""
    if numbers.far or len(numbers.values) != 1:
        return False
    sample = numbers.values[0, :: numbers.values.shape[1] // 1000 + 1]
    return bool(np.count_nonzero(sample) < EMPTY_SHARE * len(sample))


def _without_zeros(parts: list[Divided]) -> list[Divided]:
    """With the mostly zero columns among the sparse ones, if they are many."""

    def moved(numbers: list[Scaled], others: list[Stored], flags: list[bool]) -> Divided:
        if others or not any(empty := list(map(_is_mostly_zero, numbers))):
            return numbers, others, flags
        dense = [x for x, is_empty in zip(numbers, empty, strict=True) if not is_empty]
        return dense, list(compress(numbers, empty)), empty

    thinned = [moved(*part) for part in parts]
    return thinned if sum(len(others) for _, others, _ in thinned) >= MANY_EMPTY else parts


def _entries(part: Stored) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, columns and values of a part's nonzero entries."""
    if isinstance(part, Factor):
        return np.arange(len(part.codes)), part.codes.astype(np.intp), np.ones(len(part.codes))
    if isinstance(part, Scaled):
        rows = np.flatnonzero(part.values[0] != 0)
        return rows, np.zeros_like(rows), part.values[0, rows]
    entries = part.tocoo()
    return entries.row, entries.col, entries.data


def _stored_width(part: Stored) -> int:
    if isinstance(part, Scaled):
        return len(part.values)
    return part.levels if isinstance(part, Factor) else part.shape[1]


def _side_by_side(parts: Sequence[Stored], n_rows: int) -> SparseColumns:
    if len(factors := [part for part in parts if isinstance(part, Factor)]) == len(parts):
        codes, levels = zip(*factors, strict=True)
        return Indicators(np.array(codes, np.min_scalar_type(-max(levels))), levels)
    if len(parts) == 1 and isinstance(parts[0], sparse.csr_array):
        return SparseNumbers(parts[0].astype(float, copy=False))
    *starts, width = accumulate(map(_stored_width, parts), initial=0)
    rows, columns, values = zip(*map(_entries, parts), strict=True)
    cells = np.concatenate(rows), np.concatenate([*map(np.add, columns, starts)])
    entries = np.concatenate(values, dtype=float)
    return SparseNumbers(sparse.csr_array((entries, cells), shape=(n_rows, width)))


def _deferred(parts: Sequence[Stored]) -> list[tuple[Any, float]]:
    """For each stored column, what is still to be subtracted from it, and then to divide it."""
    pairs: list[tuple[Any, float]] = []
    for x in parts:
        pair = (0.0 if x.far else x.centre, x.scale) if isinstance(x, Scaled) else AS_IT_IS
        pairs += [pair] * _stored_width(x)
    return pairs


def written_out(part: Part) -> np.ndarray:
    """(columns, rows), without the cost of planning a matrix."""
    if isinstance(part, Factor):
        return part.codes == np.arange(part.levels)[:, None]
    if isinstance(part, Sparse):
        return (part.values.toarray() - part.centres).T
    return (part.values - part.centre) / part.scale if isinstance(part, Scaled) else part


def _taken(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`take` is the fastest, but would first copy an array that is not stored row by row."""
    return values.T.take(rows, axis=0).T if values.flags.f_contiguous else values[:, rows]


def _block_rows(rows: int, cells_per_row: int) -> int:
    """Smaller blocks spend their time queuing for the interpreter; larger ones leave the cache,
    which the threads share. Their number divides evenly among the threads."""
    if rows * cells_per_row <= BLOCK_CELLS:
        return max(rows, 1)
    count = max(rows * cells_per_row / BLOCK_CELLS, rows / MAX_BLOCK_ROWS, MOST_THREADS)
    return max(rows // (MOST_THREADS * round(count / MOST_THREADS)) + 1, MIN_BLOCK_ROWS)


def _summed(results: Iterable[Sequence[Any]]) -> Sequence[Any]:
    return reduce(lambda so_far, more: list(map(operator.add, so_far, more)), results)


class Matrix:
    """Column 0 is the intercept; the parts' columns follow in order.

    `owner`, (columns,), is the index of each column's part, or −1 for the intercept. `is_level`,
    (columns,), marks the columns of factors.
    """

    def __init__(self, parts: Sequence[Part], rows: int) -> None:
        self.rows = rows
        self._numbers: list[Scaled] = []
        sparse_parts: list[Stored] = []
        owner, is_level, is_sparse = [-1], [False], [False]
        divided = list(map(_divided, parts))
        if len(parts) >= MANY_EMPTY:
            divided = _without_zeros(divided)
        for index, (numbers, sparse_columns, flags) in enumerate(divided):
            self._numbers += numbers
            sparse_parts += sparse_columns
            owner += [index] * len(flags)
            is_level += [isinstance(parts[index], Factor)] * len(flags)
            is_sparse += flags
        self.owner, self.is_level = np.array(owner), np.array(is_level)
        self._sparse = _side_by_side(sparse_parts, rows) if sparse_parts else None
        self._sparse_deferred = _deferred(sparse_parts)
        self._plan(np.array(is_sparse).argsort(kind="stable").argsort())

    def _plan(self, positions: np.ndarray) -> None:
        """Describe the stored columns, among which the matrix's have `positions`; cut the rows."""
        self.width = len(positions)
        deferred = [AS_IT_IS, *_deferred(self._numbers), *self._sparse_deferred]
        dense_width = len(deferred) - len(self._sparse_deferred)
        centres, scales = (None, None) if {*deferred} == {AS_IT_IS} else np.array(deferred).T.copy()
        self._storage = Storage(positions, dense_width, len(deferred), centres, scales)
        sparse_cells = self._sparse.entries_per_row if self._sparse else 0
        size = _block_rows(self.rows, dense_width + sparse_cells)
        firsts = range(0, self.rows or 1, size)  # No rows make one empty block.
        self._slices = [slice(first, min(first + size, self.rows)) for first in firsts]
        self._blocks: dict[int, Block] = {}

    def select(self, columns: np.ndarray) -> "Matrix":
        """Only these columns, of which the intercept is the first."""
        if len(columns) == self.width:
            return self
        return self._with_only(np.asarray(columns, np.intp).tobytes())

    @latest
    def _with_only(self, packed: bytes) -> "Matrix":
        """It is kept, with its blocks, since every fold asks for the same columns."""
        columns = np.frombuffer(packed, np.intp)
        chosen = copy_without_results(self)
        chosen.owner, chosen.is_level = self.owner[columns], self.is_level[columns]
        positions = self._storage.positions[columns]
        # A dense part stays whole, and uncopied, if any of its columns is chosen.
        stays = np.zeros(self._storage.width, bool)
        stays[positions] = stays[self._storage.dense_width :] = True
        widths, dense = [len(x.values) for x in self._numbers], slice(1, self._storage.dense_width)
        parts = np.arange(len(widths)).repeat(widths)
        is_used = np.bincount(parts, stays[dense], len(widths)) > 0
        chosen._numbers, stays[dense] = list(compress(self._numbers, is_used)), is_used[parts]
        chosen._plan((np.cumsum(stays) - 1)[positions])
        return chosen

    def beside(self, numbers: np.ndarray, owner: np.ndarray | int) -> "Matrix":
        """With these columns, (columns, rows), after its own."""
        wider, added = copy_without_results(self), np.arange(len(numbers))
        wider._numbers = [*self._numbers, Scaled(numbers)]
        wider.owner = np.append(self.owner, np.broadcast_to(owner, len(added)))
        wider.is_level = np.pad(self.is_level, (0, len(added)))
        positions, split = self._storage.positions, self._storage.dense_width
        wider._plan(np.append(positions + len(added) * (positions >= split), split + added))
        return wider

    def take(self, rows: np.ndarray) -> "Matrix":
        """Only these rows, copied."""
        chosen = copy_without_results(self)
        chosen.rows = len(rows)
        chosen._numbers = [
            part._replace(values=_taken(part.values, rows)) for part in self._numbers
        ]
        chosen._sparse = self._sparse and self._sparse.take(rows)
        chosen._plan(self._storage.positions)
        return chosen

    def _block(self, rows: slice) -> MixedBlock:
        parts = [x[:, rows] - centre if far else x[:, rows] for x, centre, _, far in self._numbers]
        if len(parts) == 1 and parts[0].flags.forc:  # Contiguous, so BLAS can read it in place.
            numbers = parts[0].astype(float, copy=False)
        else:
            numbers = np.concatenate(parts or [np.empty((0, rows.stop - rows.start))], dtype=float)
        sparse_columns = self._sparse and self._sparse.block(rows.start, rows.stop)
        return MixedBlock(rows, numbers, sparse_columns, self._storage)

    def _kept_block(self, rows: slice) -> Block:
        if (block := self._blocks.get(rows.start)) is None:
            block = self._block(rows)
            if self.rows * self.width <= DENSE_CELLS and len(self._slices) == 1:
                block = DenseBlock(block.dense())
            if len(self._slices) == 1 or self.rows * self._storage.dense_width <= KEPT_CELLS:
                self._blocks[rows.start] = block
        return block

    def _by_runs(
        self, work: Callable[[Block], Any], gather: Callable[[Iterable[Any]], Result]
    ) -> Iterable[Result]:
        """Gather the results of each run of blocks, since to hand a thread each block costs more.

        The runs, and so the rounding, are the same on any number of cores.
        """
        count = min(len(self._slices), MOST_THREADS)
        ends = [len(self._slices) * at // count for at in range(count + 1)]
        runs = [self._slices[first:last] for first, last in pairwise(ends)]
        return each(lambda run: gather(work(self._kept_block(rows)) for rows in run), runs)

    def map(self, work: Callable[[Block], Result]) -> list[Result]:
        if len(self._slices) > 1:
            return list(chain.from_iterable(self._by_runs(work, list)))
        checkpoint()
        return [work(self._kept_block(self._slices[0]))]

    def total(self, work: Callable[[Block], tuple[Any, ...]]) -> Sequence[Any]:
        """Sum over the blocks each of the things that `work` returns."""
        return _summed(self._by_runs(work, _summed)) if self._slices[1:] else self.map(work)[0]

    def joined(self, work: Callable[[Block], np.ndarray]) -> np.ndarray:
        """The blocks' results, each (..., its rows), as one array (..., rows)."""
        results = self.map(work)
        return results[0] if len(results) == 1 else np.concatenate(results, axis=-1)

    def times(self, theta: np.ndarray) -> np.ndarray:
        return self.joined(lambda block: block.times(theta))

    def sums(self, values: np.ndarray) -> np.ndarray:
        return self.total(lambda block: (block.sums(values[:, block.rows]),))[0]

    def gram(self, weights: np.ndarray | None = None) -> np.ndarray:
        return self.total(lambda block: (block.gram(block.of(weights)),))[0]

    def quadratic(self, symmetric: np.ndarray) -> np.ndarray:
        return self.joined(lambda block: block.quadratic(symmetric))

    def dense(self) -> np.ndarray:
        """Every column written out, (columns, rows): for a few rows only. It may be no copy."""
        return self.joined(lambda block: block.dense())

    def compressed(self, units: np.ndarray) -> "Matrix":
        """As many columns as rows, on which a plain L2 penalty gives the same predictions as a
        penalty scaled by `units` gives here. It makes a table that is wider than long cheap."""
        scaled = (self.dense() / np.sqrt(units)[:, None])[1:]
        values, vectors = np.linalg.eigh(scaled.T @ scaled)
        nonzero = values > 1e-12 * values[-1]
        return Matrix([(vectors[:, nonzero] * np.sqrt(values[nonzero])).T[::-1].copy()], self.rows)

    def units(self, weights: np.ndarray | None = None) -> np.ndarray:
        """The variance of each number column, and 1 for a level or a constant.

        A penalty multiplied by these is the penalty on standardised columns.
        """

        def moments(block: Block) -> tuple[np.ndarray, np.ndarray]:
            row_weights = np.ones(block.size) if weights is None else weights[block.rows]
            return block.sums(row_weights[None])[0], block.squares(row_weights)

        sums, squares = self.total(moments)
        return variances(sums, squares, self.is_level)
