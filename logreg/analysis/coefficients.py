"""Contrasts of θ with their intervals, and the table of coefficients in the user's units."""

import numpy as np
import pandas as pd

from logreg.analysis.fitted import Fitted
from logreg.analysis.inference import critical, two_sided
from logreg.design.terms import Bend


def estimates(fitted: Fitted, contrasts: np.ndarray) -> pd.DataFrame:
    """Of each of the (contrasts, kept columns), for one class after another."""
    theta = fitted.fit.theta
    used = np.flatnonzero(contrasts.any(axis=0))
    blocks = np.einsum("aiaj->aij", fitted.covariance.reshape(theta.shape * 2))[
        :, used[:, None], used
    ]
    values = (theta @ contrasts.T).ravel()
    errors = np.sqrt(
        np.maximum((contrasts[:, used] @ blocks * contrasts[:, used]).sum(axis=2), 0)
    ).ravel()
    reach = critical(fitted.residual_df) * errors
    low, high = values - reach, values + reach
    p_values = two_sided(values / np.maximum(errors, 1e-300), fitted.residual_df)
    interval = np.full(len(values), "wald" if fitted.has_p_values else "approximate", object)
    for at, contrast in enumerate(contrasts):
        if fitted.is_separated(contrast):
            ends, p_value = fitted.profiles.limits(contrast), fitted.profiles.p_value(contrast)
            if ends is None or p_value is None:
                p_values[at], interval[at] = np.nan, "approximate"
            else:
                low[at], high[at] = contrast @ ends[0], contrast @ ends[1]
                p_values[at], interval[at] = p_value, "profile"
    return pd.DataFrame(
        {
            "estimate": values,
            "std_error": errors,
            "p_value": p_values if fitted.has_p_values else np.nan,
            "ci_low": low,
            "ci_high": high,
            "interval": interval,
        }
    )


def for_each_class(fitted: Fitted, labels: pd.DataFrame) -> pd.DataFrame:
    """The contrasts' labels, in the order of `estimates`."""
    classes = pd.DataFrame({"class": pd.array(fitted.cases.classes[1:] or [None], dtype="str")})
    return classes.merge(labels, how="cross")


def coefficient_table(fitted: Fitted) -> pd.DataFrame:
    keys, mapping = fitted.reporting
    labels = pd.DataFrame(keys, columns=["column", "level"], dtype="str")
    table = for_each_class(fitted, labels).join(estimates(fitted, mapping))
    if fitted.cases.classes:  # A bend's columns mean something only together.
        bent = [term.columns[0] for term in fitted.encoding.terms if isinstance(term, Bend)]
        table["odds_ratio"] = np.exp(table["estimate"]).mask(table["column"].isin(bent))
    return table
