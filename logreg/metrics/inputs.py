"""Check the arrays that a metric is given."""

from typing import Any

import numpy as np
import pandas as pd

from logreg.errors import DataError


def paired(y_true: Any, other: Any, columns: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Two arrays, (rows,). With `columns`, the second may be (rows, classes)."""
    truth, second = _flat(np.asarray(y_true)), _flat(np.asarray(other))
    if truth.ndim != 1 or second.ndim not in ((1, 2) if columns else (1,)):
        raise DataError(f"A metric needs one value a row, not {truth.shape} and {second.shape}.")
    if len(truth) != len(second) or not len(truth):
        raise DataError(
            f"A metric needs a prediction for each of one or more true values, but got "
            f"{len(truth):,} true values and {len(second):,} predictions."
        )
    for array in (truth, second):
        kind = array.dtype.kind
        if (kind == "f" and not np.isfinite(array).all()) or (kind == "O" and pd.isna(array).any()):
            raise DataError("A metric cannot use NaN or infinity. Remove those rows.")
    return truth, second


def paired_classes(y_true: Any, y_pred: Any) -> tuple[np.ndarray, np.ndarray]:
    """True and predicted labels. The first rows show if they are of different kinds."""
    truth, predicted = paired(y_true, y_pred)
    labels_of(truth[:100], predicted[:100])
    if _has_fractions(predicted[:100]) and not _has_fractions(truth):
        raise DataError("This metric needs predicted classes, not probabilities or scores.")
    return truth, predicted


def _has_fractions(array: np.ndarray) -> bool:
    return array.dtype.kind == "f" and bool((array % 1).any())


def _flat(array: np.ndarray) -> np.ndarray:
    return array[:, 0] if array.ndim == 2 and array.shape[1] == 1 else array


def as_numbers(array: np.ndarray) -> np.ndarray:
    try:
        return array.astype(float, copy=False)
    except (TypeError, ValueError):
        raise DataError("This metric needs numbers, not text.") from None


def as_probabilities(array: np.ndarray) -> np.ndarray:
    array = as_numbers(array)
    if array.min() < 0 or array.max() > 1:
        raise DataError("Probabilities must lie between 0 and 1.")
    return array


def checked_weights(sample_weight: Any, truth: np.ndarray) -> np.ndarray | None:
    if sample_weight is None:
        return None
    weights = as_numbers(paired(truth, sample_weight)[1])
    if weights.min() < 0 or not weights.any():
        raise DataError("sample_weight must not be negative, or zero for every row.")
    return weights


def labels_of(*arrays: np.ndarray) -> np.ndarray:
    """The sorted labels that occur."""
    found = [pd.unique(a) if a.dtype.kind in "Ofiub" else np.unique(a) for a in arrays]
    if len({isinstance(label, str) for labels in found for label in labels[:100]}) > 1:
        raise DataError("The labels mix text and numbers. Use one kind.")
    return np.unique(np.concatenate(found))


def positions(array: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Where each value stands among the labels, or −1."""
    if len(labels) > 8:
        return pd.Index(labels).get_indexer(array)
    found = np.full(len(array), -1, np.int8)
    # Adding 0/1 indicators is nearly three times as fast as assigning through masks.
    for position, label in enumerate(labels):
        indicator = (array == label).view(np.int8)
        found += indicator * np.int8(position + 1)
    return found


def events(truth: np.ndarray, pos_label: Any) -> np.ndarray:
    """Which rows are positive: by default the later of two labels, or a lone label of 1."""
    if pos_label is not None:
        is_event = truth == pos_label
        if not is_event.any() and len(labels := labels_of(truth)) > 1:
            raise DataError(
                f"pos_label {pos_label!r} is not among the labels {labels[:10].tolist()}."
            )
        return is_event
    if truth.dtype == bool:
        return truth
    labels = labels_of(truth)
    if len(labels) > 2:
        raise DataError(f"There are {len(labels):,} classes. Name the positive one in pos_label.")
    return truth == (labels[1] if len(labels) == 2 else 1)
