"""The search for the bends and interactions that help to predict.

It starts from straight lines. Each round offers the candidates that the residuals point to, tunes
every term's penalty, and keeps the terms that the data support.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import TypeVar

import numpy as np
from scipy.special import expit

from logreg.analysis.selection import shapes
from logreg.analysis.selection.shapes import Shape
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.settings import Settings
from logreg.design.terms import Term
from logreg.memo import once
from logreg.models.empirical_bayes import FIRST_VARIANCE, MOST_VARIANCE, Posterior
from logreg.models.groups import Group, Groups
from logreg.models.matrix import Matrix, Part
from logreg.models.objectives import Evaluation

EXPECTED_BENDS, EXPECTED_PAIRS = 8, 4  # Before looking.
BEND_EVIDENCE, PAIR_EVIDENCE = 0.3, 1.0  # The least log Bayes factors, however few the candidates.
ANY_EVIDENCE = 1.0  # The log Bayes factor at which a model is as likely as guessing.
BASE_STANDING = 0.25  # Of a predictor with no effect of its own. An average one has 1 more.
FEW_CASES = 80  # With so many outside the commonest class, they need 1 more; with half, 2 more.
ROUNDS, PAIRS_A_ROUND, MOST_PAIRS = 3, 10, 12
MOST_PAIRED, MOST_LEVELS = 40, 12  # Of the predictors that are tried in pairs.
ROOM = 240  # The coefficients that one round may add.
MOST_SIZE = 800  # A model with more coefficients would take minutes to try interactions in.

TermKey = tuple[str, ...]
Key = TypeVar("Key")


def _key(term: Term) -> TermKey:
    return (term.kind, *term.columns)


def _odds_against(shares: dict[Key, float], expected: float, least: float) -> dict[Key, float]:
    """Their logs, which is the evidence needed. The more candidates, the more each needs."""
    total = sum(shares.values())
    return {key: max(float(np.log(total / (expected * x))), least) for key, x in shares.items()}


@dataclass(frozen=True, eq=False)
class Form:
    """Some shapes, fitted."""

    shapes: list[Shape]
    encoding: Encoding
    posterior: Posterior
    bare: Evaluation  # Of the loss with no penalty.
    odds_against: float = 0.0  # Their log, of choosing just these bends and interactions.

    def theta(self) -> np.ndarray:
        """Averaged with guessing, by the chance that the predictors tell anything at all."""
        posterior, groups = self.posterior, self.posterior.groups
        belief = expit(posterior.evidence(self.bare) - self.odds_against - ANY_EVIDENCE)
        u = belief * posterior.exact(self.bare) + (1 - belief) * groups.intercepts_only()
        return groups.basis @ u

    def learned(self) -> dict[Shape | None, tuple[np.ndarray, float]]:
        """Each shape's coordinates and variance. The intercepts are under None."""
        posterior = self.posterior
        variances = [np.nan, *posterior.variances]
        return {
            shape: (posterior.u[posterior.groups.owner == at - 1], variances[at])
            for at, shape in enumerate([None, *self.shapes])
        }


@dataclass(frozen=True, eq=False)
class Search:
    cases: Cases  # Tamed, and only the rows to learn from.
    settings: Settings
    _parts: dict[TermKey, Part] = field(default_factory=dict)

    def _matrix(self, terms: Sequence[Term]) -> Matrix:
        for term in (x for x in terms if _key(x) not in self._parts):
            self._parts[_key(term)] = term.part(self.cases.values)
        return Matrix([self._parts[_key(term)] for term in terms], len(self.cases.rows))

    def fit(self, chosen: list[Shape], near: Form | None = None) -> Form:
        cases, order = self.cases, {name: at for at, name in enumerate(self.cases.variables)}
        chosen = sorted(chosen, key=lambda x: (x.kind == "interaction", order[x.term.columns[0]]))
        terms = tuple(shape.term for shape in chosen)
        matrix = self._matrix(terms)
        columns = {_key(x): np.flatnonzero(matrix.owner == at) for at, x in enumerate(terms)}
        groups = Groups.of(
            cases.family,
            cases.objective(matrix),
            [
                Group(np.concatenate([columns[_key(x)] for x in s.terms]), s.loadings)
                for s in chosen
            ],
        )
        u, variances = groups.intercepts_only(), np.full(len(chosen), FIRST_VARIANCE)
        if near is not None:
            learned = near.learned()
            u[groups.owner < 0] = learned[None][0]
            for at, shape in enumerate(chosen):
                if shape in learned:
                    u[groups.owner == at], variances[at] = learned[shape]
        kinds = np.unique([shape.kind for shape in chosen], return_inverse=True)[1]
        most = 1e12 if cases.family.is_linear else MOST_VARIANCE
        start = Posterior(groups, kinds, self._design_effects(groups, u), variances, u, most)
        return Form(chosen, Encoding(terms), *start.settled())

    def _design_effects(self, groups: Groups, u: np.ndarray) -> np.ndarray:
        """For each group, its scores' variance under the sampling over that among lone cases."""
        sampling, objective, theta = self.cases.sampling, groups.objective, groups.basis @ u
        if sampling.is_simple:
            return np.ones(groups.count)
        independent = np.zeros(len(u))

        def scores(rows: np.ndarray) -> np.ndarray:
            found = groups.basis.T @ objective.take(rows).scores(theta)
            weights = np.ones(len(rows)) if sampling.weights is None else sampling.weights[rows]
            independent[:] += np.square(found) @ (1 / weights)
            return found - np.outer(mean, weights)

        mean = groups.plane.evaluate(u).gradient / objective.count
        sampled = sampling.variance_of_total(scores, len(u)).diagonal()
        return np.fmax(groups.sums(sampled) / groups.sums(independent), 1)

    def _residuals(self, form: Form) -> tuple[np.ndarray, np.ndarray]:
        """(n_slopes, n_rows): each row's weighted residuals, and their weighted squares."""
        groups, weights = form.posterior.groups, self.cases.weights
        raw = groups.objective.raw_prediction(groups.basis @ form.posterior.u)
        residuals = groups.objective.residuals(raw, groups.objective.target)
        if len(self.cases.family.compared) == 1:
            residuals = residuals.sum(axis=0, keepdims=True)
        weighted = residuals if weights is None else residuals * weights
        return weighted, weighted * residuals

    def _bends(self, form: Form, names: Iterable[str]) -> list[Shape]:
        """All that there is room for, the most promising first."""
        cases, (residuals, squares) = self.cases, self._residuals(form)
        offered = [bend for name in names if (bend := shapes.bend(cases.variables[name], cases))]
        if self._size(offered) <= ROOM:
            return offered

        def promise(bend: Shape) -> float:
            waves = bend.directions(cases)[:3]
            return float(np.nansum((residuals @ waves.T) ** 2 / (squares @ waves.T**2)))

        return self._fitting_in(sorted(offered, key=promise, reverse=True))

    def _size(self, some: list[Shape]) -> int:
        return len(self.cases.family.compared) * sum(x.loadings.shape[1] for x in some)

    def _fitting_in(self, ranked: list[Shape]) -> list[Shape]:
        sizes = np.cumsum([self._size([shape]) for shape in ranked])
        return ranked[: np.searchsorted(sizes, ROOM, "right")]

    def _standing(self, form: Form) -> dict[str, float]:
        """How likely each predictor is beforehand to need more terms. Strong ones likelier do."""
        groups, u = form.posterior.groups, form.posterior.u
        assert form.bare.hessian is not None
        squares = dict.fromkeys(self.cases.variables, 0.0)
        for at, shape in enumerate(form.shapes):
            x = np.flatnonzero(groups.owner == at)
            squares[shape.term.columns[0]] += abs(u[x] @ form.bare.hessian[x[:, None], x] @ u[x])
        sizes = np.sqrt(list(squares.values())) + 1e-150
        return (
            dict(zip(squares, BASE_STANDING + sizes / sizes.mean(), strict=True)) if squares else {}
        )

    def _bend_odds(self, form: Form) -> dict[str, float]:
        variables, standing = self.cases.variables, self._standing(form)
        free = {
            x: standing[x]
            for x in variables
            if x not in self.settings.splines and shapes.can_bend(variables[x])
        }
        return _odds_against(free, EXPECTED_BENDS, BEND_EVIDENCE)

    def _pair_odds(self, form: Form) -> dict[tuple[str, str], float]:
        standing = self._standing(form)
        names = [x for x in standing if self._mains()[x].term.width <= MOST_LEVELS]
        strongest = set(sorted(names, key=standing.__getitem__, reverse=True)[:MOST_PAIRED])
        pairs = combinations((name for name in names if name in strongest), 2)
        shares = {(a, b): standing[a] * standing[b] for a, b in pairs}
        return _odds_against(shares, EXPECTED_PAIRS, PAIR_EVIDENCE)

    @once
    def _mains(self) -> dict[str, Shape]:
        return {x.term.columns[0]: x for x in self._straight() if x.term.kind == "main"}

    @once
    def _straight(self) -> list[Shape]:
        return shapes.straight(self.cases)

    def _pairs(self, form: Form, odds: dict[tuple[str, str], float]) -> list[Shape]:
        """The most promising, by a score statistic for all products at once."""
        names = list(dict.fromkeys(name for pair in odds for name in pair))
        blocks = [self._mains()[name].directions(self.cases) for name in names]
        x, starts = np.vstack(blocks), np.cumsum([0, *map(len, blocks)])[:-1]
        excess = np.zeros((len(x), len(x)))
        for residuals, squares in zip(*self._residuals(form), strict=True):
            excess += np.nan_to_num((x * residuals @ x.T) ** 2 / (x**2 * squares @ x.T**2)) - 1
        # Among k levels only k − 1 are free.
        shares = np.array([max(len(block) - 1, 1) / len(block) for block in blocks])
        excess = np.add.reduceat(np.add.reduceat(excess, starts), starts, 1) * np.outer(
            shares, shares
        )
        at = {name: at for at, name in enumerate(names)}
        promise = {(a, b): excess[at[a], at[b]] / 2 - needed / 2 for (a, b), needed in odds.items()}
        best = sorted((x for x in promise if promise[x] > 0), key=promise.__getitem__, reverse=True)
        return self._fitting_in([self._interaction(*pair) for pair in best[:PAIRS_A_ROUND]])

    def _interaction(self, first: str, second: str) -> Shape:
        return shapes.interaction(
            self.cases.variables[first], self.cases.variables[second], self.cases
        )

    def _asked_for(self) -> list[Shape]:
        variables, settings = self.cases.variables, self.settings
        bends = [shapes.bend(variables[x], self.cases) for x in settings.splines if x in variables]
        pairs = [self._interaction(*x) for x in settings.interactions if set(x) <= set(variables)]
        return [*filter(None, bends), *pairs]

    @property
    def _caution(self) -> float:
        """More evidence to ask for. Among few cases, a term that passes by chance is large."""
        cases = self.cases
        few = cases.count / 2 if cases.family.is_linear else cases.count - max(cases.class_counts)
        return FEW_CASES / max(few, 1)

    def _tried(self, form: Form, offered: list[Shape], needed: dict[Shape, float]) -> Form:
        """With those of the offered, and of the earlier ones, that have the evidence they need."""
        if not offered:
            return form
        larger = self.fit([*form.shapes, *offered], form)
        bars = np.array([needed.get(shape, -np.inf) for shape in larger.shapes])
        stays, margins = larger.posterior.supported(larger.bare, bars + self._caution)
        pairs = [
            at
            for at in np.argsort(-margins)
            if stays[at] and larger.shapes[at].kind == "interaction"
        ]
        stays[[at for at in pairs[MOST_PAIRS:] if larger.shapes[at] in needed]] = False
        chosen = [shape for shape, kept in zip(larger.shapes, stays, strict=True) if kept]
        if chosen == form.shapes:
            return form
        form = larger if stays.all() else self.fit(chosen, larger)
        return replace(form, odds_against=sum(needed.get(shape, 0.0) for shape in chosen))

    def best(self) -> Form:
        form = self.fit([*self._straight(), *self._asked_for()])
        bend_odds = self._bend_odds(form)
        bends = self._bends(form, bend_odds)
        needed = {bend: bend_odds[bend.term.columns[0]] for bend in bends}
        form = self._tried(form, bends, needed)
        if self._size(form.shapes) > MOST_SIZE:
            return form
        odds = self._pair_odds(form)
        for _ in range(ROUNDS):
            taken = {frozenset(pair) for pair in form.encoding.pairs}
            odds = {pair: x for pair, x in odds.items() if frozenset(pair) not in taken}
            pairs = self._pairs(form, odds) if odds else []
            needed |= {x: odds.pop((x.term.columns[0], x.term.columns[1])) for x in pairs}
            form = self._tried(form, pairs, needed)
            if not set(pairs) & set(form.shapes):
                break
        return form
