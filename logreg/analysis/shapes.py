"""A fit that can show a number's shape: the model, with a curve, a kink or a jump for it.

It serves only to describe that number. A spline alone would turn a jump into a slope with a dip
before it, so the forms compete on their deviance.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from logreg.analysis.checks.common import enough_rows
from logreg.analysis.checks.shape import missed_bends
from logreg.analysis.fitted import Fitted
from logreg.analysis.importance import is_real
from logreg.analysis.landmarks import landmarks
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.terms import Bend, Key, Main, Slot, Term, Values
from logreg.design.variables import Number, quantiles
from logreg.errors import DataError
from logreg.models.algebra import Cholesky
from logreg.models.matrix import Matrix, Part
from logreg.models.newton import Run, newton
from logreg.models.objectives import Objective

SUPPLE_SHARES = (0.025, 0.18, 0.34, 0.5, 0.66, 0.82, 0.975)  # The knots of the suppler spline.
# In deviance, what a form must gain: for each coefficient, for the search for its place, and to
# overrule a spline that the model has. A jump is the boldest claim, so it costs most.
PER_COEFFICIENT, KINK_COST, JUMP_COST, OVERRULING = 3, 4, 10, 10
MOST_PLACES, FEWEST_PLACES = 96, 12
TAME = 1e-3  # Keeps a fit finite if a form separates the classes.
MOST_L2 = 1.0  # A model's own penalty could flatten the very shape that is to be shown.


@dataclass(frozen=True)
class Corner(Term):
    """From `at` on, a number gets another slope or, if it `jumps`, another level."""

    variable: Number
    at: float
    jumps: bool

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.variable.column,)

    def part(self, values: Values) -> Part:
        past = self.variable.entered(values[self.variable.column]) - self.at
        return ((past >= 0) * (1.0 if self.jumps else past / self.variable.scale))[None]

    def slots(self) -> list[Slot]:
        key = Key(self.variable.column, "(jump)" if self.jumps else "(kink)")
        return [Slot(key, {key: 1.0})]


Form = tuple[Term, ...]  # What is added to the straight line.


class Shaped(NamedTuple):
    fitted: Fitted
    corner: Corner | None = None


class _Foreseen(NamedTuple):
    form: Form
    columns: np.ndarray
    theta: np.ndarray
    gain: float


@dataclass(frozen=True, eq=False)
class _Contest:
    """The other predictors enter as their fitted sum, so that each trial fit is a small one."""

    cases: Cases
    base: np.ndarray  # (columns, rows): that sum for each equation, and the straight line.

    @classmethod
    def of(cls, fitted: Fitted, variable: Number) -> "_Contest":
        rows, name = enough_rows(fitted), variable.column
        own = [
            at
            for at in fitted.encoding.involving([name])
            if isinstance(fitted.encoding.terms[at], Main | Bend)
        ]
        theta = np.where(np.isin(fitted.term_of_parameter, [-1, *own]), 0, fitted.fit.run.theta)
        others = fitted.family.raw_prediction(fitted.fit.objective.matrix.take(rows), theta)
        others = others[: len(fitted.family.compared)]
        others = others[others.std(axis=1) > 0]
        others = (others - others.mean(axis=1, keepdims=True)) / others.std(axis=1, keepdims=True)
        cases = fitted.cases.take(rows)
        return cls(cases, np.vstack([others, variable.standardised(cases.values[name])]))

    def _objective(self, form: Form) -> Objective:
        parts = [self.base, *(term.part(self.cases.values) for term in form)]
        return self.cases.objective(Matrix(parts, len(self.cases.rows))).penalised(TAME)

    def _run(self, objective: Objective, near: np.ndarray | None = None) -> Run:
        if near is None or not objective.evaluate(near).loss < objective.null_loss():
            near = objective.intercepts_only()
        return newton(objective, near, tolerance=1e-2, max_steps=30)

    def deviances(self, spline: Bend, kinds: list[list[Form]]) -> dict[Form, float]:
        """Of the spline, and of the best form in each list.

        The loss's quadratic approximation at the spline's fit picks that form, and starts its fit.
        """
        terms = list(dict.fromkeys(term for forms in kinds for form in forms for term in form))
        first, objective = self._objective((spline,)), self._objective((spline, *terms))
        owner, columns = objective.matrix.owner, objective.index.columns  # The base's owner is 0.
        theta, run = np.zeros(objective.size), self._run(first)
        theta[owner[columns] <= 1] = run.theta
        _, gradient, hessian = objective.evaluate(theta, hessian=True)
        assert hessian is not None
        pull, place = hessian @ theta - gradient, {x: at for at, x in enumerate(terms, 2)}

        def foreseen(form: Form) -> _Foreseen:
            is_used = (owner <= 0) | np.isin(owner, [place[term] for term in form])
            used = np.flatnonzero(is_used[columns])
            best = Cholesky(hessian[np.ix_(used, used)]).solve(pull[used])
            return _Foreseen(form, np.flatnonzero(is_used), best, float(pull[used] @ best))

        losses: dict[Form, float] = {(spline,): run.losses[-1]}
        for forms in filter(None, kinds):
            best = max(map(foreseen, forms), key=lambda x: x.gain)
            losses[best.form] = self._run(objective.select(best.columns), best.theta).losses[-1]
        dispersion = first.dispersion(min(losses.values()))
        return {form: 2 * loss / dispersion for form, loss in losses.items()}


def _cost(form: Form, n_slopes: int) -> float:
    places = [JUMP_COST if x.jumps else KINK_COST for x in form if isinstance(x, Corner)]
    return PER_COEFFICIENT * n_slopes * sum(term.width for term in form) + max(places, default=0)


def _best_form(fitted: Fitted, variable: Number, own: Bend | None) -> Form:
    contest, name = _Contest.of(fitted, variable), variable.column
    cases, n_slopes = contest.cases, len(fitted.family.compared)
    values = variable.entered(cases.values[name])
    spline = own or Bend.learn(variable, values, cases.weights)
    knots = np.unique(variable.standardised(quantiles(values, SUPPLE_SHARES, cases.weights)))
    places = landmarks(cases, variable, max(MOST_PLACES // n_slopes, FEWEST_PLACES)).x.tolist()
    kinks = [Corner(variable, at, jumps=False) for at in places[1:-1]]
    jumps: list[Form] = [(Corner(variable, at, jumps=True),) for at in places[1:]]
    both: list[Form] = [(*jump, kink) for jump, kink in zip(jumps[1:], kinks[1:], strict=False)]
    is_suppler = len(knots) > len(spline.knots)
    supple: list[Form] = [(Bend(variable, tuple(knots.tolist())),)] if is_suppler else []
    deviances = contest.deviances(spline, [supple, [(kink,) for kink in kinks], jumps, both])
    scores = {form: deviance + _cost(form, n_slopes) for form, deviance in deviances.items()}
    scores[spline,] -= OVERRULING if own else 0
    return min(scores, key=scores.__getitem__)


def _stronger_bends(fitted: Fitted, name: str) -> list[Bend]:
    """Of those that the model lacks. Left out, one could lend its shape to a number like it."""
    missed, cases = missed_bends(fitted.one_set), fitted.cases.take(enough_rows(fitted))
    return [
        Bend.learn(variable, cases.values[other], cases.weights)
        for other, evidence in missed.items()
        if evidence > missed.get(name, np.inf)
        and isinstance(variable := cases.variables[other], Number)
    ]


def shaped(fitted: Fitted, variable: Number) -> Shaped | None:
    """The model itself, if its own spline will do. None if no other fit bears a shape out."""
    terms, name = fitted.encoding.terms, variable.column
    own = next((x for x in terms if isinstance(x, Bend) and x.columns == (name,)), None)
    form = _best_form(fitted.one_set, variable, own)
    if form == (own,):
        return Shaped(fitted)
    others = _stronger_bends(fitted, name)
    encoding = Encoding((*(term for term in terms if term is not own), *others, *form))
    settings = replace(fitted.settings, l2=min(fitted.fit.l2, MOST_L2), solver="newton")
    try:
        refitted = fitted.reencoded(encoding, settings, enough_rows(fitted))
    except DataError:
        return Shaped(fitted) if own else None
    added = refitted.term_of_parameter >= len(encoding.terms) - len(form)
    if not is_real(refitted, added):
        return Shaped(fitted) if own else None
    return Shaped(refitted, form[0] if isinstance(form[0], Corner) else None)
