"""How far numbers are from their predictions."""

from typing import Any

import numpy as np

from logreg.metrics.inputs import as_numbers, checked_weights, paired


def _errors(y_true: Any, y_pred: Any, weights: Any) -> tuple[np.ndarray, np.ndarray | None]:
    truth, predicted = map(as_numbers, paired(y_true, y_pred))
    return truth - predicted, checked_weights(weights, truth)


def _mean_square(values: np.ndarray, weights: np.ndarray | None) -> float:
    if weights is None:
        return float(np.einsum("i,i", values, values) / len(values))
    return float(np.einsum("i,i,i", values, values, weights) / weights.sum())


def mean_squared_error(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    return _mean_square(*_errors(y_true, y_pred, sample_weight))


def root_mean_squared_error(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    return mean_squared_error(y_true, y_pred, sample_weight=sample_weight) ** 0.5


def mean_absolute_error(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    errors, weights = _errors(y_true, y_pred, sample_weight)
    return float(np.average(np.abs(errors, out=errors), weights=weights))


def r2_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """A constant outcome scores 1 if it is predicted exactly, and otherwise 0."""
    errors, weights = _errors(y_true, y_pred, sample_weight)
    truth = np.asarray(y_true, dtype=float).ravel()
    variance = _mean_square(truth - np.average(truth, weights=weights), weights)
    error = _mean_square(errors, weights)
    return 1 - error / variance if variance else float(error == 0)
