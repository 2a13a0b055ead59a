"""Which columns cause a separation, and which rows it settles.

Most separation is the work of single columns, which sums and extremes reveal. Only what they
leave unexplained needs linear programs.
"""

from dataclasses import dataclass

import numpy as np

from logreg.memo import once
from logreg.models.algebra import null_space
from logreg.models.fitting import shows_maximum, suits_firth
from logreg.models.objectives import Likelihood, Softmax
from logreg.models.pairwise import CLEAR
from logreg.models.separation import (
    all_separated_cells,
    rival_cells,
    separate_alone,
    weighted_rows,
)

MOST_ELIMINATED = 60  # Coefficients. Among more, many sets of columns separate equally well.


@dataclass(frozen=True, eq=False)
class Separation:
    """Parts are the matrix's: its terms. Both kinds are empty if too many share the work."""

    alone: tuple[int, ...]  # The parts that each separate some rows, the one with most first.
    together: tuple[int, ...]  # A smallest set of parts that separates the remaining rows.
    rows: np.ndarray  # That have a class ruled out: outside Firth's fit, at least so many.
    overlap: np.ndarray  # The Gram matrix of the kept columns in the other rows.
    responsible: np.ndarray  # Which of the kept columns do the separating.

    @property
    def parts(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys([*self.alone, *self.together]))

    @property
    @once
    def unbounded(self) -> np.ndarray:
        """(kept columns, directions) that no unseparated row pins down."""
        return null_space(self.overlap)


def describe(likelihood: Likelihood, kept: np.ndarray) -> Separation:
    """`likelihood` has a column for every level, and its `kept` columns have full rank."""
    likelihood = weighted_rows(likelihood)
    objective, origins = likelihood.as_softmax()
    kept = np.append(kept, np.arange(likelihood.matrix.width, objective.matrix.width))
    owner, plain = objective.matrix.owner, objective.select(kept)
    used = np.flatnonzero(np.isin(owner, owner[kept]))
    settled, sizes = separate_alone(objective.select(used))
    by_part = np.bincount(owner[used] + 1, sizes)[1:]
    alone = [part for part in np.argsort(-by_part, kind="stable").tolist() if by_part[part]]
    together: list[int] = []
    # Only Firth's intervals need every separated row to be known.
    if suits_firth(plain) or not alone:
        rest = plain.take(others := np.flatnonzero(~settled))
        if not alone or (len(others) and not shows_maximum(rest)):
            cells = all_separated_cells(rest, rival_cells(rest))
            settled[others] = cells.any(axis=0)
            if cells.any() and plain.size <= MOST_ELIMINATED:
                together = _smallest_set(rest, cells)
    overlap = plain.matrix.gram(np.where(settled, 0.0, 1.0))
    rows = np.unique(origins[settled])
    # A separated reference level makes every other level of its part infinite.
    whole_parts = [*together, *owner[np.setdiff1d(used[sizes > 0], kept)]]
    responsible = np.isin(kept, used[sizes > 0]) | np.isin(owner[kept], whole_parts)
    return Separation(tuple(alone), tuple(together), rows, overlap, responsible)


def _smallest_set(objective: Softmax, cells: np.ndarray) -> list[int]:
    """The parts without which these cells would not all be separated."""
    owner = objective.matrix.owner
    unbounded = null_space(objective.matrix.gram(np.where(cells.any(axis=0), 0.0, 1.0)))
    sizes = np.abs(unbounded) * np.sqrt(objective.matrix.units())[:, None]
    involved = (sizes > CLEAR * sizes.max(axis=0, initial=0)).any(axis=1)

    def suffice(some: list[int]) -> bool:
        fewer = objective.select(np.flatnonzero(np.isin(owner, [-1, *some])))
        return bool(np.array_equal(all_separated_cells(fewer, cells), cells))

    def needed(suspects: list[int], others: list[int]) -> list[int]:
        """Backward elimination, by halves so that idle columns go in few rounds."""
        if suffice(others):
            return []
        if len(suspects) == 1:
            return suspects
        early, late = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
        late = needed(late, others + early)
        return needed(early, others + late) + late

    return needed(sorted(set((owner[involved] if involved.any() else owner).tolist()) - {-1}), [])
