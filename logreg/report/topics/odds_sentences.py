"""Sentences that speak in odds ratios: where an outcome is ordered, or has no chances."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.contrasts import SHOWN
from logreg.design.labels import difference
from logreg.design.variables import Number
from logreg.messages import paragraph, say, say_count
from logreg.report.topics import phrases
from logreg.wording import listed, quoted, quoted_column, ratio, value

MOST_NAMED = 3
Row = Mapping[str, Any]  # Of `Analysis.contrasts`.


def applies(analysis: Analysis) -> bool:
    return analysis.is_ordered or not analysis.has_predictions


def _is_clear(row: Row) -> bool:
    return bool(row["ci_low"] > 0 or row["ci_high"] < 0)


def has_clear_comparison(analysis: Analysis, name: str) -> bool:
    return any(map(_is_clear, analysis.contrasts(name).to_dict("records")))


def _change(analysis: Analysis, row: Row) -> str:
    name, variable = row["column"], analysis.cases.variables[row["column"]]
    if pd.isna(row["level"]):
        change = say("for each {step} more", step=difference(name, value(row["step"])))
    else:
        end, start = (phrases.value_of(variable, row[key]) for key in ("level", "reference"))
        change = say("for {end} than for {start}", end=quoted(end), start=quoted(start))
        if isinstance(variable, Number):
            plain = say("at {end} than at {start}", end=end, start=start)
            change = phrases.if_named(name, row["level"], change, plain)
    given = phrases.given(analysis, row)
    return say("{change} where {given}", change=change, given=given) if given else change


def _parts(analysis: Analysis, row: Row) -> dict[str, str]:
    figures = dict(zip(("ratio", "low", "high"), (ratio(row[x]) for x in SHOWN), strict=True))
    return {"change": _change(analysis, row), **figures}


def _comparison(analysis: Analysis, row: Row) -> str:
    parts = _parts(analysis, row)
    if row["estimate"] > 0:
        return say("more likely {change} (odds ratio {ratio}, {low} to {high})", **parts)
    return say("less likely {change} (odds ratio {ratio}, {low} to {high})", **parts)


def sentence(analysis: Analysis, name: str) -> str:
    """The largest clear comparisons."""
    table = analysis.contrasts(name).dropna(subset="estimate")
    rows = sorted(table.to_dict("records"), key=lambda row: -abs(row["estimate"]))
    if analysis.cases.is_matched_on(name):
        return say(
            "It is the same within each matched set, so only its interaction can be estimated."
        )
    if not rows:
        return say("Its effect cannot be estimated: no {rows} differ in it with all else equal.")
    if not (clear := [row for row in rows if _is_clear(row)]):
        return say(
            "The data cannot tell: the odds could be anywhere from {low} to {high} times as high "
            "{change}.",
            **_parts(analysis, rows[0]),
        )
    comparisons = listed(_comparison(analysis, row) for row in clear[:MOST_NAMED])
    if analysis.is_ordered:
        outcome = quoted_column(analysis.settings.outcome)
        text = say("A higher {outcome} is {comparisons}.", outcome=outcome, comparisons=comparisons)
    else:
        event = quoted(phrases.event(analysis, 1))
        text = say("Within a set, {event} is {comparisons}.", event=event, comparisons=comparisons)
    rest = len(rows) - len(clear[:MOST_NAMED])
    more = say_count(
        "The table has {count} more comparison.", "The table has {count} more comparisons.", rest
    )
    return paragraph(text, more if rest else None)


def guide(analysis: Analysis, intervals: str) -> str:
    if analysis.is_ordered:
        return say(
            "Strongest first, other things equal. An odds ratio of 2 doubles the odds of being "
            "above any step of the order; {intervals} follow it.",
            intervals=intervals,
        )
    return say(
        "Strongest first, other things equal. An odds ratio of 2 doubles the odds of {event} "
        "within a set; {intervals} follow it.",
        event=quoted(phrases.event(analysis, 1)),
        intervals=intervals,
    )
