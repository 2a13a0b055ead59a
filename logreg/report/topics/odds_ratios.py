"""The table of odds ratios; for a numeric outcome, of the same comparisons as differences."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.contrasts import has_levels
from logreg.report.blocks import Cell, Grid, Num, Style
from logreg.report.topics import phrases
from logreg.wording import quoted

MOST_UNADJUSTED = 60
UNADJUSTED = ("Unadjusted", "Unadjusted low", "Unadjusted high")
HEADINGS = (
    *("Predictor", "Level", "Where", "Estimate", "95% low", "95% high", "p-value"),
    *("Events", "Rows", *UNADJUSTED),
)
Record = Mapping[str, Any]


def _figures(analysis: Analysis, row: Record) -> list[Cell]:
    """An odds ratio and its interval, all with the decimals that the interval needs."""
    figures = np.array([row["estimate"], row["ci_low"], row["ci_high"]])
    if np.isnan(row["estimate"]):
        return ["cannot be estimated", "", ""]
    if not analysis.classes:
        return [Num(figure, "number4") for figure in figures]
    ratios = np.exp(figures.clip(-700, 700))
    width = ratios[2] - ratios[1]
    style: Style = "ratio"
    if 0.5 < ratios[0] < 2 and width < 0.2:
        style = "fixed3" if width > 0.01 else "fixed4" if width > 0.001 else "fixed7"
    return [Num(ratio, style) for ratio in ratios]


def _of_class(analysis: Analysis, table: pd.DataFrame, line: int) -> list[Record]:
    rows = table[table["class"] == analysis.classes[line]] if analysis.classes else table
    return rows.fillna({"given": ""}).to_dict("records")


def _rows(
    analysis: Analysis, name: str, adjusted: list[Record], line: int
) -> Iterator[dict[str, Cell]]:
    """A predictor's rows, by heading. Under an interaction, the unadjusted ones stand apart."""
    levelled, counts = has_levels(analysis.cases.variables[name]), {}
    if levelled and analysis.classes:
        bins = analysis.observed(name)
        counts = {
            level: {"Events": Num(round(rows * share), "count"), "Rows": Num(rows, "count")}
            for level, rows, share in zip(bins.x, bins.rows, bins.means[line], strict=True)
        }

    def change(row: Record) -> str:
        return row["level"] if levelled and row["level"] in counts else phrases.compared(row)

    rows: dict[tuple[str, str], dict[str, Cell]] = {}
    if counts:
        rows[adjusted[0]["reference"], ""] = {"Estimate": "reference"}
    if analysis.classes and name in analysis.fitted.ranked[:MOST_UNADJUSTED]:
        for row in _of_class(analysis, analysis.unadjusted(name), line):
            rows[change(row), ""] = dict(zip(UNADJUSTED, _figures(analysis, row), strict=True))
    for row in adjusted:
        cells = rows.setdefault((change(row), row["given"]), {})
        cells |= zip(("Estimate", "95% low", "95% high"), _figures(analysis, row), strict=True)
        if pd.notna(row["p_value"]):
            cells["p-value"] = Num(row["p_value"], "p")
    for (level, given), cells in rows.items():
        tally = {} if given else counts.get(level, {})
        yield {"Predictor": name, "Level": level, "Where": given, **cells, **tally}


def _bend_tests(analysis: Analysis) -> Iterator[str]:
    for name in (name for name in analysis.predictors if name in analysis.settings.splines):
        if (bend := analysis.bend_test(name)) and (overall := analysis.column_test(name)):
            yield (
                f"{quoted(name)} bends, so some values are compared with its median: overall "
                f"{phrases.p_equals(overall.p_value)}; for the bend against a straight line, "
                f"{phrases.p_equals(bend.p_value)}."
            )


def grid(analysis: Analysis, line: int) -> Grid:
    by_name = groupby(_of_class(analysis, analysis.contrasts(), line), itemgetter("column"))
    rows = [row for name, adjusted in by_name for row in _rows(analysis, name, [*adjusted], line)]
    header = [heading for heading in HEADINGS if any(row.get(heading) for row in rows)]
    cells = [[row.get(heading, "") for heading in header] for row in rows]
    notes = list(_bend_tests(analysis))
    if "Where" in header:
        notes.append("A predictor in an interaction has a figure for each value of the other.")
    title, estimate = f"Differences in {analysis.settings.outcome}", "Difference"
    if analysis.classes:
        title = f"Odds ratios of {phrases.event(analysis, line)} rather than {analysis.classes[0]}"
        estimate = "Odds ratio"
    return Grid(title, [estimate if x == "Estimate" else x for x in header], cells, " ".join(notes))
