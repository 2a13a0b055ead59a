"""Words and cells that the exposure's tables, charts and sentences share."""

from collections.abc import Iterator, Sequence
from typing import TypeGuard

import numpy as np
import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.exposure import Exposure
from logreg.analysis.exposure.refits import LABELS
from logreg.analysis.fitted import Fitted
from logreg.analysis.inference.wald import Test
from logreg.design.labels import ROWS
from logreg.messages import column, say
from logreg.report.blocks import Cell, Compound, Num
from logreg.report.topics import estimate_cells, phrases
from logreg.report.topics.coefficient_names import all_in_paper, per
from logreg.report.topics.estimate_cells import Record

CLEAR = 0.05
MOST_NAMED = 60  # A footnote names each adjustment, unless they would fill the page.
NEEDS_COHORT = say(
    "Risks, their difference and their ratio need a cohort or a cross-section: they do not hold if "
    "the {rows} were chosen by their outcome, as in a case-control study."
)
SEPARATED = say(
    "† Separated: maximum likelihood has no finite estimate here, so this one is penalised, and "
    "its size says little."
)


def has_p(test: Test | None) -> TypeGuard[Test]:
    return test is not None and not np.isnan(test.p_value)


def columns(names: Sequence[str], most: int = MOST_NAMED) -> str:
    return all_in_paper(names, most)


def subject(analysis: Analysis, output: int | None) -> str:
    """What the estimates are of. Of two classes, the event says it all."""
    if not analysis.classes:
        return column(analysis.settings.outcome)
    if analysis.event is not None and output is not None:
        return phrases.event(analysis, output)
    return phrases.odds(analysis, output)


def short_measure(analysis: Analysis) -> str:
    """For a narrow column. `abbreviations` spells it out."""
    return say("OR (95% CI)") if analysis.classes else say("Difference (95% CI)")


def abbreviations(analysis: Analysis) -> str:
    both = say("OR: odds ratio; CI: confidence interval.")
    return both if analysis.classes else say("CI: confidence interval.")


def change(exposure: Exposure, row: Record) -> str:
    """A comparison in few words: "yes vs no", or "per 10 years"."""
    name = exposure.name
    if pd.notna(row["level"]):
        level, reference = (
            phrases.value_of(exposure.variable, row[x]) for x in ("level", "reference")
        )
        return say("{level} vs {reference}", level=level, reference=reference)
    return per(name, row["step"], is_sd=exposure.settings.steps.get(name) == "sd")


def fully_adjusted(analysis: Analysis, exposure: Exposure, output: int | None) -> list[Record]:
    """Its comparisons, with their risks if there are any."""
    table = exposure.adjusted
    if not exposure.why_no_risks:
        table = table.join(exposure.risks.drop(columns=LABELS))
    return list(phrases.of_class(analysis, table, output))


def named_change(exposure: Exposure, row: Record) -> str:
    return say("{column}, {change}", column=column(exposure.name), change=change(exposure, row))


def estimates(analysis: Analysis, rows: Sequence[Record]) -> list[Cell]:
    """Each with its interval, and marked if it is separated."""
    cells = estimate_cells.intervals(rows, bool(analysis.classes))
    return [
        Compound(say("{figures}†", figures=str(cell))) if row["note"] == "separated" else cell
        for row, cell in zip(rows, cells, strict=True)
    ]


def tally_heading(analysis: Analysis) -> str:
    if analysis.compared[0] is None:
        return ROWS
    return estimate_cells.events_heading(analysis.cases.study)


def tally(analysis: Analysis, row: Record) -> Cell:
    if pd.isna(row["events"]):
        return Num(row["rows"], "count")
    return Compound(estimate_cells.events(analysis.cases.study, row["events"], row["rows"]))


def adjustment(exposure: Exposure) -> str:
    """Of the fully adjusted model, as a footnote."""
    if not exposure.others:
        return say("Unadjusted: there is no other predictor.")
    return say("Adjusted for {columns}.", columns=columns(exposure.others))


def method_notes(analysis: Analysis, fits: Sequence[Fitted]) -> Iterator[str]:
    """What sets these fits' intervals apart from the usual ones."""
    cases = analysis.cases
    if cases.study.sets:
        yield say("The models are conditional on the matched sets.")
    elif cases.study.is_survey:
        yield say("Estimates and intervals follow the survey's design; counts are not weighted.")
    elif not cases.sampling.is_simple:
        yield say("Intervals are robust to the likeness within each cluster.")
    if analysis.imputation:
        yield say("Estimates are pooled over the same imputed sets; counts are of recorded values.")
    if any(fitted.fit.method == "firth" for fitted in fits):
        yield say("A model with separation is fitted by Firth's method.")
    if any(fitted.fit.method == "penalized" for fitted in fits):
        yield say(
            "A model that has no maximum-likelihood fit has an L2 penalty, approximate intervals "
            "and no p-values."
        )
    if any(fitted.filled for fitted in fits):
        yield say("A model with filled-in values has approximate intervals and no p-values.")


def departures(exposure: Exposure) -> Iterator[str]:
    """How the fully adjusted model differs from the model that the rest of a report is about."""
    if exposure.is_refitted_plainly:
        yield say(
            "The exposure's models have all the predictors, without the main model's selection or "
            "penalty, which would bias its estimates."
        )
    if exposure.partners:
        yield say(
            "To give one overall estimate, the interaction of {exposure} with {columns} is left "
            "out, although the main model has it.",
            exposure=column(exposure.name),
            columns=columns(exposure.partners),
        )
