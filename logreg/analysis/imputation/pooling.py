"""Fit every completed set alike, so that their parameters mean the same and can be pooled."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from logreg.analysis.fitted import Fitted
from logreg.analysis.folds import StratifiedFolds
from logreg.analysis.imputation.chain import Draws, completed
from logreg.analysis.inference.choice import covariance_of
from logreg.analysis.inference.pooled import ApproximatePooled, Pooled, PooledSandwich
from logreg.analysis.procedure import Procedure
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.messages import say
from logreg.models.fitting import Start


class Treatment(NamedTuple):
    dropped: frozenset[int] = frozenset()  # The design's columns that some set cannot estimate.
    aliased: frozenset[int] = frozenset()  # The sets that showed so.
    separated: int | None = None  # A set that is separated, so that all get its remedy.


class Pool(NamedTuple):
    inference: Pooled
    hessian: np.ndarray  # The mean of the sets', as is the loss.
    loss: float
    example: Fitted  # Of the first set, or of one that is separated.
    treatment: Treatment


def procedure_for(cases: Cases, encoding: Encoding) -> Procedure:
    return Procedure(cases.family, 0.0, encoding.references(), StratifiedFolds(cases))


@dataclass(frozen=True, eq=False)
class Sets:
    """A set's rows are made when they are needed, since those of all would fill the memory."""

    settings: Settings
    cases: Cases
    encoding: Encoding
    drawn: list[Draws]

    def fit(self, at: int, treatment: Treatment, start: Start | None = None) -> Fitted:
        cases = completed(self.cases, self.drawn[at])
        objective = cases.objective(self.encoding.matrix(cases.values))
        procedure = procedure_for(cases, self.encoding)
        left_out = np.array(sorted({*procedure.references, *treatment.dropped}), int)
        separated = treatment.separated is not None
        fit = cases.family.fit(
            objective, 0.0, references=left_out, separated=separated, start=start
        )
        return Fitted(self.settings, cases, self.encoding, objective, procedure, fit)

    def pool(self) -> Pool:
        treatment = Treatment()
        while isinstance(found := self._pool(treatment), Treatment):
            if found == treatment:
                raise DataError(
                    say(
                        "The fit did not settle in every imputed set, so the sets cannot be "
                        "pooled. Merge rare levels, or use fewer predictors."
                    )
                )
            treatment = found
        return found

    def _pool(self, treatment: Treatment) -> Pool | Treatment:
        """Or, at the first set that differs from the example, a treatment that suits both."""
        first, n_sets = treatment.separated or 0, len(self.drawn)
        example, sampling = self.fit(first, treatment), self.cases.sampling
        model, start = example.fit, Start.at(example.fit, self.encoding.width)
        separation = example.separation if model.method == "firth" else None
        if model.separated is not None:
            treatment = treatment._replace(separated=first)
        thetas, loss = np.empty((n_sets, model.objective.size)), 0.0
        within, hessian = np.zeros((2, *model.hessian.shape))
        for at in range(n_sets):
            fitted = example if at == first else self.fit(at, treatment, start)
            if (fit := fitted.fit).method != model.method:
                return treatment._replace(separated=treatment.separated or at)
            if len(differing := np.setxor1d(fit.kept, model.kept)):
                dropped = treatment.dropped.union(differing.tolist())
                return treatment._replace(dropped=dropped, aliased=treatment.aliased | {first, at})
            thetas[at] = fit.run.theta
            within += covariance_of(fit, sampling, separation) / n_sets
            hessian += fit.hessian / n_sets
            loss += fitted.loss / n_sets
        kind = ApproximatePooled if model.l2 else Pooled if sampling.is_simple else PooledSandwich
        inference = kind.of(thetas, within, max(sampling.df(model.objective.size), 1))
        return Pool(inference, hessian, loss, example, treatment)
