"""Predict every row from a model that never saw it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from logreg.analysis.fitted import Fitted, objective_of
from logreg.analysis.folds import Fold
from logreg.analysis.lazy import once
from logreg.analysis.scores import Entries, Scores
from logreg.models.fitting import Start
from logreg.models.objectives import Objective
from logreg.progress import checkpoint

REPEAT_BELOW, REPEATS = 2000, 10
COSTLY_TUNING = 200  # Coefficients. Past this, ten repeats of nested folds take minutes.


@dataclass(frozen=True, eq=False)
class Validation:
    fitted: Fitted

    @property
    @once
    def repeats(self) -> list[list[Fold]]:
        cases, objective = self.fitted.cases, self.fitted.objective
        procedure = self.fitted.procedure
        size = objective.equations * min(objective.matrix.width, cases.count)
        costly = procedure.tunes(objective) and size > COSTLY_TUNING
        count = REPEATS if cases.count < REPEAT_BELOW and not costly else 1
        return [procedure.dealer.deal(cases.weights, seed) for seed in range(count)]

    @property
    @once
    def entries(self) -> Entries:
        return Entries.of(self.fitted.cases, self.repeats)

    def training(self, folds: list[Fold]) -> Iterator[tuple[Fold, Objective]]:
        """Each fold, and the problem of the other rows, encoded with what they alone teach."""
        cases, whole = self.fitted.cases, self.fitted.objective
        for fold in folds:
            weights = fold.training(cases.weights, len(cases.rows))
            encoding = self.fitted.encoding.relearned(cases.values, weights)
            objective = whole if encoding is self.fitted.encoding else objective_of(cases, encoding)
            yield fold, replace(objective, weights=weights)

    @property
    @once
    def model(self) -> Scores:
        checkpoint("Testing the model on rows that it has not seen")
        fit, procedure = self.fitted.fit, self.fitted.procedure
        start = Start.at(fit, self.fitted.objective.matrix.width, 1 - 1 / len(self.repeats[0]))
        predictions = [
            procedure.predictions(training, fold.rows, start, fit.separated is not None)
            for folds in self.repeats
            for fold, training in self.training(folds)
        ]
        return Scores(self.entries, np.concatenate(predictions, axis=1))

    @property
    @once
    def baseline(self) -> Scores:
        """With no predictor: the other rows' class shares, or their mean."""
        cases, predictions = self.fitted.cases, []
        observed = cases.observed()
        total = _sums(observed, cases.weights)
        for fold in (fold for folds in self.repeats for fold in folds):
            rest = cases.count - (len(fold.rows) if fold.counts is None else fold.counts.sum())
            sums = total - _sums(observed[:, fold.rows], fold.counts)
            if cases.classes:  # As in the model, a class that the fold never saw gets half a row.
                sums = np.maximum(sums, 0.5)
                rest = sums.sum()
            predictions.append(np.repeat((sums / rest)[:, None], len(fold.rows), axis=1))
        return Scores(self.entries, np.concatenate(predictions, axis=1), ranks=False)

    @property
    @once
    def in_sample(self) -> Scores:
        cases = self.fitted.cases
        entries = Entries.single(cases.target, cases.weights, len(cases.classes))
        return Scores(replace(entries, groups=cases.groups), self.fitted.predictions)


def _sums(values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    return values.sum(axis=1, dtype=float) if weights is None else values @ weights
