"""Words that several topics use for the same thing."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.effects import Effect
from logreg.analysis.scores import Estimate
from logreg.report.blocks import Num, Style
from logreg.wording import p_value, quoted, value

MEASURES: dict[str, tuple[str, Style]] = {
    "accuracy": ("Accuracy", "percent1"),
    "auc": ("AUC", "fixed3"),
    "brier": ("Brier score", "fixed3"),
    "mse": ("MSE", "number"),
    "rmse": ("RMSE", "number"),
    "mae": ("MAE", "number"),
    "r2": ("R²", "fixed3"),
    "log_loss": ("Log loss", "fixed3"),
}
DIAMONDS = "Diamonds are what was observed, with nothing held equal, so they can differ."


def being(outcome: str, label: str) -> str:
    """ "survived = yes", but never "Death = Death"."""
    return label if label.casefold() == outcome.casefold() else f"{outcome} = {label}"


def event(analysis: Analysis, line: int) -> str:
    """The class at `line`; for a numeric outcome, its name."""
    outcome = analysis.settings.outcome
    return being(outcome, analysis.classes[line]) if analysis.classes else outcome


def chance(analysis: Analysis, line: int) -> str:
    return f"the chance of {quoted(event(analysis, line))}"


def predicted(analysis: Analysis, line: int) -> str:
    """An axis title for what the model predicts."""
    return f"Chance of {event(analysis, line)}" if analysis.classes else event(analysis, line)


def lines(analysis: Analysis) -> range:
    """The positions in `classes` that are worth showing; just 0 for a numeric outcome."""
    return range(analysis.task == "binary", max(len(analysis.classes), 1))


def setting(amount: str | float | None) -> str:
    return quoted(amount) if isinstance(amount, str) else value(amount or 0.0)


def move(effect: Effect) -> str:
    """The change that an effect is about, in few words."""
    if effect.step is not None:
        return f"{value(effect.step)} more"
    return " vs ".join(x if isinstance(x, str) else setting(x) for x in (effect.end, effect.start))


def is_linked(analysis: Analysis, name: str) -> bool:
    """Whether a predictor, with all of its terms, is clearly linked with the outcome."""
    test = analysis.column_test(name)
    return test is not None and test.p_value < 0.05


def compared(row: Mapping[str, Any]) -> str:
    """A row of `Analysis.contrasts`, in few words."""
    if pd.isna(row["level"]):
        return f"per {value(row['step'])} more"
    return f"{row['level']} vs {row['reference']}"


def p_equals(p: float) -> str:
    return f"p {p_value(p)}" if p < 0.001 else f"p = {p_value(p)}"


def score(estimate: Estimate) -> tuple[Num, str]:
    """An AUC or R² and its interval, with a third decimal where two would hide something."""
    style: Style = (
        "fixed3" if estimate.value > 0.99 or estimate.high - estimate.low < 0.02 else "fixed2"
    )
    value, low, high = (Num(amount, style) for amount in estimate)
    return value, f"{low} to {high}"
