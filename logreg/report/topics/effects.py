"""What goes with the outcome: each predictor's finding, and how sure it is."""

from collections.abc import Sequence

import numpy as np

from logreg.analysis import Analysis, trends
from logreg.analysis.checks.answers import Finding
from logreg.analysis.checks.exclusions import preparation_findings
from logreg.analysis.contrasts import SHOWN, Given, has_levels
from logreg.analysis.trends import Trend
from logreg.design.labels import crossed, difference
from logreg.memo import once
from logreg.messages import column, joined, paragraph, say, say_count
from logreg.report.blocks import Text
from logreg.report.topics.trend_words import Words, headline, held_at
from logreg.wording import fixed, listed, named_columns, number, quoted_column, ratio

MOST_SENTENCES = 60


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


def _with_unit(analysis: Analysis, figure: str) -> str:
    if not analysis.classes:
        return difference(analysis.settings.outcome, figure)
    return say_count("{size} point", "{size} points", 1 if figure == "1" else 2, size=figure)


def uncertainty(analysis: Analysis, trend: Trend) -> str:
    """The interval of the gap between a finding's two ends."""
    gap, ends = trend.gap, Words(analysis, trend).parts(*trend.ends)
    if not trend.is_clear and gap.excludes(0):
        return say("That margin allows for the number of comparisons.")
    if not analysis.has_predictions:
        middle, low, high = map(ratio, np.exp(np.clip(gap, -600, 600)))
        return say(
            "The odds ratio for {end} against {start} is {ratio} ({low} to {high}).",
            **ends | {"ratio": middle, "low": low, "high": high},
        )
    if not trend.is_clear:
        down, up = (text.lstrip("−") for text in _amounts(analysis, (gap.low, gap.high)))
        return say(
            "Compared with {start}, it could be anywhere from {down} lower to {up} higher.",
            **ends | {"down": _with_unit(analysis, down), "up": up},
        )
    size, near, far = _amounts(analysis, (abs(gap.value), *sorted(map(abs, gap[1:]))))
    figures = {"size": _with_unit(analysis, size), "near": near, "far": far}
    if len(trend.legs) > 1:
        return say(
            "The gap between {first} and {last} is {size} ({near} to {far}).", **ends | figures
        )
    return say("The gap is {size} ({near} to {far}).", **figures)


def _per_step(analysis: Analysis, trend: Trend) -> str | None:
    """The table's own figure, for a step that the user chose."""
    name = trend.column
    if name not in analysis.steps or trend.legs or len(table := analysis.contrasts(name)) > 1:
        return None
    spell = ratio if analysis.classes else number
    middle, low, high = map(spell, table[SHOWN].iloc[0])
    figures = {"step": difference(name, number(analysis.steps[name])), "low": low, "high": high}
    if analysis.classes:
        return say(
            "For each {step} more, the odds ratio is {ratio} ({low} to {high}).",
            ratio=middle,
            **figures,
        )
    return say(
        "For each {step} more, the difference is {size} ({low} to {high}).",
        size=_with_unit(analysis, middle),
        **figures,
    )


def _held(analysis: Analysis, given: Given) -> str:
    variables = analysis.cases.variables
    parts = {quoted_column(name): held_at(variables[name], x) for name, x in given.items()}
    return listed(say("{column} is {value}", column=name, value=x) for name, x in parts.items())


def _conditions(analysis: Analysis, trend: Trend) -> str | None:
    """What a finding's figures take for granted about the predictors that it interacts with."""
    if trend.given:
        return say("It holds where {given}.", given=_held(analysis, trend.given))
    others = analysis.partners(trend.column)
    if (
        others
        and analysis.has_aliases
        and analysis.contrasts(trend.column)["estimate"].isna().any()
    ):
        columns = named_columns(others, 3)
        return say(
            "That is its average over {columns}, where it can be estimated.", columns=columns
        )
    if real := [x for x in others if trends.interacts(analysis.fitted, trend.column, x)]:
        return say("That is an average: it varies with {columns}.", columns=named_columns(real, 3))
    if others:
        return say("That is its average over {columns}.", columns=named_columns(others, 3))
    return None


def finding(analysis: Analysis, trend: Trend) -> str:
    """What a card has room for."""
    return paragraph(headline(analysis, trend), _conditions(analysis, trend))


def _sentence(analysis: Analysis, name: str) -> str:
    if analysis.cases.is_matched_on(name):
        return say(
            "It is the same within each matched set, so only its interaction can be estimated."
        )
    if (trend := trends.trend(analysis.fitted, name)) is None:
        return say(
            "Its own link cannot be estimated: it moves in step with other predictors, so that "
            "hardly any {rows} differ in it alone."
        )
    apart = [held_at(analysis.cases.variables[name], x) for x in trend.unknown]
    unknown = say(
        "For {levels} it cannot be estimated apart from other predictors.", levels=listed(apart, 4)
    )
    return paragraph(
        headline(analysis, trend),
        uncertainty(analysis, trend),
        _conditions(analysis, trend),
        _per_step(analysis, trend),
        unknown if apart else None,
    )


def _where(analysis: Analysis, trend: Trend, other: str) -> str:
    parts = Words(analysis, trend).parts(*trend.ends)
    figures = say("{last} against {first}", **parts) if analysis.has_predictions else parts["last"]
    where = {"figures": figures, "given": _held(analysis, {other: trend.given[other]})}
    if trend.is_clear:
        return say("{figures} where {given}", **where)
    return say("{figures} where {given} (no clear gap)", **where)


def interaction(analysis: Analysis, name: str, other: str) -> Text:
    """One column's two ends, at each of a few values of the other."""
    if not (found := trends.within(analysis.fitted, name, other)):
        return Text(say("This interaction cannot be estimated."), crossed(name, other))
    parts = Words(analysis, found[0]).parts(*found[0].ends)
    parts["figures"] = joined(say("; "), (_where(analysis, trend, other) for trend in found))
    if not analysis.has_predictions:
        text = say("The odds ratio for {end} against {start} is {figures}.", **parts)
    elif has_levels(analysis.cases.variables[name]):
        text = say("{subject}, for {end} against {start}, is {figures}.", **parts)
    else:
        text = say("{subject}, with {column} at {end} against {start}, is {figures}.", **parts)
    return Text(text, crossed(name, other))


@once
def _possible_codes(analysis: Analysis) -> dict[str, Finding]:
    found = preparation_findings(analysis.fitted)  # All findings would wait for the folds.
    return {x.columns[0]: x for x in found if x.kind == "maybe_category"}


def sentences(analysis: Analysis, names: Sequence[str]) -> list[Text]:
    """One for each of these predictors and each of their interactions; then how to read them."""
    doubts = _possible_codes(analysis)
    blocks: list[Text] = []
    # A model for prediction can have a dozen interactions, which it tells of on request.
    in_full = analysis.settings.goal == "explain" or len(names) == 1
    for at, name in enumerate(names):
        remedies = doubts[name].remedies if name in doubts else ()
        blocks.append(Text(_sentence(analysis, name), column(name), remedies=remedies))
        if in_full and trends.trend(analysis.fitted, name):
            told = [x for x in names[:at] if trends.trend(analysis.fitted, x)]
            others = (x for x in analysis.partners(name) if x not in told)
            blocks += [interaction(analysis, name, other) for other in others]
    intervals = (
        say("95% intervals")
        if analysis.inference.has_p_values
        else say("approximate 95% intervals")
    )
    codes = [name for name in names if name in doubts]
    doubt = say(
        "Read as quantities, though the values could be codes: {columns}.",
        columns=named_columns(codes),
    )
    text = paragraph(
        guide(analysis, names),
        say("Points are percentage points, and brackets hold {intervals}.", intervals=intervals)
        if analysis.classes and analysis.has_predictions
        else say("Brackets hold {intervals}.", intervals=intervals),
        doubt if codes else None,
    )
    return [*blocks, Text(text, aside=True)]


def overview(analysis: Analysis) -> list[Text]:
    return sentences(analysis, analysis.ranked[:MOST_SENTENCES])


def guide(analysis: Analysis, names: Sequence[str]) -> str:
    """How to read these predictors' findings."""
    found = (trends.trend(analysis.fitted, name) for name in names)
    refitted = [trend.column for trend in found if trend and trend.is_refitted]
    equal = say(
        "“Other things equal” compares {rows} that are alike in the other predictors, so the "
        "figures can differ from a plain count."
    )
    shapes = say(
        "The figures for {columns} come from a fit that follows the shape more closely than the "
        "model does.",
        columns=named_columns(refitted),
    )
    return paragraph(
        say("These things go together; that does not show that one causes the other."),
        equal if len(analysis.predictors) > 1 else None,
        shapes if refitted else None,
        say("The penalty makes the gaps somewhat smaller than the {rows} alone would.")
        if analysis.method == "penalized"
        else None,
        say("Each sentence names the class that moves most.")
        if len(analysis.compared) > 1
        else None,
    )
