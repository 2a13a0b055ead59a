"""The fitting procedure, which is the same on all rows and inside each fold."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from logreg.analysis.folds import Dealer, Fold
from logreg.models.fitting import NONE, Fit, Start, fit_logistic
from logreg.models.least_squares import Moments, fit_linear
from logreg.models.objectives import Objective, Softmax, SquaredError, probabilities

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


def _tune(objective: Objective, units: np.ndarray, folds: list[Fold]) -> float:
    if len(folds) < 2:
        return 1.0
    if isinstance(objective, SquaredError):
        grid, targets = strengths(objective), (objective.target - objective.target.mean())[None]
        return grid[ridge_errors(held_moments(objective, targets, folds), grid, units).argmin()]
    assert isinstance(objective, Softmax)
    rows, width = objective.matrix.rows, objective.matrix.width
    splits = [
        (training, replace(objective.take(fold.rows), weights=fold.counts))
        for fold in folds
        if (training := replace(objective, weights=fold.training(objective.weights, rows)))
        .class_counts()
        .all()
    ]
    if not splits:
        return 1.0
    grid = strengths(objective, 2 if rows < 20_000 else 1)
    best = int(np.abs(np.log(grid / FIRST_STRENGTH)).argmin())
    first = Start.at(fit_logistic(objective, grid[best], units=units), width, 1 - 1 / len(folds))
    assert first.hessian is not None
    stiffness = np.kron(objective.coupling, np.diag(units * (np.arange(width) > 0)))
    bare = first.hessian - (1 - 1 / len(folds)) * grid[best] * stiffness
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

    # Walk downhill from the first strength: towards stronger, or if that fails, towards weaker.
    least, start = loss(best, best), best
    for step in (-1, 1):
        while 0 <= best + step < len(grid) and (further := loss(best + step, best)) < least:
            best, least = best + step, further
        if best != start:
            break
    return grid[best]


@dataclass(frozen=True, eq=False)
class Procedure:
    l2: float | Literal["cv"]
    references: np.ndarray
    dealer: Dealer

    def is_wide(self, objective: Objective) -> bool:
        coefficients = objective.equations * (objective.matrix.width - len(self.references))
        return coefficients >= objective.count

    def tunes(self, objective: Objective) -> bool:
        return self.l2 == "cv" or (not self.l2 and self.is_wide(objective))

    def _strength(self, objective: Objective, narrow: Objective, units: np.ndarray) -> float:
        if not self.tunes(objective):
            return float(self.l2)
        return float(_tune(narrow, units, self.dealer.deal(objective.weights)))

    def fit(self, objective: Objective) -> Fit:
        if not (self.l2 or self.tunes(objective)):
            return _fit(objective, 0.0, references=self.references)
        l2 = self._strength(objective, *narrowed(objective))
        return _fit(objective, l2, units=objective.matrix.units(objective.weights))

    def predictions(
        self, training: Objective, rows: np.ndarray, start: Start | None, separated: bool
    ) -> np.ndarray:
        """Fit on the rows that have weight. Predict `rows`: a line for each class, or just one."""
        if isinstance(training, Softmax) and not training.class_counts().all():
            return self._without_absent_classes(training, rows)
        l2, units, references = 0.0, np.ones(1), self.references
        if self.l2 or self.tunes(training):
            narrow, units = narrowed(training)
            l2, references = self._strength(training, narrow, units), NONE
            training, start = narrow, start if narrow is training else None
        options = {"start": start, "exact": False, "separated": separated}
        fit = _fit(training, l2, units, references, **options)
        eta = fit.objective.matrix.times(fit.theta).take(rows, axis=1)
        return probabilities(eta) if isinstance(training, Softmax) else eta

    def _without_absent_classes(self, training: Softmax, rows: np.ndarray) -> np.ndarray:
        """A class that the fold never saw gets the share of half a row."""
        counts = training.class_counts()
        seen = counts > 0
        result = np.full((len(counts), len(rows)), 0.5 / (counts.sum() + len(counts) / 2))
        shares = np.ones((1, len(rows)))
        if seen.sum() > 1:
            target = np.maximum(np.cumsum(seen) - 1, 0)[training.target]
            fewer = replace(training, target=target, equations=int(seen.sum()) - 1)
            shares = self.predictions(fewer, rows, None, False)
        result[seen] = shares * (1 - result[~seen].sum(axis=0))
        return result


def _fit(
    objective: Objective,
    l2: float,
    units: np.ndarray | float = 1.0,
    references: np.ndarray = NONE,
    **options: Any,
) -> Fit:
    if isinstance(objective, Softmax):
        return fit_logistic(objective, l2, units=units, references=references, **options)
    assert isinstance(objective, SquaredError)
    return fit_linear(objective, l2, units=units, references=references)
