"""Profile-likelihood intervals, for the coefficients of Firth's fit that Wald's would get wrong."""

import numpy as np
from scipy.linalg import null_space
from scipy.special import chdtrc, ndtri

from logreg.models.firth import minimise
from logreg.models.objectives import Differentiable, Plane

CRITICAL = float(ndtri(0.975))
TOLERANCE = 3e-5  # Of a refit's decrement, which is twice the loss that it leaves.
NEAR = 3e-3  # From here, one Newton step reaches the limit to about the square of this.
STRIDE_LOSS = 4.0  # The most that one stride along a profile may add to the loss.


class Unsettled(ArithmeticError):
    """A refit did not converge, so nothing may be read from it."""


class _ProfilePath:
    """The best θ as a contrast moves from its estimate, by a distance in standard errors.

    Far from this path the information is singular, so it is followed in cautious strides.
    """

    def __init__(
        self,
        objective: Differentiable,
        best: np.ndarray,
        least: float,
        along: np.ndarray,
        basis: np.ndarray,
    ) -> None:
        self._objective, self._along, self._basis = objective, along, basis
        self._least = least
        self.distance, self.theta, self._heading, self._loss = 0.0, best, along, self._least
        self._settled = True

    def approach(self, distance: float) -> tuple[float, float]:
        """Go as far that way as is safe. Return the root of the test statistic, and its slope."""
        stride = distance - self.distance
        for _ in range(30):
            origin = self.theta + stride * self._heading
            if self._objective.evaluate(origin).loss < self._loss + STRIDE_LOSS:
                break
            stride /= 2
        plane = Plane(self._objective, origin, self._basis)
        run = minimise(plane, np.zeros(len(origin) - 1), TOLERANCE)
        theta, self._settled = origin + self._basis @ run.theta, run.converged
        if abs(stride) > 1e-2 * abs(self.distance):  # A shorter one would show mostly noise.
            self._heading = (theta - self.theta) / stride
        self.distance, self.theta = self.distance + stride, theta
        self._loss, gradient, _ = self._objective.evaluate(theta)
        # The penalty is not convex, so the path can dip below where it began.
        size = np.sqrt(2 * max(self._loss - self._least, 0))
        return size, gradient @ self._along / size if size > 1e-3 else 0.0

    def limit(self) -> np.ndarray:
        """θ where the test turns significant: Newton's method within a shrinking bracket."""
        inside, outside, distance = 0.0, np.inf, CRITICAL
        for _ in range(60):
            size, slope = self.approach(distance)
            is_near = abs(size - CRITICAL) < NEAR and slope > NEAR / self.distance
            if is_near or outside - inside < 1e-4 * inside:
                if not self._settled:
                    break
                return self.theta + (is_near and (CRITICAL - size) / slope) * self._heading
            reached = self.distance
            inside, outside = (reached, outside) if size < CRITICAL else (inside, reached)
            guess = min(reached + (CRITICAL - size) / max(slope, 1e-9), 3 * reached)
            middle = min((inside + outside) / 2, 3 * reached)
            distance = guess if inside < guess < outside else middle
        raise Unsettled


class Profile:
    """The penalised likelihood-ratio test of `contrast · θ`, and the interval that inverts it."""

    def __init__(
        self,
        objective: Differentiable,
        best: np.ndarray,
        covariance: np.ndarray,
        contrast: np.ndarray,
    ) -> None:
        self._objective, self._best, self._basis = objective, best, null_space(contrast[None])
        error = np.sqrt(contrast @ covariance @ contrast)
        self._along = covariance @ contrast / error  # One standard error, the others adjusting.
        self._distance, self._least = contrast @ best / error, objective.evaluate(best).loss

    def limits(self) -> tuple[np.ndarray, np.ndarray]:
        """θ at each end of the 95% interval."""
        low, high = (
            _ProfilePath(
                self._objective, self._best, self._least, side * self._along, self._basis
            ).limit()
            for side in (-1, 1)
        )
        return low, high

    def p_value(self) -> float:
        starts = (self._best - self._distance * self._along, 0 * self._best)
        for origin in sorted(starts, key=lambda theta: self._objective.evaluate(theta).loss):
            plane = Plane(self._objective, origin, self._basis)
            if (null := minimise(plane, np.zeros(len(origin) - 1), TOLERANCE)).converged:
                return float(chdtrc(1, 2 * max(null.losses[-1] - self._least, 0)))
        raise Unsettled
