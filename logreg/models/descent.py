"""Gradient descent, on all rows at once or row by row."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, NamedTuple

import numpy as np

from logreg.errors import DataError
from logreg.messages import paragraph, say, say_count
from logreg.models.algebra import Cholesky, independent
from logreg.models.matrix import variances
from logreg.models.newton import Run, Status, downhill
from logreg.models.objectives import Evaluation, Objective
from logreg.progress import checkpoint
from logreg.wording import listed, number

CLOSE = 0.1**2  # A decrement that puts every estimate within 0.1 standard errors of the optimum.
EXACT = 1e-10
CHUNK = 128


def _is_amount(given: object) -> bool:
    return isinstance(given, Real) and 0 <= float(given) < np.inf


def _is_whole(given: object, least: int) -> bool:
    return isinstance(given, Integral) and int(given) >= least


@dataclass(frozen=True)
class Descent:
    """How to descend. What is left as None is chosen so that the run reaches the optimum."""

    learning_rate: float | None = None
    max_steps: int | None = None  # For per-row descent, passes over the rows.
    tolerance: float | None = None
    stop: Literal["cost", "step"] = "cost"  # Which of them must change by less than `tolerance`.
    scale: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        if self.stop not in ("cost", "step"):
            raise DataError(f'The stopping rule must be "cost" or "step", not {self.stop!r}.')
        if self.learning_rate is not None and not (
            _is_amount(self.learning_rate) and self.learning_rate
        ):
            raise DataError(say("The step size must be a number above 0."))
        if self.tolerance is not None and not _is_amount(self.tolerance):
            raise DataError(say("The tolerance must be a number that is not negative."))
        if self.max_steps is not None and not _is_whole(self.max_steps, 1):
            raise DataError(say("The number of steps must be a whole number, 1 or more."))
        if self.seed is not None and not _is_whole(self.seed, 0):
            raise DataError(say("The seed must be a whole number, 0 or more."))

    def stops(self, cost_change: float, step: np.ndarray) -> bool:
        change = abs(cost_change) if self.stop == "cost" else np.abs(step).max()
        return self.tolerance is not None and change < self.tolerance


CLASSIC = Descent(learning_rate=0.01, max_steps=10_000, tolerance=1e-8, scale=False)


class Metric(NamedTuple):
    """Coordinates in which a gradient G becomes the step `classes @ G @ columns`."""

    classes: np.ndarray
    columns: np.ndarray

    @classmethod
    def plain(cls, objective: Objective) -> "Metric":
        return cls(np.eye(objective.equations), np.eye(objective.matrix.width))

    @classmethod
    def standardising(cls, gram: np.ndarray, equations: int) -> "Metric":
        """Centre and scale the columns that have this Gram matrix."""
        scales = variances(gram[0], gram.diagonal()) ** -0.5
        to_given_units = np.diag(scales)
        to_given_units[0, 1:] = -(gram[0] / gram[0, 0] * scales)[1:]
        return cls(np.eye(equations), to_given_units @ to_given_units.T)

    @classmethod
    def decorrelating(cls, hessian: np.ndarray, equations: int) -> "Metric":
        """The inverse of the Hessian for two classes, and nearly that for more."""
        blocks = hessian.reshape((equations, len(hessian) // equations) * 2)
        mean = np.einsum("aiaj->ij", blocks) / equations
        free, columns = independent(mean), np.zeros_like(mean)
        columns[np.ix_(free, free)] = Cholesky(mean[np.ix_(free, free)]).inverse()
        return cls(
            Cholesky(np.einsum("aibj,ij->ab", blocks, columns) / len(free)).inverse(), columns
        )


def _metric(objective: Objective, how: Descent) -> Metric:
    if not how.scale:
        return Metric.plain(objective)
    gram = objective.matrix.gram(objective.weights)
    if objective.penalty is not None:  # A penalty stiffens a column as a larger spread would.
        gram += np.diag(objective.penalty)
    return Metric.standardising(gram, objective.equations)


class _Convergence:
    """The distance from the optimum. The Hessian is renewed only to confirm an arrival."""

    def __init__(self, objective: Objective, theta: np.ndarray) -> None:
        self._objective = objective
        self.start = self.measure(theta)
        self._least_loss = 1e-12 * self.start.loss  # A perfect line has no standard errors.

    def measure(self, theta: np.ndarray) -> Evaluation:
        here = self._objective.evaluate(theta, hessian=True)
        assert here.hessian is not None
        self.hessian, self.factor = here.hessian, Cholesky(here.hessian)
        return here

    def decrement(self, here: Evaluation) -> float:
        dispersion = self._objective.dispersion(max(here.loss, self._least_loss, 1e-300))
        return float(here.gradient @ self.factor.solve(here.gradient)) / dispersion

    def arrived(self, theta: np.ndarray, here: Evaluation, within: float) -> bool:
        return self.decrement(here) < within and self.decrement(self.measure(theta)) < within

    def judge(self, path: list[np.ndarray], losses: list[float]) -> Run:
        if not losses[-1] <= losses[0] * (1 + 1e-9):
            finite = len(losses) - (not np.isfinite(losses[-1]))
            return Run(path[:finite], losses[:finite], "diverged", np.inf)
        decrement = self.decrement(self.measure(path[-1]))
        status: Status = "converged" if decrement < CLOSE else "stalled"
        return Run(path, losses, status, decrement, self.hessian)


def batch_descent(objective: Objective, how: Descent, start: np.ndarray | None = None) -> Run:
    """θ ← θ − η ∇J. Without a given η, each step's comes from the curvature along the last."""
    theta = np.zeros(objective.size) if start is None else start.ravel()
    metric = _metric(objective, how).columns
    convergence, count = _Convergence(objective, theta), objective.count

    def scaled(gradient: np.ndarray) -> np.ndarray:
        return (gradient.reshape(objective.equations, -1) @ metric).ravel() / count

    here, rate = convergence.start, how.learning_rate or 1.0
    path, losses = [theta], [here.loss]
    for _ in range(how.max_steps or (10_000 if how.learning_rate else 100_000)):
        step = -rate * scaled(here.gradient)
        if how.learning_rate:
            there = objective.evaluate(theta + step)
        elif moved := downhill(objective, theta, step, here, hessian=False):
            step, there = moved
            change = there.gradient - here.gradient
            if step @ change > 0:  # Barzilai and Borwein's shorter step.
                rate = float(step @ change / (change @ scaled(change)))
        else:
            break
        theta, here = theta + step, there
        path.append(theta)
        losses.append(here.loss)
        if not here.loss < 1e12 * (losses[0] + 1) or how.stops(
            (losses[-2] - here.loss) / count, step
        ):
            break
        if how.tolerance is None and convergence.arrived(theta, here, EXACT):
            break
    return convergence.judge(path, losses)


def row_steps(
    objective: Objective, theta: np.ndarray, rates: np.ndarray, metric: Metric
) -> np.ndarray:
    """θ ← θ − η_i (p_i − y_i) x_i for each row in turn, in the coordinates of `metric`.

    Within a chunk, a row's linear predictor depends on the residuals of the rows before it.
    Iterating that triangular system until it settles gives the loop's answer, many times faster.
    """
    theta = theta.reshape(objective.equations, -1).copy()
    matrix, count = objective.matrix, objective.count
    if objective.weights is not None:
        rates = rates * objective.weights * matrix.rows / count
    earlier = np.triu(np.ones((CHUNK, CHUNK)), 1)
    for first in range(0, matrix.rows, 64 * CHUNK):
        span = np.arange(first, min(first + 64 * CHUNK, matrix.rows))
        rows = matrix.take(span).dense()
        pushes, targets = (metric.columns @ rows * rates[span]).T, objective.target[span]
        for at in range(0, len(span), CHUNK):
            x, push, y = rows[:, at : at + CHUNK], pushes[at : at + CHUNK], targets[at : at + CHUNK]
            eta, influence = theta @ x, push @ x * earlier[: len(y), : len(y)]
            residuals = objective.residuals(eta, y)
            for _ in range(len(y)):
                before, moved = residuals, eta - metric.classes @ residuals @ influence
                residuals = objective.residuals(moved, y)
                if np.abs(residuals - before).max() < 1e-13:
                    break
            theta -= metric.classes @ residuals @ push
            if objective.penalty is not None:
                share = rates[span[at : at + CHUNK]].sum() / count
                theta -= share * metric.classes @ objective.penalty_gradient(theta) @ metric.columns
    return theta.ravel()


def row_descent(objective: Objective, how: Descent, start: np.ndarray | None = None) -> Run:
    """Passes over the rows in shuffled order. Without a given η, the step decays."""
    theta = np.zeros(objective.size) if start is None else start.ravel()
    convergence, rows = _Convergence(objective, theta), objective.matrix.rows
    metric = _metric(objective, how)
    random = np.random.default_rng(how.seed)
    path, losses = [theta], [convergence.start.loss]
    here, pass_rate, distance = convergence.start, 0.7, np.inf
    for passes in range(how.max_steps or (100 if how.learning_rate else 2000)):
        checkpoint()
        if how.learning_rate:
            rates = np.full(rows, how.learning_rate)
        else:
            # Columns are decorrelated too: a decaying step never crosses a long, narrow valley.
            metric = Metric.decorrelating(
                convergence.hessian / objective.count, objective.equations
            )
            before, distance = distance, convergence.decrement(here)
            if distance > before * (
                1 - pass_rate / 4
            ):  # Noise from the order of the rows took over.
                # No faster than 1 / passes, or the steps could not add up to the distance left.
                pass_rate = max(0.75 * pass_rate, min(pass_rate, 2 / (passes + 1)))
            rates = np.full(rows, pass_rate / rows)
        moved = row_steps(objective.take(random.permutation(rows)), theta, rates, metric)
        step, theta = moved - theta, moved
        here = objective.evaluate(theta)
        if np.isfinite(here.loss) and not how.learning_rate:
            convergence.measure(theta)
        path.append(theta)
        losses.append(here.loss)
        if not np.isfinite(here.loss) or how.stops(np.diff(losses[-2:])[0] / objective.count, step):
            break
        if how.tolerance is None and convergence.arrived(theta, here, CLOSE / 2):
            break
    return convergence.judge(path, losses)


def shortfall(run: Run, how: Descent) -> str:
    """Why a run is not a result, and the remedies that apply to how it was set."""
    if run.status == "diverged" and how.learning_rate:
        return say(
            "Gradient descent diverged: its cost rose. Use a smaller step size, or leave it unset."
        )
    remedies = {
        say("allow more steps"): how.max_steps is not None and len(run.path) > how.max_steps,
        say("leave the step size unset"): how.learning_rate is not None,
        say("leave the tolerance unset"): how.tolerance is not None,
        say("use the default solver"): True,
    }
    stopped = say_count(
        "Gradient descent stopped after {count} step, {gap} standard errors short of the best fit.",
        "Gradient descent stopped after {count} steps, {gap} standard errors short of the best "
        "fit.",
        len(run.path) - 1,
        gap=number(run.decrement**0.5, 2),
    )
    advice = listed((remedy for remedy, applies in remedies.items() if applies), last="or")
    return paragraph(stopped, say("To get there, {advice}.", advice=advice))
