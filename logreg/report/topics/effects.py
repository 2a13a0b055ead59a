"""What goes with the outcome: a sentence, an odds ratio and a curve for each predictor."""

from collections.abc import Sequence

import numpy as np

from logreg.analysis import Analysis
from logreg.analysis.effects import Effect
from logreg.design.labels import (
    crossed,
    difference,
    named_levels,
)
from logreg.messages import column, paragraph, say, say_count
from logreg.report.blocks import Block, Text
from logreg.report.topics import odds_sentences, phrases
from logreg.wording import (
    fixed,
    listed,
    named_columns,
    number,
    quoted,
    quoted_column,
    value,
)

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


def _size(analysis: Analysis, effect: Effect, output: int) -> str:
    """Such as "49 points higher (43 to 54)", or the range that the data leave open."""
    estimate, low, high = effect.estimate[output], effect.low[output], effect.high[output]
    if not effect.is_known:
        return say("impossible to estimate")

    def with_unit(figure: str) -> str:
        if not analysis.classes:
            return difference(analysis.settings.outcome, figure)
        return say_count("{size} point", "{size} points", 1 if figure == "1" else 2, size=figure)

    if not effect.is_clear(output):
        down, up = (text.lstrip("−") for text in _amounts(analysis, (low, high)))
        return say("anywhere from {down} lower to {up} higher", down=with_unit(down), up=up)
    size, near, far = _amounts(analysis, (abs(estimate), *sorted((abs(low), abs(high)))))
    figures = {"size": with_unit(size), "near": near, "far": far}
    if estimate > 0:
        return say("{size} higher ({near} to {far})", **figures)
    return say("{size} lower ({near} to {far})", **figures)


def _for_level(effect: Effect, of_level: str, of_number: str) -> str:
    """A number that is a code with a name is spoken of as a level."""
    if isinstance(effect.end, str):
        return of_level
    return phrases.if_named(effect.column, value(effect.end or 0.0), of_level, of_number)


def _change(effect: Effect) -> str:
    name = effect.column
    if effect.step is not None:
        return say("for each {step} more", step=difference(name, value(effect.step)))
    ends = {"start": phrases.setting(name, effect.start), "end": phrases.setting(name, effect.end)}
    return _for_level(
        effect, say("for {end} than for {start}", **ends), say("at {end} than at {start}", **ends)
    )


def _target(analysis: Analysis, output: int) -> str:
    """What a sentence names as predicted: a class, the event, or a numeric outcome."""
    if analysis.task == "multiclass":
        return quoted(phrases.class_name(analysis, output))
    return quoted(phrases.event(analysis, output))


def _subject(analysis: Analysis, output: int) -> str:
    target = _target(analysis, output)
    return say("the chance of {event}", event=target) if analysis.classes else target


def _leading_output(analysis: Analysis, effect: Effect) -> int:
    """Of several classes, the one that clearly moves most, or else the one that could."""
    return max(
        phrases.outputs(analysis),
        key=lambda at: (
            effect.is_clear(at),
            abs(effect.estimate[at]) if effect.is_clear(at) else effect.high[at] - effect.low[at],
        ),
    )


def _statement(analysis: Analysis, effect: Effect) -> str:
    output = _leading_output(analysis, effect)
    parts = {
        "target": _target(analysis, output),
        "size": _size(analysis, effect, output),
        "change": _change(effect),
    }
    if effect.is_clear(output):
        if analysis.classes:
            return say("The chance of {target} is {size} {change}.", **parts)
        return say("{target} is {size} {change}.", **parts)
    if analysis.task == "binary":
        return say("The data cannot tell: the chance could be {size} {change}.", **parts)
    if analysis.classes:
        return say(
            "The data cannot tell: the chance of {target} could be {size} {change}.", **parts
        )
    return say("The data cannot tell: {target} could be {size} {change}.", **parts)


def _against_reference(analysis: Analysis, effects: list[Effect]) -> str:
    """Several levels in one sentence, which names the reference once."""
    name, items, previous = effects[0].column, [], None
    leading = ((_leading_output(analysis, effect), effect) for effect in effects)
    for output, effect in sorted(leading, key=lambda pair: pair[0]):
        parts = {"size": _size(analysis, effect, output), "end": phrases.setting(name, effect.end)}
        item = _for_level(effect, say("{size} for {end}", **parts), say("{size} at {end}", **parts))
        if output != previous:
            item = say(
                "{subject} is {difference}", subject=_subject(analysis, output), difference=item
            )
        items.append(item)
        previous = output
    return say(
        "Compared with {reference}, {differences}.",
        reference=phrases.setting(name, effects[0].start),
        differences=listed(items),
    )


def _levels(analysis: Analysis, effects: list[Effect]) -> str:
    """The largest clear differences first."""
    effects = sorted(effects, key=lambda effect: -np.abs(effect.estimate).max())
    clear = [effect for effect in effects if effect.is_clear(_leading_output(analysis, effect))]
    shown = clear[:MOST_LEVELS] or effects[:1]
    text = _against_reference(analysis, shown) if shown[1:] else _statement(analysis, shown[0])
    rest = [str(effect.end) for effect in effects if effect not in shown]
    if not rest:
        return text
    levels = named_levels(effects[0].column, rest, 4)
    if len(clear) > len(shown):
        others = say_count(
            "Its curve shows the other {count} level.",
            "Its curve shows the other {count} levels.",
            len(rest),
        )
    elif clear:
        others = say("For {levels}, the data cannot tell.", levels=levels)
    else:
        others = say("For {levels}, the data cannot tell either.", levels=levels)
    return paragraph(text, others)


def _bend(analysis: Analysis, name: str, effects: list[Effect]) -> str:
    """Whether it bends, and the clear differences from the median."""
    overall, bend = analysis.column_test(name), analysis.bend_test(name)
    lead = ""
    if overall and bend and overall.p_value < 0.05:
        lead = (
            say("The link is clear, and it bends.")
            if bend.p_value < 0.05
            else say("The link is clear, though a straight line might do.")
        )
    if clear := [
        effect for effect in effects if effect.is_clear(_leading_output(analysis, effect))
    ]:
        return paragraph(lead, _against_reference(analysis, clear))
    if lead:
        return paragraph(lead, say("Its curve shows where."))
    return _statement(analysis, effects[-1])


def _sentence(analysis: Analysis, name: str) -> str:
    effects = analysis.effects.of(name)
    known = [effect for effect in effects if effect.is_known]
    if not known:
        return say("Its effect cannot be estimated: no {rows} differ in it with all else equal.")
    if isinstance(effects[0].end, str):
        text = _levels(analysis, known)
    elif name in analysis.encoding.bent:
        text = _bend(analysis, name, known)
    else:
        text = _statement(analysis, known[0])
    if unknown := [phrases.setting(name, effect.end) for effect in effects if not effect.is_known]:
        text = paragraph(
            text,
            say(
                "For {levels} it cannot be estimated apart from other predictors.",
                levels=listed(unknown, 4),
            ),
        )
    if others := analysis.partners(name):
        columns = named_columns(others)
        average = say("That is its average over {columns}.", columns=columns)
        if analysis.contrasts(name)["estimate"].isna().any():
            average = say(
                "That is its average over {columns}, where it can be estimated.", columns=columns
            )
        text = paragraph(text, average)
    return text


def interaction(analysis: Analysis, name: str, other: str) -> Text:
    """The largest effect of one column, at each of a few values of the other."""
    sizes = np.nan_to_num(np.abs([effect.estimate for effect in analysis.effects.of(name)]))
    which = int(sizes.max(axis=1).argmax())
    effects = analysis.effects.within(name, other, which)
    output = max(phrases.outputs(analysis), key=lambda at: sizes[which, at])
    parts = [
        say(
            "{size} where {column} is {value}",
            size=_size(analysis, effect, output),
            column=quoted_column(other),
            value=phrases.setting(other, given[1]),
        )
        for effect in effects
        if (given := effect.given)
    ]
    text = say(
        "Comparing {column} ({change}), {subject} is {differences}.",
        column=quoted_column(name),
        change=phrases.move(effects[0]),
        subject=_subject(analysis, output),
        differences=listed(parts),
    )
    return Text(text, crossed(name, other))


def sentences(analysis: Analysis, names: Sequence[str]) -> list[Block]:
    """One for each of these predictors, and for each of their interactions."""
    doubts = {x.columns[0]: x for x in analysis.findings if x.kind == "maybe_category"}
    blocks: list[Block] = []
    in_odds = odds_sentences.applies(analysis)
    # A model for prediction can have a dozen interactions, which it tells of on request.
    in_full = not in_odds and (analysis.settings.goal == "explain" or len(names) == 1)
    for name in names:
        text = (odds_sentences.sentence if in_odds else _sentence)(analysis, name)
        blocks.append(
            Text(text, column(name), remedies=doubts[name].remedies if name in doubts else ())
        )
        blocks += [interaction(analysis, name, x) for x in analysis.partners(name) if in_full]
    codes = [name for name in names if name in doubts]
    return [*blocks, Text(_guide(analysis, codes), aside=True)]


def _guide(analysis: Analysis, codes: list[str]) -> str:
    intervals = (
        say("95% intervals")
        if analysis.inference.has_p_values
        else say("approximate 95% intervals")
    )
    doubt = say(
        "Read as quantities, though the values could be codes: {columns}.",
        columns=named_columns(codes),
    )
    reading = paragraph(
        say("Strongest first, other things equal, averaged over the {rows}."),
        say("Points are percentage points, and brackets hold {intervals}.", intervals=intervals)
        if analysis.classes
        else say("Brackets hold {intervals}.", intervals=intervals),
    )
    return paragraph(
        odds_sentences.guide(analysis, intervals) if odds_sentences.applies(analysis) else reading,
        say("The penalty pulls these figures and their intervals toward zero.")
        if analysis.method == "penalized"
        else None,
        say("These things go together; that does not show that one causes the other."),
        say("Each sentence names the class that moves most.")
        if len(analysis.compared) > 1
        else None,
        doubt if codes else None,
    )
