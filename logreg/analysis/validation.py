"""Predict every row from a model that never saw it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from logreg.analysis.fitted import Fitted
from logreg.analysis.scores import Entries, Scores
from logreg.memo import once
from logreg.messages import say
from logreg.models.fitting import Start
from logreg.models.objectives import Objective
from logreg.models.splits import Split
from logreg.numerics import numerics
from logreg.progress import checkpoint

REPEAT_BELOW, REPEATS = 2000, 10
COSTLY_TUNING = 200  # Coefficients. Past this, ten repeats of nested folds take minutes.


@dataclass(frozen=True, eq=False)
class Validation:
    fitted: Fitted

    @property
    @once
    @numerics()
    def repeats(self) -> list[list[Split]]:
        cases, objective = self.fitted.cases, self.fitted.objective
        procedure = self.fitted.procedure
        size = cases.family.n_equations * min(objective.matrix.width, cases.count)
        costly = procedure.tunes(objective) and size > COSTLY_TUNING
        count = REPEATS if cases.count < REPEAT_BELOW and not costly else 1
        return [procedure.splitter.split(cases.weights, seed) for seed in range(count)]

    @property
    @once
    def entries(self) -> Entries:
        return Entries.of(self.fitted.cases, self.repeats)

    def training(self, splits: list[Split]) -> Iterator[tuple[Split, Objective]]:
        """Each split, and the problem of the other rows, encoded with what they alone teach."""
        cases, whole = self.fitted.cases, self.fitted.objective
        for split in splits:
            weights = split.training_weight(cases.weights, len(cases.rows))
            encoding = self.fitted.encoding.relearned(cases.values, weights)
            matrix = (
                whole.matrix if encoding is self.fitted.encoding else encoding.matrix(cases.values)
            )
            yield split, replace(whole, matrix=matrix, weights=weights)

    @property
    @once
    @numerics()
    def model(self) -> Scores:
        checkpoint(say("Testing the model on {rows} that it has not seen"))
        fit, procedure = self.fitted.fit, self.fitted.procedure
        start = Start.at(fit, self.fitted.objective.matrix.width, 1 - 1 / len(self.repeats[0]))
        predictions = [
            procedure.predictions(training, split.rows, fit, start)
            for splits in self.repeats
            for split, training in self.training(splits)
        ]
        return Scores(self.entries, np.concatenate(predictions, axis=1))

    @property
    @once
    @numerics()
    def baseline(self) -> Scores:
        """With no predictor: the other rows' class shares, or their mean."""
        cases, predictions = self.fitted.cases, []
        observed, total_weight = cases.observed(), cases.sampling.total_weight
        total = _sums(observed, cases.weights)
        for split in (split for splits in self.repeats for split in splits):
            held_weight = len(split.rows) if split.counts is None else split.counts.sum()
            sums = total - _sums(observed[:, split.rows], split.counts)
            prediction = cases.family.null_prediction(sums, total_weight - held_weight)
            predictions.append(np.repeat(prediction[:, None], len(split.rows), axis=1))
        return Scores(self.entries, np.concatenate(predictions, axis=1), ranks=False)

    @property
    @once
    def in_sample(self) -> Scores:
        cases = self.fitted.cases
        entries = Entries.single(cases.family, cases.sampling, cases.target)
        return Scores(entries, self.fitted.predictions)


def _sums(values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    return values.sum(axis=1, dtype=float) if weights is None else values @ weights
