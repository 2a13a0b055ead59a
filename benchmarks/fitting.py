"""One fit, beside scikit-learn, glum and statsmodels.

Our time includes checking the input, ruling out separation, and the covariance. A peer gets
whichever of raw and standardised columns is faster for it, with the standardising and any
one-hot encoding left off its clock, and the loosest tolerance that reaches the best fit.
"""

import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy import sparse
from sklearn import linear_model
from threadpoolctl import threadpool_limits

import logreg
from benchmarks import tables
from benchmarks.timing import best_time, seconds, times

HEADER = ("Work", "logreg", "Fastest peer", "Its time", "Ratio", "logreg in XᵀX")
WITHIN = 0.001
TOLERANCES = 10.0 ** -np.arange(3, 9)
Fit = Callable[[float], Callable[[], np.ndarray]]  # From a tolerance to a way to predict.


def _scikit_learn(X: Any, y: np.ndarray, solver: str, tolerance: float) -> Callable[[], np.ndarray]:
    model = linear_model.LogisticRegression(C=np.inf, solver=solver, tol=tolerance, max_iter=500)
    return partial(model.fit(X, y).predict_proba, X)


def glum(tolerance: float) -> GeneralizedLinearRegressor:
    return GeneralizedLinearRegressor(
        family="binomial", alpha=0, gradient_tol=tolerance, drop_first=True
    )


def _glum(X: Any, y: np.ndarray, tolerance: float) -> Callable[[], np.ndarray]:
    return partial(glum(tolerance).fit(X, y).predict, X)


def _statsmodels(X: np.ndarray, y: np.ndarray, tolerance: float) -> Callable[[], np.ndarray]:
    model = (sm.Logit if y.max() == 1 else sm.MNLogit)(y, X, check_rank=False)
    return model.fit(disp=False, tol=tolerance).predict


def _peers(X: np.ndarray | pd.DataFrame, y: np.ndarray) -> Iterator[tuple[str, Fit]]:
    raw = X if isinstance(X, np.ndarray) else X.select_dtypes("number").to_numpy()
    scaled = (raw - raw.mean(axis=0)) / raw.std(axis=0)
    if isinstance(X, pd.DataFrame):
        levels = pd.get_dummies(
            X.select_dtypes("category"), drop_first=True, sparse=True, dtype=float
        )
        raw, scaled = (
            sparse.hstack([numbers, levels.sparse.to_coo()]).tocsr() for numbers in (raw, scaled)
        )
    if y.max() == 1:
        yield "glum", partial(_glum, X, y)
    for solver in ("newton-cholesky", "lbfgs"):
        yield f"scikit-learn {solver}, scaled", partial(_scikit_learn, scaled, y, solver)
    yield "scikit-learn newton-cholesky", partial(_scikit_learn, raw, y, "newton-cholesky")
    yield (
        "statsmodels",
        partial(
            _statsmodels,
            sm.add_constant(scaled.toarray() if sparse.issparse(scaled) else scaled),
            y,
        ),
    )


def _log_likelihood(predicted: np.ndarray, y: np.ndarray) -> float:
    of_true_class = (
        np.abs(1 - y - predicted) if predicted.ndim == 1 else predicted[np.arange(len(y)), y]
    )
    return float(np.log(of_true_class).sum())


def race(work: str, X: np.ndarray | pd.DataFrame, y: np.ndarray) -> list[str]:
    ours = best_time(lambda: logreg.LogisticRegression().fit(X, y), 500)
    best = _log_likelihood(logreg.LogisticRegression().fit(X, y).predict_proba(X), y)
    fastest = (np.inf, "none reached the best fit")
    for name, fit in _peers(X, y):
        for tolerance in TOLERANCES:
            started = time.perf_counter()
            predict = fit(tolerance)
            took, reached = time.perf_counter() - started, _log_likelihood(predict(), y)
            assert reached < best + WITHIN, f"{name} found a better fit than ours"
            if took > 2 * fastest[0] + 0.1:
                break  # A tighter tolerance would only be slower.
            if reached > best - WITHIN:
                fastest = min(fastest, (best_time(partial(fit, tolerance), 500), name))
                break
    dense = X if isinstance(X, np.ndarray) else pd.get_dummies(X, drop_first=True).to_numpy(float)
    floor = best_time(lambda: dense.T @ dense)
    with threadpool_limits(1):
        floor = min(floor, best_time(lambda: dense.T @ dense))
    return [
        work,
        seconds(ours),
        fastest[1],
        seconds(fastest[0]),
        times(fastest[0] / ours),
        times(ours / floor),
    ]


def run() -> Iterator[list[str]]:
    warnings.simplefilter("ignore")  # The peers warn at the tolerances that fall short.
    yield race("1,000 × 10", *tables.numbers(1000, 10))
    yield race("1,000,000 × 20", *tables.numbers(1_000_000, 20))
    yield race("100,000 × 200", *tables.numbers(100_000, 200))
    yield race("200,000 × 20, five classes", *tables.numbers(200_000, 20, 5))
    frame = tables.mixed(1_000_000)
    yield race(
        "1,000,000 rows, 10 numbers and 5 categories",
        frame.drop(columns="y"),
        frame["y"].to_numpy(),
    )
    yield race("20,000 × 30", *tables.numbers(20_000, 30))
    yield race("3,000,000 × 4", *tables.numbers(3_000_000, 4))
