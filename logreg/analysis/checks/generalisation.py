"""Checks of how the model does on rows that it has not seen."""

from collections.abc import Callable
from dataclasses import replace

from logreg.analysis.calibration import Calibration
from logreg.analysis.checks.answers import Check, Evidence
from logreg.analysis.checks.common import shrinking
from logreg.analysis.external import ExternalValidation
from logreg.analysis.validation import Validation
from logreg.design.labels import quoted_level
from logreg.errors import DataError
from logreg.messages import paragraph, say
from logreg.wording import fixed, percent

HEADLINES = {"auc": say("AUC"), "r2": say("R²"), "concordance": say("concordance")}
OVERFIT_GAP = {"auc": 0.06, "r2": 0.1, "concordance": 0.06}
DRIFT = 0.2  # In log-odds.
CALIBRATION_ALPHA = 0.005
CALIBRATION_GAP = 0.1  # As a share of the outcome's variance: 2.5 points for a balanced one.


def _headline(validation: Validation) -> tuple[str, str, float]:
    family = validation.fitted.family
    return family.measures[0], HEADLINES[family.measures[0]], family.guess


def check_signal(validation: Validation) -> Check:
    measure, name, chance = _headline(validation)
    value, low, high = validation.model.estimate(measure)
    figures = {
        "measure": name,
        "value": fixed(value),
        "low": fixed(low),
        "high": fixed(high),
        "chance": f"{chance:g}",
    }
    check = Check(
        "no_signal",
        say("Is it better than guessing?"),
        say(
            "Yes. On {rows} that it has not seen, its {measure} is {value} ({low} to {high}), and "
            "guessing gets {chance}.",
            **figures,
        ),
        Evidence(
            say("Held-out {measure}", measure=name), {say("Model"): value, say("Guessing"): chance}
        ),
    )
    if low > chance and value > chance + 0.01:
        return check
    message = say(
        "The model is not clearly better than guessing: on {rows} that it has not seen, its "
        "{measure} is {value} ({low} to {high}), and guessing gets {chance}. It needs more {rows} "
        "or other predictors before it can predict.",
        **figures,
    )
    return check.failed("problem", message)


def check_overfitting(validation: Validation) -> Check:
    measure, name, _ = _headline(validation)
    in_sample, held_out = validation.in_sample.value(measure), validation.model.value(measure)
    figures = {"measure": name, "in_sample": fixed(in_sample), "held_out": fixed(held_out)}
    bars = {say("Its own {rows} (in sample)"): in_sample, say("Unseen {rows} (held out)"): held_out}
    check = Check(
        "overfit",
        say("Does it do as well on new {rows}?"),
        say(
            "Yes. Its {measure} is {in_sample} on the {rows} that it learned from, and {held_out} "
            "on unseen {rows}.",
            **figures,
        ),
        Evidence(name, bars),
    )
    if in_sample - held_out <= OVERFIT_GAP[measure]:
        return check
    message = say(
        "The model has learned some noise (overfitting): its {measure} is {in_sample} on the "
        "{rows} that it learned from, and {held_out} on unseen {rows}. Trust the second figure.",
        **figures,
    )
    brief = say("the model has learned some noise")
    return check.failed("warning", message, (), shrinking(validation.fitted), brief=brief)


def check_test(validation: Validation, tested: Callable[[], ExternalValidation | None]) -> Check:
    """Against the rows that the user set aside, or a second file."""
    check = Check("fails_test", say("Does it hold on the {rows} set aside for a test?"), "")
    try:
        test = tested()
    except DataError as error:
        return check.skipped(str(error))
    if test is None or test.is_small:
        return check.skipped(say("Not checked: there are too few of them."))
    measure, name, _ = _headline(validation)
    figures = say(
        "Its {measure} is {value} on them, and {before} held out in training.",
        measure=name,
        value=fixed(test[measure]),
        before=fixed(validation.model.value(measure)),
    )
    change, line = test.change_from(validation.model), test.line if test.classes else None
    is_lower = change.value < -OVERFIT_GAP[measure] / 2
    if is_lower and change.high < 0:
        message = paragraph(say("The model does clearly worse on the test {rows}."), figures)
        return check.failed(
            "warning", message, brief=say("the model does worse on the test {rows}")
        )
    if line and line.intercept.low * line.intercept.high > 0 and abs(line.intercept.value) > DRIFT:
        message = say(
            "On the test {rows} it expected {expected} to have the event, and {observed} did.",
            expected=percent(line.expected),
            observed=percent(line.observed),
        )
        brief = say("the predicted chances miss the mark on the test {rows}")
        return replace(check, kind="drifted").failed("warning", message, brief=brief)
    verdict = say("Yes, as far as these rows can tell.") if is_lower else say("Yes.")
    return replace(check, answer=paragraph(verdict, figures))


def _miscalibrated(level: str, gap: float, too_extreme: bool) -> str:
    figures = {"level": level, "points": fixed(100 * gap, 1)}
    if too_extreme:
        return say(
            "The predicted chances of {level} are off by about {points} percentage points on "
            "average, and are too extreme.",
            **figures,
        )
    return say(
        "The predicted chances of {level} are off by about {points} percentage points on "
        "average. A missed bend or interaction can do this.",
        **figures,
    )


def check_calibration(validation: Validation, calibration: Callable[[int], Calibration]) -> Check:
    cases, class_indices = validation.fitted.cases, validation.model.focus
    check = Check(
        "miscalibrated",
        say("Can its probabilities be taken at face value?"),
        say("Yes, as far as these {rows} can tell: outcomes happen about as often as predicted."),
    )
    for class_index in class_indices:
        curve, rate = calibration(class_index), cases.class_shares[class_index]
        clear = curve.test.p_value < CALIBRATION_ALPHA / len(class_indices)
        if clear and curve.gap > CALIBRATION_GAP * rate * (1 - rate):
            too_extreme = curve.slope < 0.8
            level = quoted_level(cases.outcome.column, cases.classes[class_index])
            return check.failed(
                "warning",
                _miscalibrated(level, curve.gap, too_extreme),
                (),
                shrinking(validation.fitted) if too_extreme else None,
                brief=say("the predicted chances are only rough"),
            )
    return check
