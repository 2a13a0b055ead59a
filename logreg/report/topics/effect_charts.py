"""What goes with the outcome, as pictures: the forest plot, and a curve for each predictor."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.contrasts import SHOWN, has_levels
from logreg.charts import effects as charts
from logreg.charts.theme import LABEL_WIDTH
from logreg.design.labels import column_with_unit
from logreg.messages import column, paragraph, say, spoken
from logreg.report.blocks import Block, Chart
from logreg.report.glossary import term
from logreg.report.topics import phrases, study
from logreg.wording import quoted_column, value

MOST_IN_FOREST = 25


def _forest_label(analysis: Analysis, row: Mapping[str, Any]) -> str:
    name, change = column(row["column"]), phrases.compared(analysis, row)
    if len(spoken(change)) > LABEL_WIDTH and pd.notna(row["level"]):
        change = phrases.value_of(analysis.cases.variables[row["column"]], row["level"])
    if given := phrases.given(analysis, row):
        return say("{column}: {change}\nwhere {given}", column=name, change=change, given=given)
    if len(spoken(one_line := phrases.with_value(name, change))) <= LABEL_WIDTH:
        return one_line
    return say("{column}:\n{change}", column=name, change=change)


def forest(analysis: Analysis, output: int | None, names: Sequence[str] = ()) -> list[Chart]:
    """For one of `Analysis.compared`; of these predictors, or of the strongest."""
    rows: list[Mapping[str, Any]] = []
    in_brief = analysis.settings.goal == "predict" and bool(analysis.encoding.pairs)
    predictors = iter(names or analysis.ranked)
    while len(rows) < MOST_IN_FOREST and (name := next(predictors, None)) is not None:
        table = analysis.contrasts(name).dropna(subset="estimate")
        if in_brief and len(table):  # Its first condition is the typical one.
            table = table[table["held"].isin([(), table["held"].iloc[0]])].assign(
                held=lambda x: [()] * len(x)
            )
        rows += phrases.of_class(analysis, table, output)
    if not (shown := rows[:MOST_IN_FOREST]):
        return []
    labels = [_forest_label(analysis, row) for row in shown]
    values = np.array([[row[x] for row in shown] for x in SHOWN])
    caption = say(
        "Lines are 95% intervals; a hollow dot's interval reaches both sides of the dashed line."
    )
    if in_brief:
        typical = say("Where a predictor interacts, the other columns are at typical values.")
        caption = paragraph(caption, typical)
    if len(rows) > len(shown) or next(predictors, None) is not None:
        more = say(
            "These are the first {count} comparisons; the table has them all.", count=len(shown)
        )
        caption = paragraph(caption, more)
    if not analysis.classes:
        axis = say("Change in {outcome}", outcome=column_with_unit(analysis.settings.outcome))
        return [
            Chart(charts.forest(labels, values, axis, ratios=False), caption, say("Coefficients"))
        ]
    figure = charts.forest(labels, values, term("odds_ratio"), ratios=True)
    lead = say(
        "An odds ratio says how many times larger the odds are than at the reference level, or "
        "after that much more: right of 1 is more likely, left of it less."
    )
    if (np.abs(np.log(values)) > np.log(charts.WIDEST_RATIO)).any():
        beyond = say("What lies beyond the axis is drawn at its end; the table has the figures.")
        caption = paragraph(caption, beyond)
    title = say("Odds of {event}", event=phrases.odds(analysis, output))
    return [Chart(figure, paragraph(lead, caption), title)]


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
    guide = say(
        "The odds ratio of each value against the median, {reference}, with its 95% interval.",
        reference=phrases.number_in(name, value(found.reference)),
    )
    given = phrases.given(analysis, found._asdict())
    caption = paragraph(guide, say("It holds where {given}.", given=given) if given else None)
    return [Chart(charts.dose_response(name, found, term("odds_ratio")), caption, column(name))]
