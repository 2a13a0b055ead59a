"""The design matrix X: a column of ones, numbers, and categories kept as integer codes.

A large one is never built whole: work goes through cache-sized blocks of rows. Arrays hold one row
of the data in each *column*: numbers are (columns, rows), linear predictors (equations, rows).
"""

import copy
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

import numpy as np

from logreg.models.blocks import Block, CodedBlock, DenseBlock, Levels, Storage
from logreg.parallel import each
from logreg.progress import checkpoint

Result = TypeVar("Result")

BLOCK_CELLS, FEWEST_ROWS, MOST_ROWS = 2**20, 2048, 65536
DENSE_CELLS = 2**17  # Up to here, a matrix is written out once and kept.
FEW_LEVELS = 4  # Up to here, 0/1 columns are faster than codes.


class Factor(NamedTuple):
    """A category: a 0/1 column for each of `levels` codes."""

    codes: np.ndarray
    levels: int


class Scaled(NamedTuple):
    """(values − centre) / scale, without a copy: it is applied to θ and to the sums instead.

    That would lose digits if the centre is `far` from zero, so then each block subtracts it.
    """

    values: np.ndarray
    centre: np.ndarray | float = 0.0
    scale: float = 1.0
    far: bool = False


Part = np.ndarray | Scaled | Factor


def variances(
    sums: np.ndarray, squares: np.ndarray, is_level: np.ndarray | bool = False
) -> np.ndarray:
    """Of columns with these sums, the first being the number of rows; 1 for a level or constant."""
    variance = squares / sums[0] - (sums / sums[0]) ** 2
    return np.where(is_level | (variance <= 1e-13 * squares / sums[0]), 1.0, variance)


def _taken(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`take` is the fastest, but would first copy an array that is not stored row by row."""
    return values.T.take(rows, axis=0).T if values.flags.f_contiguous else values[:, rows]


def _block_rows(rows: int, cells: int) -> int:
    """Smaller blocks spend their time queuing for the interpreter; larger ones leave the cache."""
    if rows * cells <= BLOCK_CELLS / 4:
        return max(rows, 1)
    # Twelve blocks or more keep the threads' copies well under the size of a large matrix.
    count = 2 if rows * cells <= BLOCK_CELLS else 12
    count = max(count, -(-rows // min(BLOCK_CELLS // cells, MOST_ROWS)))
    return max(-(-rows // (count + count % 2)), FEWEST_ROWS)


class Matrix:
    """Column 0 is the intercept; the parts' columns follow in order."""

    def __init__(self, parts: Sequence[Part], rows: int) -> None:
        self.rows = rows
        self._numbers: list[Scaled] = []
        owner, is_level, coded, factors = [-1], [False], [False], []
        for at, part in enumerate(parts):
            if not isinstance(part, Factor):
                self._numbers.append(part if isinstance(part, Scaled) else Scaled(part))
            elif part.levels <= FEW_LEVELS:
                self._numbers += [Scaled((part.codes == x)[None]) for x in range(part.levels)]
            else:
                factors.append(part)
            width = part.levels if isinstance(part, Factor) else len(self._numbers[-1].values)
            owner += [at] * width
            is_level += [isinstance(part, Factor)] * width
            coded += [isinstance(part, Factor) and width > FEW_LEVELS] * width
        self.owner, self.is_level = np.array(owner), np.array(is_level)
        self._places = np.array(coded).argsort(kind="stable").argsort()
        self._starts = (0, *accumulate(factor.levels for factor in factors))
        self._codes = np.empty((rows, len(factors)), np.int32)
        for at, (factor, start) in enumerate(zip(factors, self._starts, strict=False)):
            np.add(factor.codes, np.int32(start), out=self._codes[:, at], casting="unsafe")
        self._levels: dict[tuple[int, int], Levels] = {}
        self._plan()

    def _plan(self) -> None:
        widths = [len(own.values) for own in self._numbers]
        self.width, split = len(self._places), 1 + sum(widths)
        in_order = self._places.tolist() == list(range(split + self._starts[-1]))
        centres = scales = None
        if any(own.scale != 1 or (not own.far and own.centre) for own in self._numbers):
            pairs = [(0.0 if own.far else own.centre, own.scale) for own in self._numbers]
            centres, scales = np.repeat(
                [(0, 1), *pairs, (0, 1)], [1, *widths, self._starts[-1]], axis=0
            ).T
        self._storage = Storage(
            None if in_order else self._places, split, self._starts, centres, scales
        )
        size = _block_rows(self.rows, split + self._codes.shape[1])
        firsts = range(0, self.rows or 1, size)  # No rows make one empty block.
        self._slices = [slice(at, min(at + size, self.rows)) for at in firsts]
        self._whole: Block | None = None

    def select(self, columns: np.ndarray) -> "Matrix":
        """Only these columns, of which the intercept is the first."""
        if len(columns) == self.width:
            return self
        chosen = copy.copy(self)
        chosen.owner, chosen.is_level = self.owner[columns], self.is_level[columns]
        stored = np.zeros(self._storage.width, bool)
        stored[self._places[columns]] = True
        stored[self._storage.split :] = True
        chosen._numbers, at = [], 1
        for numbers in self._numbers:
            own = stored[at : (at := at + len(numbers.values))]
            own[:] = needed = own.any()
            if needed:
                chosen._numbers.append(numbers)
        chosen._places = (np.cumsum(stored) - 1)[self._places[columns]]
        chosen._plan()
        return chosen

    def take(self, rows: np.ndarray) -> "Matrix":
        """Only these rows, copied."""
        chosen = copy.copy(self)
        chosen.rows, chosen._codes, chosen._levels = len(rows), self._codes.take(rows, axis=0), {}
        chosen._numbers = [own._replace(values=_taken(own.values, rows)) for own in self._numbers]
        chosen._plan()
        return chosen

    def _block(self, rows: slice) -> CodedBlock:
        parts = [x[:, rows] - centre if far else x[:, rows] for x, centre, _, far in self._numbers]
        if len(parts) == 1 and parts[0].flags.forc:
            numbers = parts[0].astype(float, copy=False)
        else:
            numbers = np.concatenate(parts or [np.empty((0, rows.stop - rows.start))], dtype=float)
        return CodedBlock(rows, numbers, self._levels.get((rows.start, rows.stop)), self._storage)

    def _index_levels(self) -> None:
        categories, size = self._codes.shape[1], self._slices[0].stop
        if categories and (0, size) not in self._levels:
            ones, ends = (
                np.ones(size * categories),
                np.arange(size + 1, dtype=np.int32) * categories,
            )
            self._levels.update(
                {
                    (own.start, own.stop): Levels.of(self._codes[own], self._starts[-1], ones, ends)
                    for own in self._slices
                }
            )

    def map(self, work: Callable[[Block], Result]) -> Iterable[Result]:
        if self._whole is None:
            self._index_levels()
            if len(self._slices) > 1:
                return each(lambda rows: work(self._block(rows)), self._slices)
            whole = self._block(self._slices[0])
            self._whole = (
                DenseBlock(whole.dense()) if self.rows * self.width <= DENSE_CELLS else whole
            )
        checkpoint()
        return [work(self._whole)]

    def total(self, work: Callable[[Block], tuple[Any, ...]]) -> Sequence[Any]:
        """Sum over the blocks each of the things that `work` returns."""
        results = iter(self.map(work))
        sums: Sequence[Any] = next(results)
        for result in results:
            sums = [so_far + more for so_far, more in zip(sums, result, strict=True)]
        return sums

    def joined(self, work: Callable[[Block], np.ndarray]) -> np.ndarray:
        return np.concatenate(list(self.map(work)), axis=-1)

    def times(self, theta: np.ndarray) -> np.ndarray:
        return self.joined(lambda block: block.times(theta))

    def sums(self, values: np.ndarray) -> np.ndarray:
        return self.total(lambda block: (block.sums(values[:, block.rows]),))[0]

    def gram(self, weights: np.ndarray | None = None) -> np.ndarray:
        return self.total(lambda block: (block.gram(block.of(weights)),))[0]

    def quadratic(self, symmetric: np.ndarray) -> np.ndarray:
        return self.joined(lambda block: block.quadratic(symmetric))

    def dense(self) -> np.ndarray:
        """Every column written out, (columns, rows): for a few rows only."""
        return self.joined(lambda block: block.dense())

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

        def moments(block: Block) -> tuple[np.ndarray, np.ndarray]:
            own = np.ones(block.size) if weights is None else weights[block.rows]
            return block.sums(own[None])[0], block.squares(own)

        sums, squares = self.total(moments)
        return variances(sums, squares, self.is_level)
