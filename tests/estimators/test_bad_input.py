import numpy as np
import pandas as pd
import pytest
from synthetic import arrays, table

from logreg import DataError, LinearRegression, LogisticRegression

X, y = arrays(40)
both = pytest.mark.parametrize("kind", [LogisticRegression, LinearRegression])


def spoiled(values, value):
    values = values.astype(type(value) if isinstance(value, float) else object)
    values.flat[7] = value
    return values


@both
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X[:, 0], y), "reshape"),
        ((X[:0], y[:0]), "no rows"),
        ((X[:, :0], y), "0 feature"),
        ((X, y[1:]), "each of the 40 rows"),
        ((X, None), "each of the 40 rows"),
        ((X[:2], [[0, 1], [1]]), "each of the 2 rows"),
        (([[1, 2], [3]], [0, 1]), "equal length"),
        ((spoiled(X, np.nan), y), "NaN"),
        ((spoiled(X, np.inf), y), "infinity"),
        ((spoiled(X, 1e200), y), "too large"),
        ((spoiled(X, "ten"), y), "numbers"),
        ((spoiled(X, {}), y), "numbers"),
        ((X.astype(str), y), "numbers"),
        ((X + 1j, y), "real numbers"),
        ((X, spoiled(y, np.nan)), "NaN"),
        ((X, spoiled(y, None)), "NaN"),
        ((X, y, -np.ones(40)), "negative"),
        ((X, y, np.zeros(40)), "zero"),
        ((pd.DataFrame({"g": ["a", None] * 20}), y), "'g'.*missing"),
        ((pd.DataFrame({"n": pd.array([1, None] * 20, dtype="Int64")}), y), "NaN"),
        ((pd.DataFrame({"d": pd.date_range("2020", periods=40)}), y), "'d'"),
        ((pd.DataFrame({"id": np.arange(3000).astype(str)}), np.arange(3000) % 2), "'id'.*limit"),
    ],
)
def test_bad_arguments_to_fit(kind, arguments, message):
    with pytest.raises(DataError, match=message):
        kind().fit(*arguments)


@both
@pytest.mark.parametrize(
    "options",
    [
        {"l2": -1},
        {"l2": np.nan},
        {"l2": "cv"},
        {"solver": "lbfgs"},
        {"stop": "never"},
        {"learning_rate": 0},
        {"learning_rate": "auto"},
        {"max_iter": 0},
        {"max_iter": 2.5},
        {"tol": -1},
    ],
)
def test_bad_options(kind, options):
    with pytest.raises(DataError, match="must be"):
        kind(**options).fit(X, y)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, np.ones(40)), "only one class"),
        ((X, X[:, 0]), "LinearRegression"),
        ((X, spoiled(y, "yes")), "mixes"),
        ((X, y, y), "weight of zero"),
    ],
)
def test_bad_classes(arguments, message):
    with pytest.raises(DataError, match=message):
        LogisticRegression().fit(*arguments)


@both
def test_bad_rows_to_predict(kind):
    frame = table()
    with pytest.raises(DataError, match="not fitted"):
        kind().predict(X)
    model = kind().fit(frame[["a", "g"]], frame.y)
    for rows, message in [
        (frame[["a"]], "lacks the column 'g'"),
        (frame.assign(g="new"), "'new'"),
        (frame.assign(a=np.nan), "NaN"),
        (X, "3 features"),
    ]:
        with pytest.raises(DataError, match=message):
            model.predict(rows)


def test_an_unknown_class_in_partial_fit():
    with pytest.raises(DataError, match="not among the classes"):
        LogisticRegression().fit(X, y).partial_fit(X, y + 1)


def test_far_rows_get_certain_probabilities():
    model = LogisticRegression().fit([[0], [1], [2], [3]], [0, 1, 0, 1])
    assert model.predict_proba([[-1e100], [1e100]]).tolist() == [[1, 0], [0, 1]]
