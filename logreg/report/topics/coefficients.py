"""The model as a statistician reads it: coefficients, tests, fit and equation."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.likelihood import name_of_test
from logreg.charts.general import cost_curve
from logreg.design.terms import INTERCEPT, Bend
from logreg.design.variables import Category
from logreg.report.blocks import (
    Block,
    Cell,
    Chart,
    Code,
    Details,
    Grid,
    Heading,
    Notice,
    Num,
    Style,
    Text,
)
from logreg.report.topics import odds_ratios, phrases
from logreg.wording import counted, listed, named, number, quoted, value

STATISTICS: dict[str, tuple[str, Style]] = {
    "log_likelihood": ("Log-likelihood", "fixed2"),
    "deviance": ("Deviance", "fixed2"),
    "null_deviance": ("Deviance with no predictor", "fixed2"),
    "aic": ("AIC", "fixed1"),
    "bic": ("BIC", "fixed1"),
    "mcfadden_r2": ("McFadden's R²", "fixed3"),
    "nagelkerke_r2": ("Nagelkerke's R²", "fixed3"),
    "r2": ("R²", "fixed3"),
    "adjusted_r2": ("Adjusted R²", "fixed3"),
}

Key = tuple[str, str | None]


def method(analysis: Analysis) -> str:
    """How the coefficients were found, in a sentence."""
    if analysis.method == "penalized":
        tuned = (
            ", chosen by cross-validation"
            if analysis.fitted.procedure.tunes(analysis.fitted.objective)
            else ""
        )
        return (
            f"Fitted with an L2 penalty (λ = {number(analysis.l2)}{tuned}) on standardised "
            "numbers and "
            "every level, so units and reference levels change no prediction. Intervals are "
            "approximate, and there are no p-values."
        )
    how = {"mle": "maximum likelihood", "ols": "least squares", "firth": "Firth's method"}
    text = f"Fitted by {how[analysis.method]}"
    if analysis.fitted.filled:
        return f"{text}. Values were filled in, so intervals are approximate, with no p-values."
    source = "Student's t" if analysis.method == "ols" else "the Wald method"
    text += f", with intervals and p-values from {source}"
    if analysis.cases.groups is not None:
        text += ", robust to repeated rows of a subject"
    if (analysis.coefficients["interval"] == "profile").any():
        text += ". Separated terms have those of the profile likelihood instead"
        text += ", which ignores subjects" * (analysis.cases.groups is not None)
    return f"{text}."


def _by_key(table: pd.DataFrame, label: str | None) -> dict[Key, dict[str, Any]]:
    rows = table if label is None else table[table["class"] == label]
    return {
        (row["column"], None if pd.isna(row["level"]) else row["level"]): row
        for row in rows.to_dict("records")
    }


def _terms(analysis: Analysis, fitted: dict[Key, dict[str, Any]]) -> Iterator[tuple[Key, str]]:
    """Every term in order, with what stands in for its figures if it has none."""
    for slot in analysis.fitted.encoding.slots()[1:]:
        if slot.key in fitted:
            yield slot.key, ""
        elif not slot.is_reference:
            yield slot.key, "redundant"
        elif slot.key.column in analysis.predictors and isinstance(
            analysis.cases.variables[slot.key.column], Category
        ):
            yield slot.key, "reference"


def _label(analysis: Analysis, key: Key) -> str:
    column, level = key
    if level is not None:
        return level
    return "(straight part)" if column in analysis.settings.splines else "per 1 more"


def _terms_are_effects(analysis: Analysis) -> bool:
    settings = analysis.settings
    return not (settings.splines or settings.interactions or analysis.fitted.has_aliases)


def _coefficient_grid(analysis: Analysis) -> Grid:
    tested, several = analysis.fitted.has_p_values, analysis.task == "multiclass"
    rows: list[list[Cell]] = []
    for label in analysis.classes[1:] or (None,):
        fitted = _by_key(analysis.coefficients, label)
        for key, instead in [(INTERCEPT, ""), *_terms(analysis, fitted)]:
            figures: list[Cell] = [instead, *[""] * (3 + tested)]
            if not instead:
                figures = [
                    Num(fitted[key][name], "number4")
                    for name in ("estimate", "std_error", "ci_low", "ci_high")
                ]
                figures += [Num(fitted[key]["p_value"], "p")] * tested
            rows.append(
                [
                    *[label or ""] * several,
                    key[0],
                    "" if key == INTERCEPT else _label(analysis, key),
                    *figures,
                ]
            )
    header = [
        *["Class"] * several,
        "Predictor",
        "Level",
        "Coefficient",
        "Standard error",
        "95% low",
        "95% high",
        *["p-value"] * tested,
    ]
    caption = f"In log-odds against {phrases.event(analysis, 0)}." if analysis.classes else ""
    if not _terms_are_effects(analysis):
        caption += (
            " These are the terms of the equation. With a bend, an interaction or a redundant "
            "level, one of them alone is not a predictor's effect."
        )
    return Grid("Coefficients", header, rows, caption.strip())


def _difference_from_others(analysis: Analysis) -> list[Block]:
    """Said where the figures are, for whoever checks them against another program."""
    if analysis.fitted.fit.separated is None:
        return []
    remedy = "Firth's method" if analysis.method == "firth" else "The L2 penalty"
    text = (
        f"The outcome of some rows is settled outright by "
        f"{named(analysis.fitted.separating) or 'the predictors'} (separation), so the usual fit "
        f"has no finite answer, and those programs print arbitrary, extreme figures. {remedy} "
        "keeps them finite, and moves the other figures too."
    )
    return [Notice("note", text, "These figures differ from those of SPSS or R.")]


def table(analysis: Analysis) -> list[Block]:
    note = Text(method(analysis), aside=True)
    details = Details("Coefficients and standard errors", lambda: [_coefficient_grid(analysis)])
    if not analysis.classes:
        if _terms_are_effects(analysis):
            return [_coefficient_grid(analysis), note]
        return [odds_ratios.grid(analysis, 0), note, details]
    grids = [odds_ratios.grid(analysis, line) for line in range(1, len(analysis.classes))]
    return [
        *_difference_from_others(analysis),
        *(block for grid in grids for block in (Heading(grid.title), grid)),
        note,
        details,
    ]


def _tests(analysis: Analysis) -> list[Block]:
    if analysis.model_test is None:
        return []
    is_f = np.isfinite(analysis.fitted.residual_df)
    tests = {" × ".join(columns): test for columns, test in analysis.column_tests.items()}
    rows: list[list[Cell]] = [
        [
            name,
            Num(test.statistic / (max(test.df, 1) if is_f else 1), "fixed2"),
            Num(test.df, "count"),
            Num(test.p_value, "p"),
        ]
        for name, test in [*tests.items(), ("All predictors together", analysis.model_test)]
    ]
    caption = (
        f"Each row is a {name_of_test(analysis.fitted)} of whether the model fits clearly "
        "worse without "
        "that predictor, with all of its levels, bends and interactions."
    )
    if any(np.isnan(test.p_value) for test in tests.values()):
        caption += " A dash means that the fit without it did not settle."
    return [
        Grid(
            "Tests of each predictor",
            ["Predictor", "F" if is_f else "χ²", "df", "p-value"],
            rows,
            caption,
        )
    ]


def equation(analysis: Analysis) -> str:
    parts = []
    for label in analysis.classes[1:] or (None,):
        left = analysis.settings.outcome
        if label is not None:
            left = f"log-odds of {label} rather than {analysis.classes[0]}"
        terms = [
            f"{'−' if row['estimate'] < 0 else '+'} {number(abs(row['estimate']), 6)}"
            + (
                ""
                if (column, level) == INTERCEPT
                else f" × {column}"
                if level is None
                else f" × [{column}: {level}]"
            )
            for (column, level), row in _by_key(analysis.coefficients, label).items()
        ]
        parts.append(f"{left} =\n    " + "\n    ".join(terms))
    if analysis.task == "binary":
        parts.append("chance = 1 / (1 + exp(−log-odds))")
    elif analysis.classes:
        parts.append("chance of a class = exp(its log-odds) / (1 + the sum of exp(log-odds))")
    return "\n\n".join(parts)


def _equation_guide(analysis: Analysis) -> str:
    guide = "A level in [brackets] is 1 for a row that has it, and otherwise 0."
    for term in analysis.fitted.encoding.terms:
        if isinstance(term, Bend):
            knots = [
                value(term.variable.centre + term.variable.scale * knot) for knot in term.knots
            ]
            guide += (
                f" The bends of {quoted(term.columns[0])} are a natural cubic spline with knots "
                f"at {listed(knots)}."
            )
    return guide


def fit(analysis: Analysis) -> list[Block]:
    rows: list[list[Cell]] = [
        [STATISTICS[name][0], Num(own, STATISTICS[name][1])]
        for name, own in analysis.statistics.items()
    ]
    caption = "In sample: from the rows that the model learned from."
    return [
        *_tests(analysis),
        Grid("Fit of the model", ["Measure", "Value"], rows, caption),
        Details(
            "The equation",
            lambda: [Code(equation(analysis)), Text(_equation_guide(analysis), aside=True)],
        ),
    ]


def solving(analysis: Analysis) -> list[Block]:
    """The cost at each step of the solver."""
    solver, costs = analysis.settings.solver, analysis.cost_history
    if analysis.method == "firth" or (solver == "newton" and analysis.classes):
        name, unit = "Newton's method", "step"
    elif solver == "newton":
        return [Text("Least squares finds the answer in one step, so there is no cost curve.")]
    elif solver == "per_row" and analysis.classes:
        name, unit = "Per-row gradient descent", "pass"
    else:
        name, unit = "Batch gradient descent", "step"
    steps = counted(len(costs) - 1, unit, "passes over the rows" if unit == "pass" else None)
    caption = (
        f"{name} reached the lowest cost in {steps}. The cost is the average penalty for the "
        "model's errors."
    )
    if analysis.method == "firth" and solver != "newton":
        caption += " Descent was not used: under separation the plain cost has no lowest point."
    return [Chart(cost_curve(costs, unit.title()), caption, "Cost curve")]
