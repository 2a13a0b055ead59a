"""Choose the strength λ of an L2 penalty by cross-validation."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from logreg.models.algebra import Cholesky
from logreg.models.fitting import Fit, Start
from logreg.models.least_squares import Moments
from logreg.models.objectives import Objective
from logreg.models.splits import Split

FIRST_STRENGTH = 10.0


def strengths(objective: Objective, per_decade: int = 2) -> np.ndarray:
    """Candidates for λ on standardised columns, from one that flattens the model downwards."""
    top = int(np.ceil(np.log10(max(objective.count, objective.size)))) + 1
    return 10.0 ** (np.arange(top * per_decade, -2 * per_decade - 1, -1) / per_decade)


def narrowed(objective: Objective) -> tuple[Objective, np.ndarray]:
    """A problem with the same penalised predictions and no more columns than rows; its units."""
    matrix, units = objective.matrix, objective.matrix.units(objective.weights)
    if matrix.width <= matrix.rows + 1:
        return objective, units
    matrix = matrix.compressed(units)
    return replace(objective, matrix=matrix), np.ones(matrix.width)


def held_moments(objective: Objective, targets: np.ndarray, splits: list[Split]) -> list[Moments]:
    return [
        Moments.of(objective.matrix.take(split.rows), targets[:, split.rows], split.counts)
        for split in splits
    ]


def ridge_errors(folds: list[Moments], grid: np.ndarray, units: np.ndarray) -> np.ndarray:
    """The held-out sum of squared errors for each λ."""
    errors = np.zeros(len(grid))
    for at, held in enumerate(folds if len(folds) > 1 else ()):
        training = Moments.sum(folds[:at] + folds[at + 1 :])
        errors += held.squared_error(training.ridge_path(grid, units))
    return errors


def best_ridge_strength(objective: Objective, units: np.ndarray, splits: list[Split]) -> float:
    """For least squares, where one decomposition for each split gives the whole path."""
    grid, targets = strengths(objective), (objective.target - objective.target.mean())[None]
    errors = ridge_errors(held_moments(objective, targets, splits), grid, units)
    return float(grid[errors.argmin()])


def best_strength(
    fit: Callable[..., Fit],
    objective: Objective,
    units: np.ndarray,
    splits: list[Split],
    can_fit: Callable[[Objective], bool],
) -> float:
    """The candidate with the least held-out loss; 1 if no training set can be fitted."""
    rows, width, share = objective.matrix.rows, objective.matrix.width, 1 - 1 / len(splits)
    pairs = []
    for split in splits:
        training = replace(objective, weights=split.training_weight(objective.weights, rows))
        if can_fit(training):
            pairs.append((training, replace(objective.take(split.rows), weights=split.counts)))
    if not pairs:
        return 1.0
    grid = strengths(objective, 2 if rows < 20_000 else 1)
    middle = int(np.abs(np.log(grid / FIRST_STRENGTH)).argmin())
    first = Start.at(fit(objective, grid[middle], units=units), width, share)
    assert first.hessian is not None
    # A guess at any fold's Hessian, under any λ, is bare + λ × stiffness.
    stiffness = objective.penalised(units).stiffness()
    bare = first.hessian - share * grid[middle] * stiffness
    index, thetas = objective.index, dict[tuple[int, int], np.ndarray]()

    def loss(at: int, near: int) -> float:
        """Held out, at one λ of the grid, starting from the fits at its neighbour."""
        hessian, total = bare + grid[at] * stiffness, 0.0
        factor = Cholesky(hessian)
        for fold, (training, held) in enumerate(pairs):
            # At the neighbour's optimum only the added penalty pulls, so the first step is free.
            theta = index.vector(thetas.get((near, fold), first.table))
            theta -= factor.solve(stiffness @ theta * (grid[at] - grid[near]))
            start = Start(index.table(theta), first.columns, hessian)
            theta = fit(training, grid[at], units=units, start=start, exact=False).theta
            thetas[at, fold] = theta
            total += held.losses(held.matrix.times(theta))
        return total

    return float(grid[_walk_downhill(loss, middle, len(grid))])


def _walk_downhill(loss: Callable[[int, int], float], start: int, count: int) -> int:
    """Towards stronger penalties while the loss falls, or if it does not, towards weaker ones."""
    best, least = start, loss(start, start)
    for step in (-1, 1):
        while 0 <= best + step < count and (further := loss(best + step, best)) < least:
            best, least = best + step, further
        if best != start:
            break
    return best
