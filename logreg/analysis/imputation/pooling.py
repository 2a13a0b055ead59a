"""Fit every completed set alike, so that their parameters mean the same and can be pooled."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from logreg.analysis.fitted import ALIASED, Fitted
from logreg.analysis.imputation.chain import Draws, completed, sets_at_once
from logreg.analysis.inference.choice import covariance_of
from logreg.analysis.inference.pooled import ApproximatePooled, Pooled, PooledSandwich
from logreg.analysis.procedure import Procedure
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.memo import once
from logreg.messages import say
from logreg.models.algebra import independent, null_space
from logreg.models.fitting import Start
from logreg.parallel import each

FIRM_VARIANCE = 4.0  # Of a coefficient, in log-odds for a level or a standard deviation.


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
        procedure = Procedure.of(cases, self.encoding)
        left_out = np.array(sorted({*procedure.references, *treatment.dropped}), int)
        separated = treatment.separated is not None
        fit = cases.family.fit(
            objective, 0.0, references=left_out, start=start, separated=separated
        )
        return Fitted(self.settings, cases, self.encoding, objective, procedure, fit)

    @once
    def plain_treatment(self) -> Treatment:
        """Without the predictors that are an exact mix of earlier ones wherever all are recorded.

        Only the noise of the imputed values would tell such columns apart.
        """
        cases, terms = self.cases, self.encoding.terms
        offered = np.delete(np.arange(self.encoding.width), self.encoding.references())
        complete, dropped = ~cases.incomplete, list[int]()
        if complete.sum() < 2 * len(offered):
            return Treatment()
        matrix = self.encoding.matrix(cases.values).select(offered)
        gram = matrix.gram(complete.astype(float))
        dependent = np.delete(np.arange(len(offered)), independent(gram))
        for at, mix in zip(dependent, null_space(gram).T, strict=True):
            owners = set(matrix.owner[np.abs(mix) > ALIASED]) - {-1}
            names = {name for owner in owners for name in terms[owner].columns}
            gaps = np.any([cases.gaps.get(name, complete & False) for name in names], axis=0)
            if gaps.any() and (np.abs(matrix.times(mix[None])[0, ~gaps]) < ALIASED).all():
                dropped.append(int(at))
        stays = {x for at in np.delete(matrix.owner, [0, *dropped]) for x in terms[at].columns}
        whole = (at for at in dropped if stays.isdisjoint(terms[matrix.owner[at]].columns))
        return Treatment(frozenset(int(offered[at]) for at in whole))

    def pool(self) -> Pool:
        treatment = self.plain_treatment()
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
        model = example.fit
        separation = example.separation if model.method == "firth" else None
        if model.separated is not None:
            treatment = treatment._replace(separated=first)
        thetas, loss = np.empty((n_sets, model.objective.size)), 0.0
        within, hessian = np.zeros((2, *model.hessian.shape))
        # Near separation, one set's solution can be too far from another's to recover from.
        is_firm = model.method == "mle" and model.covariance().diagonal().max() < FIRM_VARIANCE
        start = Start.at(model, self.encoding.width) if is_firm else None

        def fit_of(at: int) -> Fitted:
            return example if at == first else self.fit(at, treatment, start)

        threads = sets_at_once(len(self.cases.rows) * model.objective.size)
        for at, fitted in enumerate(each(fit_of, range(n_sets), max_threads=threads)):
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
