"""All that differs between kinds of outcome, so that no other code has to ask which it has.

A family has `n_equations` linear predictors, the raw prediction, and turns them into `n_outputs`
predictions: a chance for each class, or one mean. Arrays hold one sample in each column.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from logreg.models.fitting import Fit
from logreg.models.matrix import Matrix
from logreg.models.objectives import Objective
from logreg.models.parameters import ParameterIndex, separate_slopes
from logreg.models.splits import Split

Names = tuple[str, ...]


class Family(ABC):
    name: ClassVar[str]
    measures: Names  # Of predictions. The first is the headline.
    guess: ClassVar[float]  # What the headline is with no predictor.
    checks: Names = ("repeated_rows",)  # Of those that not all families have.
    solvers: Names = ("newton", "batch")
    span: ClassVar[float] = np.inf  # The most that a prediction can change by.
    is_linear: ClassVar[bool] = False  # Whether least squares already is its model.
    has_odds_ratios: ClassVar[bool] = False
    has_intercept: ClassVar[bool] = True  # One that is reported among the coefficients.
    has_predictions: ClassVar[bool] = True
    n_equations: int
    n_outputs: int

    @property
    def outputs(self) -> range:
        """The outputs worth showing, of which the others follow."""
        return range(self.n_outputs)

    @property
    def compared(self) -> list[int | None]:
        """For each equation with slopes of its own, the class that it sets against the baseline."""
        return [None]

    def completed(self, shown: np.ndarray) -> np.ndarray:
        """All outputs, from those in `outputs`."""
        return shown

    def index(self, n_columns: int) -> ParameterIndex:
        return separate_slopes(self.n_equations, n_columns)

    def n_estimated(self, n_columns: int) -> int:
        """The parameters that cost a degree of freedom."""
        return self.index(n_columns).size

    def raw_prediction(self, matrix: Matrix, theta: np.ndarray) -> np.ndarray:
        """(n_equations, n_samples)."""
        return matrix.times(self.index(matrix.width).table(theta))

    # Fitting

    @abstractmethod
    def objective(
        self, matrix: Matrix, y: np.ndarray, weights: np.ndarray | None, sets: np.ndarray | None
    ) -> Objective:
        """The loss, with its gradient and Hessian in θ. `sets` are those of a matched study."""

    @abstractmethod
    def fit(self, objective: Objective, l2: float, **options: Any) -> Fit:
        """`options` are those of `fit_logistic`; a family takes the ones that it has a use for."""

    @abstractmethod
    def tune(self, objective: Objective, units: np.ndarray, splits: list[Split]) -> float:
        """The strength of L2 penalty with the least held-out loss."""

    def held_out(self, training: Objective, predict: Callable[..., np.ndarray]) -> np.ndarray:
        """`predict(family, training)`, unless a training set can lack what the family needs."""
        return predict(self, training)

    # Predicting

    @abstractmethod
    def predict(self, raw_prediction: np.ndarray) -> np.ndarray:
        """(n_outputs, n_samples)."""

    @abstractmethod
    def jacobian(self, predictions: np.ndarray) -> np.ndarray:
        """(n_outputs, n_equations, n_samples): of the predictions in the raw prediction."""

    @abstractmethod
    def curvature(self, predictions: np.ndarray) -> np.ndarray:
        """(n_equations, n_equations, n_samples): of a sample's loss in the raw prediction."""

    def interval(self, estimate: np.ndarray, margin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Around a prediction, from its margin of error by the delta method."""
        return estimate - margin, estimate + margin

    @abstractmethod
    def decide(self, predictions: np.ndarray, threshold: float) -> np.ndarray:
        """(n_samples,): the one value to predict, coded like y."""

    # The outcome itself

    @abstractmethod
    def observed(self, y: np.ndarray) -> np.ndarray:
        """(n_outputs, n_samples): what a perfect prediction would be."""

    @abstractmethod
    def class_of(self, y: np.ndarray) -> np.ndarray:
        """(n_samples,) of codes. All samples of a numeric outcome count as one class."""

    def null_prediction(self, sums: np.ndarray, total_weight: float) -> np.ndarray:
        """(n_outputs,) with no predictor, from the weighted sums of `observed`."""
        return sums / total_weight

    # Judging a fit

    def residual_df(self, available: float) -> float:
        """For Student's t. Infinite, for the normal, unless a dispersion is estimated."""
        return np.inf

    @abstractmethod
    def log_likelihood(self, loss: float, n_cases: float) -> float: ...

    @abstractmethod
    def statistics(
        self, loss: float, null_loss: float, n_cases: float, n_parameters: int | None
    ) -> dict[str, float]:
        """In sample. A penalised fit has no whole number of parameters, and so no AIC or BIC."""

    def _criteria(self, loss: float, n_cases: float, n_parameters: int) -> dict[str, float]:
        deviance = -2 * self.log_likelihood(loss, n_cases)
        aic, bic = (deviance + charge * n_parameters for charge in (2, float(np.log(n_cases))))
        return {"aic": aic, "bic": bic}

    @abstractmethod
    def surprise(
        self, raw_prediction: np.ndarray, y: np.ndarray, doubt: Any, dispersion: Any, df: float
    ) -> np.ndarray:
        """How likely each outcome is. `doubt` is the raw prediction's variance over dispersion."""

    @abstractmethod
    def outlier_limit(
        self, class_counts: np.ndarray, predictions: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        """For each class, the `surprise` that no sound model would show among so many cases.

        `predictions` are of some samples, whose `weights` make them stand for all.
        """
