"""The fitting procedure, which is the same on all rows and inside each split."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from logreg.analysis.folds import StratifiedFolds
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.models.families import Family
from logreg.models.fitting import NONE, Fit, Start
from logreg.models.objectives import Objective
from logreg.models.splits import Splitter
from logreg.models.tuning import narrowed


@dataclass(frozen=True, eq=False)
class Procedure:
    family: Family
    l2: float | Literal["cv"]
    references: np.ndarray  # The design's columns of reference levels.
    splitter: Splitter

    @classmethod
    def of(cls, cases: Cases, encoding: Encoding, l2: float | Literal["cv"] = 0.0) -> "Procedure":
        return cls(cases.family, l2, encoding.references(), StratifiedFolds(cases))

    def is_wide(self, objective: Objective) -> bool:
        n_columns = objective.matrix.width - len(self.references)
        return self.family.n_estimated(n_columns) >= objective.count

    def tunes(self, objective: Objective) -> bool:
        return self.l2 == "cv" or (not self.l2 and self.is_wide(objective))

    def _strength(
        self, family: Family, objective: Objective, narrow: Objective, units: np.ndarray
    ) -> float:
        if not self.tunes(objective):
            return float(self.l2)
        splits = self.splitter.split(objective.weights)
        return family.tune(narrow, units, splits) if len(splits) > 1 else 1.0

    def fit(self, objective: Objective) -> Fit:
        if not (self.l2 or self.tunes(objective)):
            return self.family.fit(objective, 0.0, references=self.references)
        l2 = self._strength(self.family, objective, *narrowed(objective))
        return self.family.fit(objective, l2, units=objective.matrix.units(objective.weights))

    def predictions(
        self, training: Objective, rows: np.ndarray, whole: Fit, start: Start
    ) -> np.ndarray:
        """(n_outputs, len(rows)), from the rows that have weight. `whole` is the fit of all."""

        def predict(family: Family, training: Objective) -> np.ndarray:
            near = start if family is self.family else None
            separated = near is not None and whole.separated is not None
            l2, units, references = 0.0, np.ones(1), self.references
            if self.l2 or self.tunes(training):
                narrow, units = narrowed(training)
                l2, references = self._strength(family, training, narrow, units), NONE
                training, near = narrow, near if narrow is training else None
            options = {"start": near, "exact": False, "separated": separated}
            fit = family.fit(training, l2, units=units, references=references, **options)
            raw_prediction = fit.objective.raw_prediction(fit.run.theta)
            return family.predict(raw_prediction.take(rows, axis=1))

        predictions = self.family.held_out(training, predict)
        return np.broadcast_to(predictions, (self.family.n_outputs, len(rows)))
