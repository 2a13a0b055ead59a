"""From an objective to a fit: drop dependent columns, solve, and remedy separation."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeGuard

import numpy as np

from logreg.messages import say
from logreg.models import starts
from logreg.models.algebra import Cholesky, independent
from logreg.models.descent import CLOSE, Descent, batch_descent, row_descent
from logreg.models.extremes import NoOptimum, far_out_column, is_level_at
from logreg.models.firth import fit_firth
from logreg.models.newton import Run, newton
from logreg.models.objectives import Likelihood, Objective, Softmax
from logreg.models.separation import has_empty_cell, is_separated

Method = Literal["mle", "firth", "penalized", "ols"]

DESCENTS = {"batch": batch_descent, "per_row": row_descent}
MAX_COEFFICIENTS = 2500
MAX_CLASSES = 30
WEAK_L2 = 1 / 2.5**2
MOST_FIRTH = 600  # Coefficients.
MOST_CREEPING = 750  # Steps: the log-odds at which a chance underflows.
NONE = np.zeros(0, dtype=int)
FOR_PREDICTING = 1e-4  # The decrement before the last step of a fit that only has to predict.
CHEAP_HESSIAN = 2e7  # In multiplications. Below this, every step is an exact Newton step.
# Under separation, the rows' log-odds have variances that sum to about 1 / decrement.
PLAUSIBLE_VARIANCE = 1e6


@dataclass(frozen=True, eq=False)
class Fit:
    """`objective` and `theta` cover only the `kept` columns of the matrix that was offered."""

    method: Method
    objective: Objective
    kept: np.ndarray
    run: Run
    l2: float = 0.0
    separated: Likelihood | None = None  # The unpenalised problem, if it has no optimum.

    @property
    def theta(self) -> np.ndarray:
        """(n_equations, n_kept)."""
        return self.objective.index.table(self.run.theta)

    @property
    def hessian(self) -> np.ndarray:
        hessian = self.run.hessian
        if hessian is None:
            hessian = self.objective.evaluate(self.run.theta, hessian=True).hessian
        assert hessian is not None
        return hessian

    @property
    def factor(self) -> Cholesky:
        return self.run.factor or Cholesky(self.hessian)

    def covariance(self) -> np.ndarray:
        return self.factor.inverse() * self.objective.dispersion(self.run.losses[-1])

    def spread(self, width: int) -> np.ndarray:
        """θ for all `width` columns, with zeros for those not kept."""
        theta = np.zeros((self.objective.equations, width))
        theta[:, self.kept] = self.theta
        return theta


@dataclass(frozen=True, eq=False)
class Start:
    """A nearby solution, with a guess at its Hessian."""

    table: np.ndarray  # (n_equations, n_columns), for every column offered.
    columns: np.ndarray  # The column of each parameter that the Hessian covers.
    hessian: np.ndarray | None

    @classmethod
    def at(cls, fit: Fit, width: int, share: float = 1.0) -> "Start":
        """From a fit, for a problem with this share of its rows."""
        return cls(fit.spread(width), fit.kept[fit.objective.index.columns], fit.hessian * share)

    def only(self, kept: np.ndarray) -> "Start":
        """For a problem of just these columns."""
        is_kept, is_covered = np.zeros((2, self.table.shape[1]), bool)
        is_kept[kept] = is_covered[self.columns] = True
        inside, hessian = is_kept[self.columns], self.hessian
        if not is_covered[kept].all():
            hessian = None
        elif hessian is not None and not inside.all():
            hessian = hessian[np.ix_(inside, inside)]
        return Start(self.table[:, kept], np.searchsorted(kept, self.columns[inside]), hessian)


def _solve(
    objective: Likelihood,
    sample: Likelihood,
    gram: np.ndarray | None,
    near: Start | None,
    exact: bool,
    steps: int,
) -> Run:
    """From a nearby solution if there is one, or else from the sample and its Gram matrix."""
    rows, size = objective.matrix.rows, objective.size
    guess: np.ndarray | Cholesky | None = None
    tolerance = 1e-12 if exact else FOR_PREDICTING
    if near is not None:
        theta = objective.index.vector(near.table)
        guess = near.hessian if (rows + size) * size**2 > CHEAP_HESSIAN else None
    elif objective.count < 10 * size or (
        sample is not objective and not sample.class_counts().all()
    ):
        theta = objective.intercepts_only()
    else:
        gram = sample.gram() if gram is None else gram
        if sample is objective:
            theta = starts.without_iterating(objective, gram)
        else:
            theta, guess = starts.from_sample(sample, gram, rows)
            tolerance = max(tolerance, starts.enough(sample, gram, guess))
    weight = objective.count / rows  # The decrement, and its rounding error, scale with it.
    tolerance *= weight if exact else min(weight, 1)
    rough = objective if guess is None else objective.rough()
    here = rough.evaluate(theta, guess is None)
    if objective.is_hopeless(here.loss):  # As when the sample missed a far-out row.
        return newton(objective, objective.intercepts_only(), tolerance=tolerance, max_steps=steps)
    return newton(
        objective,
        theta,
        guess=guess,
        finish_exactly=exact,
        tolerance=tolerance,
        max_steps=steps,
        here=here,
        rough=rough,
    )


def _settled(run: Run) -> Run:
    if not run.converged:
        raise NoOptimum(
            say(
                "The fit did not settle. Look for predictors that are nearly copies of each other, "
                "and for far-out numbers, such as a code of 999999999; or add an L2 penalty."
            )
        )
    return run


def _creeps(objective: Likelihood, run: Run) -> bool:
    """Whether the last step still moved some row's log-odds, though the decrement is tiny.

    A far-out row does that: it creeps on by 1 a step, and holds its column's slope near zero.
    """
    assert run.last_step is not None
    if (moves := np.abs(objective.raw_prediction(run.last_step))).max() < 1e-3:
        return False
    return bool((moves > 1e-3 + 1e-4 * np.abs(objective.raw_prediction(run.theta))).any())


def _completed(objective: Likelihood, run: Run) -> Run:
    """Go on to the optimum of a problem that is known to have one."""
    for _ in range(MOST_CREEPING):
        onward = _settled(newton(objective, run.theta, tolerance=1e-10))
        path, losses = run.path[:-1] + onward.path, run.losses[:-1] + onward.losses
        if not _creeps(objective, run := replace(onward, path=path, losses=losses)):
            break
    return _settled(run if is_level_at(objective, run.theta) else replace(run, status="stalled"))


def _is_finite(objective: Likelihood, run: Run, gram: np.ndarray) -> bool:
    """Whether the run proves that the likelihood has a maximum.

    It has one if the last Newton step moved no row's log-odds by as much as 1/2, and `gram` sums
    the squares of those moves.
    """
    if not run.converged or run.hessian is None:
        return run.converged  # Separation slows gradient-only steps, which forces a Hessian.
    assert run.last_step is not None
    factor, positions = run.factor or Cholesky(run.hessian), objective.index.positions
    variance = np.vdot(factor.inverse()[positions[..., None], positions[:, None]].sum(axis=0), gram)
    moves = objective.index.table(run.last_step)
    is_plausible = not factor.singular and variance < PLAUSIBLE_VARIANCE
    return is_plausible and np.vdot(moves @ gram, moves) < 0.05


class _FullRank(NamedTuple):
    kept: np.ndarray
    plain: Likelihood  # With only those columns.
    sample: Likelihood
    gram: np.ndarray
    missed: bool  # Whether some column was dependent in the sample.


def _full_rank(objective: Likelihood, kept: np.ndarray) -> _FullRank:
    plain = objective.select(kept)
    sample = starts.sample_of(plain)
    gram = sample.gram()
    if missed := len(free := independent(gram)) < len(kept):
        if not (whole := sample is plain):  # Only all rows can show that a column is redundant.
            free = independent(gram := plain.gram())
        kept, gram = kept[free], gram[np.ix_(free, free)]
        plain = plain.select(free)
        sample = plain if whole else sample.select(free)
    return _FullRank(kept, plain, sample, gram, missed)


def shows_maximum(objective: Softmax) -> bool:
    """Whether a short fit proves that the likelihood has one, whatever the rank of the columns."""
    if not objective.class_counts().all():
        return False
    _, plain, sample, gram, _ = _full_rank(objective, np.arange(objective.matrix.width))
    return _is_finite(plain, _solve(plain, sample, gram, None, True, 15), gram)


def fit_logistic(
    objective: Likelihood,
    l2: float = 0.0,
    *,
    units: np.ndarray | float = 1.0,
    references: np.ndarray = NONE,
    start: Start | None = None,
    exact: bool = True,
    separated: bool = False,
) -> Fit:
    """Maximum likelihood where it exists, with the penalty `l2 × units` if there is one.

    `references` are the columns of reference levels, which only a penalised fit uses. A fit that
    is not `exact` serves for predictions: it ends within 0.01 standard errors of the optimum,
    and it may have no Hessian. `separated` says that the caller already knows it to be so.
    """
    everything = np.arange(objective.matrix.width)
    if l2:
        objective = objective.penalised(l2 * units)
        sample = objective if start else starts.sample_of(objective)
        run = _settled(
            _solve(objective, sample, None, start and start.only(everything), exact, 500)
        )
        run = _completed(objective, run) if exact and _creeps(objective, run) else run
        return Fit("penalized", objective, everything, run, l2)

    if start is not None and far_out_column(objective.matrix) is not None:
        start, exact = None, True  # One row more or less can move such a fit a long way.
    kept = np.delete(everything, references) if len(references) else everything
    kept, plain, sample, gram, missed = _full_rank(objective, kept)
    # The sample shows whether a look for an empty cell among all rows is worth its pass.
    suspect = sample is plain or missed or has_empty_cell(sample)
    if not separated and not (suspect and has_empty_cell(objective)):
        run = _solve(plain, sample, gram, start and start.only(kept), exact, 12)
        if _is_finite(plain, run, gram):
            return Fit("mle", plain, kept, run)
        if not is_separated(plain):
            return Fit("mle", plain, kept, _completed(plain, run))
    return _remedy(objective, kept, references, start, exact)


def suits_firth(objective: Likelihood) -> TypeGuard[Softmax]:
    is_binomial = isinstance(objective, Softmax) and objective.equations == 1
    return is_binomial and objective.size <= MOST_FIRTH


def _remedy(
    objective: Likelihood,
    kept: np.ndarray,
    references: np.ndarray,
    start: Start | None,
    exact: bool,
) -> Fit:
    """Firth's fit for two classes, or a weak L2 penalty where that cannot serve.

    With more classes its objective has several optima, and with very many columns each of its
    steps takes seconds. There the prior's spread goes to the log-odds, not to each coefficient.
    """
    plain = objective.select(kept)
    if suits_firth(plain):
        theta = starts.for_firth(plain) if start is None else start.table[0, kept]
        run = fit_firth(plain, theta, 1e-12 if exact else FOR_PREDICTING)
        if run.converged:
            information = plain.evaluate(run.theta, hessian=True).hessian if exact else None
            run = replace(run, hessian=information, factor=None)
            return Fit("firth", plain, kept, run, separated=plain)
    owner = objective.matrix.owner
    columns = np.union1d(kept, references[np.isin(owner[references], owner[kept])])
    every_level = objective.select(columns)
    near = start and start.only(columns)
    units = every_level.matrix.units(objective.weights)
    strength = WEAK_L2 * (1 if objective.equations > 1 or plain.size <= MOST_FIRTH else len(kept))
    fit = fit_logistic(every_level, strength, units=units, start=near, exact=exact)
    return replace(fit, kept=columns, separated=plain)


def descend(fit: Fit, solver: str, how: Descent) -> Fit:
    """Solve the same problem again from θ = 0, if `solver` is a descent that applies to it."""
    if solver not in DESCENTS or fit.method == "firth":
        return fit
    run = DESCENTS[solver](fit.objective, how)
    # Beside a far-out row the decrement is tiny far from the optimum, but the loss still shows it.
    gap = 2 * (run.losses[-1] - fit.run.losses[-1])
    if run.converged and isinstance(fit.objective, Likelihood) and gap > 2 * CLOSE:
        run = replace(run, status="stalled", decrement=gap)
    return replace(fit, run=run)
