"""Profile-likelihood results of a Firth fit, found once for each direction of contrast."""

from dataclasses import dataclass

import numpy as np

from logreg.analysis.lazy import once
from logreg.models.firth import firth_near
from logreg.models.objectives import Differentiable, Softmax
from logreg.models.profile import Profile, Unsettled
from logreg.progress import checkpoint


def _direction(contrast: np.ndarray) -> tuple[bytes, bool]:
    """The same for every multiple of a contrast; and whether this multiple is positive."""
    pivot = contrast[np.argmax(np.abs(contrast) > 0.5 * np.abs(contrast).max())]
    return ((contrast / pivot).round(12) + 0.0).tobytes(), bool(pivot > 0)


@dataclass(frozen=True, eq=False)
class Profiles:
    """Each result is None if one of its refits did not converge."""

    likelihood: Softmax
    theta: np.ndarray
    covariance: np.ndarray

    def limits(self, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        """θ at the low and the high end of the contrast's 95% interval."""
        direction, is_positive = _direction(contrast)
        ends = self._limits(direction)
        return ends if is_positive or ends is None else ends[::-1]

    def p_value(self, contrast: np.ndarray) -> float | None:
        return self._p_value(_direction(contrast)[0])

    @once
    def _objective(self) -> Differentiable:
        return firth_near(self.likelihood, self.theta)

    def _profile(self, direction: bytes) -> Profile:
        checkpoint("Finding profile-likelihood intervals")
        return Profile(self._objective(), self.theta, self.covariance, np.frombuffer(direction))

    @once
    def _limits(self, direction: bytes) -> tuple[np.ndarray, np.ndarray] | None:
        try:
            return self._profile(direction).limits()
        except Unsettled:
            return None

    @once
    def _p_value(self, direction: bytes) -> float | None:
        try:
            return self._profile(direction).p_value()
        except Unsettled:
            return None
