"""A model fitted on all usable rows, with what every later step needs of it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from logreg.analysis.estimation import Procedure
from logreg.analysis.folds import Dealer
from logreg.analysis.inference import cluster_robust, critical, wald
from logreg.analysis.lazy import once
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.settings import Settings
from logreg.design.terms import Key
from logreg.errors import DataError
from logreg.models.descent import shortfall
from logreg.models.estimator import descend
from logreg.models.extremes import swamped, swamped_message
from logreg.models.firth import Firth
from logreg.models.fitting import Fit
from logreg.models.objectives import Objective, Softmax, SquaredError, probabilities
from logreg.models.parallel import checkpoint, numerics
from logreg.models.profile import Profile, profile
from logreg.models.separation import Separation, describe
from logreg.wording import quoted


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
            raise DataError(shortfall(fit.run))
        if (column := swamped(objective, fit.kept, procedure.references)) is not None:
            raise DataError(swamped_message(quoted(encoding.slots()[column].key.column)))
        return cls(settings, cases, encoding, objective, procedure, fit)

    @property
    @once
    def covariance(self) -> np.ndarray:
        """Of the kept columns' θ."""
        if self.cases.groups is None:
            return self.fit.covariance()
        return cluster_robust(
            self.fit.objective, self.fit.theta, self.fit.hessian, self.cases.groups
        )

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
    def filled(self) -> list[str]:
        """The predictors in which missing values were filled in."""
        gaps = self.cases.account.gaps if self.settings.missing == "fill" else {}
        return [name for name in gaps if name in self.cases.variables]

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
            starts, slots = np.arange(len(theta))[:, None] * len(owner), self.encoding.slots()

            def strength(own: list[int]) -> float:
                flat = (starts + own).ravel()
                test = wald(theta.ravel()[flat], self.covariance[np.ix_(flat, flat)])
                # Wald's test understates a separated term, and its profile does not.
                profiles = filter(None, (self.profile(slots[self.fit.kept[x]].key) for x in own))
                statistics = [chdtri(1, max(profile.p_value, 1e-300)) for profile in profiles]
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
        return None if self.fit.separated is None else describe(self.fit.separated)

    @property
    def separating(self) -> list[str]:
        parts = self.separation.parts if self.separation else ()
        return list(dict.fromkeys(x for at in parts for x in self.encoding.terms[at].columns))

    @once
    def profile(self, key: Key) -> Profile | None:
        """Of a coefficient that separation makes infinite, in a Firth fit."""
        if self.fit.method != "firth" or self.separation is None or key not in self.reporting[0]:
            return None
        keys, mapping = self.reporting
        contrast, unbounded = mapping[keys.index(key)], self.separation.unbounded
        named = np.isin(self.owner, [-1, *self.separation.parts]) | (contrast == 0)
        noise = 1e-6 * np.abs(contrast).max() * np.abs(unbounded).max(axis=0)
        reach = np.abs(contrast @ unbounded) > noise
        if not reach.any() or not (named.all() or contrast[0]):
            return None
        checkpoint("Finding profile-likelihood intervals")
        return profile(self._firth(), self.fit.run.theta, self.fit.covariance(), contrast)

    @once
    def _firth(self) -> Firth:
        assert self.fit.separated is not None
        return Firth.near(self.fit.separated, self.fit.run.theta)

    def limits(self, key: Key) -> tuple[np.ndarray, np.ndarray]:
        """θ at each end of a reported coefficient's interval, with one equation."""
        if profile := self.profile(key):
            return profile.low, profile.high
        keys, mapping = self.reporting
        along = self.covariance @ mapping[keys.index(key)]
        along *= critical(self.residual_df) / np.sqrt(along @ mapping[keys.index(key)])
        return self.fit.run.theta - along, self.fit.run.theta + along
