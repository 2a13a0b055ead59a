"""Linear regression, plain and with L2, on the folds that judged the model.

For classes, the linear target is a 0/1 indicator of each class.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from logreg.analysis.contrasts import moves
from logreg.analysis.effects import Effects
from logreg.analysis.lazy import latest, once
from logreg.analysis.scores import LINEAR_CLIP, Estimate, Scores
from logreg.analysis.tuning import held_moments, narrowed, ridge_errors, strengths
from logreg.analysis.validation import Validation
from logreg.models.fitting import NONE
from logreg.models.least_squares import Moments
from logreg.models.matrix import Matrix
from logreg.progress import checkpoint

Strength = float | Literal["cv"]  # 0 is plain least squares.


class _Split(NamedTuple):
    held_matrix: Matrix
    training: Moments
    held: Moments
    others: list[Moments]  # The remaining folds, which are this one's inner folds.
    units: np.ndarray
    references: np.ndarray


@dataclass(frozen=True, eq=False)
class Comparison:
    validation: Validation
    effects: Effects

    @property
    def grid(self) -> np.ndarray:
        """The values of λ on the ridge path, rising."""
        return strengths(self.validation.fitted.objective)[::-1]

    @once
    def _targets(self) -> tuple[np.ndarray, np.ndarray]:
        """Centred, and their means. Of two classes, the event's line gives the other."""
        cases = self.validation.fitted.cases
        observed = cases.observed()[len(cases.classes) == 2 :]
        means = observed.mean(axis=1, keepdims=True)
        return observed - means, means

    def _lines(self, centred: np.ndarray) -> np.ndarray:
        lines = centred + self._targets()[1]
        return (
            np.vstack([1 - lines, lines])
            if self.validation.fitted.cases.task == "binary"
            else lines
        )

    @once
    def _splits(self) -> list[_Split]:
        checkpoint("Fitting linear regression on the same folds")
        fitted, targets, splits = self.validation.fitted, self._targets()[0], []
        for folds in self.validation.repeats:
            matrix = None
            for at, (fold, training) in enumerate(self.validation.training(folds)):
                wide = training.matrix.width > training.matrix.rows + 1
                if wide:
                    training, units = narrowed(training)
                if training.matrix is not matrix:
                    matrix, held = training.matrix, held_moments(training, targets, folds)
                others = held[:at] + held[at + 1 :]
                moments = Moments.sum(others)
                units = units if wide else moments.units(matrix.is_level)
                references = NONE if wide else fitted.procedure.references
                splits.append(
                    _Split(matrix.take(fold.rows), moments, held[at], others, units, references)
                )
        return splits

    @once
    def _paths(self) -> list[np.ndarray]:
        return [split.training.ridge_path(self.grid, split.units) for split in self._splits()]

    @property
    @once
    def held_out_errors(self) -> np.ndarray:
        """The mean squared error at each λ of the grid."""
        pairs = zip(self._splits(), self._paths(), strict=True)
        total = np.sum([split.held.squared_error(path) for split, path in pairs], axis=0)
        return total / sum(split.held.gram[0, 0] for split in self._splits())

    @property
    def best(self) -> float:
        return float(self.grid[self.held_out_errors.argmin()])

    def _fold_theta(self, at: int, strength: Strength) -> np.ndarray:
        split = self._splits()[at]
        if strength == "cv":  # Chosen without the rows that will judge it.
            return self._paths()[at][ridge_errors(split.others, self.grid, split.units).argmin()]
        if strength in self.grid:
            return self._paths()[at][self.grid == strength][0]
        if strength:
            return split.training.ridge_path(np.array([strength]), split.units)[0]
        return split.training.solve(split.references)

    def scores(self, strength: Strength) -> Scores:
        return self._penalised_scores(strength) if strength else self._plain_scores()

    @once
    def _plain_scores(self) -> Scores:
        return self._scores(0.0)

    @latest
    def _penalised_scores(self, strength: Strength) -> Scores:
        return self._scores(strength)

    def _scores(self, strength: Strength) -> Scores:
        held = [
            split.held_matrix.times(self._fold_theta(at, strength))
            for at, split in enumerate(self._splits())
        ]
        return Scores(
            self.validation.entries, self._lines(np.concatenate(held, axis=1)), clip=LINEAR_CLIP
        )

    @once
    def difference(self, strength: Strength, measure: str) -> Estimate:
        """Logistic minus linear; for a numeric outcome, plain linear minus linear with L2."""
        first = self.validation.model if self.validation.fitted.cases.classes else self.scores(0.0)
        return first.minus(self.scores(strength), measure)

    @once
    def outside(self, line: int | None = None) -> tuple[float, float, float]:
        """The shares of rows whose plain linear prediction is below 0, above 1, and either.

        For one class, or for any.
        """
        scores = self.scores(0.0)
        lines = scores.values[scores.focus.start :] if line is None else scores.values[[line]]
        below, above = lines.min(axis=0) < -1e-9, lines.max(axis=0) > 1 + 1e-9
        share = scores.entries.mean
        return share(below), share(above), share(below | above)

    @once
    def _moments(self) -> Moments:
        objective = self.validation.fitted.objective
        return Moments.of(objective.matrix, self._targets()[0], objective.weights)

    @property
    @once
    def path(self) -> np.ndarray:
        """(grid, targets, columns): θ on all rows, for standardised numbers and every level."""
        units = self._moments().units(self.validation.fitted.objective.matrix.is_level)
        return self._moments().ridge_path(self.grid, units)

    @once
    def theta(self, strength: float) -> np.ndarray:
        """On all rows. A positive `strength` must be on the grid."""
        if strength:
            return self.path[self.grid == strength][0]
        return self._moments().solve(self.validation.fitted.procedure.references)

    @once
    def _mean_rows(self, name: str) -> np.ndarray:
        points = self.effects.points(name)
        return np.array([self.effects.mean_rows(name, *point)[:, 0] for point in points]).T

    def line(self, name: str, strength: float) -> np.ndarray:
        """(lines, points): the linear counterpart of `Effects.curve`."""
        return self._lines(self.theta(strength) @ self._mean_rows(name))

    @once
    def slopes(self, name: str) -> np.ndarray:
        """(effects, lines): the plain linear counterparts of `Effects.of`."""
        ends = [
            self.effects.mean_rows(name, *self.effects.scenarios(name, move))
            for move in moves(self.validation.fitted, name)
        ]
        return np.array([np.diff(self._lines(self.theta(0.0) @ own))[:, 0] for own in ends])
