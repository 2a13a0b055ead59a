"""What several checks share."""

from collections.abc import Collection

import numpy as np

from logreg.analysis.checks.answers import Remedy
from logreg.analysis.fitted import Fitted
from logreg.wording import named

ROWS, RAREST_ROWS = 25_000, 1500


def enough_rows(fitted: Fitted) -> np.ndarray:
    """All rows, or a sample in which any fault large enough to matter stands out."""
    cases = fitted.cases
    rarest = np.bincount(cases.target).min() / len(cases.rows) if cases.classes else 1.0
    return fitted.sample(int(max(ROWS, RAREST_ROWS / rarest)))


def leaving_out(fitted: Fitted, names: Collection[str]) -> Remedy | None:
    rest = [name for name in fitted.cases.variables if name not in names]
    if not rest or not names:
        return None
    fewer = fitted.settings.with_predictors(rest)
    changes = {name: getattr(fewer, name) for name in ("predictors", "splines", "interactions")}
    return Remedy(f"Leave out {named(names, 3)}", changes)


def shrinking(fitted: Fitted) -> Remedy | None:
    if fitted.procedure.tunes(fitted.objective):
        return None
    return Remedy("Add an L2 penalty", {"l2": "cv"})
