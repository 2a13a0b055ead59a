"""Predictors chosen by an L1 penalty."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from logreg.analysis.folds import StratifiedFolds
from logreg.analysis.procedure import Procedure
from logreg.analysis.selection.base import (
    Choice,
    Shrunk,
    Unit,
    columns_of,
    only,
    shrunk_fit,
)
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.memo import once
from logreg.messages import say
from logreg.models.fitting import WEAK_L2
from logreg.models.groups import Group, Groups, covariance_of, residual_loadings
from logreg.models.lasso import Lasso, Tuning
from logreg.models.splits import Splitter
from logreg.numerics import numerics
from logreg.progress import checkpoint
from logreg.wording import number


class Path(NamedTuple):
    strengths: np.ndarray  # Falling.
    sizes: dict[Unit, np.ndarray]  # The SD of each one's share of the log-odds; the largest first.


@dataclass(frozen=True, eq=False)
class _Problem:
    """A group's length is the standard deviation of its share of the raw prediction.

    So no unit or reference level matters, and two levels are penalised as a 0/1 number would be.
    """

    encoding: Encoding
    units: list[Unit]
    lasso: Lasso

    @classmethod
    def of(cls, cases: Cases, encoding: Encoding, weights: np.ndarray | None) -> Self:
        matrix = encoding.matrix(cases.values)
        gram, columns = matrix.gram(weights), columns_of(encoding, matrix)
        covariance = np.pad(covariance_of(gram), (1, 0))
        groups = {}
        for unit, own in columns.items():
            given = [x for name in unit for x in columns[name,]] if unit[1:] else []
            used = np.array([*given, *own])
            block = covariance[np.ix_(used, used)]
            loadings = residual_loadings(block, len(given))
            variances, axes = np.linalg.eigh(loadings.T @ block @ loadings)
            if (
                varies := variances > 1e-10 * gram.diagonal()[own].max() / gram[0, 0] + 1e-300
            ).any():
                groups[unit] = Group(used, loadings @ axes[:, varies] / np.sqrt(variances[varies]))
        objective = replace(cases.objective(matrix), weights=weights)
        sizes = np.sqrt([group.loadings.shape[1] for group in groups.values()])
        lasso = Lasso(Groups.of(cases.family, objective, list(groups.values())), sizes)
        return cls(encoding, list(groups), lasso)

    @once
    def tuning(self, splitter: Splitter) -> Tuning:
        return self.lasso.tuning(splitter.split(self.lasso.groups.objective.weights))

    def strength(self, settings: Settings, splitter: Splitter, share: float = 1.0) -> float:
        """For this share of the cases. One that is chosen leaves a predictor in."""
        if not isinstance(settings.l1, str):
            return settings.l1 * share
        tuning = self.tuning(splitter)
        return float(tuning.strengths[max(_preferred(tuning, settings), 1)])

    def choice(self, cases: Cases, strength: float) -> Choice:
        u, groups = self.lasso.at(strength).u, self.lasso.groups
        inside = [self.units[at] for at in np.flatnonzero(self.lasso.lengths(u))]
        encoding, columns = only(self.encoding, inside)
        return Choice(
            encoding, cases.values, groups.objective.index.table(groups.basis @ u)[:, columns]
        )


def _preferred(tuning: Tuning, settings: Settings) -> int:
    return tuning.best if settings.l1 == "cv" else tuning.simplest


@dataclass(frozen=True, eq=False)
class Sparse(Shrunk):
    strength: float  # λ
    _problem: _Problem

    @classmethod
    @numerics()
    def of(cls, cases: Cases, settings: Settings) -> Self:
        checkpoint(say("Choosing predictors with the L1 penalty"))
        problem = _Problem.of(cases, Encoding.learn(cases, settings), cases.weights)
        splitter = StratifiedFolds(cases)
        strength = problem.strength(settings, splitter)
        encoding, _, table = problem.choice(cases, strength)
        if not encoding.terms:
            raise DataError(
                say(
                    "An L1 penalty of {strength} leaves no predictor in. Choose one under "
                    "{largest}, or let cross-validation choose.",
                    strength=number(strength),
                    largest=number(problem.lasso.largest),
                )
            )
        objective, references = (
            cases.objective(encoding.matrix(cases.values)),
            encoding.references(),
        )
        kept = np.delete(np.arange(encoding.width), references)
        # The intervals are as wide as with no penalty; a weak L2 keeps them finite.
        narrow = objective.select(kept)
        weak = narrow.penalised(WEAK_L2 * narrow.matrix.units(cases.weights)).stiffness()
        fit = shrunk_fit(objective, kept, narrow.index.vector(table[:, kept]), weak, WEAK_L2)
        procedure = Procedure(cases.family, "cv", references, splitter)
        return cls(settings, cases, encoding, objective, procedure, fit, cases, strength, problem)

    def _choice(self, cases: Cases, weights: np.ndarray) -> Choice:
        problem = _Problem.of(
            cases, self._problem.encoding.relearned(cases.values, weights), weights
        )
        share = weights.sum() / cases.sampling.total_weight
        return problem.choice(
            cases, problem.strength(self.settings, self.procedure.splitter, share)
        )

    @property
    @numerics()
    def tuning(self) -> Tuning:
        return self._problem.tuning(self.procedure.splitter)

    @property
    def prefers_none(self) -> bool:
        """Whether cross-validation would have left no predictor in."""
        return isinstance(self.settings.l1, str) and not _preferred(self.tuning, self.settings)

    @property
    @once
    @numerics()
    def path(self) -> Path:
        """A single coefficient keeps its sign."""
        lasso, groups = self._problem.lasso, self._problem.lasso.groups
        strengths = np.union1d(self.tuning.strengths, self.strength)[::-1]
        path = lasso.through(self.strength, strengths)
        sizes = np.array([lasso.lengths(u) for u in path])
        is_single = groups.sums(np.ones(len(groups.owner))) == 1
        sizes = np.where(is_single, [groups.sums(u) for u in path], sizes)
        order = np.lexsort(-np.abs([sizes[-1], *sizes[strengths == self.strength]]))
        return Path(strengths, {self._problem.units[at]: sizes[:, at] for at in order})
