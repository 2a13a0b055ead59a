"""A numeric outcome: linear regression."""

from typing import Any

import numpy as np
from scipy.special import stdtr

from logreg.models import tuning
from logreg.models.families.base import Family
from logreg.models.fitting import NONE, Fit
from logreg.models.least_squares import fit_linear
from logreg.models.matrix import Matrix
from logreg.models.objectives import Objective, SquaredError
from logreg.models.splits import Split

OUTLIER_ALPHA = 0.005  # Shared among all cases.


class Gaussian(Family):
    name, measures, guess, is_linear = "gaussian", ("r2", "rmse", "mae", "mse"), 0.0, True
    n_equations = n_outputs = 1

    def objective(
        self, matrix: Matrix, y: np.ndarray, weights: np.ndarray | None, sets: np.ndarray | None
    ) -> Objective:
        return SquaredError(matrix, y, weights)

    def fit(self, objective: Objective, l2: float, **options: Any) -> Fit:
        assert isinstance(objective, SquaredError)
        units, references = options.get("units", 1.0), options.get("references", NONE)
        return fit_linear(objective, l2, units=units, references=references)

    def tune(self, objective: Objective, units: np.ndarray, splits: list[Split]) -> float:
        return tuning.best_ridge_strength(objective, units, splits)

    def predict(self, raw_prediction: np.ndarray) -> np.ndarray:
        return raw_prediction

    def jacobian(self, predictions: np.ndarray) -> np.ndarray:
        return np.ones((1, *predictions.shape))

    def curvature(self, predictions: np.ndarray) -> np.ndarray:
        return self.jacobian(predictions)

    def decide(self, predictions: np.ndarray, threshold: float) -> np.ndarray:
        return predictions[0]

    def observed(self, y: np.ndarray) -> np.ndarray:
        return y[None]

    def class_of(self, y: np.ndarray) -> np.ndarray:
        return np.zeros(len(y), np.int8)

    def residual_df(self, available: float) -> float:
        return available

    def log_likelihood(self, loss: float, n_cases: float) -> float:
        return float(-n_cases / 2 * (np.log(2 * np.pi * max(2 * loss / n_cases, 1e-300)) + 1))

    def statistics(
        self, loss: float, null_loss: float, n_cases: float, n_parameters: int | None
    ) -> dict[str, float]:
        result = {"log_likelihood": self.log_likelihood(loss, n_cases), "r2": 1 - loss / null_loss}
        if n_parameters is None:
            return result
        result["adjusted_r2"] = 1 - loss / null_loss * (n_cases - 1) / (n_cases - n_parameters)
        return result | self._criteria(loss, n_cases, n_parameters + 1)  # R counts the variance.

    def surprise(
        self, raw_prediction: np.ndarray, y: np.ndarray, doubt: Any, dispersion: Any, df: float
    ) -> np.ndarray:
        return 2 * stdtr(df, -np.abs(raw_prediction[0] - y) / np.sqrt(dispersion * (1 + doubt)))

    def outlier_limit(
        self, class_counts: np.ndarray, predictions: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        return OUTLIER_ALPHA / class_counts
