"""Check the numbers, targets and weights that an estimator is given."""

from typing import Any

import numpy as np
import pandas as pd

from logreg.errors import DataError
from logreg.models.fitting import MAX_CLASSES


def real_numbers(values: Any, name: str) -> np.ndarray:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "fiub":
            return array
        return array.astype(float, casting="unsafe" if array.dtype.kind == "O" else "safe")
    except (TypeError, ValueError):
        raise DataError(f"{name} must hold real numbers only, in rows of equal length.") from None


def _vector(values: Any, rows: int, name: str) -> np.ndarray:
    try:
        array = np.asarray(values)
    except ValueError:  # Ragged.
        array = np.zeros(0)
    if array.shape not in ((rows,), (rows, 1)):
        raise DataError(
            f"{name} needs one value for each of the {rows:,} rows of X, but its shape is "
            f"{array.shape}."
        )
    return array.reshape(rows)


def numeric_target(y: Any, rows: int, name: str = "y") -> np.ndarray:
    values = real_numbers(_vector(y, rows, name), name).astype(float, copy=False)
    if not np.isfinite(np.dot(values, values)):
        raise DataError(f"{name} contains NaN or infinity. Remove those rows.")
    return values


def row_weights(weights: Any, rows: int) -> np.ndarray | None:
    if weights is None:
        return None
    values = numeric_target(weights, rows, "sample_weight")
    if values.min() < 0 or not values.any():
        raise DataError("sample_weight must not be negative, or zero for every row.")
    return values


def class_target(y: Any, rows: int, classes: Any = None) -> tuple[np.ndarray, np.ndarray]:
    """Class numbers, and the sorted labels that they stand for."""
    labels = _vector(y, rows, "y")
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise DataError("y contains NaN or infinity. Remove those rows.")
    if classes is None:
        classes = _distinct(labels)
    classes = np.asarray(classes)
    if len(classes) < 2:
        raise DataError(f"y has only one class, {classes.tolist()[0]!r}: nothing to tell apart.")
    if len(classes) > MAX_CLASSES:
        raise DataError(
            f"y has {len(classes):,} classes; the limit is {MAX_CLASSES}. "
            "For a continuous outcome, use LinearRegression."
        )
    codes, matched = np.zeros(rows, np.int8), 0
    for number, label in enumerate(classes):
        members = labels == label
        codes += members.view(np.int8) * np.int8(number)
        matched += int(np.count_nonzero(members))
    if matched < rows:
        raise DataError(f"y has a label that is not among the classes {classes.tolist()}.")
    return codes, classes


def _distinct(labels: np.ndarray) -> np.ndarray:
    if labels.dtype.kind in "iub" and int(high := labels.max()) - int(low := labels.min()) == 1:
        return np.array([low, high])
    found = pd.unique(labels) if labels.dtype.kind in "Ofiub" else np.unique(labels)
    if pd.isna(found).any():
        raise DataError("y has missing values (None or NaN). Remove those rows.")
    try:
        return np.sort(found)
    except TypeError:
        raise DataError("y mixes kinds of label, such as numbers and text. Use one kind.") from None
