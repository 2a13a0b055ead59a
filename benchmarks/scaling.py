"""How the estimators' time and extra memory grow with the rows."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import logreg
from benchmarks import tables
from benchmarks.timing import best_time, seconds
from logreg.wording import percent

HEADER = ("Rows × 20", "Logistic", "Its extra memory, of X", "Linear", "Its extra memory, of X")


def run() -> Iterator[list[str]]:
    for rows in (100_000, 1_000_000, 10_000_000):
        X, y = tables.numbers(rows, 20)
        cells = [f"{rows:,}"]
        for estimator in (logreg.LogisticRegression, logreg.LinearRegression):
            fit = partial(estimator().fit, X, y)
            cells.append(seconds(best_time(fit)))
            tracemalloc.start()
            fit()
            cells.append(percent(tracemalloc.get_traced_memory()[1] / X.nbytes))
            tracemalloc.stop()
        yield cells
