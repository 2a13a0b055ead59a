"""What a model says of one case. It needs the model only, and no training data."""

from collections.abc import Mapping

import numpy as np

from logreg.analysis.model import Explanation, Model
from logreg.analysis.scores import decide
from logreg.charts.case import pushes
from logreg.design.variables import MISSING, Number
from logreg.report.blocks import Block, Chart, Figure, Figures, Grid, Notice, Num, Style, Text
from logreg.report.topics.phrases import being
from logreg.wording import counted, listed, named, number, percent, quoted, value

Case = Mapping[str, str | float]

MOST_PUSHES = 10


def lines(model: Model) -> range:
    """The classes worth showing: of two, the event says it all."""
    return range(len(model.classes) == 2, max(len(model.classes), 1))


def predicted(model: Model, line: int) -> str:
    outcome = model.outcome.column
    if model.classes:
        return f"Chance of {being(outcome, model.classes[line])}"
    return f"Predicted {outcome}"


def allowed(variable: Number) -> str:
    """A hint beside a number's field."""
    seen = f"Seen from {value(variable.low)} to {value(variable.high)}"
    return seen + ("" if variable.fill is None else "; leave empty if unknown")


def choices(variable: Number) -> dict[str, float]:
    """What a number with two values can be, by the text to show."""
    ends = (variable.low, variable.high)
    spell = repr if value(variable.low) == value(variable.high) else value
    unknown = {} if variable.fill is None else {"Unknown": np.nan}
    return {spell(end): end for end in ends} | unknown


def decision(model: Model, line: int) -> str:
    label = quoted(model.classes[line])
    if len(model.classes) > 2:
        return f"Predicted: {label}, the likeliest of the {len(model.classes)} classes."
    return (
        f"Predicted: {label}, as the chance {'reaches' if line else 'is below'} "
        f"the threshold of {percent(model.settings.threshold)}."
    )


def interval_note(model: Model) -> str:
    rough = ", roughly," if model.method == "penalized" or model.settings.missing == "fill" else ""
    start = f"The 95% interval shows{rough} how well the data pin down"
    if model.classes:
        return f"{start} the chance for cases like this."
    return f"{start} the average of cases like this. A single case can lie much further out."


def about(model: Model) -> str:
    """What the model predicts, and from what."""
    outcome = quoted(model.outcome.column)
    if len(model.classes) == 2:
        outcome = f"whether {outcome} is {quoted(model.classes[1])}"
    kept = [f"{name} {rule}" for name, rule in model.settings.keep.items()]
    return (
        f"It predicts {outcome} from {named(model.variables, 4)}, and learned from "
        f"{counted(model.rows_used, 'row')}{' where ' + listed(kept) if kept else ''}."
    )


def answer(model: Model, case: Case) -> list[Block]:
    if lacking := _lacking(model, case):
        return [Notice("note", f"Enter a number for {named(lacking)}.")]
    found = model.explain(case)
    blocks = _estimates(model, found)
    if model.classes:
        decided = decide(found.estimate[:, None], model.settings.threshold)[0]
        blocks.append(Text(decision(model, int(decided))))
    if outside := [name for name in found.outside if not np.isnan(float(case[name]))]:
        text = f"Outside the range that the model learned from, so take care: {named(outside)}."
        blocks.append(Notice("warning", text))
    return blocks


def reasons(model: Model, case: Case) -> list[Block]:
    """Of several classes, for the likeliest."""
    if _lacking(model, case):
        return []
    found = model.explain(case)
    line = max(lines(model), key=lambda at: found.estimate[at])
    return [_pushes(model, case, found, line), Text(interval_note(model), aside=True)]


def _lacking(model: Model, case: Case) -> list[str]:
    def is_usable(variable: Number, amount: float) -> bool:
        if np.isnan(amount):
            return variable.fill is not None
        return abs(amount - variable.centre) <= 1e30 * variable.scale

    return [
        name
        for name, own in model.variables.items()
        if isinstance(own, Number) and not is_usable(own, float(case[name]))
    ]


def _estimates(model: Model, found: Explanation) -> list[Block]:
    style: Style = "percent" if model.classes else "number4"
    rows = [
        (
            model.classes[line] if model.classes else "",
            Num(found.estimate[line], style),
            f"{Num(found.low[line], style)} to {Num(found.high[line], style)}",
        )
        for line in sorted(lines(model), key=lambda at: -found.estimate[at])
    ]
    if len(rows) > 1:
        return [Grid("Each class", [model.outcome.column, "Chance", "95% interval"], rows)]
    _, estimate, interval = rows[0]
    label = predicted(model, lines(model)[0])
    return [Figures([Figure(label, estimate, f"95% interval: {interval}")])]


def _pushes(model: Model, case: Case, found: Explanation, line: int) -> Block:
    moved = [name for name, own in model.variables.items() if case[name] != own.typical]
    if not moved:
        return Text("Every value is the typical one. Change one to see which way it pushes.")
    shown = sorted(moved, key=lambda name: -abs(found.pushes[name][line]))[:MOST_PUSHES]
    amounts = np.array([found.pushes[name][line] for name in shown])
    typical = (percent if model.classes else number)(float(found.typical[line]))
    caption = (
        "Each bar is what that value adds or takes away, against the typical value in its place, "
        f"so the bars need not add up. A case that is typical throughout gets {typical}."
    )
    if len(moved) > len(shown):
        caption += (
            f" Not shown: {counted(len(moved) - len(shown), 'smaller push', 'smaller pushes')}."
        )
    figure = pushes(
        [f"{name}: {_spelled(case[name])}" for name in shown],
        amounts * (100 if model.classes else 1),
        "Percentage points" if model.classes else f"Change in {model.outcome.column}",
        bool(model.classes),
    )
    subject = f"the chance of {quoted(model.classes[line])}" if model.classes else "it"
    return Chart(figure, caption, f"What pushes {subject} up and down")


def _spelled(given: str | float) -> str:
    return given if isinstance(given, str) else MISSING if np.isnan(given) else value(given)
