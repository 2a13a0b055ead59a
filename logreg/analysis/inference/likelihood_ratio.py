"""Wald intervals, with tests that refit the model without the tested parameters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from logreg.analysis.inference.wald import Inference, Test
from logreg.memo import once
from logreg.messages import say
from logreg.models.fitting import Fit
from logreg.models.newton import Run, newton
from logreg.models.objectives import Evaluation, Objective
from logreg.models.submodels import least_losses, zeroed
from logreg.progress import checkpoint

TOLERANCE = 1e-9
MANY = 20  # Tests. Fewer gain little from being made together.


@dataclass(frozen=True, eq=False)
class LikelihoodRatio(Inference):
    fit: Fit

    @property
    def test_name(self) -> str:
        return say("likelihood-ratio test")

    def test(self, tested: np.ndarray) -> Test | None:
        checkpoint()
        run = self._refit(~tested)
        return self._against(run.losses[-1] if run.converged else np.nan, tested)

    def tests(self, masks: Sequence[np.ndarray]) -> list[Test | None]:
        if len(masks) < MANY or self.fit.method != "mle":
            return super().tests(masks)
        losses = least_losses(self.fit.objective, self.theta, self._inverse(), masks, TOLERANCE)
        return [
            self.test(tested) if np.isnan(loss) else self._against(loss, tested)
            for tested, loss in zip(masks, losses, strict=True)
        ]

    @once
    def _inverse(self) -> np.ndarray:
        """Of the Hessian, which `covariance` need not be."""
        return self.fit.factor.inverse()

    def _against(self, loss: float, tested: np.ndarray) -> Test:
        if np.isnan(loss):
            return Test(np.nan, int(tested.sum()), np.nan)
        return Test.of(2 * (loss - self.fit.run.losses[-1]), int(tested.sum()))

    def _refit(self, free: np.ndarray) -> Run:
        smaller = self._smaller(free)
        (start, here), guess = self._start(smaller, free), self.fit.hessian[np.ix_(free, free)]
        run = newton(
            smaller, start, guess=guess, finish_exactly=False, tolerance=TOLERANCE, here=here
        )
        if run.converged:
            return run
        return newton(smaller, smaller.intercepts_only(), tolerance=TOLERANCE)

    def _smaller(self, free: np.ndarray) -> Objective:
        return self.fit.objective.select(np.unique(self.fit.objective.index.columns[free]))

    def _start(self, smaller: Objective, free: np.ndarray) -> tuple[np.ndarray, Evaluation | None]:
        """The quadratic approximation's optimum, unless it overshoots, as after a strong column."""
        here = smaller.evaluate(theta := zeroed(self.theta, self._inverse(), ~free)[free])
        return (theta, here) if here.loss < self._null_loss() else (smaller.intercepts_only(), None)

    @once
    def _null_loss(self) -> float:
        return self.fit.objective.null_loss()
