"""Predict every row from a model that never saw it."""

from dataclasses import dataclass

import numpy as np

from logreg.analysis.fitted import Fitted
from logreg.analysis.scores import Entries, Scores
from logreg.memo import once
from logreg.messages import say
from logreg.models.splits import Split
from logreg.numerics import numerics
from logreg.progress import checkpoint

REPEAT_BELOW, REPEATS = 2000, 10


@dataclass(frozen=True, eq=False)
class Validation:
    fitted: Fitted

    @property
    @once
    @numerics()
    def repeats(self) -> list[list[Split]]:
        cases, procedure = self.fitted.cases, self.fitted.procedure
        count = REPEATS if cases.count < REPEAT_BELOW and not self.fitted.is_costly else 1
        return [procedure.splitter.split(cases.weights, seed) for seed in range(count)]

    @property
    @once
    def entries(self) -> Entries:
        return Entries.of(self.fitted.cases, self.repeats)

    @property
    @once
    @numerics()
    def model(self) -> Scores:
        checkpoint(say("Testing the model on {rows} that it has not seen"))
        predictions = [self.fitted.held_out(split) for splits in self.repeats for split in splits]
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
