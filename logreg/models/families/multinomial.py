"""Unordered classes, two or more: the log-odds of each against the first are linear."""

from typing import Any

import numpy as np

from logreg.models.families.classification import Classification
from logreg.models.fitting import Fit, fit_logistic
from logreg.models.matrix import Matrix
from logreg.models.objectives import Objective, Softmax, probabilities


class Multinomial(Classification):
    solvers = ("newton", "batch", "per_row")

    def objective(self, matrix: Matrix, y: np.ndarray, weights: np.ndarray | None) -> Objective:
        return Softmax(matrix, y, weights, equations=self.n_equations)

    def fit(self, objective: Objective, l2: float, **options: Any) -> Fit:
        assert isinstance(objective, Softmax)
        return fit_logistic(objective, l2, **options)

    def predict(self, raw_prediction: np.ndarray) -> np.ndarray:
        return probabilities(raw_prediction)

    def jacobian(self, predictions: np.ndarray) -> np.ndarray:
        return predictions[:, None] * (np.eye(self.n_outputs)[:, 1:, None] - predictions[1:])

    def curvature(self, predictions: np.ndarray) -> np.ndarray:
        return self.jacobian(predictions)[1:]
