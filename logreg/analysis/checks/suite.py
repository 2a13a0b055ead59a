"""Every check that applies to an analysis, and every finding."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from logreg.analysis.checks import (
    exclusions,
    generalisation,
    imputed,
    independence,
    leakage,
    outliers,
    proportional_odds,
    purpose,
    shape,
    stability,
    study,
)
from logreg.analysis.checks.answers import Check, Finding
from logreg.analysis.checks.common import enough_rows
from logreg.memo import latest, once
from logreg.messages import say
from logreg.numerics import numerics
from logreg.parallel import meanwhile
from logreg.progress import checkpoint
from logreg.tables import Table

if TYPE_CHECKING:
    from logreg.analysis.analysis import Analysis

SEVERITIES = ("problem", "warning", "note")
LINKED = 0.01  # The p-value of all predictors together, under which they are clearly no noise.


@once
@numerics()
def checks(analysis: "Analysis") -> list[Check]:
    return [_judged(analysis, check) for check in _applying(analysis)]


@latest
@numerics()
def on_other_rows(analysis: "Analysis", rows: Table | None) -> list[Check]:
    """`rows` are its second file. They are named, here and below, as they can change alone."""
    if rows is None:
        return []
    check = generalisation.check_test(analysis.validation, lambda: analysis.other_test)
    return [_judged(analysis, replace(check, question=say("Does it hold on the second file?")))]


def _judged(analysis: "Analysis", check: Check) -> Check:
    return replace(check, finding=_for_purpose(analysis, check.finding)) if check.finding else check


@latest
@numerics()
def findings(analysis: "Analysis", rows: Table | None) -> list[Finding]:
    """The gravest first, and a cause before the poor predictions that it leads to."""
    fitted = analysis.fitted
    found = [x.finding for x in checks(analysis) + on_other_rows(analysis, rows) if x.finding]
    found += independence.duplicate_findings(fitted, analysis.table)
    found += study.findings(fitted)
    found += imputed.findings(fitted, analysis.imputation)
    found += (_for_purpose(analysis, x) for x in exclusions.preparation_findings(fitted))
    return sorted(found, key=lambda x: (SEVERITIES.index(x.severity), x.kind == "no_signal"))


def _for_purpose(analysis: "Analysis", finding: Finding) -> Finding:
    def shows_a_link() -> bool:
        test = None if analysis.settings.backward else analysis.model_test  # Selection flatters it.
        return test is not None and test.p_value < LINKED

    return purpose.for_purpose(finding, analysis.fitted, shows_a_link)


def _applying(analysis: "Analysis") -> Iterator[Check]:
    fitted, validation, table = analysis.fitted.one_set, analysis.validation, analysis.cases.table
    family, probe = fitted.family, shape.probe_of(fitted)
    measure, is_calibrated = family.measures[0], "miscalibrated" in family.checks
    with meanwhile(
        analysis.rows_used,
        lambda: (enough_rows(fitted), probe.impossible or probe.bends()),
        lambda: validation.in_sample.value(measure),
        lambda: independence.surplus(fitted, table),
    ):
        held_out = validation.model
    checkpoint(say("Checking the model"))
    with meanwhile(
        analysis.rows_used,
        lambda: held_out.estimate(measure),
        *(partial(analysis.calibration, output) for output in held_out.focus if is_calibrated),
    ):
        leaks = leakage.check_leakage(fitted)
        interactions = shape.check_interactions(probe)
        influence = outliers.check_influence(fitted, lambda: analysis.influence, table.row_numbers)

    yield leaks
    yield generalisation.check_signal(validation)
    yield generalisation.check_overfitting(validation)
    if analysis.settings.test:
        yield generalisation.check_test(validation, lambda: analysis.test)
    if "separation" in family.checks:
        yield stability.check_separation(fitted)
    yield stability.check_events(fitted)
    yield stability.check_collinearity(fitted)
    yield shape.check_bends(probe)
    yield interactions
    if "unequal_odds" in family.checks:
        yield proportional_odds.check(fitted)
    yield influence
    if "repeated_rows" in family.checks:
        yield independence.check_independence(fitted, table)
    yield from study.checks(fitted)
    if is_calibrated:
        yield generalisation.check_calibration(validation, analysis.calibration)
    yield exclusions.check_missing(analysis.fitted)
