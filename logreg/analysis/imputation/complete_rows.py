"""The same model on the rows that have no gap, to set beside the pooled one."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from logreg.analysis import contrasts
from logreg.analysis.fitted import Fitted
from logreg.analysis.imputation.imputed import Imputed
from logreg.analysis.imputation.pooling import procedure_for
from logreg.design import screening
from logreg.design.cases import Cases
from logreg.design.variables import Category
from logreg.errors import DataError


class SideBySide(NamedTuple):
    """Both tables are like `Analysis.contrasts`, row for row."""

    pooled: pd.DataFrame  # With `missing_information`.
    complete: pd.DataFrame | None  # None if the complete rows cannot carry the model.
    complete_rows: int
    is_separated: bool  # Among the complete rows.


def _complete(cases: Cases) -> Cases:
    """As with `missing="drop"`, a row that alone has its level goes too."""
    used, before = ~cases.incomplete, -1
    codes = [cases.values[x] for x, y in cases.variables.items() if isinstance(y, Category)]
    while before != (before := int(used.sum())):
        for levels in codes:
            used &= ~screening.lone_rows(levels, used, None)
    return cases.take(np.flatnonzero(used))


def _fit(imputed: Imputed, cases: Cases) -> Fitted | None:
    if len(cases.rows) <= imputed.fit.objective.size or np.ptp(cases.target) == 0:
        return None
    if not cases.class_counts.all() or (cases.groups is not None and cases.sampling.df(0) < 2):
        return None
    objective = cases.objective(imputed.encoding.matrix(cases.values))
    procedure = procedure_for(cases, imputed.encoding)
    try:
        fit = procedure.fit(objective)
    except DataError:
        return None
    return Fitted(imputed.settings, cases, imputed.encoding, objective, procedure, fit)


def side_by_side(imputed: Imputed) -> SideBySide:
    names, cases = imputed.predictors, _complete(imputed.cases)
    pooled = contrasts.contrast_table(imputed, names)
    gradients = imputed.estimates.gradients(
        contrasts.design_rows(imputed, names)[:, imputed.fit.kept]
    )
    shares = imputed.pool.inference.missing_information(gradients)
    pooled["missing_information"] = np.where(pooled["estimate"].isna(), np.nan, shares)
    if (fitted := _fit(imputed, cases)) is None:
        return SideBySide(pooled, None, len(cases.rows), False)
    complete = contrasts.contrast_table(fitted, names, like=imputed)
    return SideBySide(pooled, complete, len(cases.rows), fitted.fit.separated is not None)
