"""Unordered classes, two or more: the log-odds of each against the first are linear."""

import numpy as np

from logreg.models.families.base import Names
from logreg.models.families.classification import Classification
from logreg.models.matrix import Matrix
from logreg.models.objectives import Objective, Softmax, probabilities


class Multinomial(Classification):
    name = "multinomial"
    solvers: Names = ("newton", "batch", "per_row")

    def objective(
        self, matrix: Matrix, y: np.ndarray, weights: np.ndarray | None, sets: np.ndarray | None
    ) -> Objective:
        return Softmax(matrix, y, weights, equations=self.n_equations)

    def predict(self, raw_prediction: np.ndarray) -> np.ndarray:
        return probabilities(raw_prediction)

    def jacobian(self, predictions: np.ndarray) -> np.ndarray:
        return predictions[:, None] * (np.eye(self.n_outputs)[:, 1:, None] - predictions[1:])

    def curvature(self, predictions: np.ndarray) -> np.ndarray:
        return self.jacobian(predictions)[1:]
