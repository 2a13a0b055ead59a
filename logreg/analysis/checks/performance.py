"""Checks of how the model does on rows that it has not seen."""

from collections.abc import Callable

from logreg.analysis.calibration import Calibration
from logreg.analysis.checks.answers import Check, Evidence
from logreg.analysis.checks.common import shrinking
from logreg.analysis.validation import Validation
from logreg.wording import fixed, quoted

OVERFIT_GAP = {"auc": 0.06, "r2": 0.1}
CALIBRATION_ALPHA = 0.005
CALIBRATION_GAP = 0.1  # As a share of the outcome's variance: 2.5 points for a balanced one.


def _headline(validation: Validation) -> tuple[str, str, float]:
    return ("auc", "AUC", 0.5) if validation.fitted.cases.classes else ("r2", "R²", 0.0)


def check_signal(validation: Validation) -> Check:
    measure, name, chance = _headline(validation)
    value, low, high = validation.model.estimate(measure)
    figures = (
        f"{name} is {fixed(value)} ({fixed(low)} to {fixed(high)}), and guessing gets {chance:g}"
    )
    check = Check(
        "no_signal",
        "Is it better than guessing?",
        f"Yes. On rows that it has not seen, its {figures}.",
        Evidence(f"Held-out {name}", {"Model": value, "Guessing": chance}),
    )
    if low > chance and value > chance + 0.01:
        return check
    return check.failed(
        "problem",
        f"The model is not clearly better than guessing: on rows that it has not seen, its "
        f"{figures}. It needs more rows or other predictors before it can predict.",
    )


def check_overfitting(validation: Validation) -> Check:
    measure, name, _ = _headline(validation)
    own, held = validation.in_sample.value(measure), validation.model.value(measure)
    figures = (
        f"{name} is {fixed(own)} on the rows that it learned from, and {fixed(held)} on unseen rows"
    )
    check = Check(
        "overfit",
        "Does it do as well on new rows?",
        f"Yes. Its {figures}.",
        Evidence(name, {"Its own rows (in sample)": own, "Unseen rows (held out)": held}),
    )
    if own - held <= OVERFIT_GAP[measure]:
        return check
    message = (
        f"The model has learned some noise (overfitting): its {figures}. Trust the second figure."
    )
    return check.failed(
        "warning", message, (), shrinking(validation.fitted), brief="it has learned some noise"
    )


def check_calibration(validation: Validation, calibration: Callable[[int], Calibration]) -> Check:
    cases, lines = validation.fitted.cases, validation.model.focus
    check = Check(
        "miscalibrated",
        "Can its probabilities be taken at face value?",
        "Yes, as far as these rows can tell: outcomes happen about as often as predicted.",
    )
    for line in lines:
        own, rate = calibration(line), cases.class_counts[line] / cases.count
        clear = own.test.p_value < CALIBRATION_ALPHA / len(lines)
        if clear and own.gap > CALIBRATION_GAP * rate * (1 - rate):
            bold = own.slope < 0.8
            why = (
                ", and are too extreme." if bold else ". A missed bend or interaction can do this."
            )
            return check.failed(
                "warning",
                f"The predicted chances of {quoted(cases.classes[line])} are off by about "
                f"{fixed(100 * own.gap, 1)} percentage points on average{why}",
                (),
                shrinking(validation.fitted) if bold else None,
                brief="its probabilities are off",
            )
    return check
