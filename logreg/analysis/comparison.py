"""Linear regression, plain and with L2, on the folds that judged the model.

For classes, the linear target is a 0/1 indicator of each class; for ordered ones, their rank.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from logreg.analysis.contrasts import moves
from logreg.analysis.effects import Effects
from logreg.analysis.model import NO_CHANCES
from logreg.analysis.observed import Bins, along
from logreg.analysis.ranks import RANKS
from logreg.analysis.scores import LINEAR_CLIP, LOWER_IS_BETTER, Entries, Estimate, Scores
from logreg.analysis.validation import Validation
from logreg.errors import DataError
from logreg.memo import latest, once
from logreg.messages import say
from logreg.models.families import Family
from logreg.models.fitting import NONE
from logreg.models.least_squares import Moments
from logreg.models.matrix import Matrix
from logreg.models.tuning import held_moments, narrowed, ridge_errors, strengths
from logreg.numerics import numerics
from logreg.progress import checkpoint

Strength = float | Literal["cv"]  # 0 is plain least squares.
Judgement = Literal["first", "second", "equal", "unknown"]
MATTERS = 0.05  # Of the smaller error.


def judge(
    first: Scores, second: Scores, measure: str, gap: Estimate, negligible: float = 0.0
) -> Judgement:
    """Which is better. They are equal only if the interval rules out any gap that matters.

    A gap within `negligible`, as a share of the smaller error, is no win even if it is clear.
    """
    error, reach = _errors(first, second, measure)[0], max(-gap.low, gap.high)
    if (gap.low > 0 or gap.high < 0) and reach > negligible * error + 1e-12:
        return "second" if (gap.value > 0) == (measure in LOWER_IS_BETTER) else "first"
    return "equal" if reach <= MATTERS * error + 1e-12 else "unknown"


def _errors(first: Scores, second: Scores, measure: str) -> list[float]:
    values = [scores.value(measure) for scores in (first, second)]
    return sorted(value if measure in LOWER_IS_BETTER else 1 - value for value in values)


class _SplitMoments(NamedTuple):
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
    def is_ranked(self) -> bool:
        return self.validation.fitted.family.name == "ordinal"

    @property
    def family(self) -> Family:
        """That of the outcome as linear regression takes it. Every `output` is one of its own."""
        if not self.validation.fitted.family.has_predictions:
            raise DataError(NO_CHANCES)
        return RANKS if self.is_ranked else self.validation.fitted.family

    @property
    def bounds(self) -> tuple[int, int]:
        """What a chance, or a mean rank, must lie between."""
        return (1, self.validation.fitted.family.n_outputs) if self.is_ranked else (0, 1)

    def rescaled(self, predictions: np.ndarray) -> np.ndarray:
        """The model's predictions, or changes in them, as the outputs of `family`."""
        return RANKS.of_chances(predictions) if self.is_ranked else predictions

    @once
    def _entries(self) -> Entries:
        entries = self.validation.entries
        return (
            replace(entries, family=RANKS, target=entries.target + 1) if self.is_ranked else entries
        )

    def _rescored(self, scores: Scores) -> Scores:
        if not self.is_ranked:
            return scores
        return replace(scores, entries=self._entries(), values=self.rescaled(scores.values))

    @once
    @numerics()
    def observed(self, name: str) -> Bins:
        cases = self.validation.fitted.cases
        return along(cases, name, self.rescaled(cases.observed()))

    @property
    def grid(self) -> np.ndarray:
        """The values of λ on the ridge path, rising."""
        return strengths(self.validation.fitted.objective)[::-1]

    @once
    def _targets(self) -> tuple[np.ndarray, np.ndarray]:
        """The outputs worth showing, centred; and their means."""
        cases = self.validation.fitted.cases
        observed = self.rescaled(cases.observed())[self.family.outputs.start :]
        means = observed.mean(axis=1, keepdims=True)
        return observed - means, means

    def _outputs(self, centred: np.ndarray) -> np.ndarray:
        return self.family.completed(centred + self._targets()[1])

    @once
    @numerics()
    def _splits(self) -> list[_SplitMoments]:
        checkpoint(say("Fitting linear regression on the same folds"))
        fitted, targets, splits = self.validation.fitted, self._targets()[0], []
        for folds in self.validation.repeats:
            matrix = None
            for at, fold in enumerate(folds):
                training = fitted.training(fold)
                wide = training.matrix.width > training.matrix.rows + 1
                if wide:
                    training, units = narrowed(training)
                if training.matrix is not matrix:
                    matrix, held = training.matrix, held_moments(training, targets, folds)
                others = held[:at] + held[at + 1 :]
                moments = Moments.sum(others)
                units = units if wide else moments.units(matrix.is_level)
                references = NONE if wide else fitted.references(fold)
                splits.append(
                    _SplitMoments(
                        matrix.take(fold.rows), moments, held[at], others, units, references
                    )
                )
        return splits

    @once
    @numerics()
    def _paths(self) -> list[np.ndarray]:
        return [split.training.ridge_path(self.grid, split.units) for split in self._splits()]

    @property
    @once
    @numerics()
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
    @numerics()
    def _plain_scores(self) -> Scores:
        return self._scores(0.0)

    @latest
    @numerics()
    def _penalised_scores(self, strength: Strength) -> Scores:
        return self._scores(strength)

    def _scores(self, strength: Strength) -> Scores:
        held = [
            split.held_matrix.times(self._fold_theta(at, strength))
            for at, split in enumerate(self._splits())
        ]
        return Scores(
            self._entries(), self._outputs(np.concatenate(held, axis=1)), clip=LINEAR_CLIP
        )

    @property
    @once
    def baseline(self) -> Scores:
        return self._rescored(self.validation.baseline)

    @property
    @once
    def first(self) -> Scores:
        """The fitted model; or, where that is linear itself, plain linear regression."""
        if self.validation.fitted.family.is_linear:
            return self.scores(0.0)
        return self._rescored(self.validation.model)

    @once
    @numerics()
    def difference(self, strength: Strength, measure: str) -> Estimate:
        """The first model minus the linear one of this strength."""
        return self.first.minus(self.scores(strength), measure)

    def judge(self, strength: Strength, measure: str) -> Judgement:
        return judge(self.first, self.scores(strength), measure, self.difference(strength, measure))

    def gain(self, strength: Strength, measure: str) -> float:
        """How much smaller the better model's error is, as a share of the other's."""
        smaller, larger = _errors(self.first, self.scores(strength), measure)
        return 1 - smaller / larger

    @once
    @numerics()
    def outside(self, output: int | None = None) -> tuple[float, float, float]:
        """The shares of rows whose plain linear prediction is below `bounds`, above, and either.

        For one class, or for any.
        """
        scores = self.scores(0.0)
        values = scores.values[scores.focus.start :] if output is None else scores.values[[output]]
        least, most = self.bounds
        below, above = values.min(axis=0) < least - 1e-9, values.max(axis=0) > most + 1e-9
        share = scores.entries.mean
        return share(below), share(above), share(below | above)

    @once
    @numerics()
    def _moments(self) -> Moments:
        """Under imputation, the mean of the completed sets'."""
        fitted, targets = self.validation.fitted, self._targets()[0]
        parts = [
            Moments.of(fitted.encoding.matrix(cases.values), targets, cases.weights)
            for cases in fitted.sets()
        ]
        return Moments._make(total / len(parts) for total in Moments.sum(parts))

    @property
    @once
    @numerics()
    def path(self) -> np.ndarray:
        """(grid, targets, columns): θ on all rows, for standardised numbers and every level."""
        units = self._moments().units(self.validation.fitted.objective.matrix.is_level)
        return self._moments().ridge_path(self.grid, units)

    @once
    @numerics()
    def theta(self, strength: float) -> np.ndarray:
        """On all rows. A positive `strength` must be on the grid."""
        if strength:
            return self.path[self.grid == strength][0]
        return self._moments().solve(self.validation.fitted.procedure.references)

    @once
    @numerics()
    def _mean_rows(self, name: str) -> np.ndarray:
        points = self.effects.points(name)
        return np.array([self.effects.mean_rows(name, *point)[:, 0] for point in points]).T

    def line(self, name: str, strength: float) -> np.ndarray:
        """(n_outputs, n_points): the linear counterpart of `Effects.curve`."""
        return self._outputs(self.theta(strength) @ self._mean_rows(name))

    @once
    @numerics()
    def slopes(self, name: str) -> np.ndarray:
        """(n_effects, n_outputs): the plain linear counterparts of `Effects.of`."""
        ends = [
            self.effects.mean_rows(name, *self.effects.scenarios(name, move))
            for move in moves(self.validation.fitted, name)
        ]
        return np.array([np.diff(self._outputs(self.theta(0.0) @ means))[:, 0] for means in ends])
