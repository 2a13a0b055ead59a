"""Check the numbers, targets and weights that an estimator is given.

Some messages contain the very words that scikit-learn's `check_estimator` looks for.
"""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from logreg.errors import DataError
from logreg.estimators.sklearn_types import conversion_warning
from logreg.metrics.inputs import positions
from logreg.models.fitting import MAX_CLASSES, MAX_COEFFICIENTS


class DataTypeError(DataError, TypeError):
    """An object that is neither a number nor text, for which scikit-learn raises a TypeError."""


def check_size(coefficients: int) -> None:
    if coefficients > MAX_COEFFICIENTS:
        raise DataError(
            f"The model would have {coefficients:,} coefficients; the limit is "
            f"{MAX_COEFFICIENTS:,}. Use fewer columns, levels or classes."
        )


def real_numbers(values: Any, name: str) -> Any:
    """An array, which is sparse if `values` is, and is copied only to convert objects."""
    try:
        array = values if sparse.issparse(values) else np.asarray(values)
        if array.dtype.kind == "O":
            return array.astype(float)
    except TypeError as error:
        raise DataTypeError(f"{name} must hold real numbers only: {error}.") from None
    except ValueError:
        raise DataError(f"{name} must hold real numbers only, in rows of equal length.") from None
    if array.dtype.kind == "c":
        raise DataError(f"Complex data not supported: {name} must hold real numbers only.")
    if array.dtype.kind not in "fiub":
        raise DataError(f"{name} must hold real numbers only, not {array.dtype}.")
    return array


def _vector(values: Any, rows: int, name: str) -> np.ndarray:
    try:
        array = np.asarray(values)
    except ValueError:  # Ragged.
        array = np.zeros(0)
    if array.shape not in ((rows,), (rows, 1)):
        raise DataError(
            f"{name} should be a 1d array with one value for each of the {rows:,} rows of X, but "
            f"its shape is {array.shape}."
        )
    if array.ndim == 2 and name == "y":
        message = "A column-vector y was passed when a 1d array was expected. Pass y.ravel()."
        warnings.warn(message, conversion_warning(), stacklevel=5)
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
    """Each row's class index, and the sorted labels that they stand for."""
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
    codes = positions(labels, classes).astype(np.int8, copy=False)
    if codes.min() < 0:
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
