"""The fitting procedure, which is the same on all rows and inside each fold."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from logreg.analysis.folds import Dealer
from logreg.analysis.tuning import narrowed, tuned
from logreg.models.fitting import NONE, Fit, Start, fit_logistic
from logreg.models.least_squares import fit_linear
from logreg.models.objectives import Objective, Softmax, SquaredError, probabilities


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
        return tuned(narrow, units, self.dealer.deal(objective.weights))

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
