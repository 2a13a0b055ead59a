"""Held-out scores whose AUC and concordance compare only rows that the same fit predicted.

Across folds, rows with equal predictors are ranked by the folds' own fits, which lean away from the
rows that they left out. That lowers the AUC of a model with few distinct predictions, so that even
a predictor of pure noise, by breaking those ties, would seem to improve it.
"""

from dataclasses import dataclass, field

import numpy as np

from logreg.analysis.scores import Estimate, Scores
from logreg.memo import once
from logreg.models.splits import Split


@dataclass(frozen=True, eq=False)
class WithinFolds(Scores):
    folds: np.ndarray = field(kw_only=True)  # (n_entries,) of codes, distinct over the repeats.

    @classmethod
    def of(cls, scores: Scores, repeats: list[list[Split]]) -> Scores:
        """The scores as they are, where the pairs are within sets already or folds have none."""
        entries, sizes = scores.entries, [len(split.rows) for splits in repeats for split in splits]
        if entries.sampling.sets is not None or entries.family.is_linear:
            return scores
        folds = np.repeat(np.arange(len(sizes)), sizes)
        counts = np.zeros((len(sizes), entries.family.n_outputs), int)
        np.add.at(counts, (folds, entries.target), 1)
        is_mixed = (counts > 0) & (counts < np.array(sizes)[:, None])
        return cls(entries, scores.values, folds=folds) if is_mixed.any(axis=0).all() else scores

    @once
    def _auc_of_entries(self) -> np.ndarray:
        target = self.entries.target
        tangents = (
            self.entries.concordance_shares(
                (target == at).view(np.int8), self.values[at], self.folds
            )
            for at in self.focus
        )
        return np.asarray(sum(tangents)) / len(self.focus)

    @once
    def _concordance_of_entries(self) -> np.ndarray:
        return self.entries.concordance_shares(self.entries.target, self._mean_rank(), self.folds)

    def value(self, measure: str, threshold: float = 0.5) -> float:
        if measure == "auc":
            return self.entries.mean(self._auc_of_entries())
        return super().value(measure, threshold)

    def estimate(self, measure: str, threshold: float = 0.5) -> Estimate:
        if measure != "auc":
            return super().estimate(measure)
        value, margin = self.value(measure), self.entries.margin(self._auc_of_entries())
        return Estimate(value, max(value - margin, 0), min(value + margin, 1))
