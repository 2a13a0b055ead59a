"""Whether the study's design can carry the model, and designs that the table only hints at."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logreg.analysis.checks.answers import Check, Finding, Remedy
from logreg.analysis.checks.common import with_predictors
from logreg.analysis.fitted import Fitted
from logreg.analysis.inference.wald import Test
from logreg.design.hints import design_hints
from logreg.design.sampling import SurveySample
from logreg.design.settings import Survey
from logreg.design.study_editing import changes, with_design, with_evident_order
from logreg.messages import paragraph, say, say_count
from logreg.wording import number, quoted_column

FEW_DF = 8
DISPERSION_ALPHA, DISPERSED = 0.01, 1.3  # At that ratio, intervals are 14% too narrow.


def checks(fitted: Fitted) -> Iterator[Check]:
    if isinstance(sample := fitted.cases.sampling, SurveySample):
        yield _check_survey(fitted, sample)
    if fitted.cases.study.trials:
        yield _check_dispersion(fitted)


def _check_survey(fitted: Fitted, sample: SurveySample) -> Check:
    df, slopes = sample.df(0), int(np.count_nonzero(fitted.term_of_parameter >= 0))
    figures = {"df": f"{df:,.0f}", "slopes": say_count("{count} slope", "{count} slopes", slopes)}
    check = Check(
        "survey_design",
        say("Can the survey's design support so many coefficients?"),
        say("Yes. It gives {df} degrees of freedom, for {slopes}.", **figures),
    )
    lonely = int(np.count_nonzero(sample.stratum_sizes == 1))
    centred = say_count(
        "{count} stratum has a single cluster, which is compared with the grand mean. That errs "
        "toward wider intervals.",
        "{count} strata have a single cluster, which is compared with the grand mean. That errs "
        "toward wider intervals.",
        lonely,
    )
    if df < max(FEW_DF, slopes):
        few = say(
            "The design gives only {df} degrees of freedom (clusters less strata), for {slopes}. "
            "The intervals are rough.",
            **figures,
        )
        message = paragraph(few, centred if lonely else None)
        return check.failed("warning", message, brief=say("the survey has few clusters"))
    return check.failed("note", centred) if lonely else check


def dispersion(fitted: Fitted) -> Test:
    """Pearson's χ² of each row's events against its trials."""
    cases, chances = fitted.cases, fitted.predictions[1]
    row = np.unique(cases.rows, return_inverse=True)[1]
    surplus, variance = (
        np.bincount(row, x * cases.sampling.counts)
        for x in (cases.target - chances, chances * (1 - chances))
    )
    df = max(len(surplus) - len(fitted.fit.kept), 0)
    return Test.of(float(np.sum(surplus**2 / np.maximum(variance, 1e-12))), df)


def _check_dispersion(fitted: Fitted) -> Check:
    check = Check("overdispersed", say("Do the counts vary no more than chance allows?"), "")
    if fitted.cases.count < 1.5 * fitted.cases.account.used or not (test := dispersion(fitted)).df:
        return check.skipped(
            say("Not checked: that needs several trials in a row, and more rows than coefficients.")
        )
    ratio = test.statistic / test.df
    varies = say(
        "The events vary {ratio} times as much between rows as independent trials would.",
        ratio=number(ratio, 2),
    )
    if not fitted.cases.sampling.is_simple:
        undo = Remedy(say("Treat the trials as independent"), {"overdispersed": False})
        message = paragraph(varies, say("The intervals allow for that."))
        return check.failed("note", message, (), undo if fitted.settings.overdispersed else None)
    if ratio < DISPERSED or test.p_value > DISPERSION_ALPHA:
        return replace(check, answer=paragraph(say("Yes, as far as these rows can tell."), varies))
    return check.failed(
        "warning",
        paragraph(varies, say("So the intervals are too narrow (overdispersion).")),
        (),
        Remedy(say("Allow for it in the intervals"), {"overdispersed": True}, is_safe=True),
        brief=say("the counts vary more than the intervals assume"),
    )


def findings(fitted: Fitted) -> Iterator[Finding]:
    cases = fitted.cases
    if cases.account.one_sided[0]:
        sets, rows = cases.account.one_sided
        message = say_count(
            "Left out because it lacks a case or a control, and so adds nothing: {count} matched "
            "set, with {size}.",
            "Left out because they lack a case or a control, and so add nothing: {count} matched "
            "sets, with {size}.",
            sets,
            size=say_count("{count} {row}", "{count} {rows}", rows),
        )
        yield Finding("one_sided_sets", "note", message)
    for found in cases.columns.values():
        if found.doubt == "survey_weights" and cases.weights is None:
            yield _possible_weight(fitted, found.name)
    yield from _possible_design(fitted)
    yield from _possible_order(fitted)


def _possible_weight(fitted: Fitted, name: str) -> Finding:
    survey, shown = fitted.settings.survey or Survey(), quoted_column(name)
    return Finding(
        "survey_weights",
        "warning",
        say(
            "{column} is named like a survey weight, so it is no predictor. It does not weight the "
            "figures until you say so.",
            column=shown,
        ),
        (name,),
        (
            Remedy(
                say("Weight by {column}", column=shown), {"survey": replace(survey, weights=name)}
            ),
            Remedy(
                say("Use it as a predictor"),
                with_predictors(fitted, [*fitted.cases.variables, name]),
            ),
        ),
        brief=say("it ignores what may be survey weights"),
    )


def _possible_design(fitted: Fitted) -> Iterator[Finding]:
    table, settings = fitted.cases.table, fitted.settings
    for hint in design_hints(table, settings, fitted.cases.columns):
        given = with_design(table, settings, hint.role, hint.column)
        yield Finding(
            f"possible_{hint.role}",
            "warning",
            paragraph(hint.evidence, hint.question, say("If so, the model must allow for that.")),
            (hint.column,),
            (Remedy(hint.answer, changes(settings, given)),),
            brief=say("{column} may be part of the design", column=quoted_column(hint.column)),
        )


def _possible_order(fitted: Fitted) -> Iterator[Finding]:
    table, settings = fitted.cases.table, fitted.settings
    if fitted.cases.task != "multiclass":
        return
    if found := changes(settings, with_evident_order(table, settings)):
        yield Finding(
            "ordered_outcome",
            "note",
            say(
                "The classes of {outcome} seem to have an order, which this model ignores.",
                outcome=quoted_column(settings.outcome),
            ),
            (settings.outcome,),
            (Remedy(say("Use the order"), found),),
        )
