"""The table of coefficients in the user's units."""

import numpy as np
import pandas as pd

from logreg.analysis.fitted import Fitted
from logreg.design.terms import Bend


def for_each_class(fitted: Fitted, labels: pd.DataFrame) -> pd.DataFrame:
    """The contrasts' labels, in the order of `Estimates.contrast`."""
    classes = pd.DataFrame({"class": pd.array(fitted.cases.classes[1:] or [None], dtype="str")})
    return classes.merge(labels, how="cross")


def coefficient_table(fitted: Fitted) -> pd.DataFrame:
    keys, mapping = fitted.reporting
    labels = pd.DataFrame(keys, columns=["column", "level"], dtype="str")
    table = for_each_class(fitted, labels).assign(**fitted.estimates.contrast(mapping)._asdict())
    if fitted.family.has_odds_ratios:  # A bend's columns mean something only together.
        bent = [term.columns[0] for term in fitted.encoding.terms if isinstance(term, Bend)]
        table["odds_ratio"] = np.exp(table["estimate"]).mask(table["column"].isin(bent))
    return table
