"""How closely each column goes with the outcome on its own, with no model."""

import numpy as np

from logreg.analysis.observed import bin_numbers
from logreg.design.cases import Cases, select_cases
from logreg.design.categories import MAX_LEVELS
from logreg.design.goals import for_selection
from logreg.design.settings import Settings
from logreg.design.variables import read_labels
from logreg.numerics import numerics
from logreg.progress import checkpoint
from logreg.tables import Table

ROWS, BINS = 50_000, 8


def unselected(settings: Settings) -> Settings:
    """With none of the choices that the associations do not depend on."""
    plain = {"goal": "explain", "missing": "fill", "l2": 0.0, "splines": (), "interactions": ()}
    return settings.but(predictors=None, solver="newton", **plain, **for_selection())


@numerics()
def associations(table: Table, settings: Settings) -> dict[str, float]:
    """For each column of numbers or labels, in the model or not: its correlation ratio.

    That is the root of the share of the outcome's variance that lies between the column's levels,
    or its bins, less what chance would give. It runs from 0 to 1, and sees a U as well as a line.
    """
    cases = select_cases(table, unselected(settings))
    if len(cases.rows) > ROWS and cases.sampling.sets is None:
        cases = cases.take(np.random.default_rng(0).choice(len(cases.rows), ROWS, replace=False))
    table, deviations, found = cases.table, _deviations(cases), {}
    for name, column in cases.columns.items():
        checkpoint()
        if name == settings.outcome or table.kinds[name] not in ("number", "category"):
            continue
        if column.kind == "number" and name not in settings.bands:
            codes = bin_numbers(table.numbers(name)[cases.rows], cases.weights, BINS)
        else:
            cuts, merge = settings.bands.get(name, ()), settings.merge.get(name, {})
            codes = read_labels(table, name, cuts, merge).codes[cases.rows]
        if codes.max() < MAX_LEVELS:
            found[name] = _correlation_ratio(codes.astype(np.intp) + 1, deviations, cases)
    return found


def _deviations(cases: Cases) -> np.ndarray:
    """(n_outputs, n_rows): from the mean, or from a matched set's. An order counts as its ranks."""
    observed = (cases.target[None] if cases.family.name == "ordinal" else cases.observed()) * 1.0
    if (sets := cases.sampling.sets) is not None:
        return (
            observed
            - np.array([np.bincount(sets, y) / np.bincount(sets) for y in observed])[:, sets]
        )
    return observed - np.average(observed, 1, cases.weights, keepdims=True)


def _correlation_ratio(codes: np.ndarray, deviations: np.ndarray, cases: Cases) -> float:
    weighted = deviations if cases.weights is None else deviations * cases.weights
    sizes = np.bincount(codes, cases.weights)
    between = sum(np.nansum(np.bincount(codes, y) ** 2 / sizes) for y in weighted)
    if (df := cases.count - np.count_nonzero(sizes)) < 1:
        return 0.0
    unexplained = (1 - between / np.vdot(weighted, deviations)) * (cases.count - 1) / df
    return float(np.sqrt(np.clip(1 - unexplained, 0, 1)))
