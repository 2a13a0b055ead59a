"""A model fitted on all usable rows, with what every later step needs of it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from logreg.analysis.estimates import Estimates
from logreg.analysis.folds import FOLDS
from logreg.analysis.inference.choice import inference_for
from logreg.analysis.inference.wald import Inference
from logreg.analysis.procedure import Procedure
from logreg.analysis.scenarios import Patched
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.settings import Settings
from logreg.design.terms import Key
from logreg.design.variables import MISSING, Category
from logreg.errors import DataError
from logreg.memo import once
from logreg.messages import say
from logreg.models.algebra import Cholesky
from logreg.models.descent import shortfall
from logreg.models.extremes import lost_to_rounding, naming_far_out, rounding_message
from logreg.models.families import Family
from logreg.models.fitting import Fit, Start, descend
from logreg.models.matrix import Matrix
from logreg.models.objectives import Objective
from logreg.models.separating_columns import Separation, describe
from logreg.models.splits import Split
from logreg.numerics import numerics
from logreg.progress import checkpoint
from logreg.wording import quoted

ALIASED = 1e-4
COSTLY_TUNING = 200  # Coefficients. Past this, ten repeats of nested folds take minutes.


def _column_name(encoding: Encoding, column: int) -> str:
    return quoted(encoding.slots()[column].key.column)


@dataclass(frozen=True, eq=False)
class Fitted:
    settings: Settings
    cases: Cases
    encoding: Encoding
    objective: Objective  # With every column of the design, kept or not.
    procedure: Procedure
    fit: Fit

    @classmethod
    @numerics()
    def of(cls, cases: Cases, settings: Settings) -> "Fitted":
        return cls.on(Encoding.learn(cases, settings), cases, settings)

    @staticmethod
    def on(encoding: Encoding, cases: Cases, settings: Settings) -> "Fitted":
        family = cases.family
        objective = cases.objective(encoding.matrix(cases.values))
        procedure = Procedure.of(cases, encoding, settings.l2)
        solver = settings.solver if settings.solver in family.solvers else "batch"
        with naming_far_out(objective.matrix, partial(_column_name, encoding)):
            fit = descend(procedure.fit(objective), solver, settings.descent)
        if not fit.run.converged:
            raise DataError(shortfall(fit.run, settings.descent))
        if (column := lost_to_rounding(objective, fit.kept, procedure.references)) is not None:
            raise DataError(rounding_message(_column_name(encoding, column)))
        return Fitted(settings, cases, encoding, objective, procedure, fit)

    @property
    def family(self) -> Family:
        return self.procedure.family

    @property
    @once
    @numerics()
    def estimates(self) -> Estimates:
        inference = inference_for(
            self.fit, self.family, self.cases.sampling, bool(self.filled), lambda: self.separation
        )
        return Estimates(self.family, self.encoding, self.fit.kept, inference)

    @property
    def inference(self) -> Inference:
        return self.estimates.inference

    def sets(self) -> Iterator[Cases]:
        """What was fitted: the cases, or under imputation each completed set of them."""
        yield self.cases

    @property
    def one_set(self) -> "Fitted":
        """The fit of one of `sets`, for the checks that need a fit at its own optimum."""
        return self

    @property
    def for_scoring(self) -> Estimates:
        return self.estimates

    def refitted(self, cases: Cases, settings: Settings) -> "Fitted":
        """Another model of the same rows."""
        return Fitted.of(cases, settings)

    def reencoded(self, encoding: Encoding, settings: Settings, rows: np.ndarray) -> "Fitted":
        """With other terms of the same predictors, for which these rows are enough."""
        return Fitted.on(encoding, self.cases.take(rows), settings)

    def training(self, split: Split) -> Objective:
        """The problem of the rows outside a split, encoded with what they alone teach."""
        cases, whole = self.cases, self.objective
        weights = split.training_weight(cases.weights, len(cases.rows))
        encoding = self.encoding.relearned(cases.values, weights)
        matrix = whole.matrix if encoding is self.encoding else encoding.matrix(cases.values)
        return replace(whole, matrix=matrix, weights=weights)

    def references(self, split: Split) -> np.ndarray:
        """The columns of reference levels in `training(split)`."""
        return self.procedure.references

    @property
    def is_costly(self) -> bool:
        """Whether ten repeats of the folds would take too long."""
        size = len(self.family.compared) * min(self.objective.matrix.width, self.cases.count)
        return self.procedure.tunes(self.objective) and size > COSTLY_TUNING

    @once
    def _start(self) -> Start:
        return Start.at(self.fit, self.objective.matrix.width, 1 - 1 / FOLDS)

    def held_out(self, split: Split) -> np.ndarray:
        """(n_outputs, len(split.rows)), with every choice made again on the other rows."""
        training, start = self.training(split), self._start()
        with naming_far_out(self.objective.matrix, partial(_column_name, self.encoding)):
            return self.procedure.predictions(training, split.rows, self.fit, start)

    @property
    @once
    def filled(self) -> list[str]:
        """The predictors in which missing values were filled in."""

        def has_gaps(name: str) -> bool:
            variable = self.cases.variables[name]
            if isinstance(variable, Category):
                return MISSING in variable.levels
            return bool(np.isnan(self.cases.values[name]).any())

        gaps = self.cases.account.gaps if self.settings.missing == "fill" else {}
        return [name for name in gaps if name in self.predictors and has_gaps(name)]

    @property
    @once
    @numerics()
    def raw_prediction(self) -> np.ndarray:
        """In sample: (n_equations, n_rows)."""
        return self.fit.objective.raw_prediction(self.fit.run.theta)

    @property
    @once
    @numerics()
    def predictions(self) -> np.ndarray:
        """In sample: (n_outputs, n_rows)."""
        return self.family.predict(self.raw_prediction)

    @property
    @once
    @numerics()
    def loss(self) -> float:
        """Without any penalty."""
        return self.fit.objective.losses(self.raw_prediction)

    @property
    def is_exact(self) -> bool:
        """Whether nothing but rounding is left to explain."""
        return self.loss < 1e-20 * self.fit.run.losses[0]

    @property
    @once
    def term_of_parameter(self) -> np.ndarray:
        """(n_parameters,): positions in the encoding's terms; −1 for an intercept."""
        return self.fit.objective.matrix.owner[self.fit.objective.index.columns]

    def parameters_of(self, columns: Collection[str]) -> np.ndarray:
        """A mask over θ, of the terms that use all of these columns."""
        return np.isin(self.term_of_parameter, self.encoding.involving(columns))

    @property
    @once
    def predictors(self) -> list[str]:
        terms = [self.encoding.terms[at] for at in np.unique(self.term_of_parameter)[1:]]
        used = {name for term in terms for name in term.columns}
        return [name for name in self.cases.variables if name in used]

    @property
    @once
    def reporting(self) -> tuple[list[Key], np.ndarray]:
        return self.encoding.reporting(self.fit.kept)

    @once
    def _by_risk(self) -> np.ndarray:
        spread = self.raw_prediction.sum(axis=0)
        return np.argsort(
            spread + 1e-9 * spread.std() * self.cases.target / np.ptp(self.cases.target)
        )

    @once
    def sample(self, size: int) -> np.ndarray:
        """All rows, or `size` evenly spaced along the prediction, so that they stand for all."""
        rows = len(self.cases.rows)
        if rows <= size:
            return np.arange(rows)
        return self._by_risk()[((np.arange(size) + 0.5) * (rows / size)).astype(np.intp)]

    def contribution(self, name: str, rows: np.ndarray) -> np.ndarray:
        """(n_equations, len(rows)): a predictor's share of the raw prediction."""
        theta = np.where(self.parameters_of([name]), self.fit.run.theta, 0)
        return self.family.raw_prediction(self.fit.objective.matrix.take(rows), theta)

    @property
    @once
    @numerics()
    def separation(self) -> Separation | None:
        checkpoint(say("Finding the columns that separate the classes"))
        if self.fit.separated is None:
            return None
        every_level = replace(self.fit.separated, matrix=self.objective.matrix)
        return describe(every_level, np.setdiff1d(self.fit.kept, self.procedure.references))

    @property
    def separating(self) -> list[str]:
        parts = self.separation.parts if self.separation else ()
        return list(dict.fromkeys(x for at in parts for x in self.encoding.terms[at].columns))

    @property
    @once
    @numerics()
    def _aliases(self) -> np.ndarray:
        """(aliases, design columns): mixes of the predictors' columns that are 0 in every row."""
        matrix, terms, used = self.objective.matrix, self.encoding.terms, set(self.predictors)
        in_model = np.array([*(used.issuperset(term.columns) for term in terms), True])
        offered = np.setdiff1d(np.flatnonzero(in_model[matrix.owner]), self.procedure.references)
        kept, dropped = np.intersect1d(offered, self.fit.kept), np.setdiff1d(offered, self.fit.kept)
        aliases = np.eye(matrix.width)[dropped]
        if len(dropped):
            gram = self.objective.gram()
            aliases[:, kept] = -Cholesky(gram[np.ix_(kept, kept)]).solve(gram[kept][:, dropped]).T
        return aliases

    @property
    def has_aliases(self) -> bool:
        return len(self._aliases) > 0

    def is_estimable(self, rows: Matrix | Patched | np.ndarray) -> np.ndarray:
        """Whether the data determine each of these design rows, or contrasts of them.

        Otherwise the answer would depend on which of several dependent columns was dropped.
        """
        if isinstance(rows, np.ndarray):
            return (np.abs(self._aliases @ rows.T) < ALIASED).all(axis=0)
        if not self.has_aliases:
            return np.ones(rows.rows, bool)
        return (np.abs(rows.times(self._aliases)) < ALIASED).all(axis=0)
