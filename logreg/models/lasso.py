"""The L1 penalty on groups: λ × Σ size × the length of a group's coordinates.

Each step minimises a quadratic model of the loss plus the penalty (proximal Newton), by accelerated
proximal gradient on the groups that are in or want to be.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from logreg.memo import once
from logreg.models.groups import Groups
from logreg.models.objectives import Evaluation, Likelihood
from logreg.models.splits import Split

PER_DECADE, DECADES = 10, 4
PATIENCE = 6  # The path ends this many steps after the held-out loss last fell by enough:
ENOUGH = 1e-4  # this share of the loss with no predictor.
# What the last step may gain, in units of one case's loss. It leaves a small share of that.
EXACT, FOR_DRAWING, ROUGH = 1e-13, 1e-4, 0.5
STALE = 0.2  # A Hessian is renewed when the curvature along the path has changed by this share.
MOST_STEPS, MOST_ITERATIONS = 100, 3000


class Expansion(NamedTuple):
    """The quadratic model of the loss about u."""

    u: np.ndarray
    at_u: Evaluation  # Its Hessian may be that of an earlier point.


class Solution(NamedTuple):
    u: np.ndarray
    near: Expansion  # From which the last step was taken.


class Tuning(NamedTuple):
    """Each array is (n_strengths,), from the strength that leaves no predictor downwards."""

    strengths: np.ndarray
    losses: np.ndarray  # Held out, for one case.
    errors: np.ndarray  # Their standard errors, from the spread among the folds.

    @property
    def best(self) -> int:
        return int(self.losses.argmin())

    @property
    def simplest(self) -> int:
        """The strongest within one standard error of the best."""
        return int((self.losses <= (self.losses + self.errors)[self.best]).argmax())


@dataclass(frozen=True, eq=False)
class Lasso:
    groups: Groups
    sizes: np.ndarray  # (n_groups,): the root of each one's number of directions.

    def lengths(self, u: np.ndarray) -> np.ndarray:
        return np.sqrt(self.groups.sums(u * u))

    @once
    def _empty(self) -> Expansion:
        u = self.groups.intercepts_only()
        return Expansion(u, self.groups.plane.evaluate(u, True))

    @property
    @once
    def largest(self) -> float:
        """The least λ that leaves no group in."""
        return float(np.max(self.lengths(self._empty().at_u.gradient) / self.sizes, initial=0))

    @property
    @once
    def _loss_of_a_case(self) -> float:
        return self._empty().at_u.loss / self.groups.objective.count

    @property
    def grid(self) -> np.ndarray:
        return self.largest * 10 ** -(np.arange(DECADES * PER_DECADE + 1) / PER_DECADE)

    def _target(self, here: Expansion, charges: np.ndarray, tolerance: float) -> np.ndarray:
        """The minimum of the quadratic model plus the penalty, with these λ × size."""
        u, (_, gradient, hessian) = here
        assert hessian is not None
        is_open = (self.groups.sums(u != 0) > 0) | (self.lengths(gradient) > charges)
        free = self.groups.spread(is_open, True).nonzero()[0]
        hessian, owner = hessian.take(free, 0).take(free, 1), self.groups.owner[free] + 1
        # Each group gets a unit in which a whole gradient step is safe for all of them together.
        curvatures = (np.bincount(owner, hessian.diagonal()) / np.bincount(owner))[owner]
        units = np.sqrt(curvatures + 1e-12 * curvatures.max())
        hessian /= units[:, None] * units
        bound = min(np.abs(hessian).sum(axis=0).max(), math.sqrt(np.vdot(hessian, hessian)))
        units *= math.sqrt(bound)
        forward = np.eye(len(free)) - hessian / bound
        x = ahead = u[free] * units
        offset = x - forward.dot(x) - gradient[free] / units
        thresholds, since_restart = self.groups.spread(charges)[free] / units, 0
        for _ in range(MOST_ITERATIONS):
            new = forward.dot(ahead) + offset
            new *= np.fmax(1 - thresholds / np.sqrt(np.bincount(owner, new * new))[owner], 0)
            moved, pull, x = new - x, new - ahead, new
            if pull.dot(pull) < 1e-4 * tolerance:
                break
            since_restart = since_restart + 1 if pull.dot(moved) > 0 else 0
            ahead = new + since_restart / (since_restart + 3) * moved
        target = np.zeros(len(u))
        target[free] = x / units
        return target

    def _expansion(self, u: np.ndarray, earlier: Expansion) -> Expansion:
        """With the earlier Hessian, if that foresaw how the slope would change."""
        plane, move, hessian = self.groups.plane, u - earlier.u, earlier.at_u.hessian
        at_u, foreseen = plane.evaluate(u), move @ hessian @ move
        if abs(move @ (at_u.gradient - earlier.at_u.gradient) - foreseen) <= STALE * foreseen:
            return Expansion(u, at_u._replace(hessian=hessian))
        return Expansion(u, plane.evaluate(u, True))

    def solve(self, strength: float, here: Expansion, precision: float) -> Solution:
        if strength >= self.largest:
            return Solution(self._empty().u, self._empty())
        charges = strength * self.sizes
        tolerance = precision * self._loss_of_a_case
        for _ in range(MOST_STEPS):
            u, at_u = here
            step = self._target(here, charges, tolerance) - u
            penalty = charges @ self.lengths(u)
            fall = at_u.gradient @ step + charges @ self.lengths(u + step) - penalty
            if -fall < tolerance:
                return Solution(u + step, here)
            for share in 0.5 ** np.arange(30):
                there = self._expansion(u + share * step, here)
                rise = there.at_u.loss + charges @ self.lengths(there.u) - at_u.loss - penalty
                if rise <= 1e-4 * share * fall + 1e-12 * abs(at_u.loss):
                    break
            else:
                break
            here = there
        return Solution(here.u, here)

    def path(self, strengths: Sequence[float] | np.ndarray) -> Iterator[Solution]:
        """Roughly, at falling strengths. Each starts on the line through the last two."""
        last, near = self.largest, self._empty()
        u, slope = near.u, np.zeros(len(near.u))
        for strength in strengths:
            if strength < last:
                if slope.any():
                    near = self._expansion(u + slope * (strength - last), near)
                before, (u, near) = u, self.solve(strength, near, ROUGH)
                slope, last = (u - before) / (strength - last) * (u != 0), strength
            yield Solution(u, near)

    @once
    def at(self, strength: float) -> Solution:
        """Exactly."""
        *_, rough = self.path([*self.grid[self.grid > strength][::3], strength])
        return self.solve(strength, rough.near, EXACT)

    def through(self, strength: float, strengths: np.ndarray) -> np.ndarray:
        """(len(strengths), n_coordinates): u along falling strengths, among which is this one.

        It is traced outward from there, since near twins can share an effect in many ways.
        """
        found = {strength: self.at(strength)}
        for side in (strengths[strengths > strength][::-1], strengths[strengths < strength]):
            here = found[strength]
            for other in side:
                here = found[other] = self.solve(other, here.near, FOR_DRAWING)
        return np.array([found[x].u for x in strengths])

    def tuning(self, splits: list[Split]) -> Tuning:
        """A fold bears the same penalty for each of its cases."""
        objective, grid, folds = self.groups.objective, self.grid, []
        for split in splits:
            weights = split.training_weight(objective.weights, objective.matrix.rows)
            training = replace(objective, weights=weights)
            if not isinstance(training, Likelihood) or training.class_counts().all():
                lasso = Lasso(replace(self.groups, objective=training.rough()), self.sizes)
                held = replace(objective.take(split.rows), weights=split.counts)
                folds.append((lasso.path(grid * training.count / objective.count), held))
        if len(folds) < 2:  # With nothing to judge by, the strongest penalty is the safest.
            return Tuning(grid[:2], np.zeros(2), np.zeros(2))
        counts = np.array([held.count for _, held in folds])
        losses, errors, last_gain = [], [], 0
        for at in range(len(grid)):
            thetas = [self.groups.basis @ next(path).u for path, _ in folds]
            pairs = zip(folds, thetas, strict=True)
            means = (
                np.array([x.losses(x.raw_prediction(theta)) for (_, x), theta in pairs]) / counts
            )
            losses.append(np.average(means, weights=counts))
            variance = np.average((means - losses[-1]) ** 2, weights=counts)
            errors.append(np.sqrt(variance / (len(folds) - 1)))
            if losses[-1] < losses[last_gain] - ENOUGH * losses[0]:
                last_gain = at
            if at - last_gain >= PATIENCE:
                break
        return Tuning(grid[: len(losses)], np.array(losses), np.array(errors))
