"""What the sampling says about a row, as columns for the imputation models."""

import numpy as np

from logreg.design.cases import Cases
from logreg.design.sampling import SurveySample
from logreg.design.variables import Category, Variable

MOST_INDICATORS, LARGE_GROUP = 60, 30
REPEATS = 10  # Values that agree with another of their cluster, to show a column of the cluster.


def as_columns(variable: Variable, values: np.ndarray) -> np.ndarray:
    """(columns, n_rows), centred: a number in its own SDs, or levels whatever their order."""
    if isinstance(variable, Category):
        indicators = values == np.argsort(variable.levels)[1:, None]
        return indicators - indicators.mean(axis=1, keepdims=True)
    return _standardised(values)


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean())[None] / (values.std() or 1.0)


def weight_columns(cases: Cases) -> np.ndarray:
    """(0 or 1, n_rows): the logarithm of a survey's weight, unless all are alike."""
    weights = cases.sampling.case_weights
    if weights is None or np.ptp(weights) < 1e-9:
        return np.empty((0, len(cases.rows)))
    return _standardised(np.log(weights))


def _numbered(groups: np.ndarray | None) -> np.ndarray | None:
    """From 0. None if there is one group, or one for each row."""
    if groups is None:
        return None
    distinct, codes = np.unique(groups, return_inverse=True)
    return codes if 1 < len(distinct) < len(codes) else None


def clusters_of(cases: Cases) -> np.ndarray | None:
    return _numbered(cases.groups)


def strata_of(cases: Cases) -> np.ndarray | None:
    sampling = cases.sampling
    if not isinstance(sampling, SurveySample):
        return None
    return _numbered(sampling.strata[sampling.clusters])


def columns_of_clusters(cases: Cases) -> list[str]:
    """The columns with gaps that describe the cluster, as a subject's sex does."""
    clusters = clusters_of(cases)
    return [x for x in cases.gaps if clusters is not None and _is_of_cluster(cases, x, clusters)]


def _is_of_cluster(cases: Cases, name: str, clusters: np.ndarray) -> bool:
    known = ~cases.gaps[name]
    _, firsts, codes = np.unique(clusters[known], return_index=True, return_inverse=True)
    values = cases.values[name][known]
    return len(values) - len(firsts) >= REPEATS and bool((values[firsts][codes] == values).all())


def group_columns(cases: Cases, groups: np.ndarray | None, names: list[str]) -> np.ndarray:
    """(columns, n_rows). Few groups, or large ones, have an indicator each.

    Among many, a row gets the means of the outcome and of `names` in the rest of its group.
    """
    n_rows = len(cases.rows)
    if groups is None:
        return np.empty((0, n_rows))
    means = _means_of_others(cases.outcome, cases.target, np.ones(n_rows, bool), groups)
    for name in names:
        variable, known = cases.variables[name], ~cases.gaps[name]
        means += _means_of_others(variable, cases.values[name], known, groups)
    # Among few groups, the means between them would tell the group, and so a row's own value.
    most = max(min(MOST_INDICATORS, n_rows / LARGE_GROUP), 3 * len(means) + 5)
    count = groups.max() + 1
    return groups == np.arange(count)[:, None] if count <= most else np.array(means)


def _means_of_others(
    variable: Variable, values: np.ndarray, known: np.ndarray, groups: np.ndarray
) -> list[np.ndarray]:
    """One more row at the overall mean shrinks the mean of a few, and stands in for none."""
    centred = as_columns(variable, values[known])
    columns = np.zeros((len(centred), len(values)))
    columns[:, known] = centred
    sizes = np.bincount(groups, known)[groups] - known + 1
    return [(np.bincount(groups, column)[groups] - column) / sizes for column in columns]
