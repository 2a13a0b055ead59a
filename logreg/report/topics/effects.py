"""What goes with the outcome: a sentence, an odds ratio and a curve for each predictor."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.effects import Effect
from logreg.charts import effects as charts
from logreg.charts.theme import LABEL_WIDTH
from logreg.design.terms import INTERCEPT
from logreg.report.blocks import Block, Chart, Text
from logreg.report.topics import phrases
from logreg.wording import counted, fixed, listed, named, number, quoted, value

MOST_LEVELS = 3
MOST_IN_FOREST = 25


def _amounts(analysis: Analysis, amounts: Sequence[float]) -> list[str]:
    """Percentage points, or the outcome's units, with the digits that the interval supports."""
    scaled = np.array(amounts) * (100 if analysis.classes else 1)
    width = max(np.ptp(scaled), 1e-4 * np.abs(scaled).max(), 1e-300)
    nearest = max(np.abs(scaled).min(), width / 50)
    decimals = int(max(0, np.ceil(np.log10(4 / width)), np.ceil(np.log10(0.5 / nearest))))
    return [fixed(x, decimals) if decimals <= 6 else number(x) for x in scaled]


def _size(analysis: Analysis, effect: Effect, line: int) -> str:
    """Such as "49 points higher (43 to 54)", or the range that the data leave open."""
    estimate, low, high = effect.estimate[line], effect.low[line], effect.high[line]
    unit = " points" if analysis.classes else ""
    if not effect.is_clear(line):
        down, up = (text.lstrip("−") for text in _amounts(analysis, (low, high)))
        return f"anywhere from {down}{unit} lower to {up} higher"
    size, near, far = _amounts(analysis, (abs(estimate), *sorted((abs(low), abs(high)))))
    return (
        f"{size}{unit.rstrip('s') if size == '1' else unit} "
        f"{'higher' if estimate > 0 else 'lower'} ({near} to {far})"
    )


def _change(effect: Effect) -> str:
    if effect.step is not None:
        return f"for each {value(effect.step)} more"
    start, end = phrases.setting(effect.start), phrases.setting(effect.end)
    return (
        f"for {end} than for {start}"
        if isinstance(effect.end, str)
        else f"at {end} than at {start}"
    )


def _subject(analysis: Analysis, line: int) -> str:
    return phrases.chance(analysis, line) if analysis.classes else quoted(analysis.settings.outcome)


def _clause(analysis: Analysis, effect: Effect) -> str:
    """Of several classes, the one that gains most and the one that loses most."""
    lines = phrases.lines(analysis)
    clear = sorted(
        (line for line in lines if effect.is_clear(line)), key=lambda at: -effect.estimate[at]
    )
    if not clear:
        widest = max(lines, key=lambda line: effect.high[line] - effect.low[line])
        return (
            f"the data cannot tell which way it goes: {_subject(analysis, widest)} could be "
            f"{_size(analysis, effect, widest)} {_change(effect)}"
        )
    if len(lines) == 1:
        size, _, spread = _size(analysis, effect, clear[0]).partition(" (")
        return f"{_subject(analysis, clear[0])} is {size} {_change(effect)} ({spread}"
    ends = dict.fromkeys([clear[0], clear[-1]])
    sizes = [
        f"{quoted(analysis.classes[line])} is {_size(analysis, effect, line)}" for line in ends
    ]
    return f"{_change(effect)}, the chance of " + " and that of ".join(sizes)


def _sentence(analysis: Analysis, effects: list[Effect]) -> str:
    lines, shown, rest = phrases.lines(analysis), effects, ""
    if isinstance(effects[0].end, str):  # Levels: the largest clear differences first.
        effects = sorted(effects, key=lambda effect: -np.abs(effect.estimate).max())
        clear = [effect for effect in effects if any(map(effect.is_clear, lines))]
        shown = clear[:MOST_LEVELS] or effects[:1]
        unclear = [str(own.end) for own in effects if own not in clear and own not in shown]
        if len(clear) > len(shown):
            rest = f" Its curve shows the other {counted(len(effects) - len(shown), 'level')}."
        elif unclear:
            rest = f" For {named(unclear, 4)}, the data cannot tell{'' if clear else ' either'}."
    clauses = [_clause(analysis, effect) for effect in shown]
    if len(lines) == 1:
        subject = _subject(analysis, lines[0])
        clauses[1:] = [clause.replace(subject, "it", 1) for clause in clauses[1:]]
    return " ".join(f"{clause[0].upper()}{clause[1:]}." for clause in clauses) + rest


def _interaction(analysis: Analysis, name: str, other: str) -> Text:
    """The largest effect of one column, at each of a few values of the other."""
    effects, lines = analysis.effects.within(name, other), phrases.lines(analysis)
    largest = max(analysis.effects.of(name), key=lambda own: np.abs(own.estimate).max())
    line = max(lines, key=lambda at: abs(largest.estimate[at]))
    parts = [
        f"{_size(analysis, own, line)} where {quoted(other)} is {phrases.setting(own.given[1])}"
        for own in effects
        if own.given and own.end == largest.end
    ]
    text = (
        f"Comparing {quoted(name)} ({phrases.move(largest)}), {_subject(analysis, line)} is "
        f"{listed(parts)}."
    )
    return Text(text, f"{name} × {other}")


def sentences(analysis: Analysis, names: Sequence[str]) -> list[Block]:
    """One for each of these predictors, and for each interaction that starts with one."""
    doubts = {own.columns[0]: own for own in analysis.findings if own.kind == "maybe_category"}
    pairs = [term.columns for term in analysis.fitted.encoding.terms if len(term.columns) > 1]
    blocks: list[Block] = []
    for name in names:
        text = _sentence(analysis, analysis.effects.of(name))
        if doubt := doubts.get(name):
            text += " (Read as a quantity, though its values could be codes.)"
        blocks.append(Text(text, name, remedies=doubt.remedies if doubt else ()))
        blocks += [_interaction(analysis, *pair) for pair in pairs if pair[0] == name]
    unit = "Points are percentage points, and b" if analysis.classes else "B"
    rough = "approximate " if not analysis.fitted.has_p_values else ""
    guide = (
        f"Strongest first, other things equal, averaged over the rows. {unit}rackets "
        f"hold {rough}95% "
        "intervals. These things go together; that does not show that one causes the other."
    )
    return [*blocks, Text(guide, aside=True)]


def forest(analysis: Analysis, line: int) -> list[Block]:
    """With several classes, of the class at `line` against the baseline."""
    table = analysis.coefficients
    if analysis.classes:
        table = table[table["class"] == analysis.classes[line]]
    left_out = {INTERCEPT.column, *analysis.settings.splines}
    place = {name: at for at, name in enumerate(analysis.fitted.ranked)}
    table = table[~table["column"].isin(left_out)]
    table = table.sort_values(
        "column", key=lambda names: names.map(lambda x: place.get(x, len(place))), kind="stable"
    )
    shown = table.head(MOST_IN_FOREST)
    if shown.empty:
        return []
    names, steps = [], []
    for column, level in zip(shown["column"], shown["level"], strict=True):
        steps.append(phrases.step_of(analysis, column) if pd.isna(level) else 1.0)
        reference = getattr(analysis.cases.variables.get(column), "reference", None)
        if pd.isna(level):
            level = f"{value(steps[-1])} more"
        elif reference and len(level + reference) <= LABEL_WIDTH - 4:
            level += f" vs {reference}"
        names.append(
            f"{column}:" + (" " if len(column + level) <= LABEL_WIDTH - 2 else "\n") + level
        )
    values = shown[["estimate", "ci_low", "ci_high"]].to_numpy().T * steps
    caption = (
        "Lines are 95% intervals; a hollow dot's interval reaches both sides of the dashed line."
    )
    if analysis.settings.splines:
        caption += " A number that bends has no single figure: see its curve."
    if analysis.settings.interactions:
        caption += (
            " A column in an interaction is shown with the other at its reference level or 0."
        )
    if len(table) > len(shown):
        caption += f" The table has the other {counted(len(table) - len(shown), 'coefficient')}."
    if not analysis.classes:
        figure = charts.forest(
            names, values, f"Change in {analysis.settings.outcome}", ratios=False
        )
        return [Chart(figure, caption, "Coefficients")]
    versus = f"{phrases.event(analysis, line)} rather than {analysis.classes[0]}"
    figure = charts.forest(names, np.exp(values.clip(-600, 600)), "Odds ratio", ratios=True)
    lead = (
        "An odds ratio says how many times larger the odds are than at the reference level, or "
        "after that much more: right of 1 is more likely, left of it less."
    )
    return [Chart(figure, f"{lead} {caption}", f"Odds of {versus}")]


def curve(analysis: Analysis, name: str, line: int) -> list[Block]:
    title, fitted = phrases.predicted(analysis, line), analysis.effects.curve(name)
    figure = charts.curve(
        name, fitted, analysis.observed(name), line, title, bool(analysis.classes)
    )
    caption = (
        f"The model's average prediction if every row had that value of {quoted(name)}, "
        "with its 95% "
        "interval. Diamonds are what was observed, with nothing held equal, so they can differ."
    )
    return [Chart(figure, caption, name)]
