"""The methods paragraph of a paper: what a colleague needs to repeat the analysis."""

from collections.abc import Iterator

from logreg import __version__
from logreg.analysis import Analysis
from logreg.analysis.likelihood import name_of_test
from logreg.design.terms import Bend, Interaction
from logreg.design.variables import Category
from logreg.report.blocks import Block, Text
from logreg.report.topics.preparation import choice_of_rows
from logreg.wording import counted, listed, named, number, percent, quoted, value

MOST_NAMED, MOST_NOTES = 40, 8


def paragraph(analysis: Analysis) -> list[Block]:
    return [Text(wording(analysis))]


def wording(analysis: Analysis) -> str:
    parts = (_model, _terms, _cells, _rows, _estimation, _inference, _validation)
    sentences = [sentence for part in parts for sentence in part(analysis)]
    return " ".join([*sentences, f"The analysis was done in logreg {__version__}."])


def _model(analysis: Analysis) -> Iterator[str]:
    outcome, classes = quoted(analysis.settings.outcome), analysis.classes
    if not classes:
        yield f"We modelled {outcome} by linear regression."
    elif len(classes) == 2:
        yield (
            f"We modelled {outcome} ({quoted(classes[1])} against {quoted(classes[0])}) by binary "
            "logistic regression."
        )
    else:
        yield (
            f"We modelled {outcome} ({len(classes)} classes, with {quoted(classes[0])} as the "
            "baseline) by multinomial logistic regression."
        )


def _terms(analysis: Analysis) -> Iterator[str]:
    variables = [analysis.cases.variables[name] for name in analysis.predictors]
    names = [
        quoted(own.column)
        + (f" (reference {quoted(own.reference)})" if isinstance(own, Category) else "")
        for own in variables
    ]
    lead = "The predictors, entered together, were" if len(names) > 1 else "The predictor was"
    yield f"{lead} {listed(names, MOST_NAMED)}."
    for own in (analysis.cases.outcome, *variables):
        if isinstance(own, Category) and own.cuts:
            yield f"{quoted(own.column)} was cut into bands at {listed(map(value, own.cuts), 12)}."
        if isinstance(own, Category) and own.merge:
            yield f"Levels of {quoted(own.column)} were merged into {named(own.levels, 12)}."
    if known := [
        name for name in analysis.predictors if name in analysis.settings.known_beforehand
    ]:
        yield f"The values of {named(known, MOST_NAMED)} were known before the outcome."
    for term in analysis.model.encoding.terms:
        if isinstance(term, Bend):
            knots = [value(term.variable.centre + term.variable.scale * x) for x in term.knots]
            yield (
                f"{quoted(term.columns[0])} entered as a natural cubic spline with knots at "
                f"{listed(knots)}."
            )
        elif isinstance(term, Interaction):
            yield f"The interaction of {named(term.columns)} was included."


def _cells(analysis: Analysis) -> Iterator[str]:
    """Each judgement about the cells of a column that is in the model."""
    used = {analysis.settings.outcome, *analysis.predictors}
    notes = [
        x.message for x in analysis.cases.table.notes if x.column in used and x.undo is not None
    ]
    yield from notes[:MOST_NOTES]
    if len(notes) > MOST_NOTES:
        yield f"The receipt lists {counted(len(notes) - MOST_NOTES, 'more such change')}."


def _rows(analysis: Analysis) -> Iterator[str]:
    cases, account = analysis.cases, analysis.cases.account
    if account.duplicates:
        yield f"We removed {counted(account.duplicates, 'row')} that repeated an earlier one."
    if account.filtered:
        yield (
            f"Only rows where {choice_of_rows(analysis)} were eligible "
            f"({account.eligible:,} of {account.total - account.duplicates:,})."
        )
    if account.incomplete:
        offered = account.eligible
        kind = "" if analysis.fitted.filled else " (complete-case analysis)"
        what = "outcome" + " or row count" * bool(cases.weight_column)
        yield (
            f"We excluded {account.incomplete:,} of {counted(offered, 'row')} "
            f"({percent(account.incomplete / offered)}) for a missing "
            f"{what if analysis.fitted.filled else 'value'}{kind}."
        )
    if analysis.fitted.filled:
        yield (
            f"Missing values in {named(analysis.fitted.filled, MOST_NAMED)} were filled in: in a "
            "number by the median, with an indicator, and in a category as a level of their own."
        )
    if rare := len(account.rare_classes):
        yield f"We excluded {counted(rare, 'class', 'classes')} with a single row."
    if lone := account.lone_levels:
        rows = counted(sum(lone.values()), "row")
        yield f"We excluded {rows} whose level of {named(lone, MOST_NAMED, 'or')} no other row had."
    text = f"The analysis included {counted(analysis.rows_used, 'row')}"
    if cases.weights is not None:
        text += f", frequency-weighted to {counted(cases.count, 'observation')}"
    if analysis.event is not None:
        events = cases.class_counts[1]
        text += f", with {counted(events, 'event')} ({percent(events / cases.count)})"
    yield f"{text}."


def _estimation(analysis: Analysis) -> Iterator[str]:
    fitted = analysis.fitted
    if fitted.fit.separated is not None:
        columns = named(fitted.separating, MOST_NAMED) or "the predictors"
        yield (
            f"The outcome was separated by {columns}, so finite maximum-likelihood estimates do "
            "not exist, and software that ignores this reports arbitrarily large ones."
        )
    if analysis.method == "penalized":
        tuned = ", chosen by cross-validation" if fitted.procedure.tunes(fitted.objective) else ""
        yield (
            f"Coefficients were estimated with an L2 (ridge) penalty of λ = {number(analysis.l2)}"
            f"{tuned}, on standardised numbers and an indicator for every level."
        )
    else:
        how = {
            "mle": "maximum likelihood",
            "ols": "ordinary least squares",
            "firth": "Firth's penalised likelihood",
        }
        yield f"Coefficients were estimated by {how[analysis.method]}."


def _inference(analysis: Analysis) -> Iterator[str]:
    cases = analysis.cases
    if cases.groups is not None:
        clusters, subject = counted(int(cases.groups.max()) + 1, "cluster"), cases.group_column
        yield f"Standard errors are cluster-robust, for {clusters} in {quoted(subject or '')}."
    reported = "odds ratios" if analysis.classes else "coefficients"
    if not analysis.fitted.has_p_values:
        yield f"We report {reported} with approximate 95% intervals, and no p-values."
        return
    source = "Student's t" if analysis.method == "ols" else "the Wald method"
    if (analysis.coefficients["interval"] == "profile").any():
        source = "the penalised profile likelihood for separated terms, and otherwise " + source
    reported += " with 95% confidence intervals and two-sided p-values"
    yield f"We report {reported} from {source}."
    yield (
        f"Each predictor was tested as a whole with the {name_of_test(analysis.fitted)}, without "
        "adjustment for multiple testing."
    )


def _validation(analysis: Analysis) -> Iterator[str]:
    repeats = analysis.validation.repeats
    text = f"Performance was estimated by stratified {len(repeats[0])}-fold cross-validation"
    if len(repeats) > 1:
        text += f", repeated {len(repeats)} times"
    if analysis.cases.groups is not None:
        text += ", with each cluster kept in one fold"
    measures = (
        "discrimination by the area under the ROC curve, and calibration by its slope and intercept"
        if analysis.classes
        else "R² and the root mean squared error"
    )
    yield f"{text}: {measures}."
