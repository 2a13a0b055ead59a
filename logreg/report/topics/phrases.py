"""Words that several topics use for the same thing."""

from logreg.analysis import Analysis
from logreg.analysis.effects import Effect
from logreg.analysis.scores import Estimate
from logreg.design.variables import Number
from logreg.report.blocks import Num, Style
from logreg.wording import quoted, value

MEASURES: dict[str, tuple[str, Style]] = {
    "accuracy": ("Accuracy", "percent"),
    "auc": ("AUC", "fixed3"),
    "brier": ("Brier score", "number"),
    "mse": ("MSE", "number"),
    "rmse": ("RMSE", "number"),
    "mae": ("MAE", "number"),
    "r2": ("R²", "fixed3"),
    "log_loss": ("Log loss", "number"),
}


def event(analysis: Analysis, line: int) -> str:
    """ "survived = yes"; for a numeric outcome, its name."""
    outcome = analysis.settings.outcome
    return f"{outcome} = {analysis.classes[line]}" if analysis.classes else outcome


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
    if isinstance(effect.end, str):
        return f"{effect.end} vs {effect.start}"
    return f"{setting(effect.start)} to {setting(effect.end)}"


def step_of(analysis: Analysis, column: str) -> float:
    variable = analysis.cases.variables.get(column)
    return variable.step if isinstance(variable, Number) else 1.0


def interval(estimate: Estimate, style: Style) -> str:
    return f"{Num(estimate.low, style)} to {Num(estimate.high, style)}"
