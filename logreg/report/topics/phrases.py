"""Words that several topics use for the same thing.

An `output` is the index of one of the model's predictions: a class, or 0 for a numeric outcome.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.effects import Effect
from logreg.analysis.scores import Estimate
from logreg.design.labels import (
    by_voice,
    column_with_unit,
    difference,
    level_name,
    quoted_level,
)
from logreg.design.terms import Bend
from logreg.design.variables import MISSING, Category, Variable
from logreg.messages import (
    Label,
    Voice,
    amount,
    column,
    joined,
    level,
    say,
    say_count,
    spoken,
)
from logreg.report.blocks import Num, Style
from logreg.report.glossary import term
from logreg.report.topics.coefficient_names import per_step
from logreg.tables import YES_WORDS, fold_label
from logreg.wording import listed, number, p_value, quoted, value

MEASURES: dict[str, tuple[str, Style]] = {
    "accuracy": (term("accuracy"), "percent1"),
    "concordance": (term("concordance"), "fixed3"),
    "auc": (term("auc"), "fixed3"),
    "brier": (term("brier"), "fixed3"),
    "mse": (term("mse"), "number"),
    "rmse": (term("rmse"), "number"),
    "mae": (term("mae"), "number"),
    "r2": (term("r2"), "fixed3"),
    "log_loss": (term("log_loss"), "fixed3"),
}
DIAMONDS = say("Diamonds are what was observed, with nothing held equal, so they can differ.")
LOW, HIGH = say("95% low"), say("95% high")
_WHETHER = re.compile(
    "是否|有无"
)  # Chinese asks with no question mark: 是否复发, "relapse or not".


def equals(name: str, shown: str) -> str:
    return say("{column} = {value}", column=column(name), value=shown)


def being(outcome: str, code: str) -> str:
    """As "survived = yes", but never "Death = Death"; and an answer comes before its question."""
    shown = level_name(outcome, code)

    def choose(voice: Voice) -> str:
        name = spoken(column(outcome), voice)
        if spoken(shown, voice).casefold() == name.casefold():
            return shown
        if name.endswith(("?", "？")):
            return say("{answer} ({question})", answer=shown, question=name)
        if not _is_yes(shown, voice):
            return equals(outcome, shown)
        if statement := _WHETHER.search(name) and _WHETHER.sub("", name):
            return statement
        return say("{column} = {implied_yes}", column=name, implied_yes=shown)

    return by_voice(choose)


def class_name(analysis: Analysis, output: int) -> str:
    return level_name(analysis.settings.outcome, analysis.classes[output])


def class_names(outcome: str, classes: Sequence[str]) -> list[str]:
    return [level_name(outcome, code) for code in classes]


def event(analysis: Analysis, output: int) -> str:
    """The outcome with one of its classes; a numeric outcome alone."""
    outcome = analysis.settings.outcome
    return being(outcome, analysis.classes[output]) if analysis.classes else column(outcome)


def _is_yes(shown: str, voice: Voice) -> bool:
    return fold_label(spoken(shown, voice)) in YES_WORDS


def goes_without_saying(name: str, shown: str, voice: Voice) -> bool:
    """Whether a column's name alone can stand for this value of it: a yes, but to no question."""
    text = spoken(column(name), voice)
    return _is_yes(shown, voice) and not (text.endswith(("?", "？")) or _WHETHER.search(text))


def quoted_event(analysis: Analysis, output: int) -> str:
    """For a sentence: “churn” for “churn = yes”."""
    outcome, shown = analysis.settings.outcome, class_name(analysis, output)

    def choose(voice: Voice) -> str:
        is_bare = analysis.event is not None and goes_without_saying(outcome, shown, voice)
        return quoted(column(outcome) if is_bare else event(analysis, output))

    return by_voice(choose)


def chance(analysis: Analysis, output: int) -> str:
    return say("the chance of {event}", event=quoted_event(analysis, output))


def predicted(analysis: Analysis, output: int) -> str:
    """An axis title for what the model predicts."""
    if analysis.classes:
        return say("Chance of {event}", event=event(analysis, output))
    return column_with_unit(analysis.settings.outcome)


def odds(analysis: Analysis, output: int | None) -> str:
    """What a set of odds ratios is about. `output` is one of `Analysis.compared`."""
    if output is None:
        return say("a higher {outcome}", outcome=column(analysis.settings.outcome))
    one, other = event(analysis, output), class_name(analysis, 0)

    def choose(voice: Voice) -> str:
        if analysis.event is not None and _is_yes(class_name(analysis, output), voice):
            return say("{event} rather than {implied_no}", event=one, implied_no=other)
        return say("{event} rather than {baseline}", event=one, baseline=other)

    return by_voice(choose)


def of_class(analysis: Analysis, table: pd.DataFrame, output: int | None) -> list[dict[str, Any]]:
    """The rows of a table of coefficients or contrasts for one of `Analysis.compared`."""
    rows = table if output is None else table[table["class"] == analysis.classes[output]]
    return rows.to_dict("records")


def outputs(analysis: Analysis) -> range:
    return worth_showing(analysis.classes)


def worth_showing(classes: Sequence[str]) -> range:
    """Of two classes, the event says it all."""
    return range(1, 2) if len(classes) == 2 else range(max(len(classes), 1))


def if_named(name: str, code: str, named: str, unnamed: str) -> str:
    """One wording for a number that is a code with a name, and another for a plain amount."""
    return by_voice(
        lambda voice: named if code in voice.labels.get(name, Label()).codes else unnamed
    )


def number_in(name: str, figure: str) -> str:
    """A number in a column: by its code's name, or else with its unit."""
    return if_named(name, figure, level(name, figure), amount(name, figure))


def value_of(variable: Variable, text: str) -> str:
    """A level, or a number that has been spelled."""
    if isinstance(variable, Category) or text == MISSING:
        return level_name(variable.column, text)
    return number_in(variable.column, text)


def setting(name: str, held: str | float | None) -> str:
    """A column's value in a sentence, where words are quoted and numbers are not."""
    if isinstance(held, str):
        return quoted_level(name, held)
    figure = value(held or 0.0)
    return if_named(name, figure, quoted_level(name, figure), amount(name, figure))


def _versus(one: str, other: str) -> str:
    return say("{level} vs {reference}", level=one, reference=other)


def move(effect: Effect) -> str:
    """The change that an effect is about, in few words."""
    name = effect.column
    if effect.step is not None:
        return say("{step} more", step=difference(name, number(effect.step, 4)))
    return _versus(
        *(
            level_name(name, x) if isinstance(x, str) else number_in(name, value(x or 0.0))
            for x in (effect.end, effect.start)
        )
    )


def compared(analysis: Analysis, row: Mapping[str, Any]) -> str:
    """A row of `Analysis.contrasts`, in few words."""
    if pd.isna(row["level"]):
        return per_step(analysis, row["column"], row["step"])
    variable = analysis.cases.variables[row["column"]]
    return _versus(value_of(variable, row["level"]), value_of(variable, row["reference"]))


def given(analysis: Analysis, row: Mapping[str, Any]) -> str:
    """Where a row of `Analysis.contrasts` holds the columns that its predictor interacts with."""
    variables = analysis.cases.variables
    held = [equals(name, value_of(variables[name], text)) for name, text in row["held"]]
    return joined(say(", "), held) if held else ""


def with_value(name: str, shown: str) -> str:
    return say("{column}: {value}", column=name, value=shown)


def p_equals(p: float) -> str:
    return say("p {bound}", bound=p_value(p)) if p < 0.001 else say("p = {p}", p=p_value(p))


def span(low: Num, high: Num) -> str:
    return say("{low} to {high}", low=str(low), high=str(high))


def score(estimate: Estimate) -> tuple[Num, str]:
    """An AUC or R² and its interval, with a third decimal where two would hide something."""
    style: Style = (
        "fixed3" if estimate.value > 0.99 or estimate.high - estimate.low < 0.02 else "fixed2"
    )
    middle, low, high = (Num(figure, style) for figure in estimate)
    return middle, span(low, high)


def area(estimate: Estimate) -> str:
    """An AUC, as a plot states it."""
    shown, limits = score(estimate)
    return say("AUC {value} (95% CI {interval})", value=str(shown), interval=limits)


def row_count(count: float) -> str:
    return say_count("{count} {row}", "{count} {rows}", count)


def strength(analysis: Analysis) -> str:
    """Of the model's L2 penalty."""
    if analysis.is_tuned:
        return say("λ = {l2}, chosen by cross-validation", l2=number(analysis.l2))
    return say("λ = {l2}", l2=number(analysis.l2))


def knots(bend: Bend) -> str:
    variable = bend.variable
    places = [variable.centre + variable.scale * x for x in bend.knots]
    return amounts(variable.column, [x * (abs(x) > 1e-9 * variable.scale) for x in places])


def amounts(name: str, figures: Sequence[float]) -> str:
    return listed((amount(name, value(figure)) for figure in figures), 12)
