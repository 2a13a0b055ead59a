"""What `logreg fit` prints of an analysis."""

import pandas as pd

from logreg.analysis import Analysis
from logreg.cli.terminal import print_table
from logreg.design.variables import Number
from logreg.wording import counted, quoted


def what_was_fitted(analysis: Analysis) -> str:
    subject = quoted(analysis.settings.outcome)
    if analysis.event is not None:
        subject = f"the log-odds that {subject} is {quoted(analysis.event)}"
    elif analysis.classes:
        subject = f"the log-odds of each class of {subject} against {quoted(analysis.classes[0])}"
    how = {
        "mle": "maximum likelihood",
        "firth": "Firth's method",
        "ols": "least squares",
        "penalized": f"an L2 penalty of {analysis.l2:g}",
    }[analysis.method]
    rows = f"{analysis.rows_used:,} of {counted(len(analysis.table), 'row')}"
    return f"Fitted {subject}, using {how} and {rows}."


def print_estimates(analysis: Analysis) -> None:
    """The coefficients, and below them the odds ratios that are not those of one coefficient."""
    table, ratios = analysis.coefficients, analysis.odds_ratios
    names = ["class"] * (analysis.task == "multiclass") + ["column", "level"]
    if not analysis.classes:
        _print(table, names)
        return
    apart = {*ratios["column"][ratios["given"].notna()], *analysis.settings.splines}
    for name, variable in analysis.cases.variables.items():
        if (
            isinstance(variable, Number)
            and variable.two_valued
            and variable.high - variable.low != 1
        ):
            apart.add(name)  # No two rows are one unit apart.
    plain = table["column"].isin(set(analysis.predictors) - apart)
    _print(table.assign(odds_ratio=table["odds_ratio"].where(plain)), names)
    if len(rest := ratios[ratios["column"].isin(apart)]):
        print()
        _print(rest, [*names, "reference", "given"])


def _print(table: pd.DataFrame, names: list[str]) -> None:
    figures = table.select_dtypes("number").dropna(axis="columns", how="all")
    shown = figures.map(lambda x: "-" if pd.isna(x) else f"{x:.6g}")
    cells = table[names].fillna("").join(shown)
    print_table([list(cells), *cells.to_numpy().tolist()], len(names))
