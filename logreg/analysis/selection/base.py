"""What all models share that choose their own terms: each fold makes the whole choice again."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from logreg.analysis.fitted import Fitted
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.terms import Interaction, Values
from logreg.memo import once
from logreg.messages import say
from logreg.models.empirical_bayes import Quadratic
from logreg.models.families import Family
from logreg.models.fitting import Fit
from logreg.models.matrix import Matrix
from logreg.models.newton import Run
from logreg.models.objectives import Differentiable, Objective
from logreg.models.splits import Split
from logreg.numerics import numerics
from logreg.progress import checkpoint

Unit = tuple[str, ...]  # A predictor, or the two of an interaction.


class Choice(NamedTuple):
    """What some of the rows chose."""

    encoding: Encoding  # It may have no term.
    values: Values  # Of all rows, as that encoding codes them.
    table: np.ndarray  # (n_equations, the encoding's width)

    def matrix(self, n_rows: int) -> Matrix:
        return Matrix([term.part(self.values) for term in self.encoding.terms], n_rows)


@dataclass(frozen=True, eq=False)
class Selected(Fitted, ABC):
    """Its encoding holds only the terms that were chosen."""

    offered: Cases  # Before anything was learned from them.

    @abstractmethod
    def _choice(self, cases: Cases, weights: np.ndarray) -> Choice:
        """From the rows that have weight."""

    @once
    @numerics()
    def _fold(self, split: Split) -> tuple[Choice, np.ndarray]:
        checkpoint(say("Choosing again without each fold, to test on {rows} that it has not seen"))
        offered, n_rows = self.offered, len(self.offered.rows)
        weights = split.training_weight(offered.weights, n_rows)
        choice = Choice(Encoding(()), {}, np.zeros((1, 1)))  # Where only one class is left.

        def predict(family: Family, training: Objective) -> np.ndarray:
            nonlocal choice
            choice = self._choice(replace(offered, family=family, target=training.target), weights)
            held = {name: values[split.rows] for name, values in choice.values.items()}
            matrix = choice._replace(values=held).matrix(len(split.rows))
            return family.predict(matrix.times(choice.table))

        predictions = self.family.held_out(replace(self.objective, weights=weights), predict)
        return choice, np.broadcast_to(predictions, (self.family.n_outputs, len(split.rows)))

    def held_out(self, split: Split) -> np.ndarray:
        return self._fold(split)[1]

    def training(self, split: Split) -> Objective:
        """With the terms that those rows chose, so its columns differ from fold to fold."""
        n_rows = len(self.offered.rows)
        weights = split.training_weight(self.offered.weights, n_rows)
        return replace(self.objective, matrix=self._fold(split)[0].matrix(n_rows), weights=weights)

    def references(self, split: Split) -> np.ndarray:
        return self._fold(split)[0].encoding.references()

    @property
    def is_costly(self) -> bool:
        return True

    @property
    @once
    def dropped(self) -> list[str]:
        """The predictors that were offered, and are not in the model."""
        chosen = self.encoding.variables
        return [name for name in self.offered.variables if name not in chosen]


class Shrunk(Selected, ABC):
    """With a penalty that no `Objective` can express."""

    def penalised(self, objective: Objective) -> Differentiable:
        """With the penalty's slope and curvature at the fit."""
        fit = self.fit
        _, gradient, hessian = fit.objective.evaluate(fit.run.theta, True)
        bare = replace(objective, penalty=None)
        return Quadratic(bare, fit.hessian - hessian, fit.run.theta, -gradient)


def shrunk_fit(
    objective: Objective, kept: np.ndarray, theta: np.ndarray, stiffness: np.ndarray, l2: float
) -> Fit:
    """Of the `kept` columns. `stiffness` is the penalty's Hessian, and `l2` its typical size."""
    objective = objective.select(kept).penalised(0.0)
    loss, _, hessian = objective.evaluate(theta, True)
    assert hessian is not None
    losses = [objective.null_loss(), loss + float(theta @ stiffness @ theta) / 2]
    run = Run([objective.intercepts_only(), theta], losses, "converged", 0.0, hessian + stiffness)
    return Fit("penalized", objective, kept, run, l2)


def units_of(encoding: Encoding) -> dict[Unit, list[int]]:
    """The terms that enter or leave together: those of one predictor, or one interaction."""
    units: dict[Unit, list[int]] = {}
    for at, term in enumerate(encoding.terms):
        units.setdefault(term.columns, []).append(at)
    return units


def columns_of(encoding: Encoding, matrix: Matrix) -> dict[Unit, np.ndarray]:
    """Each unit's columns of the design, reference levels aside."""
    owner = matrix.owner.copy()
    owner[encoding.references()] = -1
    return {
        unit: np.concatenate([(owner == at).nonzero()[0] for at in terms])
        for unit, terms in units_of(encoding).items()
    }


def only(encoding: Encoding, units: Collection[Unit]) -> tuple[Encoding, np.ndarray]:
    """With these units, and the predictors in their interactions; and its columns in the old."""
    names = {name for unit in units for name in unit}
    stays = [
        term.columns in units if isinstance(term, Interaction) else term.columns[0] in names
        for term in encoding.terms
    ]
    columns = np.repeat([True, *stays], [1, *(term.width for term in encoding.terms)])
    terms = tuple(term for term, kept in zip(encoding.terms, stays, strict=True) if kept)
    return Encoding(terms), np.flatnonzero(columns)
