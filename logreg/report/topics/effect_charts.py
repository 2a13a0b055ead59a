"""What goes with the outcome, as pictures: the forest plot, and a curve for each predictor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from logreg.analysis import Analysis
from logreg.analysis.contrasts import SHOWN, has_levels
from logreg.charts import effects as charts
from logreg.charts import forest as plot
from logreg.charts.exposure import dose_response
from logreg.design.labels import column_with_unit
from logreg.messages import column, paragraph, say
from logreg.report.blocks import Block, Chart
from logreg.report.glossary import term
from logreg.report.topics import estimate_cells, odds_notes, phrases, study
from logreg.report.topics.estimate_cells import Record
from logreg.report.topics.odds_ratios import Line, adjusted_rows, by_predictor, predictor_lines
from logreg.wording import quoted_column, value

MOST_IN_FOREST = 36  # Rows, which fill a page.


def _lines(analysis: Analysis, name: str, output: int | None, rows: list[Record]) -> list[Line]:
    """A predictor's rows of the table of odds ratios, but for those with nothing adjusted."""
    if all(np.isnan(row["estimate"]) for row in rows):
        return []
    lines = predictor_lines(analysis, name, output, [], rows)
    return [line for line in lines if line.adjusted or line.is_reference or not line.is_indented]


def _fitting(
    analysis: Analysis, names: Sequence[str], output: int | None
) -> tuple[list[Line], bool]:
    """The rows that fit on a page, and whether they are all. No heading is left bare."""
    lines: list[Line] = []
    rows = by_predictor(analysis, adjusted_rows(analysis, *names), output)
    for name in names or analysis.ranked:
        lines += _lines(analysis, name, output, rows[name])
        if len(lines) > MOST_IN_FOREST:
            lines = lines[:MOST_IN_FOREST]
            while lines and not lines[-1].adjusted:
                lines.pop()
            return lines, False
    return lines, True


def _rows(lines: Sequence[Line], are_ratios: bool) -> Iterator[plot.Row]:
    figures = iter(estimate_cells.intervals([x.adjusted for x in lines if x.adjusted], are_ratios))
    reference = str(estimate_cells.reference(are_ratios))
    for line in lines:
        row = plot.Row(line.label, indented=line.is_indented, is_reference=line.is_reference)
        if line.adjusted:
            estimate, low, high = (line.adjusted[name] for name in SHOWN)
            yield row._replace(estimate=(estimate, low, high), cells=[str(next(figures))])
        else:
            yield row._replace(cells=[reference] if line.is_reference else [])


def marks(rows: Sequence[plot.Row], are_ratios: bool) -> str:
    """The legend of any forest plot."""
    return paragraph(
        say(
            "Lines are 95% intervals; a hollow dot's interval reaches both sides of the dashed "
            "line."
        ),
        say("An arrow marks an interval that goes on beyond the axis.")
        if are_ratios and plot.runs_off(rows)
        else None,
    )


def forest(
    analysis: Analysis, output: int | None, names: Sequence[str] = (), legend: bool = False
) -> list[Chart]:
    """For one of `Analysis.compared`; of these predictors, or of the strongest.

    With `legend`, the caption is a paper's: it says what the marks are, and teaches nothing.
    """
    lines, is_whole = _fitting(analysis, names, output)
    if not lines:
        return []
    are_ratios = bool(analysis.classes)
    rows = list(_rows(lines, are_ratios))
    lesson = say(
        "An odds ratio says how many times larger the odds are than at the reference level, or "
        "after that much more: right of 1 is more likely, left of it less."
    )
    caption = paragraph(
        lesson if are_ratios and not legend else None,
        marks(rows, are_ratios),
        say("Squares are reference levels.")
        if legend and any(x.is_reference for x in rows)
        else None,
        odds_notes.AT_TYPICAL if odds_notes.is_brief(analysis) else None,
        None
        if is_whole
        else say(
            "There is room for only the first {count} comparisons.",
            count=sum(row.estimate is not None for row in rows),
        ),
    )
    heading = estimate_cells.heading(are_ratios)
    if are_ratios:
        figure = plot.forest(rows, term("odds_ratio"), [heading])
        return [
            Chart(figure, caption, say("Odds of {event}", event=phrases.odds(analysis, output)))
        ]
    axis = say("Change in {outcome}", outcome=column_with_unit(analysis.settings.outcome))
    figure = plot.forest(rows, axis, [heading], ratios=False)
    return [Chart(figure, caption, say("Coefficients"))]


def curve(analysis: Analysis, name: str, output: int) -> list[Block]:
    """Of the class at `output`. Ordered classes are drawn all at once."""
    if not analysis.has_predictions:
        return _odds_ratios_along(analysis, name)
    title, fitted = phrases.predicted(analysis, output), analysis.effects.curve(name)
    if analysis.is_ordered:
        classes = phrases.class_names(analysis.settings.outcome, analysis.classes)
        guide = say(
            "The shares that the model predicts if every {row} had that value of {column}, from "
            "light to dark: {order}.",
            column=quoted_column(name),
            order=study.order(analysis),
        )
        title = say("Predicted share")
        figure = charts.ordered_shares(name, fitted.x, fitted.estimate, classes, title)
        return [Chart(figure, guide, column(name))]
    figure = charts.curve(
        name, fitted, analysis.observed(name), output, title, bool(analysis.classes)
    )
    guide = say(
        "The model's average prediction if every {row} had that value of {column}, with its 95% "
        "interval.",
        column=quoted_column(name),
    )
    return [Chart(figure, paragraph(guide, phrases.DIAMONDS), column(name))]


def _odds_ratios_along(analysis: Analysis, name: str) -> list[Block]:
    if has_levels(analysis.cases.variables[name]):
        drawn = forest(analysis, analysis.compared[0], [name])
        return [replace(chart, title=column(name)) for chart in drawn]
    found = analysis.dose_response(name)
    if np.isnan(found.ratios[0, found.x != found.reference]).all():
        return []
    reference = phrases.number_in(name, value(found.reference))
    guide = say(
        "The odds ratio of each value against the median, {reference}, with its 95% interval.",
        reference=reference,
    )
    given = phrases.given(analysis, found._asdict())
    caption = paragraph(guide, say("It holds where {given}.", given=given) if given else None)
    mark = say("Reference: {value}", value=reference)
    figure = dose_response(name, found, term("odds_ratio"), mark, (), ratios=True)
    return [Chart(figure, caption, column(name))]
