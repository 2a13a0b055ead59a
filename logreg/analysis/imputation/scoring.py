"""How a pooled model reads a gap in a new row: as the median, or as the commonest level.

Neither needs the row's outcome, its batch, or any training row. A number already carries its
median. A category gets a level for gaps, which copies the coefficients of its commonest.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from logreg.analysis.estimates import Estimates
from logreg.analysis.inference.wald import Inference
from logreg.design.encoding import Encoding
from logreg.design.variables import MISSING, Category


def with_gap_levels(estimates: Estimates, imputed: Collection[str]) -> Estimates:
    variables, sources = estimates.encoding.variables, {}
    for name, variable in variables.items():
        if name in imputed and isinstance(variable, Category) and MISSING not in variable.levels:
            levels = variable.levels
            variables[name] = replace(variable, levels=(*levels, MISSING))
            sources[name] = [*range(len(levels)), levels.index(variable.typical)]
    copied, start = [np.zeros(1, int)], 1  # For each new column of the design, an old one.
    for term in estimates.encoding.terms:
        columns = np.arange(start, start := start + term.width)
        old = [estimates.encoding.variables[name] for name in term.columns]
        if shape := [len(x.levels) for x in old if isinstance(x, Category)]:
            categories = (x for x in old if isinstance(x, Category))
            places = [sources.get(x.column, range(len(x.levels))) for x in categories]
            columns = columns.reshape(shape)[np.ix_(*places)].ravel()
        copied.append(columns)
    source = np.concatenate(copied)
    kept = np.flatnonzero(np.isin(source, estimates.kept))
    table = estimates.index.positions[:, np.searchsorted(estimates.kept, source[kept])]
    at, pooled = estimates.family.index(len(kept)).vector(table).astype(int), estimates.inference
    return Estimates(
        estimates.family,
        Encoding.from_plain(estimates.encoding.to_plain(), variables),
        kept,
        Inference(pooled.theta[at], pooled.covariance[np.ix_(at, at)], pooled.df),
    )
