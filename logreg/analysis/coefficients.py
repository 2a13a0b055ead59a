"""The table of coefficients in the user's units."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from logreg.analysis.fitted import Fitted
from logreg.analysis.inference.wald import Test
from logreg.design.terms import Key


def for_each_class(fitted: Fitted, labels: pd.DataFrame) -> pd.DataFrame:
    """The contrasts' labels, in the order of `Estimates.contrast`."""
    classes = [None if at is None else fitted.cases.classes[at] for at in fitted.family.compared]
    table = pd.concat([labels] * len(classes), ignore_index=True)
    table.insert(0, "class", pd.array(classes, dtype="str").repeat(len(labels)))
    return table


def wald_statistic(row: Mapping[str, Any]) -> float | None:
    """The z or t behind the p-value of a row of `coefficient_table`, if that is its source."""
    is_wald = row["interval"] == "wald" and row["std_error"] > 0
    return row["estimate"] / row["std_error"] if is_wald else None


def wald_test(fitted: Fitted, keys: Collection[Key]) -> Test | None:
    """Whether these coefficients could all be zero. None where Wald's method does not hold."""
    reported, mapping = fitted.reporting
    gradients = fitted.estimates.gradients(mapping[[key in keys for key in reported]])
    if len(fitted.family.compared) > 1 or any(map(fitted.inference.is_skewed, gradients)):
        return None
    return fitted.inference.joint_test(gradients)


def coefficient_table(fitted: Fitted) -> pd.DataFrame:
    keys, mapping = fitted.reporting
    if not fitted.family.has_intercept:
        keys, mapping = keys[1:], mapping[1:]
    # The matching cancels such a term, of which the centring of an interaction leaves a trace.
    known = [at for at, key in enumerate(keys) if not fitted.cases.is_matched_on(key.column)]
    keys, mapping = [keys[at] for at in known], mapping[known]
    found = fitted.estimates.contrast(mapping)._asdict()
    table = for_each_class(fitted, pd.DataFrame(keys, columns=["column", "level"], dtype="str"))
    if fitted.family.has_odds_ratios:  # A bend's columns mean something only together.
        bent = fitted.encoding.bent
        is_bent = np.resize([key.column in bent for key in keys], len(table))
        found["odds_ratio"] = np.where(is_bent, np.nan, np.exp(found["estimate"]))
    return pd.concat([table, pd.DataFrame(found)], axis=1)


def cutpoint_table(fitted: Fitted) -> pd.DataFrame:
    """Between neighbouring classes, the cut in logit P(Y ≤ k) = cut − xβ. Empty with no order."""
    classes = fitted.cases.classes if fitted.settings.order else ()
    labels = pd.DataFrame({"lower": classes[:-1], "higher": classes[1:]}, dtype="str")
    intercepts = fitted.estimates.index.in_equations(fitted.reporting[1][:1], len(labels))
    found = fitted.inference.contrast(-intercepts)._asdict()
    return labels.assign(**{x: found[x] for x in ("estimate", "std_error", "ci_low", "ci_high")})
