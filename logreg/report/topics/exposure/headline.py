"""The answer about the exposure, in a sentence or two and a few figures."""

import math
from collections.abc import Sequence

import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.checks.answers import Remedy
from logreg.analysis.contrasts import SHOWN
from logreg.analysis.exposure import Exposure
from logreg.analysis.exposure.risks import RATIO
from logreg.design.labels import difference
from logreg.design.variables import Category
from logreg.errors import DataError
from logreg.messages import paragraph, say
from logreg.report.blocks import Block, Figure, Figures, Notice, Num, Style, Text
from logreg.report.topics import phrases
from logreg.report.topics.estimate_cells import Record
from logreg.report.topics.exposure import doses, models, wording
from logreg.wording import number, percent, quoted, quoted_column, value

MOST_NAMED = 5


def clearest(rows: Sequence[Record]) -> int | None:
    """The comparison that is most standard errors from none, if any can be estimated."""
    sizes = pd.Series([abs(row["estimate"]) / row["std_error"] for row in rows]).dropna()
    return int(sizes.idxmax()) if len(sizes) else None


def _link(analysis: Analysis, exposure: Exposure) -> str:
    """One comparison is judged by its own p-value, which cannot contradict its interval."""
    table = exposure.adjusted
    p = table["p_value"].iloc[0]
    if len(table) > 1:
        p = test.p_value if (test := exposure.test) else math.nan
    parts = {
        "exposure": quoted_column(exposure.name),
        "outcome": quoted_column(analysis.settings.outcome),
    }
    if math.isnan(p):
        untested = say(
            "This model gives no test of the link of {exposure} with {outcome}.", **parts
        )
        return paragraph(untested, wording.adjustment(exposure))
    parts |= {"p": phrases.p_equals(p), "columns": wording.columns(exposure.others, MOST_NAMED)}
    if not exposure.others:
        linked = say("{exposure} is clearly linked with {outcome} ({p}).", **parts)
        unlinked = say("{exposure} shows no clear link with {outcome} ({p}).", **parts)
    else:
        linked = say(
            "With {columns} held equal, {exposure} is clearly linked with {outcome} ({p}).", **parts
        )
        unlinked = say(
            "With {columns} held equal, {exposure} shows no clear link with {outcome} ({p}).",
            **parts,
        )
    return linked if p < wording.CLEAR else unlinked


def _change(exposure: Exposure, row: Record) -> dict[str, str]:
    """A sentence's {step}, or its {level} and {reference}. Only words are quoted."""
    name, variable = exposure.name, exposure.variable
    if pd.isna(row["level"]):
        spell = number if exposure.settings.steps.get(name) == "sd" else value
        return {"step": difference(name, spell(row["step"]))}
    ends = {x: phrases.value_of(variable, row[x]) for x in ("level", "reference")}
    return {x: quoted(text) for x, text in ends.items()} if isinstance(variable, Category) else ends


def _size(analysis: Analysis, exposure: Exposure, output: int | None, row: Record) -> str:
    """In chances where there are any, which people read more easily than odds."""
    parts = {
        "column": quoted_column(exposure.name),
        "event": quoted(wording.subject(analysis, output)),
        **_change(exposure, row),
    }
    is_step = "step" in parts
    if not analysis.classes:
        parts["size"] = number(row["shown"])
        if is_step:
            return say("With {step} more of {column}, {event} changes by {size}.", **parts)
        return say("From {reference} to {level} of {column}, {event} changes by {size}.", **parts)
    if output is None or exposure.why_no_risks:
        parts["size"] = str(Num(row["shown"], "ratio"))
        if is_step:
            return say(
                "With {step} more of {column}, the odds of {event} are multiplied by {size}.",
                **parts,
            )
        return say(
            "The odds of {event} are {size} times as high where {column} is {level} as where it "
            "is {reference}.",
            **parts,
        )
    parts |= {"event": quoted(phrases.event(analysis, output))}
    parts |= {"before": percent(row["reference_risk"]), "after": percent(row["risk"])}
    if is_step:
        return say(
            "With {step} more of {column} in every {row}, the chance of {event} would be {after} "
            "instead of {before}.",
            **parts,
        )
    return say(
        "The chance of {event} is {after} where {column} is {level}, against {before} where it is "
        "{reference}.",
        **parts,
    )


def _figure(label: str, figures: list[float], style: Style, term: str | None = None) -> Figure:
    middle, low, high = (Num(figure, style) for figure in figures)
    return Figure(label, middle, say("95% interval: {span}", span=phrases.span(low, high)), term)


def _figures(analysis: Analysis, exposure: Exposure, row: Record) -> Figures:
    shown = [row[name] for name in SHOWN]
    if not analysis.classes:
        return Figures([_figure(say("Difference"), shown, "number")])
    figures = [_figure(say("Odds ratio"), shown, "ratio", "odds_ratio")]
    if not exposure.why_no_risks:
        points, style = models.points(row)
        figures += [
            _figure(say("Risk ratio"), [row[name] for name in RATIO], "ratio"),
            _figure(say("Risk difference, points"), points, style, "percentage_points"),
        ]
    return Figures(figures)


def _bend(exposure: Exposure) -> list[Block]:
    name = exposure.name
    try:
        if name in exposure.full.encoding.bent or not doses.bends(exposure):
            return []
    except DataError:  # The answer needs no curve, whose own part says why there is none.
        return []
    text = say(
        "These figures take {column} as a straight line, but its link bends ({p}). Its curve and "
        "its quartiles describe it better.",
        column=quoted_column(name),
        p=(doses.p_values(exposure) or {})["nonlinear"],
    )
    remedy = Remedy(
        say("Let {column} bend", column=quoted_column(name)),
        {"splines": (*exposure.settings.splines, name)},
    )
    return [Notice("note", text, remedies=() if exposure.partners else (remedy,))]


def blocks(analysis: Analysis, exposure: Exposure, output: int | None) -> list[Block]:
    rows = wording.fully_adjusted(analysis, exposure, output)
    if (at := clearest(rows)) is None:
        text = say(
            "The link of {column} cannot be estimated, because it follows from the other "
            "predictors. Leave out those that repeat it.",
            column=quoted_column(exposure.name),
        )
        return [Notice("warning", text)]
    several = say("That is the clearest of its {count} comparisons.", count=len(rows))
    separated = say("The classes are separated there, so the size of these figures says little.")
    text = paragraph(
        _link(analysis, exposure),
        _size(analysis, exposure, output, rows[at]),
        several if len(rows) > 1 else None,
        separated if rows[at]["note"] == "separated" else None,
    )
    caveats = paragraph(
        say("A link is no proof of cause: something that was not adjusted for may explain it."),
        None if exposure.why_no_risks else wording.NEEDS_COHORT,
        *wording.departures(exposure),
    )
    figures = _figures(analysis, exposure, rows[at])
    return [Text(text), figures, *_bend(exposure), Text(caveats, aside=True)]
