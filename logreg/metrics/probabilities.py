"""How good predicted probabilities are."""

from typing import Any, Literal

import numpy as np

from logreg.errors import DataError
from logreg.metrics.inputs import (
    as_probabilities,
    checked_weights,
    events,
    labels_of,
    paired,
    positions,
)

EPSILON = float(np.finfo(float).eps)


def _class_indices(truth: np.ndarray, columns: int, labels: Any) -> np.ndarray:
    labels = labels_of(truth) if labels is None else np.sort(labels)
    found = positions(truth, labels)
    if len(labels) != columns or found.min() < 0:
        raise DataError(
            f"The probabilities are for {columns} classes, which the true values do not match. "
            "List all the classes in labels."
        )
    return found


def log_loss(y_true: Any, y_proba: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """`y_proba` is (rows, sorted classes), or (rows,) for the second of two classes."""
    truth, given = paired(y_true, y_proba, columns=True)
    given = as_probabilities(given)
    if given.ndim == 1:
        of_true_class = np.abs(1 - _class_indices(truth, 2, labels) - given)
    else:
        of_true_class = given[np.arange(len(truth)), _class_indices(truth, given.shape[1], labels)]
    logs = np.log(of_true_class.clip(EPSILON, 1 - EPSILON, out=of_true_class), out=of_true_class)
    return -float(np.average(logs, weights=checked_weights(sample_weight, truth)))


def brier_score_loss(
    y_true: Any,
    y_proba: Any,
    *,
    pos_label: Any = None,
    labels: Any = None,
    sample_weight: Any = None,
) -> float:
    """The squared error of the event's probability; with three classes or more, of them all."""
    truth, given = paired(y_true, y_proba, columns=True)
    given = as_probabilities(given)
    if given.ndim == 1:
        errors = (given - events(truth, pos_label)) ** 2
    else:
        count = given.shape[1]
        observed = _class_indices(truth, count, labels)[:, None] == np.arange(count)
        errors = ((given - observed) ** 2).sum(axis=1) / (2 if count == 2 else 1)
    return float(np.average(errors, weights=checked_weights(sample_weight, truth)))


def calibration_curve(
    y_true: Any,
    y_prob: Any,
    *,
    pos_label: Any = None,
    n_bins: int = 5,
    strategy: Literal["uniform", "quantile"] = "uniform",
) -> tuple[np.ndarray, np.ndarray]:
    """The observed rate and the mean prediction in each bin that has rows."""
    truth, given = paired(y_true, y_prob)
    given, edges = as_probabilities(given), np.linspace(0, 1, n_bins + 1)
    if strategy == "quantile":
        edges = np.percentile(given, edges * 100)
    bins = np.searchsorted(edges[1:-1], given)
    counts = np.bincount(bins)
    observed, predicted = np.bincount(bins, events(truth, pos_label)), np.bincount(bins, given)
    return observed[counts > 0] / counts[counts > 0], predicted[counts > 0] / counts[counts > 0]
