"""What goes with the outcome: a sentence, an odds ratio and a curve for each predictor."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.contrasts import partners
from logreg.analysis.effects import Effect
from logreg.charts import effects as charts
from logreg.charts.theme import LABEL_WIDTH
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
    if decimals > 6:
        return [number(x) for x in scaled]
    # An end that rounds to 0 would hide which side of it the interval stops.
    return [fixed(x, decimals) if round(x, decimals) else number(x, 1) for x in scaled]


def _size(analysis: Analysis, effect: Effect, line: int) -> str:
    """Such as "49 points higher (43 to 54)", or the range that the data leave open."""
    estimate, low, high = effect.estimate[line], effect.low[line], effect.high[line]
    if not effect.is_known:
        return "impossible to estimate"

    def with_unit(amount: str) -> str:
        return f"{amount} point{'s' * (amount != '1')}" if analysis.classes else amount

    if not effect.is_clear(line):
        down, up = (text.lstrip("−") for text in _amounts(analysis, (low, high)))
        return f"anywhere from {with_unit(down)} lower to {up} higher"
    size, near, far = _amounts(analysis, (abs(estimate), *sorted((abs(low), abs(high)))))
    return f"{with_unit(size)} {'higher' if estimate > 0 else 'lower'} ({near} to {far})"


def _preposition(effect: Effect) -> str:
    return "for" if isinstance(effect.end, str) else "at"


def _change(effect: Effect) -> str:
    if effect.step is not None:
        return f"for each {value(effect.step)} more"
    start, end = phrases.setting(effect.start), phrases.setting(effect.end)
    return f"{_preposition(effect)} {end} than {_preposition(effect)} {start}"


def _subject(analysis: Analysis, line: int) -> str:
    if analysis.task == "multiclass":
        return f"the chance of {quoted(analysis.classes[line])}"
    return phrases.chance(analysis, line) if analysis.classes else quoted(analysis.settings.outcome)


def _line(analysis: Analysis, effect: Effect) -> int:
    """Of several classes, the one that clearly moves most, or else the one that could."""
    return max(
        phrases.lines(analysis),
        key=lambda at: (
            effect.is_clear(at),
            abs(effect.estimate[at]) if effect.is_clear(at) else effect.high[at] - effect.low[at],
        ),
    )


def _statement(analysis: Analysis, effect: Effect) -> str:
    line = _line(analysis, effect)
    subject, amount = _subject(analysis, line), f"{_size(analysis, effect, line)} {_change(effect)}"
    if effect.is_clear(line):
        return f"{subject[0].upper()}{subject[1:]} is {amount}."
    if analysis.task == "binary":
        subject = "the chance"
    return f"The data cannot tell: {subject} could be {amount}."


def _against_reference(analysis: Analysis, effects: list[Effect]) -> str:
    """Several levels in one sentence, which names the reference once."""
    parts, previous = [], None
    for line, effect in sorted(((_line(analysis, x), x) for x in effects), key=lambda x: x[0]):
        subject = f"{_subject(analysis, line)} is " * (line != previous)
        end = f"{_preposition(effect)} {phrases.setting(effect.end)}"
        parts.append(f"{subject}{_size(analysis, effect, line)} {end}")
        previous = line
    return f"Compared with {phrases.setting(effects[0].start)}, {listed(parts)}."


def _levels(analysis: Analysis, effects: list[Effect]) -> str:
    """The largest clear differences first."""
    effects = sorted(effects, key=lambda effect: -np.abs(effect.estimate).max())
    clear = [effect for effect in effects if effect.is_clear(_line(analysis, effect))]
    shown = clear[:MOST_LEVELS] or effects[:1]
    text = _against_reference(analysis, shown) if shown[1:] else _statement(analysis, shown[0])
    rest = [str(effect.end) for effect in effects if effect not in shown]
    if len(clear) > len(shown):
        return f"{text} Its curve shows the other {counted(len(rest), 'level')}."
    if rest:
        return f"{text} For {named(rest, 4)}, the data cannot tell{'' if clear else ' either'}."
    return text


def _bend(analysis: Analysis, name: str, effects: list[Effect]) -> str:
    """Whether it bends, and the clear differences from the median."""
    overall, bend = analysis.column_test(name), analysis.bend_test(name)
    lead = ""
    if overall and bend and overall.p_value < 0.05:
        shape = "and it bends" if bend.p_value < 0.05 else "though a straight line might do"
        lead = f"The link is clear, {shape}. "
    if clear := [effect for effect in effects if effect.is_clear(_line(analysis, effect))]:
        return lead + _against_reference(analysis, clear)
    if lead:
        return f"{lead}Its curve shows where."
    return _statement(analysis, effects[-1])


def _sentence(analysis: Analysis, name: str) -> str:
    effects = analysis.effects.of(name)
    known = [effect for effect in effects if effect.is_known]
    if not known:
        return "Its effect cannot be estimated: no rows differ in it with all else equal."
    if isinstance(effects[0].end, str):
        text = _levels(analysis, known)
    elif name in analysis.settings.splines:
        text = _bend(analysis, name, known)
    else:
        text = _statement(analysis, known[0])
    if unknown := [phrases.setting(effect.end) for effect in effects if not effect.is_known]:
        text += f" For {listed(unknown, 4)} it cannot be estimated apart from other predictors."
    if others := partners(analysis.fitted, name):
        text += f" That is its average over {named(others)}."
    return text


def _interaction(analysis: Analysis, name: str, other: str) -> Text:
    """The largest effect of one column, at each of a few values of the other."""
    sizes = np.nan_to_num(np.abs([effect.estimate for effect in analysis.effects.of(name)]))
    which = int(sizes.max(axis=1).argmax())
    effects = analysis.effects.within(name, other, which)
    line = max(phrases.lines(analysis), key=lambda at: sizes[which, at])
    parts = [
        f"{_size(analysis, effect, line)} where {quoted(other)} is {phrases.setting(given[1])}"
        for effect in effects
        if (given := effect.given)
    ]
    text = (
        f"Comparing {quoted(name)} ({phrases.move(effects[0])}), {_subject(analysis, line)} is "
        f"{listed(parts)}."
    )
    return Text(text, f"{name} × {other}")


def sentences(analysis: Analysis, names: Sequence[str]) -> list[Block]:
    """One for each of these predictors, and for each of their interactions."""
    doubts = {own.columns[0]: own for own in analysis.findings if own.kind == "maybe_category"}
    blocks: list[Block] = []
    for name in names:
        text = _sentence(analysis, name)
        blocks.append(Text(text, name, remedies=doubts[name].remedies if name in doubts else ()))
        blocks += [_interaction(analysis, name, x) for x in partners(analysis.fitted, name)]
    unit = "Points are percentage points, and b" if analysis.classes else "B"
    rough = "approximate " if not analysis.fitted.has_p_values else ""
    guide = (
        f"Strongest first, other things equal, averaged over the rows. {unit}rackets "
        f"hold {rough}95% "
        "intervals. These things go together; that does not show that one causes the other."
    )
    if analysis.task == "multiclass":
        guide += " Each sentence names the class that moves most."
    if codes := [name for name in names if name in doubts]:
        guide += f" Read as quantities, though the values could be codes: {named(codes)}."
    return [*blocks, Text(guide, aside=True)]


def _forest_label(row: Mapping[str, Any]) -> str:
    change = phrases.compared(row)
    if len(change) > LABEL_WIDTH and pd.notna(row["level"]):
        change = row["level"]
    if pd.notna(row["given"]):
        return f"{row['column']}: {change}\nwhere {row['given']}"
    gap = " " if len(row["column"] + change) <= LABEL_WIDTH - 2 else "\n"
    return f"{row['column']}:{gap}{change}"


def forest(analysis: Analysis, line: int) -> list[Block]:
    """With several classes, of the class at `line` against the baseline."""
    rows: list[Mapping[str, Any]] = []
    predictors = iter(analysis.fitted.ranked)
    while len(rows) < MOST_IN_FOREST and (name := next(predictors, None)) is not None:
        table = analysis.contrasts(name).dropna(subset="estimate")
        table = table[table["class"] == analysis.classes[line]] if analysis.classes else table
        rows += table.to_dict("records")
    if not (shown := rows[:MOST_IN_FOREST]):
        return []
    names = list(map(_forest_label, shown))
    values = np.array([[row[x] for row in shown] for x in ("estimate", "ci_low", "ci_high")])
    caption = (
        "Lines are 95% intervals; a hollow dot's interval reaches both sides of the dashed line."
    )
    if len(rows) > len(shown) or next(predictors, None) is not None:
        caption += f" These are the first {len(shown)} comparisons; the table has them all."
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
        f"with its 95% interval. {phrases.DIAMONDS}"
    )
    return [Chart(figure, caption, name)]
