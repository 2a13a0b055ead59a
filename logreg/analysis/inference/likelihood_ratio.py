"""Wald intervals, with tests that refit the model without the tested parameters."""

from dataclasses import dataclass

import numpy as np

from logreg.analysis.inference.wald import Inference, Test
from logreg.messages import say
from logreg.models.algebra import Cholesky
from logreg.models.fitting import Fit
from logreg.models.newton import Run, newton
from logreg.models.objectives import Objective
from logreg.progress import checkpoint

TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class LikelihoodRatio(Inference):
    fit: Fit

    @property
    def test_name(self) -> str:
        return say("likelihood-ratio test")

    def test(self, tested: np.ndarray) -> Test | None:
        checkpoint()
        run = self._refit(~tested)
        if not run.converged:
            return Test(np.nan, int(tested.sum()), np.nan)
        return Test.of(2 * (run.losses[-1] - self.fit.run.losses[-1]), int(tested.sum()))

    def _refit(self, free: np.ndarray) -> Run:
        smaller = self._smaller(free)
        start, guess = self._start(smaller, free), self.fit.hessian[np.ix_(free, free)]
        run = newton(smaller, start, guess=guess, finish_exactly=False, tolerance=TOLERANCE)
        if run.converged:
            return run
        return newton(smaller, smaller.intercepts_only(), tolerance=TOLERANCE)

    def _smaller(self, free: np.ndarray) -> Objective:
        return self.fit.objective.select(np.unique(self.fit.objective.index.columns[free]))

    def _start(self, smaller: Objective, free: np.ndarray) -> np.ndarray:
        """The quadratic approximation's optimum, unless it overshoots, as after a strong column."""
        hessian = self.fit.hessian
        shift = Cholesky(hessian[np.ix_(free, free)]).solve(
            hessian[free][:, ~free] @ self.theta[~free]
        )
        starts = (smaller.intercepts_only(), self.theta[free] + shift)
        return min(starts, key=lambda theta: smaller.evaluate(theta).loss)
