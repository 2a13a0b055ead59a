"""Profile-likelihood intervals, for the coefficients of Firth's fit that Wald's would get wrong."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import ndtri

from logreg.memo import once
from logreg.models.firth import Firth, Point, well_conditioned
from logreg.models.newton import Curvature
from logreg.models.objectives import Softmax
from logreg.models.restarts import Restarts

CRITICAL = float(ndtri(0.975))
TOLERANCE = 3e-5  # Of a refit's decrement, which is twice the loss that it leaves.
ROUGHLY = 0.03  # On the way to a limit, the decrement may be this share of the squared gap to it.
RANKING = 1e-3  # The share of a statistic that may be in doubt, if it only ranks predictors.
NEAR = 3e-3  # From here, one Newton step reaches the limit to about the square of this.
STRIDE_LOSS = 4.0  # The most that one stride along a profile may add to the loss.
MOST_STEPS, RENEW_EVERY, MOST_STRIDES = 400, 12, 60
LONGEST_STEP = 5.0  # Standard errors.
STARTS = 4  # A search has twice so many, and so many more for each that leads elsewhere.
SAME_OPTIMUM = 2.0  # Standard errors, from within which a refit would only return to it.
WILDEST = 5.0  # The most that a start may add to the loss, for each coefficient.
HOPELESS = 20  # Decrements. A refit that is this far above another will stay above it.

Enough = Callable[[np.ndarray, float, float], bool]  # Of θ, the foreseen loss and the decrement.


class Unsettled(ArithmeticError):
    """A refit did not converge, so nothing may be read from it."""


class _Refit(NamedTuple):
    """The best θ at one value of a contrast."""

    theta: np.ndarray
    loss: float
    slope: float  # Of that loss, in the contrast.
    heading: np.ndarray  # How the best θ moves with the contrast.
    is_settled: bool


class Profile:
    """Penalised likelihood-ratio tests of contrasts of θ, and the intervals that invert them.

    A refit can have several optima. The search for the best uses up to `most_starts`.
    """

    def __init__(
        self, likelihood: Softmax, best: np.ndarray, covariance: np.ndarray, most_starts: int
    ) -> None:
        likelihood, self._basis = well_conditioned(likelihood)
        self._best, self._covariance = self._basis @ best, covariance
        self._firth = Firth.near(likelihood, self._best)
        self._least = self._firth.at(self._best).loss
        self._restarts, self._most_starts = Restarts(self._firth), most_starts

    def _standardised(self, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The contrast in standard errors, and the move of θ that adds one, the rest adjusting."""
        along = self._covariance @ contrast
        error = np.sqrt(contrast @ along)
        contrast = solve_triangular(self._basis, contrast, trans="T", check_finite=False)
        return contrast / error, self._basis @ along / error

    def _size(self, loss: float) -> float:
        """The root of the test statistic. The penalty is not convex, so a path can dip."""
        return np.sqrt(2 * max(loss - self._least, 0))

    def _refit(
        self, contrast: np.ndarray, theta: np.ndarray, here: Point, enough: Enough | None = None
    ) -> _Refit:
        """BFGS steps that leave the contrast as it is, to the optimum or until it is `enough`."""
        for count in range(MOST_STEPS):
            if count % RENEW_EVERY == 0:
                curvature = Curvature(here.rows.information(here.weights))
            heading = curvature.solve(contrast)
            heading /= contrast @ heading
            slope = float(here.gradient @ heading)
            pull = here.gradient - slope * contrast
            step = -curvature.solve(pull)
            step -= (contrast @ step) * heading  # Rounding, where the information is near singular.
            decrement = -float(pull @ step)
            loss = here.loss - decrement / 2
            if decrement < TOLERANCE or (enough and enough(theta, loss, decrement)):
                return _Refit(theta + step, loss, slope, heading, True)
            step *= min(LONGEST_STEP / np.sqrt(decrement), 1)
            for _ in range(30):
                there = self._firth.at(theta + step, here.loss + 1e-4 * (pull @ step))
                if there.loss < np.inf:
                    break
                step /= 3
            else:
                break
            curvature.learn(step, there.gradient - here.gradient)
            theta, here = theta + step, there
        return _Refit(theta, here.loss, slope, heading, False)

    def _shows_the_way(self, _: np.ndarray, loss: float, decrement: float) -> bool:
        return decrement < ROUGHLY * min((self._size(loss) - CRITICAL) ** 2, 1)

    def _stride(self, contrast: np.ndarray, last: _Refit, stride: float) -> _Refit:
        """As far that way as is safe: far from the profile, the information is singular."""
        for _ in range(30):
            origin = last.theta + stride * last.heading
            if (here := self._firth.at(origin, last.loss + STRIDE_LOSS)).loss < np.inf:
                return self._refit(contrast, origin, here, self._shows_the_way)
            stride /= 2
        raise Unsettled

    def _follow(self, contrast: np.ndarray, refit: _Refit) -> _Refit:
        """To where the test turns significant: Newton's method within a shrinking bracket."""
        inside, outside = 0.0, np.inf
        for _ in range(MOST_STRIDES):
            reached, size = contrast @ (refit.theta - self._best), self._size(refit.loss)
            slope = refit.slope / size if size > 1e-3 else 0.0
            is_near = abs(size - CRITICAL) < NEAR and slope > NEAR / reached
            if is_near or outside - inside < 1e-4 * inside:
                if not refit.is_settled:
                    break
                stride = is_near and (CRITICAL - size) / slope
                theta, loss = (
                    refit.theta + stride * refit.heading,
                    refit.loss + stride * refit.slope,
                )
                return refit._replace(theta=theta, loss=loss)
            inside, outside = (reached, outside) if size < CRITICAL else (inside, reached)
            furthest = 3 * reached or CRITICAL
            guess = min(reached + (CRITICAL - size) / max(slope, 1e-9), furthest)
            distance = guess if inside < guess < outside else min((inside + outside) / 2, furthest)
            refit = self._stride(contrast, refit, distance - reached)
        raise Unsettled

    def _deepest(
        self,
        contrast: np.ndarray,
        along: np.ndarray,
        best: _Refit,
        onward: Callable[[_Refit], _Refit] = lambda refit: refit,
    ) -> _Refit:
        """Of this refit and those from other starts. The search goes `onward` from a better one."""

        def is_back(theta: np.ndarray) -> bool:
            move = theta - best.theta
            return bool(move @ metric @ move < SAME_OPTIMUM**2)

        def is_no_better(theta: np.ndarray, loss: float, decrement: float) -> bool:
            return loss > best.loss and (is_back(theta) or loss - best.loss > HOPELESS * decrement)

        starts, metric = 2 * STARTS, None
        for draw in range(self._most_starts):
            if draw == starts:
                break
            metric = self._firth.evaluate(best.theta, True).hessian if metric is None else metric
            origin = self._restarts.start(draw, best.theta, contrast, along)
            for _ in range(30):
                if (
                    here := self._firth.at(origin, best.loss + WILDEST * len(origin))
                ).loss < np.inf:
                    break
                origin = (origin + best.theta) / 2
            else:
                continue
            other = self._refit(contrast, origin, here, is_no_better)
            starts += 0 if is_back(other.theta) else STARTS
            if other.is_settled and other.loss < best.loss - NEAR:
                best, metric = onward(other), None
        return best

    def _limit(self, contrast: np.ndarray, along: np.ndarray) -> np.ndarray:
        follow = partial(self._follow, contrast)
        end = follow(_Refit(self._best, self._least, 0.0, along, True))
        end = self._deepest(contrast, along, end, follow)
        return solve_triangular(self._basis, end.theta, check_finite=False)

    def limits(self, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """θ at each end of the 95% interval."""
        contrast, along = self._standardised(contrast)
        return self._limit(-contrast, -along), self._limit(contrast, along)

    def _nearest_null(self, contrast: np.ndarray, along: np.ndarray) -> np.ndarray:
        return self._best - (contrast @ self._best) * along

    def _null_starts(
        self, contrast: np.ndarray, along: np.ndarray
    ) -> list[tuple[np.ndarray, Point]]:
        """The better first."""
        nearest = self._nearest_null(contrast, along)
        starts = [(nearest, self._firth.at(nearest)), (0 * nearest, self._at_zero())]
        return sorted((x for x in starts if x[1].loss < np.inf), key=lambda x: x[1].loss)

    def may_exceed(self, contrast: np.ndarray, floor: float) -> bool:
        """Whether the statistic may be above `floor`, by a look that needs no refit."""
        nearest = self._nearest_null(*self._standardised(contrast))
        return self._firth.at(nearest, self._least + floor / 2).loss == np.inf

    def rough_statistic(self, contrast: np.ndarray) -> float:
        """Good enough to rank by: from one start, and perhaps a little high."""

        def is_close(_: np.ndarray, loss: float, decrement: float) -> bool:
            return decrement < RANKING * (loss - self._least)

        contrast, along = self._standardised(contrast)
        starts = self._null_starts(contrast, along)
        return self._size(self._refit(contrast, *starts[0], is_close).loss) ** 2 if starts else 0.0

    def statistic(self, contrast: np.ndarray) -> float:
        """The χ² of the contrast's being zero."""
        contrast, along = self._standardised(contrast)
        for theta, here in self._null_starts(contrast, along):
            if (null := self._refit(contrast, theta, here)).is_settled:
                return self._size(self._deepest(contrast, along, null).loss) ** 2
        raise Unsettled

    @once
    def _at_zero(self) -> Point:
        return self._firth.at(0 * self._best)
