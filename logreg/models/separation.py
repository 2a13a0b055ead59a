"""Exact detection of separation, where the likelihood has no maximum.

A direction β separates when no row's own class scores below another class along it, and some
row's scores above. A linear program looks for one, with |β| ≤ 1 on columns and rows of
similar size: otherwise one far-out row would make all the others look like ties.
"""

from dataclasses import dataclass

import numpy as np

from logreg.models.algebra import null_space, require_finite
from logreg.models.blocks import Block
from logreg.models.extremes import usual_units
from logreg.models.objectives import Softmax

FIRST_ROWS, MORE_ROWS = 400, 100
SLACK = 1e-9  # A margin down to −SLACK counts as a tie.
CLEAR = 1e-6


def _margins(objective: Softmax, direction: np.ndarray) -> np.ndarray:
    """(classes, rows): how far each row's own class scores above each class."""
    scores = np.vstack([np.zeros(objective.matrix.rows), objective.matrix.times(direction)])
    return np.take_along_axis(scores, objective.target[None].astype(np.intp), axis=0) - scores


def _constraints(objective: Softmax, cells: np.ndarray) -> np.ndarray:
    """The margins of these cells of the (classes, rows) table, as linear functions of β."""
    rivals, rows = np.divmod(cells, objective.matrix.rows)
    signs = objective.observed(objective.target[rows]) - objective.observed(rivals)
    columns = objective.matrix.take(rows).dense()
    return np.einsum("er,pr->rep", signs, columns).reshape(len(cells), objective.size)


def _scales(objective: Softmax) -> tuple[np.ndarray, np.ndarray]:
    """What to multiply each entry of β by, and each row."""
    matrix = objective.matrix
    columns = 1 / usual_units(matrix)
    squares = matrix.quadratic(np.diag(columns**2))
    require_finite(squares)
    return np.tile(columns, objective.equations), np.maximum(squares / matrix.width, 1) ** -0.5


def _separated_cells(
    objective: Softmax, wanted: np.ndarray, scale: np.ndarray, row_scale: np.ndarray
) -> np.ndarray:
    """The cells with a clear margin along the direction that does most for the wanted cells."""
    from scipy.optimize import linprog  # Slow to import, and most fits never get here.

    shape = (objective.equations, objective.matrix.width)

    def scaled(cells: np.ndarray) -> np.ndarray:
        return _constraints(objective, cells) * scale * row_scale[cells % len(row_scale), None]

    pull = objective.observed(objective.target) * wanted.sum(axis=0) - wanted[1:]
    gain = objective.matrix.sums(pull * row_scale).ravel() * scale
    cells = np.unique(np.linspace(0, wanted.size - 1, FIRST_ROWS * shape[0] * 2).astype(int))
    constraints = scaled(cells)
    while True:
        direction = linprog(
            -gain / max(np.abs(gain).max(), 1),
            A_ub=-constraints,
            b_ub=np.zeros(len(constraints)),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": SLACK / 10, "presolve": False},
        ).x
        if direction is None or not direction.any():
            return np.zeros_like(wanted)
        margins = _margins(objective, (direction * scale).reshape(shape)) * row_scale
        broken = np.setdiff1d(np.flatnonzero(margins < -SLACK), cells, assume_unique=True)
        if not len(broken):
            return margins > CLEAR
        batch = max(MORE_ROWS, objective.size)
        if len(broken) > batch:
            broken = broken[np.argpartition(margins.flat[broken], batch)[:batch]]
        cells = np.concatenate([cells, broken])
        constraints = np.vstack([constraints, scaled(broken)])


def _all_separated_cells(objective: Softmax, wanted: np.ndarray) -> np.ndarray:
    """Separating directions add up, so ask again for the cells that one leaves tied."""
    left, scales = wanted.copy(), _scales(objective)
    while left.any() and (found := _separated_cells(objective, left, *scales) & left).any():
        left &= ~found
    return wanted & ~left


def _rivals(objective: Softmax) -> np.ndarray:
    return objective.target != np.arange(objective.equations + 1)[:, None]


def _weighted_rows(objective: Softmax) -> Softmax:
    return (
        objective if objective.weights is None else objective.take(objective.weights.nonzero()[0])
    )


def has_empty_cell(objective: Softmax) -> bool:
    """Whether some level never occurs with some class: the commonest separation."""
    if not objective.matrix.is_level.any():
        return False

    def tally(block: Block) -> tuple[np.ndarray]:
        members = objective.target[block.rows] == np.arange(objective.equations + 1)[:, None]
        weights = block.of(objective.weights)
        return (block.sums(members * (1.0 if weights is None else weights)),)

    counts = objective.matrix.total(tally)[0][:, objective.matrix.is_level]
    return bool((counts.any(axis=0) & ~counts.all(axis=0)).any())


def is_separated(objective: Softmax) -> bool:
    objective = _weighted_rows(objective)
    return bool(_separated_cells(objective, _rivals(objective), *_scales(objective)).any())


@dataclass(frozen=True, eq=False)
class Separation:
    parts: tuple[int, ...]  # A smallest set of the matrix's parts that does all the separating.
    rows: int  # How many rows have a class that the separation rules out.
    unbounded: np.ndarray  # (columns, directions) that no unseparated row pins down.


def describe(objective: Softmax) -> Separation:
    """Say which parts of a full-rank matrix separate the classes."""
    objective = _weighted_rows(objective)
    owner = objective.matrix.owner
    separated = _all_separated_cells(objective, _rivals(objective))
    unbounded = null_space(objective.matrix.gram(np.where(separated.any(axis=0), 0.0, 1.0)))
    sizes = np.abs(unbounded) * np.sqrt(objective.matrix.units())[:, None]
    involved = (sizes > CLEAR * sizes.max(axis=0, initial=0)).any(axis=1)
    parts = sorted(set((owner[involved] if involved.any() else owner).tolist()) - {-1})

    def suffice(some: list[int]) -> bool:
        fewer = objective.select(np.flatnonzero(np.isin(owner, [-1, *some])))
        return bool(np.array_equal(_all_separated_cells(fewer, separated), separated))

    def needed(suspects: list[int], others: list[int]) -> list[int]:
        """Backward elimination, by halves so that idle columns go in few rounds."""
        if others and suffice(others):
            return []
        if len(suspects) == 1:
            return suspects
        early, late = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
        late = needed(late, others + early)
        return needed(early, others + late) + late

    return Separation(tuple(needed(parts, [])), int(separated.any(axis=0).sum()), unbounded)
