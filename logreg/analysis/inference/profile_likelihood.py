"""After Firth's fit: the penalised likelihood wherever separation makes Wald's method wrong."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from logreg.analysis.inference.likelihood_ratio import TOLERANCE, LikelihoodRatio
from logreg.analysis.inference.wald import Contrasts, Test
from logreg.memo import once
from logreg.messages import say
from logreg.models.firth import fit_firth
from logreg.models.newton import Run
from logreg.models.objectives import Softmax
from logreg.models.profile import Profile, Unsettled
from logreg.models.restarts import affordable
from logreg.models.separating_columns import Separation
from logreg.progress import checkpoint


def _direction(gradient: np.ndarray) -> tuple[bytes, bool]:
    """A key that every multiple of a contrast shares; and whether this multiple is positive."""
    pivot = gradient[np.argmax(np.abs(gradient) > 0.5 * np.abs(gradient).max())]
    return ((gradient / pivot).round(12) + 0.0).tobytes(), bool(pivot > 0)


@dataclass(frozen=True, eq=False)
class ProfileLikelihood(LikelihoodRatio):
    separation: Separation
    is_robust: bool  # Whether the covariance is a sandwich, which other terms are then tested by.

    @property
    def has_profiles(self) -> bool:
        return bool(self.separation.responsible.any())

    @property
    def test_name(self) -> str:
        if self.is_robust:
            return say(
                "robust Wald test (for a separated predictor, the penalised likelihood-ratio test)"
            )
        return say("penalised likelihood-ratio test")

    def describe(self, estimates: str) -> str:
        if not (self.has_p_values and self.has_profiles):
            return super().describe(estimates)
        return say(
            "We report {estimates} with 95% confidence intervals and two-sided p-values from the "
            "penalised profile likelihood for separated terms, and otherwise {source}.",
            estimates=estimates,
            source=self.source,
        )

    def is_skewed(self, gradient: np.ndarray) -> bool:
        if not (gradient[0] or gradient[self.separation.responsible].any()):
            return False
        unbounded = self.separation.unbounded
        noise = 1e-6 * np.abs(gradient).max() * np.abs(unbounded).max(axis=0, initial=0)
        return bool((np.abs(gradient @ unbounded) > noise).any())

    def contrast(self, gradients: np.ndarray, estimates: np.ndarray | None = None) -> Contrasts:
        found = super().contrast(gradients, estimates)
        for at, gradient in enumerate(gradients if estimates is None else ()):
            if not self.is_skewed(gradient):
                continue
            direction = _direction(gradient)[0]
            if self._limits(direction) is None:
                found.p_value[at], found.interval[at] = np.nan, "approximate"
            else:
                found.ci_low[at], found.ci_high[at] = np.array(self.limits(gradient)) @ gradient
                chi2 = self._statistic(direction) if self.has_p_values else np.nan
                found.p_value[at] = chdtrc(1, chi2)
                found.interval[at] = "profile"
        return found

    def limits(self, gradient: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        direction, is_positive = _direction(gradient)
        if self.is_skewed(gradient) and (ends := self._limits(direction)):
            return ends if is_positive else ends[::-1]
        return super().limits(gradient)

    def test(self, tested: np.ndarray) -> Test | None:
        if not self.has_p_values:
            return None
        if self.is_robust and not self.separation.responsible[tested].any():
            return self._wald_test(tested)
        if tested.sum() == 1 and self.is_skewed(gradient := tested.astype(float)):
            return Test.of(self._statistic(_direction(gradient)[0]), 1)
        return super().test(tested)

    def evidence(self, tested: np.ndarray) -> float:
        """Wald's test understates a separated term, and its profile does not."""
        df = int(tested.sum())
        statistic = super().evidence(tested) + df
        for at in np.flatnonzero(tested).tolist():
            gradient = np.eye(1, len(tested), at)[0]
            if self.is_skewed(gradient) and self._profile().may_exceed(gradient, statistic):
                statistic = max(statistic, self._profile().rough_statistic(gradient))
        return float(statistic - df)

    @property
    def _likelihood(self) -> Softmax:
        assert isinstance(self.fit.separated, Softmax)
        return self.fit.separated

    def _refit(self, free: np.ndarray) -> Run:
        start = self._start(self._smaller(free), free)[0]
        return fit_firth(self._likelihood, start, TOLERANCE, free)

    @once
    def _profile(self) -> Profile:
        checkpoint(say("Finding profile-likelihood intervals"))
        rows, coefficients = len(self.separation.rows), self.separation.responsible.sum() + 1
        starts = affordable(self._likelihood.matrix, rows, coefficients)
        return Profile(self._likelihood, self.theta, self.fit.covariance(), starts)

    @once
    def _limits(self, direction: bytes) -> tuple[np.ndarray, np.ndarray] | None:
        try:
            return self._profile().limits(np.frombuffer(direction))
        except Unsettled:
            return None

    @once
    def _statistic(self, direction: bytes) -> float:
        try:
            return self._profile().statistic(np.frombuffer(direction))
        except Unsettled:
            return np.nan


class ApproximateProfile(ProfileLikelihood):
    has_p_values = False
