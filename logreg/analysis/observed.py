"""What the rows themselves show, in bins, so that no chart grows with the table or shows a row."""

from dataclasses import dataclass, replace

import numpy as np

from logreg.design.cases import Cases
from logreg.design.sampling import Sampling
from logreg.design.variables import Category, quantiles
from logreg.wording import value

FEWEST_ROWS = 5  # The mean of fewer rows says little, and could give one of them away.


@dataclass(frozen=True, eq=False)
class Bins:
    x: np.ndarray  # Each bin's mean, or its level.
    rows: np.ndarray
    means: np.ndarray  # (series, bins)

    @property
    def shares(self) -> np.ndarray:
        return self.rows / self.rows.sum()

    def shown(self) -> "Bins":
        enough = self.rows >= FEWEST_ROWS
        return Bins(self.x[enough], self.rows[enough], self.means[:, enough])


def bin_numbers(x: np.ndarray, weights: np.ndarray | None, most: int = 12) -> np.ndarray:
    """A bin for each value if there are few, or else bins of about equal size; −1 for NaN."""
    every = slice(None, None, len(x) // 50_000 + 1)
    count = np.isfinite(x).sum() if weights is None else weights.sum()
    edges = np.unique(x[every][np.isfinite(x[every])])[1:]
    if len(edges) >= most:
        shares = np.linspace(0, 1, int(np.clip(count // 20, 3, most)) + 1)[1:-1]
        edges = np.unique(
            [edges[0], *quantiles(x[every], shares, None if weights is None else weights[every])]
        )
        edges = edges[1:] if len(edges) >= len(shares) and len(edges) > 1 else edges
    bins = np.zeros(len(x), np.int8)
    for edge in edges:
        bins += x >= edge
    return np.where(np.isnan(x), -1, bins)


def _means(
    bins: np.ndarray, series: list[np.ndarray], sampling: Sampling
) -> tuple[np.ndarray, np.ndarray]:
    """The cases in each bin that has any, and the weighted means."""
    bins, weights = bins.astype(np.intp) + 1, sampling.weights
    rows = np.bincount(bins, weights)[1:]
    cases = rows if weights is sampling.counts else np.bincount(bins, sampling.counts)[1:]
    sums = np.array([np.bincount(bins, y if weights is None else y * weights)[1:] for y in series])
    return cases[rows > 0], sums[:, rows > 0] / rows[rows > 0]


def binned(x: np.ndarray, series: np.ndarray, sampling: Sampling, most: int = 12) -> Bins:
    rows, means = _means(bin_numbers(x, sampling.weights, most), [x, *series], sampling)
    return Bins(means[0], rows, means[1:])


def along(cases: Cases, name: str, series: np.ndarray | None = None) -> Bins:
    """The mean of each series, by default the outcome's, along a predictor."""
    series = cases.observed() if series is None else series
    if name in cases.gaps:  # An imputed value was not observed.
        cases, series = cases.recorded(name), series[:, ~cases.gaps[name]]
    variable, values = cases.variables[name], cases.values[name]
    if isinstance(variable, Category):
        levels = np.array(variable.levels, object)[np.flatnonzero(np.bincount(values))]
        return Bins(levels, *_means(values, list(series), cases.sampling))
    bins = binned(values, series, cases.sampling)
    if variable.two_valued:
        return replace(bins, x=np.array([value(x) for x in bins.x], object))
    return bins


def histogram(values: np.ndarray, weights: np.ndarray | None, bins: int = 40) -> Bins:
    """Bins of equal width, with no series."""
    rows, edges = np.histogram(values, bins, weights=weights)
    return Bins((edges[:-1] + edges[1:]) / 2, rows, np.zeros((0, bins)))
