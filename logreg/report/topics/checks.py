"""Each check as a question, its answer, the evidence and the remedy."""

from functools import partial

from logreg.analysis import Analysis
from logreg.analysis.checks.answers import Check
from logreg.charts.effects import against_model
from logreg.charts.general import bars
from logreg.messages import paragraph, say
from logreg.report.blocks import Block, Chart, Details, Notice, Text
from logreg.report.topics import performance, phrases
from logreg.wording import quoted_column

# Worries first.
SHORT = {
    "problem": say("No."),
    "warning": say("No."),
    "note": say("Yes, with a note."),
    "good": say("Yes."),
    "skipped": say("Not checked."),
}
WAIVED = say("No, but that matters little for this purpose.")
GUIDES = {
    "no_signal": say("The longer the model's bar is than guessing's, the more it has learned."),
    "overfit": say("Bars of about the same length mean that what it learned carries over."),
    "leakage": say(
        "A bar past the dashed line is too good to be an ordinary predictor. A shorter one "
        "can still give away one class."
    ),
    "separation": say(
        "For {rows} that are settled outright, some class never occurs with such values."
    ),
    "few_events": say("The bar should reach the dashed line."),
    "collinear": say(
        "VIF says how many times less certain an effect is because its predictor overlaps "
        "with others. 1 is no overlap; past the dashed line it is a worry."
    ),
    "nonlinear": say(
        "How much more of the outcome a curve would explain. Small gains arise by chance."
    ),
    "interaction": say(
        "How much more of the outcome each pair would explain together. Small gains "
        "arise by chance."
    ),
    "unequal_odds": say(
        "How much more of the outcome each predictor would explain with an odds ratio for each "
        "step. Small gains arise by chance."
    ),
    "influential": say("The {rows} that move the estimates most, by their number in the file."),
    "missing_rows": say("The share of {rows} with no value in each column."),
}


def _bend(analysis: Analysis, name: str) -> Chart:
    output, bins = analysis.misfit(name)
    figure = against_model(name, bins, phrases.predicted(analysis, output), bool(analysis.classes))
    return Chart(
        figure,
        say(
            "Along {column}, the observed diamonds stray from the model's line in a pattern.",
            column=quoted_column(name),
        ),
    )


def _evidence(analysis: Analysis, check: Check) -> list[Block]:
    finding, evidence = check.finding, check.evidence
    if check.kind == "miscalibrated":
        return [performance.calibration_chart(analysis)]
    if check.kind == "nonlinear" and finding and analysis.has_predictions:
        return [_bend(analysis, name) for name in finding.columns[:2]]
    if evidence is None or not evidence.values:
        return []
    alarming = finding.columns if finding and finding.severity != "note" else ()
    figure = bars(evidence.values, evidence.measure, evidence.limit, evidence.is_share, alarming)
    return [Chart(figure, GUIDES[check.kind], private=evidence.private)]


def _answer(analysis: Analysis, check: Check) -> list[Block]:
    finding = check.finding
    said: Block = Text(check.answer)
    if finding:
        said = Notice(finding.severity, finding.message, "", finding.remedies, finding.private)
    return [said, *_evidence(analysis, check)]


def _question(analysis: Analysis, check: Check) -> Details:
    status = check.finding.severity if check.finding else "good" if check.applies else "skipped"
    short = WAIVED if check.finding and check.finding.is_waived else SHORT[status]
    return Details(paragraph(check.question, short), partial(_answer, analysis, check), status)


def questions(analysis: Analysis) -> list[Block]:
    asked = [_question(analysis, check) for check in analysis.checks]
    return [question for status in SHORT for question in asked if question.status == status]
