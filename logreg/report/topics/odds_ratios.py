"""The table of odds ratios; for a numeric outcome, of the same comparisons as differences."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.contrasts import SHOWN, has_levels
from logreg.design.labels import (
    ROWS,
    column_with_unit,
)
from logreg.messages import column, paragraph, say
from logreg.report.blocks import Cell, Grid, Num, Style
from logreg.report.glossary import term
from logreg.report.topics import phrases
from logreg.wording import quoted_column

MOST_UNADJUSTED = 60
ADJUSTED = ("estimate", "low", "high")
UNADJUSTED = ("unadjusted", "unadjusted_low", "unadjusted_high")
HEADINGS = {
    "predictor": term("predictor"),
    "level": term("level"),
    "given": say("Where"),
    "estimate": term("odds_ratio"),
    "low": phrases.LOW,
    "high": phrases.HIGH,
    "p_value": term("p_value"),
    "events": say("Events"),
    "share": say("Weighted share"),
    "rows": ROWS,
    "unadjusted": term("unadjusted"),
    "unadjusted_low": say("Unadjusted low"),
    "unadjusted_high": say("Unadjusted high"),
}
Record = dict[str, Any]


def figures(analysis: Analysis, row: Record) -> list[Cell]:
    """An odds ratio and its interval, all with the decimals that the interval needs."""
    shown = [row[name] for name in SHOWN]
    if np.isnan(row["estimate"]):
        return [say("cannot be estimated"), "", ""]
    if not analysis.classes:
        return [Num(figure, "number4") for figure in shown]
    width = shown[2] - shown[1]
    style: Style = "ratio"
    if 0.5 < shown[0] < 2 and width < 0.2:
        style = "fixed3" if width > 0.01 else "fixed4" if width > 0.001 else "fixed7"
    return [Num(ratio, style) for ratio in shown]


def _tallies(analysis: Analysis, name: str, output: int | None) -> dict[str, dict[str, Cell]]:
    """What was observed at each level. Weighted events would be no count of anything."""
    bins, tallies = analysis.observed(name), dict[str, dict[str, Cell]]()
    for at, (code, rows) in enumerate(zip(bins.x, bins.rows, strict=True)):
        tallies[code] = {"rows": Num(rows, "count")}
        if output is not None and analysis.cases.study.survey_weights:
            tallies[code]["share"] = Num(bins.means[output, at], "percent1")
        elif output is not None:
            tallies[code]["events"] = Num(round(rows * bins.means[output, at]), "count")
    return tallies


def _rows(
    analysis: Analysis, name: str, adjusted: list[Record], output: int | None
) -> Iterator[dict[str, Cell]]:
    """A predictor's rows, by heading. Under an interaction, the unadjusted ones stand apart."""
    variable = analysis.cases.variables[name]
    counts = _tallies(analysis, name, output) if has_levels(variable) and analysis.classes else {}

    def change(row: Record) -> str:
        if row["level"] in counts:
            return phrases.value_of(variable, row["level"])
        return phrases.compared(analysis, row)

    rows: dict[tuple[str, str], dict[str, Cell]] = {}
    if counts:
        rows[phrases.value_of(variable, adjusted[0]["reference"]), ""] = {
            "estimate": say("reference")
        }
    if analysis.classes and name in analysis.ranked[:MOST_UNADJUSTED]:
        for row in phrases.of_class(analysis, analysis.unadjusted(name), output):
            rows[change(row), ""] = dict(zip(UNADJUSTED, figures(analysis, row), strict=True))
    for row in adjusted:
        cells = rows.setdefault((change(row), phrases.given(analysis, row)), {})
        cells |= zip(ADJUSTED, figures(analysis, row), strict=True)
        if pd.notna(row["p_value"]):
            cells["p_value"] = Num(row["p_value"], "p")
    for (shown, given), cells in rows.items():
        tally = {} if given else counts.get(shown, {})
        yield {"predictor": column(name), "level": shown, "given": given, **cells, **tally}


def _bend_tests(analysis: Analysis) -> Iterator[str]:
    for name in (name for name in analysis.predictors if name in analysis.encoding.bent):
        if (bend := analysis.bend_test(name)) and (overall := analysis.column_test(name)):
            yield say(
                "{column} bends, so some values are compared with its median: overall {overall}; "
                "for the bend against a straight line, {bend}.",
                column=quoted_column(name),
                overall=phrases.p_equals(overall.p_value),
                bend=phrases.p_equals(bend.p_value),
            )


def grid(analysis: Analysis, output: int | None) -> Grid:
    by_name = groupby(
        phrases.of_class(analysis, analysis.contrasts(), output), itemgetter("column")
    )
    rows = [row for name, adjusted in by_name for row in _rows(analysis, name, [*adjusted], output)]
    keys = [key for key in HEADINGS if any(row.get(key) for row in rows)]
    cells = [[row.get(key, "") for key in keys] for row in rows]
    notes = list(_bend_tests(analysis))
    if "given" in keys:
        notes.append(say("A predictor in an interaction has a figure for each value of the other."))
    if analysis.classes:
        headings = HEADINGS | ({"rows": say("Trials")} if analysis.cases.study.trials else {})
        title = say("Odds ratios of {event}", event=phrases.odds(analysis, output))
    else:
        headings = HEADINGS | {"estimate": say("Difference")}
        title = say("Differences in {outcome}", outcome=column_with_unit(analysis.settings.outcome))
    return Grid(title, [headings[key] for key in keys], cells, paragraph(*notes))
