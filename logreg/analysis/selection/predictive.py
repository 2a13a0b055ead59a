"""goal="predict": the model chooses its own form and penalty."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from logreg.analysis.fitted import Fitted
from logreg.analysis.procedure import Procedure
from logreg.analysis.selection.base import Choice, Shrunk, shrunk_fit
from logreg.analysis.selection.search import Form, Search
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.settings import Settings
from logreg.design.taming import FEWEST_CASES, tamed, weighted_rows
from logreg.design.variables import Category, Number
from logreg.errors import DataError
from logreg.messages import say
from logreg.models.algebra import Cholesky
from logreg.numerics import numerics
from logreg.progress import checkpoint

SEARCHED_ROWS = 40_000  # A larger table chooses its terms on this many, and then fits them on all.


def _form(cases: Cases, settings: Settings) -> Form:
    search = Search(cases, settings)
    if (n_rows := len(cases.rows)) <= SEARCHED_ROWS:
        return search.best()
    # Evenly along the outcome, and with the ends of each class, so that none is missed.
    order = np.lexsort((np.random.default_rng(0).random(n_rows), cases.target))
    firsts = np.unique(cases.family.class_of(cases.target), return_index=True)[1]
    rows = np.union1d(order[np.linspace(0, n_rows - 1, SEARCHED_ROWS).astype(np.intp)], firsts)
    near = Search(cases.take(rows), settings).best()
    return replace(search.fit(near.shapes, near), odds_against=near.odds_against)


def _stiffness(form: Form) -> np.ndarray:
    """The penalty's Hessian in θ. Along a direction that no shape has, it is all but rigid."""
    groups, strengths = form.posterior.groups, form.posterior.strengths
    is_slope, is_penalised = groups.objective.index.columns > 0, groups.owner >= 0
    basis = (groups.basis @ np.eye(len(strengths)))[np.ix_(is_slope, is_penalised)]
    prior = basis / strengths[is_penalised] @ basis.T
    stiffness = np.zeros((len(is_slope),) * 2)
    stiffness[np.ix_(is_slope, is_slope)] = Cholesky(
        prior + 1e-10 * np.diag(prior.diagonal())
    ).inverse()
    return stiffness


@dataclass(frozen=True, eq=False)
class Predictive(Shrunk):
    """Its `cases` are tamed, and so hold no rare label."""

    @classmethod
    @numerics()
    def of(cls, cases: Cases, settings: Settings) -> Self:
        checkpoint(say("Choosing the bends, the interactions and the penalty"))
        tame = tamed(cases, cases)
        if not tame.variables:
            raise DataError(
                say(
                    "No predictor has two levels with {count} {rows} each, and so none can help "
                    "to predict. Add {rows} or other predictors.",
                    count=FEWEST_CASES,
                )
            )
        Encoding.learn(tame, settings)  # It refuses too large a model, and what cannot bend.
        form = _form(tame, settings)
        objective, encoding = form.posterior.groups.objective, form.encoding
        is_straight = [shape.kind == "straight" for shape in form.shapes]
        l2 = float(np.median(1 / form.posterior.variances[is_straight]))
        fit = shrunk_fit(objective, np.arange(encoding.width), form.theta(), _stiffness(form), l2)
        procedure = Procedure.of(cases, encoding, "cv")
        return cls(settings, tame, encoding, objective, procedure, fit, cases)

    def _choice(self, cases: Cases, weights: np.ndarray) -> Choice:
        tame = tamed(cases, weighted_rows(cases, weights))
        form = _form(weighted_rows(tame, weights), self.settings)
        table = form.posterior.groups.objective.index.table(form.theta())
        return Choice(form.encoding, tame.values, table)

    @property
    def filled(self) -> list[str]:
        return [name for name in self.offered.account.gaps if name in self.predictors]

    @property
    def pooled(self) -> dict[str, int]:
        """For each predictor that had rare levels, how many."""
        counts = {
            name: len(set(before.levels) - set(after.levels))
            for name, after in self.cases.variables.items()
            if isinstance(before := self.offered.variables[name], Category)
            and isinstance(after, Category)
        }
        return {name: count for name, count in counts.items() if count}

    @property
    def capped(self) -> list[Number]:
        """The numbers in which some rows lie beyond the limits."""
        return [
            x
            for x in self.cases.variables.values()
            if isinstance(x, Number) and x.limits and (x.low < x.limits[0] or x.limits[1] < x.high)
        ]

    def plain(self) -> Fitted:
        """Straight lines with no limits and no penalty, on the same rows and levels."""
        numbers = {name: x for name, x in self.offered.variables.items() if isinstance(x, Number)}
        variables = {name: numbers.get(name, x) for name, x in self.cases.variables.items()}
        settings = self.settings.but(goal="explain", splines=(), interactions=())
        return Fitted.of(replace(self.cases, variables=variables), settings)
