"""How often predicted classes are the true ones. A ratio with nothing to divide by is 0."""

from typing import Any, Literal

import numpy as np

from logreg.errors import DataError
from logreg.metrics.inputs import checked_weights, labels_of, paired_classes, positions

Average = Literal["binary", "macro", "weighted", "micro"] | None


def accuracy_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    truth, predicted = paired_classes(y_true, y_pred)
    return float(np.average(truth == predicted, weights=checked_weights(sample_weight, truth)))


def confusion_matrix(
    y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None
) -> np.ndarray:
    """Counts, (true classes, predicted classes)."""
    truth, predicted = paired_classes(y_true, y_pred)
    labels = labels_of(truth, predicted) if labels is None else np.asarray(labels)
    size = len(labels) + 1  # The first row and column collect what is not among the labels.
    cells = (positions(truth, labels).astype(np.intp) + 1) * size + positions(predicted, labels) + 1
    counts = np.bincount(cells, checked_weights(sample_weight, truth), size * size)
    return counts.reshape(size, size)[1:, 1:]


def ratio(numerator: Any, denominator: Any) -> np.ndarray:
    return np.divide(
        numerator,
        denominator,
        out=np.zeros(np.shape(numerator)),
        where=np.asarray(denominator) != 0,
    )


def _f_measure(
    y_true: Any, y_pred: Any, recall_share: float, pos_label: Any, average: Average, weights: Any
) -> Any:
    """True positives over a weighted mean of each class's true and predicted counts.

    The true counts' share is 0 for precision, 1 for recall, and a half for F1.
    """
    labels = labels_of(*paired_classes(y_true, y_pred))
    table = confusion_matrix(y_true, y_pred, labels=labels, sample_weight=weights)
    true_positives, actual = table.diagonal(), table.sum(axis=1)
    denominators = recall_share * actual + (1 - recall_share) * table.sum(axis=0)
    rates = ratio(true_positives, denominators)
    match average:
        case None:
            return rates
        case "macro" | "weighted":
            return float(np.average(rates, weights=actual if average == "weighted" else None))
        case "micro":
            return float(true_positives.sum() / denominators.sum())
        case "binary" if len(labels) == 1 or (len(labels) == 2 and pos_label in labels.tolist()):
            return float(rates[labels == pos_label].sum())
    raise DataError(
        f"For the classes {labels.tolist()}, give one of two as pos_label, or set average to "
        '"macro", "weighted", "micro" or None.'
    )


def precision_score(
    y_true: Any,
    y_pred: Any,
    *,
    pos_label: Any = 1,
    average: Average = "binary",
    sample_weight: Any = None,
) -> Any:
    return _f_measure(y_true, y_pred, 0.0, pos_label, average, sample_weight)


def recall_score(
    y_true: Any,
    y_pred: Any,
    *,
    pos_label: Any = 1,
    average: Average = "binary",
    sample_weight: Any = None,
) -> Any:
    return _f_measure(y_true, y_pred, 1.0, pos_label, average, sample_weight)


def f1_score(
    y_true: Any,
    y_pred: Any,
    *,
    pos_label: Any = 1,
    average: Average = "binary",
    sample_weight: Any = None,
) -> Any:
    return _f_measure(y_true, y_pred, 0.5, pos_label, average, sample_weight)
