"""Codes that SPSS or Stata gives a label, among values that have none: 98 = "Keine Angabe"."""

import re
from collections.abc import Mapping

import numpy as np

from logreg.messages import say
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.rules import codes
from logreg.tables.cells.rules.context import Context
from logreg.tables.quoting import quoted_cell
from logreg.wording import listed, quoted_column

NO_ANSWER = re.compile(
    r"(?i)^(system.)?missing( values?| data)?$|refus|(don.?t|not) know|unknown|"
    r"no answer|not applic|n/a"
)
_TOP_CODE = re.compile(r"(?i)\d ?\+|[>≥]|\d.* (or|and) (more|older|over|above|higher)")


def decide(
    context: Context, numbers: np.ndarray, labels: Mapping[float, str], reading: Reading
) -> Reading:
    """Codes that no row has yet are decided too, since new rows may have them."""
    values = np.unique(numbers[~np.isnan(numbers)])
    unlabelled = values[~np.isin(values, list(labels))]
    if not len(unlabelled) or context.choice("codes") == "off":
        return reading
    real = {0.0, *codes.as_numbers(context.real_values)}
    outliers = [x for x in _outliers(unlabelled, sorted(labels)) if not _TOP_CODE.search(labels[x])]
    sure = {x for x in outliers if x < 0 or x == 9 or x in codes.HIGH}
    if 2 * len(unlabelled) >= len(set(values.tolist()) - sure):
        # Among measurements, a label such as "refused" marks a code wherever it lies.
        sure |= {x for x, label in labels.items() if NO_ANSWER.search(label)}
        possible = [x for x in outliers if x in values and x not in sure | real]
    else:
        possible = []  # The column is a category, where such a value is a level.
    sure -= real
    if (rows := np.isin(numbers, list(sure))).any():
        codes.note_missing(context, "labelled_codes", rows, codes.spelled(set(numbers[rows])))
    if possible:
        each = listed(
            say("{code:g} is labelled {label}", code=code, label=quoted_cell(labels[code]))
            for code in possible
        )
        codes.ask(
            context,
            say(
                "In {name}, {meanings}, apart from the other values. Does that stand for a "
                "missing value?",
                name=quoted_column(context.name),
                meanings=each,
            ),
            codes.spelled(possible),
        )
    return reading.with_missing(codes.spelled(sure))


def _outliers(unlabelled: np.ndarray, labelled: list[float]) -> list[float]:
    """Those beyond the unlabelled values and the labelled ones that continue their scale."""
    low, high = unlabelled[0], unlabelled[-1]
    steps = np.diff(unlabelled)
    # On a scale such as 10, 20, 30, the next point is no outlier.
    step = max(steps.min(), 1) if len(steps) else 1
    for code in labelled:
        high = code if high < code <= high + step else high
    for code in reversed(labelled):
        low = code if low - step <= code < low else low
    return [code for code in labelled if not low <= code <= high]
