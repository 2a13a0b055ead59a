"""Measures of predictions, as functions of arrays, with scikit-learn's names and conventions."""

from logreg.metrics.confusion import (
    accuracy_score,
    confusion_matrix,
    f1_score,
    precision_score,
    recall_score,
)
from logreg.metrics.probabilities import brier_score_loss, calibration_curve, log_loss
from logreg.metrics.ranking import (
    Ranking,
    average_precision_score,
    precision_recall_curve,
    roc_auc_score,
    roc_curve,
)
from logreg.metrics.regression import (
    mean_absolute_error,
    mean_squared_error,
    r2_score,
    root_mean_squared_error,
)

__all__ = [
    "Ranking",
    "accuracy_score",
    "average_precision_score",
    "brier_score_loss",
    "calibration_curve",
    "confusion_matrix",
    "f1_score",
    "log_loss",
    "mean_absolute_error",
    "mean_squared_error",
    "precision_recall_curve",
    "precision_score",
    "r2_score",
    "recall_score",
    "roc_auc_score",
    "roc_curve",
    "root_mean_squared_error",
]
