"""Choose the strength λ of an L2 penalty by cross-validation."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from logreg.analysis.folds import Fold
from logreg.models.fitting import Start, fit_logistic
from logreg.models.least_squares import Moments
from logreg.models.objectives import Objective, Softmax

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


def held_moments(objective: Objective, targets: np.ndarray, folds: list[Fold]) -> list[Moments]:
    return [
        Moments.of(objective.matrix.take(fold.rows), targets[:, fold.rows], fold.counts)
        for fold in folds
    ]


def ridge_errors(folds: list[Moments], grid: np.ndarray, units: np.ndarray) -> np.ndarray:
    """The held-out sum of squared errors for each λ."""
    errors = np.zeros(len(grid))
    for at, held in enumerate(folds if len(folds) > 1 else ()):
        training = Moments.sum(folds[:at] + folds[at + 1 :])
        errors += held.squared_error(training.ridge_path(grid, units))
    return errors


def tuned(objective: Objective, units: np.ndarray, folds: list[Fold]) -> float:
    """The candidate with the least held-out loss; 1 if the rows are too few to tell."""
    if len(folds) < 2:
        return 1.0
    if isinstance(objective, Softmax):
        return _tuned_logistic(objective, units, folds)
    grid, targets = strengths(objective), (objective.target - objective.target.mean())[None]
    errors = ridge_errors(held_moments(objective, targets, folds), grid, units)
    return float(grid[errors.argmin()])


def _tuned_logistic(objective: Softmax, units: np.ndarray, folds: list[Fold]) -> float:
    rows, width, share = objective.matrix.rows, objective.matrix.width, 1 - 1 / len(folds)
    splits = []
    for fold in folds:
        training = replace(objective, weights=fold.training(objective.weights, rows))
        if training.class_counts().all():
            splits.append((training, replace(objective.take(fold.rows), weights=fold.counts)))
    if not splits:
        return 1.0
    grid = strengths(objective, 2 if rows < 20_000 else 1)
    middle = int(np.abs(np.log(grid / FIRST_STRENGTH)).argmin())
    first = Start.at(fit_logistic(objective, grid[middle], units=units), width, share)
    assert first.hessian is not None
    # A guess at any fold's Hessian, under any λ, is bare + λ × stiffness.
    stiffness = np.kron(objective.coupling, np.diag(units * (np.arange(width) > 0)))
    bare = first.hessian - share * grid[middle] * stiffness
    thetas: dict[tuple[int, int], np.ndarray] = {}

    def loss(at: int, near: int) -> float:
        """Held out, at one λ of the grid, starting from the fits at its neighbour."""
        hessian, total = bare + grid[at] * stiffness, 0.0
        for fold, (training, held) in enumerate(splits):
            start = Start(thetas.get((near, fold), first.theta), first.kept, hessian)
            fit = fit_logistic(training, grid[at], units=units, start=start, exact=False)
            thetas[at, fold] = fit.theta
            total += held.losses(held.matrix.times(fit.theta))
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
