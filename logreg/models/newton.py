"""Newton's method, which on large tables replaces most Hessians with BFGS updates."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from logreg.models.algebra import Cholesky, require_finite
from logreg.models.objectives import Differentiable, Evaluation

Status = Literal["converged", "stalled", "diverged"]

SLOW = 0.2  # A gradient-only step should shrink the decrement at least this much.
PARAMETERS_PER_GRADIENT = 25  # With n times so many, a Hessian costs about n gradients.


@dataclass(frozen=True, eq=False)
class Run:
    """What a solver did. `path` and `losses` hold the start and every step after it."""

    path: list[np.ndarray]
    losses: list[float]
    status: Status
    decrement: float  # The squared distance from the optimum, in standard errors.
    hessian: np.ndarray | None = None  # At the end, if the solver needed it.
    factor: Cholesky | None = None  # Of that Hessian, if the solver has it to hand.
    last_step: np.ndarray | None = None  # From where that Hessian was taken, if it converged.

    @property
    def theta(self) -> np.ndarray:
        return self.path[-1]

    @property
    def converged(self) -> bool:
        return self.status == "converged"


class Curvature:
    """A Hessian, corrected by what the gradient did on later steps."""

    def __init__(self, hessian: np.ndarray | Cholesky) -> None:
        self.base = hessian if isinstance(hessian, Cholesky) else Cholesky(hessian)
        # A row for each step: the gradient's change, and what finds that change's share of any
        # gradient. So BFGS's two loops over the steps become four products.
        self._changes = self._duals = np.empty((0, 0))
        self._products: list[float] = []

    def learn(self, step: np.ndarray, change: np.ndarray) -> None:
        if not (product := step @ change) > 0:
            return
        dual, change = step[None] / product, change[None]
        if self._products:
            dual = np.concatenate([self._duals - np.dot(self._duals, change.T) * dual, dual])
            change = np.concatenate([self._changes, change])
        self._duals, self._changes = dual, change
        self._products.append(product)

    def solve(self, gradient: np.ndarray) -> np.ndarray:
        if not self._products:
            return self.base.solve(gradient)
        shares = np.dot(self._duals, gradient)
        result = self.base.solve(gradient - np.dot(shares, self._changes))
        return result + np.dot(shares * self._products - np.dot(self._changes, result), self._duals)


def downhill(
    objective: Differentiable, theta: np.ndarray, step: np.ndarray, here: Evaluation, hessian: bool
) -> tuple[np.ndarray, Evaluation] | None:
    """The step, shortened until it lowers the loss, and the evaluation where it ends."""
    rounding = 1e-12 * abs(here.loss) + 1e-13
    for trial in range(60):
        there = objective.evaluate(theta + step, hessian and not trial)
        slope, rise = float(np.dot(here.gradient, step)), there.loss - here.loss
        # Near the optimum, rounding can hide a fall in the loss that the gradient still shows.
        if rise <= 1e-4 * slope + rounding or (
            rise < 1e6 * rounding and there.gradient @ step < -slope
        ):
            return step, objective.evaluate(theta + step, True) if hessian and trial else there
        # The minimum of the parabola through both ends, kept within safe bounds.
        best = -slope / (2 * (rise - slope)) if rise > slope else 0.0
        step = step * (min(best, 0.5) if best > 0.1 else 0.1)
    return None


def newton(
    objective: Differentiable,
    start: np.ndarray,
    *,
    guess: np.ndarray | Cholesky | None = None,
    finish_exactly: bool = True,
    tolerance: float = 1e-12,
    max_steps: int = 500,
    patience: int | None = None,
    here: Evaluation | None = None,
    rough: Differentiable | None = None,
) -> Run:
    """Minimise from `start`, until the decrement is below `tolerance`.

    With a `guess` at the Hessian, steps need only the gradient, until `patience` of them are slow.
    A costly Hessian serves as the next guess, until slow steps have cost as much as a new one;
    against `max_steps`, such steps count for what they cost. `finish_exactly` asks for the true
    Hessian at the end; a run with no guess, or a poor one, gets that anyway. `here` is the
    evaluation at the start, if the caller has it. A `rough` objective steers until the first
    Hessian.
    """
    theta = start.ravel()
    rough = None if guess is None else rough
    here = here or (rough or objective).evaluate(theta, guess is None)
    path, losses = [theta], [here.loss]
    curvature = None if guess is None else Curvature(guess)
    # A Hessian's price in gradients. A caller that sets the patience knows of other costs.
    price, patience = (1.0, patience) if patience else (len(theta) / PARAMETERS_PER_GRADIENT, 2)
    always_exact, finish_exactly = guess is None and price < 2, finish_exactly or guess is None
    previous, shrinkages, spent = np.inf, list[float](), 0.0
    while True:
        if here.hessian is not None:
            curvature, shrinkages, previous, rough = Curvature(here.hessian), [], np.inf, None
        assert curvature is not None
        step = -curvature.solve(here.gradient)
        decrement = -float(np.dot(here.gradient, step))
        if not decrement < np.inf:
            require_finite(here.gradient if here.hessian is None else here.hessian + here.gradient)
        # The last step is still taken, and will shrink the decrement as the one before it did.
        foreseen = (
            not finish_exactly and decrement * decrement < 1e-3 * tolerance * previous < np.inf
        )
        if foreseen or (decrement < tolerance and (here.hessian is not None or not finish_exactly)):
            path[-1] = theta + step
            factor = None if here.hessian is None else curvature.base
            return Run(path, losses, "converged", decrement, here.hessian, factor, step)
        if 0 < previous < np.inf:
            shrinkages.append(decrement / previous)
        slow_steps = sum(shrinkage > SLOW for shrinkage in shrinkages)
        finish_exactly |= slow_steps >= patience
        # Steps alternate in their gain, and a last Hessian that comes too soon must be made again.
        next_decrement = decrement * min(max(shrinkages[-2:], default=1e-2), 1)
        nearly_there = finish_exactly and next_decrement < tolerance
        exact = always_exact or slow_steps >= max(patience, price) or nearly_there
        judge = objective if exact or rough is None else rough
        moved = downhill(judge, theta, step, here, exact) if spent < max_steps else None
        if moved is None and here.hessian is None:  # The guess may be to blame.
            here = objective.evaluate(theta, True)
            continue
        if moved is None:
            return Run(path, losses, "stalled", decrement, here.hessian)
        spent += 1 if exact else 1 / max(price, 2)
        step, there = moved
        if not exact:
            curvature.learn(step, there.gradient - here.gradient)
        theta, here, previous = theta + step, there, decrement
        path.append(theta)
        losses.append(here.loss)
