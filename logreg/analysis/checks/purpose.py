"""Which findings count against a model depends on what it is for."""

from collections.abc import Callable
from dataclasses import replace

from logreg.analysis.checks.answers import Finding, Remedy
from logreg.analysis.fitted import Fitted
from logreg.design.goals import for_goal
from logreg.messages import paragraph, say

# For each goal, the kinds of finding that do not change its answer, and why.
BESIDE_THE_POINT = {
    "explain": (
        ("no_signal", "overfit", "miscalibrated", "drifted"),
        say("This bears on predicting single {rows}, more than on what goes with the outcome."),
    ),
    "predict": (
        (
            *("overfit", "separation", "few_events", "collinear", "wide", "nonlinear"),
            *("interaction", "unequal_odds", "overdispersed", "survey_design"),
        ),
        say("The figures on unseen {rows} already include whatever this costs a prediction."),
    ),
}


def for_purpose(finding: Finding, fitted: Fitted, shows_a_link: Callable[[], bool]) -> Finding:
    """As a note, if the answer does not depend on it.

    A model that shows no link at all explains nothing either, so that stays a problem.
    """
    kinds, why = BESIDE_THE_POINT[fitted.settings.goal]
    if finding.kind not in kinds or finding.severity == "note":
        return finding
    if finding.kind == "no_signal" and not shows_a_link():
        return finding
    remedies = finding.remedies
    if fitted.settings.goal == "explain" and fitted.family.has_predictions:
        remedies = (Remedy(say("Build it for prediction"), for_goal(fitted.settings, "predict")),)
    message = paragraph(finding.message, why)
    return replace(finding, severity="note", message=message, remedies=remedies, is_waived=True)
