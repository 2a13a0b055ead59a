"""The table of coefficients, in the user's units."""

import numpy as np
import pandas as pd

from logreg.analysis.fitted import Fitted
from logreg.analysis.inference import critical, two_sided


def coefficient_table(fitted: Fitted) -> pd.DataFrame:
    (keys, mapping), theta = fitted.reporting, fitted.fit.theta
    own_blocks = np.einsum("aiaj->aij", fitted.covariance.reshape(theta.shape * 2))
    estimates = (theta @ mapping.T).ravel()
    errors = np.sqrt(np.maximum((mapping @ own_blocks * mapping).sum(axis=2), 0)).ravel()
    reach = critical(fitted.residual_df) * errors
    low, high = estimates - reach, estimates + reach
    p_values = two_sided(estimates / np.maximum(errors, 1e-300), fitted.residual_df)
    profiles = [fitted.profile(key) for key in keys] if fitted.fit.method == "firth" else []
    interval = np.full(len(estimates), "wald" if fitted.has_p_values else "approximate", object)
    for at, profile in enumerate(profiles):
        if profile is not None:
            low[at], high[at] = mapping[at] @ profile.low, mapping[at] @ profile.high
            p_values[at], interval[at] = profile.p_value, "profile"
    labels = fitted.cases.classes[1:] or (None,)
    table = pd.DataFrame(
        {
            "class": pd.array([label for label in labels for _ in keys], dtype="str"),
            "column": [key.column for key in keys] * len(labels),
            "level": pd.array([key.level for key in keys] * len(labels), dtype="str"),
            "estimate": estimates,
            "std_error": errors,
            "p_value": p_values if fitted.has_p_values else np.nan,
            "ci_low": low,
            "ci_high": high,
            "interval": interval,
        }
    )
    if fitted.cases.classes:
        table["odds_ratio"] = np.exp(estimates)
    return table


def unadjusted_table(fitted: Fitted, name: str) -> pd.DataFrame:
    """The coefficients of one predictor, alone in the model, on the same rows."""
    plain = fitted.settings.but(l2=0.0, splines=(), interactions=(), solver="newton")
    table = coefficient_table(Fitted.of(fitted.cases.only(name), plain))
    return table[table["column"] == name]
