"""Linear regression as an estimator in scikit-learn's style."""

from typing import Any, Self

import numpy as np

from logreg.estimators.arguments import check_size, numeric_target, row_weights
from logreg.estimators.estimator import Estimator
from logreg.metrics import r2_score
from logreg.models.least_squares import fit_linear
from logreg.models.objectives import SquaredError
from logreg.numerics import numerics


class LinearRegression(Estimator):
    """Least squares with the penalty l2 · Σ θ²: scikit-learn's Ridge, with alpha = l2.

    `solver` is "least_squares" (the default) or "batch", which the other arguments steer: see
    `Descent`. `covariance_` follows `intercept_` and then `coef_`.
    """

    solvers = ("least_squares", "batch")
    _kind = "regressor"

    @numerics()
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        features, matrix = self._learn(X)
        check_size(matrix.width)
        target, weights = numeric_target(y, matrix.rows), row_weights(sample_weight, matrix.rows)
        objective = SquaredError(matrix, target, weights)
        fit = fit_linear(objective, self.l2, references=features.encoding.references())
        theta, covariance = self._finish(fit, features, matrix)
        self.intercept_, self.coef_ = float(theta[0, 0]), theta[0, 1:]
        self.covariance_ = covariance[0, :, 0]
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self._linear_predictors(X)[0]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        return r2_score(y, self.predict(X), sample_weight=sample_weight)
