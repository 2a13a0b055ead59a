"""The model written out, so that a reader can compute a prediction."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from logreg.analysis import Analysis
from logreg.design.labels import (
    column_with_unit,
    level_name,
)
from logreg.design.terms import INTERCEPT, Bend, Key
from logreg.messages import joined, paragraph, say
from logreg.report.topics import phrases, selection
from logreg.report.topics.coefficient_names import coefficient_names
from logreg.wording import (
    number,
    quoted_column,
)


def by_key(analysis: Analysis, output: int | None) -> dict[Key, dict[str, Any]]:
    return {
        Key(row["column"], None if pd.isna(row["level"]) else row["level"]): row
        for row in phrases.of_class(analysis, analysis.coefficients, output)
    }


def _summand(key: Key, shown: Key, estimate: float) -> str:
    size = f"{'−' if estimate < 0 else '+'} {number(abs(estimate), 6)}"
    if key == INTERCEPT:
        return size
    if shown.level is None:
        return say("{size} × {column}", size=size, column=shown.column)
    return say("{size} × [{column}: {level}]", size=size, column=shown.column, level=shown.level)


def _left_side(analysis: Analysis, output: int | None) -> str:
    if analysis.is_ordered or not analysis.has_predictions:
        return say("score =")
    if output is None:
        return say("{outcome} =", outcome=column_with_unit(analysis.settings.outcome))
    return say(
        "log-odds of {level} rather than {baseline} =",
        level=phrases.class_name(analysis, output),
        baseline=phrases.class_name(analysis, 0),
    )


def _link(analysis: Analysis) -> Iterator[str]:
    """From the left side to a chance."""
    if not analysis.has_predictions:
        yield say("odds ratio of two {rows} in one set = exp(the difference of their scores)")
    elif analysis.is_ordered:
        for lower, cut in analysis.cutpoints[["lower", "estimate"]].itertuples(index=False):
            yield say(
                "chance of {level} or lower = 1 / (1 + exp(score {cut}))",
                level=level_name(analysis.settings.outcome, lower),
                cut=_summand(INTERCEPT, INTERCEPT, -cut),
            )
    elif analysis.task == "binary":
        yield say("chance = 1 / (1 + exp(−log-odds))")
    elif analysis.classes:
        yield say("chance of a class = exp(its log-odds) / (1 + the sum of exp(log-odds))")


def equation(analysis: Analysis) -> str:
    names, parts = coefficient_names(analysis.encoding), []
    for output in analysis.compared:
        fitted = by_key(analysis, output)
        summands = [_summand(key, names[key], row["estimate"]) for key, row in fitted.items()]
        parts.append(joined("\n    ", [_left_side(analysis, output), *summands]))
    return joined("\n\n", [*parts, *_link(analysis)])


def equation_guide(analysis: Analysis) -> str:
    return paragraph(
        say("A level in [brackets] is 1 for each {row} that has it, and otherwise 0."),
        *(
            say(
                "The bends of {column} are a natural cubic spline with knots at {knots}.",
                column=quoted_column(bend.variable.column),
                knots=phrases.knots(bend),
            )
            for bend in analysis.encoding.terms
            if isinstance(bend, Bend)
        ),
        selection.limits(analysis),
    )
