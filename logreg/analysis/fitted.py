"""A model fitted on all usable rows, with what every later step needs of it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from logreg.analysis.estimation import Procedure
from logreg.analysis.folds import Dealer
from logreg.analysis.inference import cluster_robust, critical, wald
from logreg.analysis.lazy import once
from logreg.analysis.profiles import Profiles
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.settings import Settings
from logreg.design.terms import Key
from logreg.design.variables import MISSING, Category
from logreg.errors import DataError
from logreg.models.algebra import Cholesky
from logreg.models.descent import shortfall
from logreg.models.extremes import swamped, swamped_message
from logreg.models.fitting import Fit, descend
from logreg.models.matrix import Matrix
from logreg.models.objectives import Objective, Softmax, SquaredError, probabilities
from logreg.models.separating_columns import Separation, describe
from logreg.numerics import numerics
from logreg.progress import checkpoint
from logreg.wording import quoted

ALIASED = 1e-4


def objective_of(cases: Cases, encoding: Encoding) -> Objective:
    matrix = encoding.matrix(cases.values)
    if cases.classes:
        return Softmax(matrix, cases.target, cases.weights, equations=len(cases.classes) - 1)
    return SquaredError(matrix, cases.target, cases.weights)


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
        encoding = Encoding.learn(cases, settings)
        objective = objective_of(cases, encoding)
        procedure = Procedure(settings.l2, encoding.references(), Dealer(cases))
        solver = settings.solver if cases.classes or settings.solver == "newton" else "batch"
        fit = descend(procedure.fit(objective), solver, settings.descent)
        if not fit.run.converged:
            raise DataError(shortfall(fit.run, settings.descent))
        if (column := swamped(objective, fit.kept, procedure.references)) is not None:
            raise DataError(swamped_message(quoted(encoding.slots()[column].key.column)))
        return cls(settings, cases, encoding, objective, procedure, fit)

    @property
    @once
    def covariance(self) -> np.ndarray:
        """Of the kept columns' θ."""
        if self.cases.groups is None:
            return self.fit.covariance()
        fit = self.fit
        robust = cluster_robust(fit.objective, fit.theta, fit.hessian, self.cases.groups)
        if fit.separated is None:
            return robust
        # Separated rows have no residual, so the sandwich is empty along what only they inform.
        if fit.method == "firth" and self.separation is not None:
            free = self.separation.unbounded
            return robust + free @ np.linalg.pinv(free.T @ fit.hessian @ free) @ free.T
        assert fit.objective.penalty is not None
        prior = np.kron(fit.objective.coupling, np.diag(fit.objective.penalty))
        return robust + fit.covariance() @ prior @ fit.covariance()

    @property
    def residual_df(self) -> float:
        """For Student's t. Infinite where the normal distribution is used."""
        if self.fit.method != "ols":
            return np.inf
        if self.cases.groups is not None:
            return float(self.cases.groups.max())
        return self.cases.count - len(self.fit.kept)

    @property
    def has_p_values(self) -> bool:
        return self.fit.method != "penalized" and not self.filled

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
    def eta(self) -> np.ndarray:
        return self.fit.objective.matrix.times(self.fit.theta)

    @property
    @once
    def predictions(self) -> np.ndarray:
        """In sample: a line for each class, or one for a numeric outcome."""
        return probabilities(self.eta) if self.cases.classes else self.eta

    @property
    @once
    def loss(self) -> float:
        """Without any penalty."""
        return self.fit.objective.losses(self.eta)

    @property
    def is_exact(self) -> bool:
        """Whether nothing but rounding is left to explain."""
        return self.loss < 1e-20 * self.fit.run.losses[0]

    @property
    def owner(self) -> np.ndarray:
        """The term behind each entry of the flattened θ; −1 for an intercept."""
        return np.tile(self.fit.objective.matrix.owner, self.fit.objective.equations)

    def entries(self, columns: Collection[str]) -> np.ndarray:
        """Which entries of the flattened θ belong to terms that use all of these columns."""
        return np.isin(self.owner, self.encoding.involving(columns))

    @property
    @once
    def predictors(self) -> list[str]:
        terms = [self.encoding.terms[at] for at in np.unique(self.owner[self.owner >= 0])]
        used = {name for term in terms for name in term.columns}
        return [name for name in self.cases.variables if name in used]

    @property
    @once
    def reporting(self) -> tuple[list[Key], np.ndarray]:
        return self.encoding.reporting(self.fit.kept)

    @once
    def _by_risk(self) -> np.ndarray:
        spread = self.eta.sum(axis=0)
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
        """(equations, rows): a predictor's share of the linear predictors."""
        own = self.fit.theta * self.entries([name]).reshape(self.fit.theta.shape)
        return self.fit.objective.matrix.take(rows).times(own)

    @property
    @once
    def ranked(self) -> list[str]:
        """The predictors, strongest first."""
        theta, terms = self.fit.theta, self.encoding.terms
        owner = self.fit.objective.matrix.owner
        columns: dict[str, list[int]] = {name: [] for name in self.predictors}
        for column, term in enumerate(owner[1:], start=1):
            for name in terms[term].columns:
                columns[name].append(column)
        if self.fit.method != "penalized":
            starts, unit = np.arange(len(theta))[:, None] * len(owner), np.eye(len(owner))

            def strength(own: list[int]) -> float:
                flat = (starts + own).ravel()
                test = wald(theta.ravel()[flat], self.covariance[np.ix_(flat, flat)])
                # Wald's test understates a separated term, and its profile does not.
                p_values = [self.profiles.p_value(x) for x in unit[own] if self.is_separated(x)]
                statistics = [chdtri(1, max(p, 1e-300)) for p in p_values if p is not None]
                return float(max([test.statistic, *statistics])) - test.df

        else:  # A penalty distorts the tests: use the spread of the contribution.
            sample = self.fit.objective.take(self.sample(20_000))
            gram = sample.matrix.gram(sample.weights) / sample.count
            spread = gram - np.outer(gram[0], gram[0])
            centred = np.vstack([np.zeros(len(owner)), theta])
            centred -= centred.mean(axis=0)

            def strength(own: list[int]) -> float:
                return float(np.vdot(centred[:, own] @ spread[np.ix_(own, own)], centred[:, own]))

        return sorted(columns, key=lambda name: -strength(columns[name]))

    @property
    @once
    def separation(self) -> Separation | None:
        checkpoint("Finding the columns that separate the classes")
        if self.fit.separated is None:
            return None
        assert isinstance(self.objective, Softmax)
        return describe(self.objective, np.setdiff1d(self.fit.kept, self.procedure.references))

    @property
    def separating(self) -> list[str]:
        parts = self.separation.parts if self.separation else ()
        return list(dict.fromkeys(x for at in parts for x in self.encoding.terms[at].columns))

    def is_separated(self, contrast: np.ndarray) -> bool:
        """Whether separation makes this contrast of θ infinite, in a Firth fit."""
        if self.fit.method != "firth" or self.separation is None:
            return False
        unbounded, responsible = self.separation.unbounded, self.separation.responsible
        noise = 1e-6 * np.abs(contrast).max() * np.abs(unbounded).max(axis=0, initial=0)
        is_unbounded = (np.abs(contrast @ unbounded) > noise).any()
        return bool(is_unbounded and (contrast[0] or contrast[responsible].any()))

    @property
    @once
    def profiles(self) -> Profiles:
        assert self.fit.separated is not None
        return Profiles(self.fit.separated, self.fit.run.theta, self.fit.covariance())

    def limits(self, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """θ at each end of a contrast's interval, with one equation."""
        if self.is_separated(contrast) and (ends := self.profiles.limits(contrast)):
            return ends
        along = self.covariance @ contrast
        along *= critical(self.residual_df) / np.sqrt(along @ contrast)
        return self.fit.run.theta - along, self.fit.run.theta + along

    @property
    @once
    def _aliases(self) -> np.ndarray:
        """(aliases, design columns): mixes of the predictors' columns that are 0 in every row."""
        matrix, terms, used = self.objective.matrix, self.encoding.terms, set(self.predictors)
        in_model = np.array([*(used.issuperset(term.columns) for term in terms), True])
        offered = np.setdiff1d(np.flatnonzero(in_model[matrix.owner]), self.procedure.references)
        kept, dropped = np.intersect1d(offered, self.fit.kept), np.setdiff1d(offered, self.fit.kept)
        aliases = np.eye(matrix.width)[dropped]
        if len(dropped):
            gram = matrix.gram(self.cases.weights)
            aliases[:, kept] = -Cholesky(gram[np.ix_(kept, kept)]).solve(gram[kept][:, dropped]).T
        return aliases

    @property
    def has_aliases(self) -> bool:
        return len(self._aliases) > 0

    def is_estimable(self, rows: Matrix | np.ndarray) -> np.ndarray:
        """Whether the data determine each of these design rows, or contrasts of them.

        Otherwise the answer would depend on which of several dependent columns was dropped.
        """
        if isinstance(rows, np.ndarray):
            return (np.abs(self._aliases @ rows.T) < ALIASED).all(axis=0)
        if not self.has_aliases:
            return np.ones(rows.rows, bool)
        return (np.abs(rows.times(self._aliases)) < ALIASED).all(axis=0)
