"""Which predictors matter most."""

import numpy as np

from logreg.analysis.fitted import Fitted
from logreg.memo import once
from logreg.numerics import numerics

SAMPLE = 20_000


def _spread_of_contributions(fitted: Fitted, columns: dict[str, np.ndarray]) -> dict[str, float]:
    sample = fitted.fit.objective.take(fitted.sample(SAMPLE))
    moments = sample.matrix.gram(sample.weights) / sample.count
    covariance = moments - np.outer(moments[0], moments[0])
    # With the baseline's zeros, and centred, the choice of baseline does not matter.
    table = np.vstack([np.zeros(len(moments)), fitted.estimates.coefficients])
    table -= table.mean(axis=0)
    return {
        name: float(np.vdot(table[:, used] @ covariance[np.ix_(used, used)], table[:, used]))
        for name, used in columns.items()
    }


@once
@numerics()
def ranked(fitted: Fitted) -> list[str]:
    """The strongest first: by their evidence or, as a penalty distorts that, by their spread."""
    terms, owner = fitted.encoding.terms, fitted.fit.objective.matrix.owner
    positions: dict[str, list[int]] = {name: [] for name in fitted.predictors}
    for column, term in enumerate(owner[1:], start=1):
        for name in terms[term].columns:
            positions[name].append(column)
    columns = {name: np.array(used) for name, used in positions.items()}
    if fitted.fit.l2:
        strengths = _spread_of_contributions(fitted, columns)
    else:
        inference, of_parameter = fitted.estimates.inference, fitted.estimates.index.columns
        strengths = {x: inference.evidence(np.isin(of_parameter, columns[x])) for x in columns}
    return sorted(strengths, key=lambda name: -strengths[name])
