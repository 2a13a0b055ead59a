"""Far-out numbers, such as a code of 999999999, which would swamp a mean or a sum of squares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from logreg.errors import DataError
from logreg.memo import once
from logreg.messages import say
from logreg.models.matrix import Matrix
from logreg.models.objectives import Objective

SAMPLE = 400  # Rows.
UNEXPLAINED = 1e-3  # Far more of a column than rounding or near dependence would leave.
FAR_OUT = 1e4  # A standard deviation, in usual spreads.
SWAMPING = 1e12  # Log-odds that round away those of the other rows in a matched set.


class NoOptimum(DataError):
    """Newton's method did not reach one. `naming_far_out` can often say why."""


def usual_spread(values: np.ndarray) -> np.ndarray:
    """Along the last axis, the median distance from the median, ties aside. 0 if all are equal."""
    count = values.shape[-1]
    distances = np.sort(np.abs(values - np.sort(values)[..., count // 2, None]))
    middle = count - 1 - np.count_nonzero(distances, axis=-1, keepdims=True) // 2
    return np.take_along_axis(distances, middle, -1)[..., 0]


def spaced(values: np.ndarray) -> np.ndarray:
    return values[:: len(values) // SAMPLE + 1]


@once
def _deviations(matrix: Matrix) -> np.ndarray:
    return np.sqrt(matrix.units())


def usual_units(matrix: Matrix) -> np.ndarray:
    """A size for each column that a few far-out rows do not change."""
    spread = usual_spread(matrix.take(spaced(np.arange(matrix.rows))).dense())
    return np.where(spread > 0, np.minimum(spread, _deviations(matrix)), _deviations(matrix))


@once
def far_out_column(matrix: Matrix) -> int | None:
    """The one with the furthest-out number, if any has one."""
    ratios = _deviations(matrix) / usual_units(matrix)
    return int(ratios.argmax()) if ratios.max() > FAR_OUT else None


def is_level_at(objective: Objective, theta: np.ndarray) -> bool:
    """Whether the gradient is zero in the columns' usual units. The decrement cannot tell.

    Rounding leaves a share of what far-out rows add to it, which is allowed for. The sum over the
    equations is judged too, since there the shares of two tied classes cancel.
    """
    matrix, index, eta = objective.matrix, objective.index, objective.raw_prediction(theta)
    if not objective.rows_are_independent and np.abs(eta).max() > SWAMPING:
        return False
    allowed = 1e-3 * np.sqrt(objective.count) * usual_units(matrix)
    gradient, residuals = (
        objective.evaluate(theta).gradient,
        objective.residuals(eta, objective.target),
    )
    residuals = residuals if objective.weights is None else residuals * objective.weights

    def is_zero(sums: np.ndarray, of: np.ndarray) -> bool:
        rounding = 1e-2 * np.sqrt(np.abs(matrix.gram(of**2).diagonal()))
        return bool((np.abs(sums) <= allowed + rounding).all())

    has_own_slopes = objective.equations > 1 and index.size == index.positions.size
    return is_zero(np.bincount(index.columns, gradient), residuals.sum(axis=0)) and (
        not has_own_slopes or all(map(is_zero, index.table(gradient), residuals))
    )


@contextmanager
def naming_far_out(matrix: Matrix, name: Callable[[int], str]) -> Iterator[None]:
    """Lay a failed fit of `matrix` to its column with the furthest-out number, if it has one."""
    try:
        yield
    except NoOptimum:
        if (column := far_out_column(matrix)) is None:
            raise
        raise DataError(
            say(
                "The fit did not settle, because a few numbers in {column} are so far from the "
                "rest that rounding hides the others. Remove those rows: look for codes such as "
                "999999999.",
                column=name(column),
            )
        ) from None


def lost_to_rounding(objective: Objective, kept: np.ndarray, references: np.ndarray) -> int | None:
    """A column that was dropped as a mix of the kept ones, but is so only in far-out rows."""
    matrix, weights = objective.matrix, objective.weights
    if len(kept) + len(references) >= matrix.width or not objective.rows_are_independent:
        return None
    rows = np.arange(matrix.rows) if weights is None else np.flatnonzero(weights)
    columns = matrix.take(spaced(rows)).dense()
    spread = usual_spread(columns)
    table = columns.T / np.where(spread > 0, spread, 1)
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    dropped = np.setdiff1d(np.flatnonzero(spread), [*kept, *references])
    known, asked = table[:, kept], table[:, dropped]
    left = np.linalg.norm(asked - known @ np.linalg.lstsq(known, asked)[0], axis=0)
    return next(iter(dropped[left > UNEXPLAINED * np.linalg.norm(asked, axis=0)].tolist()), None)


def rounding_message(column: str) -> str:
    return say(
        "A few rows hold numbers so large, in {column} and in another column, that rounding hides "
        "all other rows. Remove those rows: look for codes such as 999999999.",
        column=column,
    )
