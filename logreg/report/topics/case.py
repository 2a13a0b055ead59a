"""What a model says of one case. It needs the model only, and no training data."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from logreg.analysis.model import Explanation, Model
from logreg.charts.case import pushes
from logreg.design.cases import TRIAL
from logreg.design.computed import described
from logreg.design.labels import (
    column_with_unit,
)
from logreg.design.replay import TOO_FAR
from logreg.design.terms import Gap
from logreg.design.variables import MISSING, Category, Number, Variable
from logreg.messages import amount, column, level, paragraph, say, say_count
from logreg.report.blocks import Block, Cell, Chart, Figure, Figures, Grid, Notice, Num, Style, Text
from logreg.report.glossary import term
from logreg.report.topics import phrases
from logreg.wording import (
    listed,
    named_columns,
    number,
    percent,
    quoted,
    quoted_column,
    value,
)

Case = Mapping[str, str | float]

MOST_PUSHES = 10


def outputs(model: Model) -> range:
    return phrases.worth_showing(model.classes)


def class_names(model: Model) -> list[str]:
    return phrases.class_names(model.outcome.column, model.classes)


def is_ordered(model: Model) -> bool:
    return model.estimates.family.name == "ordinal"


def event(model: Model, output: int) -> str:
    outcome = model.outcome.column
    if model.settings.trials and model.classes[output] == TRIAL[1]:
        return say("{outcome} in one trial", outcome=column(outcome))
    return phrases.being(outcome, model.classes[output])


def predicted(model: Model, output: int) -> str:
    if model.classes:
        return say("Chance of {event}", event=event(model, output))
    return say("Predicted {outcome}", outcome=column_with_unit(model.outcome.column))


def definition(variable: Variable) -> str:
    """How a computed predictor is made; empty for any other."""
    return paragraph(*map(described, variable.recipe.steps)) if variable.recipe else ""


def allowed(variable: Number) -> str:
    """A hint beside a number's field."""
    ends = {"low": value(variable.low), "high": amount(variable.column, value(variable.high))}
    if variable.fill is None:
        return say("Seen from {low} to {high}", **ends)
    return say("Seen from {low} to {high}; leave empty if unknown", **ends)


def choices(variable: Number) -> list[tuple[float, str]]:
    """What a number with two values can be, each with the text to show."""
    spell = repr if value(variable.low) == value(variable.high) else value
    ends = [(end, level(variable.column, spell(end))) for end in (variable.low, variable.high)]
    return ends if variable.fill is None else [*ends, (np.nan, say("Unknown"))]


def decision(model: Model, class_index: int) -> str:
    shown, count = quoted(class_names(model)[class_index]), len(model.classes)
    if count > 2:
        return say(
            "Predicted: {level}, the likeliest of the {count} classes.", level=shown, count=count
        )
    figures = {"level": shown, "threshold": percent(model.settings.threshold)}
    if model.settings.trials:  # A row has many trials, and so no class of its own.
        if class_index == 1:
            return say("The chance reaches the threshold of {threshold}.", **figures)
        return say("The chance is below the threshold of {threshold}.", **figures)
    if class_index == 1:
        return say(
            "Predicted: {level}, as the chance reaches the threshold of {threshold}.", **figures
        )
    return say(
        "Predicted: {level}, as the chance is below the threshold of {threshold}.", **figures
    )


def interval(low: str, high: str) -> str:
    return say("95% interval: {low} to {high}", low=low, high=high)


def ask_for(columns: str) -> str:
    return say("Enter a number for {columns}.", columns=columns)


def outside_range(columns: str) -> str:
    return say(
        "Outside the range that the model learned from, so take care: {columns}.", columns=columns
    )


def _was_filled(model: Model) -> bool:
    """Whether any training value was filled in; the setting alone does not tell."""
    return any(isinstance(x, Gap) for x in model.encoding.terms) or any(
        isinstance(x, Category) and MISSING in x.levels for x in model.variables.values()
    )


def interval_note(model: Model) -> str:
    is_rough = model.method == "penalized" or (
        model.settings.missing == "fill" and _was_filled(model)
    )
    target = (
        say("the chance for cases like this")
        if model.classes
        else say("the average of cases like this")
    )
    return paragraph(
        say("The 95% interval shows, roughly, how well the data pin down {target}.", target=target)
        if is_rough
        else say("The 95% interval shows how well the data pin down {target}.", target=target),
        None if model.classes else say("A single case can lie much further out."),
        say("It allows for the survey's design.") if model.settings.survey else None,
        say("An unknown value counts as the median or the commonest level, as if it were known.")
        if model.settings.missing == "impute"
        else None,
    )


def about(model: Model) -> str:
    """What the model predicts, and from what."""
    outcome = quoted_column(model.outcome.column)
    learned = phrases.row_count(model.rows_used)
    if kept := [rule.condition(name, column) for name, rule in model.settings.keep.items()]:
        learned = say_count(
            "{count} {row} where {conditions}",
            "{count} {rows} where {conditions}",
            model.rows_used,
            conditions=listed(kept),
        )
    parts = {
        "outcome": outcome,
        "predictors": named_columns(model.variables, 4),
        "learned": learned,
    }
    if model.settings.matched:
        return say(
            "It links {outcome} with {predictors} within matched sets, and learned from {learned}.",
            **parts,
        )
    if model.settings.trials:
        return say(
            "It predicts the share of {trials} that are {outcome} from {predictors}, and learned "
            "from {learned}.",
            trials=quoted_column(model.settings.trials),
            **parts,
        )
    if len(model.classes) == 2:
        return say(
            "It predicts whether {outcome} is {level} from {predictors}, and learned from "
            "{learned}.",
            level=quoted(class_names(model)[1]),
            **parts,
        )
    return say("It predicts {outcome} from {predictors}, and learned from {learned}.", **parts)


def answer(model: Model, case: Case) -> list[Block]:
    if lacking := _lacking(model, case):
        return [Notice("note", ask_for(named_columns(lacking)))]
    found = model.explain(case)
    blocks = _estimates(model, found)
    if model.classes:
        decided = model.decide(found.estimate[:, None])[0]
        blocks.append(Text(decision(model, int(decided))))
    if outside := [name for name in found.outside if not np.isnan(float(case[name]))]:
        blocks.append(Notice("warning", outside_range(named_columns(outside))))
    return blocks


def reasons(model: Model, case: Case) -> list[Block]:
    """Of several classes, for the likeliest; of ordered ones, for the upper half."""
    if _lacking(model, case):
        return []
    found = model.explain(case)
    output = max(outputs(model), key=lambda at: found.estimate[at])
    if is_ordered(
        model
    ):  # A middle class's chance falls both ways, which would hide the direction.
        pushed = {name: _or_higher(amounts) for name, amounts in found.pushes.items()}
        found = replace(found, typical=_or_higher(found.typical), pushes=pushed)
        output = 1 + int(np.abs(found.typical[1:] - 0.5).argmin())
    return [_pushes(model, case, found, output), Text(interval_note(model), aside=True)]


def _or_higher(chances: np.ndarray) -> np.ndarray:
    return chances[::-1].cumsum()[::-1]


def _lacking(model: Model, case: Case) -> list[str]:
    def is_usable(variable: Number, entered: float) -> bool:
        if np.isnan(entered):
            return variable.fill is not None
        return abs(entered - variable.centre) <= TOO_FAR * variable.scale

    return [
        name
        for name, variable in model.variables.items()
        if isinstance(variable, Number) and not is_usable(variable, float(case[name]))
    ]


def _estimates(model: Model, found: Explanation) -> list[Block]:
    style: Style = "percent" if model.classes else "number4"
    estimate, low, high = (
        [Num(x, style) for x in figures] for figures in (found.estimate, found.low, found.high)
    )
    likeliest_first = sorted(outputs(model), key=lambda at: -found.estimate[at])
    first, *others = shown = outputs(model) if is_ordered(model) else likeliest_first
    if others:
        names = class_names(model)
        rows: list[list[Cell]] = [
            [names[at], estimate[at], phrases.span(low[at], high[at])] for at in shown
        ]
        header = [column(model.outcome.column), say("Chance"), term("interval")]
        if is_ordered(model):
            header.append(say("This or higher"))
            for row, chance in zip(rows, [1.0, *_or_higher(found.estimate)[1:]], strict=True):
                row.append(Num(chance, style))
        return [Grid(say("Each class"), header, rows)]
    note = interval(str(low[first]), str(high[first]))
    return [Figures([Figure(predicted(model, first), estimate[first], note)])]


def _pushes(model: Model, case: Case, found: Explanation, output: int) -> Block:
    variables, outcome = model.variables, model.outcome.column
    moved = [name for name, variable in variables.items() if case[name] != variable.typical]
    if not moved:
        return Text(say("Every value is the typical one. Change one to see which way it pushes."))
    shown = sorted(moved, key=lambda name: -abs(found.pushes[name][output]))[:MOST_PUSHES]
    amounts = np.array([found.pushes[name][output] for name in shown])
    names = [phrases.with_value(column(x), _spelled(variables[x], case[x])) for x in shown]
    if model.classes:
        typical = percent(float(found.typical[output]))
        figure = pushes(names, 100 * amounts, say("Percentage points"), in_points=True)
        shown_level = quoted(
            column(outcome) if model.settings.trials else class_names(model)[output]
        )
        title = say("What pushes the chance of {level} up and down", level=shown_level)
        if is_ordered(model) and output < len(model.classes) - 1:
            title = say(
                "What pushes the chance of {level} or higher up and down", level=shown_level
            )
    else:
        typical = amount(outcome, number(float(found.typical[output])))
        axis = say("Change in {outcome}", outcome=column_with_unit(outcome))
        figure, title = (
            pushes(names, amounts, axis, in_points=False),
            say("What pushes it up and down"),
        )
    guide = say(
        "Each bar is what that value adds or takes away, against the typical value in its place, "
        "so the bars need not add up. A case that is typical throughout gets {typical}.",
        typical=typical,
    )
    hidden = len(moved) - len(shown)
    more = say_count(
        "Not shown: {count} smaller push.", "Not shown: {count} smaller pushes.", hidden
    )
    return Chart(figure, paragraph(guide, more if hidden else None), title)


def _spelled(variable: Variable, given: str | float) -> str:
    text = given if isinstance(given, str) else MISSING if np.isnan(given) else value(given)
    return phrases.value_of(variable, text)
