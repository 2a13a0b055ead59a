"""The sections of a report, from what everyone needs to what a statistician asks for."""

import datetime
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from logreg.analysis import Analysis, trends
from logreg.languages import long_date
from logreg.messages import joined, paragraph, say, say_count
from logreg.parallel import meanwhile
from logreg.report.blocks import Block, Details, Row, Text
from logreg.report.exports.privacy import shareable
from logreg.report.topics import (
    checks,
    coefficients,
    comparison,
    describe,
    effect_charts,
    effects,
    exposure,
    findings,
    methods,
    performance,
    phrases,
    preparation,
    selection,
    summary,
)
from logreg.report.topics.use import what_it_is_good_for
from logreg.report.topics.verdict import problems
from logreg.wording import quoted_column

MOST_CURVES, MOST_CLASSES = 12, 6
USUAL_WIDTH = 20  # A wider model's row counts for more, in judging whether a thread pays.
ONE_CORE = ("performance", "comparison", "described")  # Their figures keep no other core busy.


class Section(NamedTuple):
    key: str
    name: str  # Short enough for a sheet's tab.
    heading: str
    blocks: list[Block]


def title(analysis: Analysis) -> str:
    outcome = quoted_column(analysis.settings.outcome)
    if analysis.event is not None:
        outcome = phrases.quoted_event(analysis, 1)
    return analysis.settings.title or say("What goes with {outcome}?", outcome=outcome)


def byline(analysis: Analysis) -> str:
    return joined(" · ", filter(None, [analysis.settings.author, long_date(datetime.date.today())]))


def sections(analysis: Analysis, with_curves: bool = True) -> list[Section]:
    """With nothing private in them. A file with no charts is spared the predictors' curves."""
    analysis.model.check_shareable()
    closer_look = _effects_with_curves if with_curves else _effects
    topics: list[tuple[str, str, str, Callable[[Analysis], list[Block]]]] = [
        ("answer", say("Answer"), say("In brief"), _answer),
        ("exposure", say("Exposure"), say("One exposure"), exposure.overview),
        ("effects", say("Effects"), say("A closer look at the predictors"), closer_look),
        ("checks", say("Checks"), say("Can it be trusted?"), _checks),
        ("performance", say("Performance"), say("How well does it predict?"), performance.overview),
        ("test", say("Test"), say("Does it hold up on other {rows}?"), performance.tests),
        (
            "comparison",
            say("Comparison"),
            say("Would another model do as well?"),
            comparison.overview,
        ),
        ("described", say("Table 1"), say("Who was studied"), describe.table_one),
        ("coefficients", say("Coefficients"), say("The model in figures"), _figures),
        ("data", say("Data"), say("What was done to the data"), preparation.overview),
        ("methods", say("Methods"), say("Methods"), methods.overview),
    ]
    ahead = [partial(topic, analysis) for key, *_, topic in topics if key in ONE_CORE]
    _ = analysis.findings  # All topics need the folds, which two threads would otherwise both fit.
    with meanwhile(analysis.rows_used * max(analysis.encoding.width / USUAL_WIDTH, 1), *ahead):
        built = {key: topic(analysis) for key, *_, topic in topics if key not in ONE_CORE}
    return [
        Section(key, name, heading, blocks)
        for key, name, heading, topic in topics
        if (blocks := shareable(built[key] if key in built else topic(analysis)))
    ]


def _answer(analysis: Analysis) -> list[Block]:
    """A screen or a page that stands alone. A problem comes before what it casts doubt on."""
    names = findings.leading(analysis)
    cards, trust = findings.cards(analysis, names), findings.trust(analysis)
    (model,) = summary.answer(analysis)
    return [
        *([*trust, cards] if problems(analysis) else [cards, *trust]),
        Text(what_it_is_good_for(analysis), say("What it is good for")),
        Text(paragraph(model.text, findings.how_to_read(analysis, names)), aside=True),
    ]


def _curve(analysis: Analysis, name: str) -> list[Block]:
    """Of several classes, for the one that the predictor's sentence names."""
    trend = trends.trend(analysis.fitted, name)
    return effect_charts.curve(
        analysis, name, trend.output if trend else phrases.outputs(analysis)[0]
    )


def _effects(analysis: Analysis) -> list[Block]:
    return [*selection.in_brief(analysis), *effects.overview(analysis), *summary.left_out(analysis)]


def _effects_with_curves(analysis: Analysis) -> list[Block]:
    blocks = _effects(analysis)
    for output in analysis.compared[:MOST_CLASSES]:
        blocks += effect_charts.forest(analysis, output)
    curves = [block for name in analysis.ranked[:MOST_CURVES] for block in _curve(analysis, name)]
    pairs: list[Block] = [Row(curves[at : at + 2]) for at in range(0, len(curves), 2)]
    title = say_count("A curve for {count} predictor", "Curves for {count} predictors", len(curves))
    return [*blocks, Details(title, pairs.copy)]


def _checks(analysis: Analysis) -> list[Block]:
    """Every finding is in plain sight; a check that passed opens on request."""
    questions = [
        replace(block, opened=block.status not in ("good", "skipped"))
        if isinstance(block, Details)
        else block
        for block in checks.questions(analysis)
    ]
    return [*questions, *summary.notes(analysis)]


def _figures(analysis: Analysis) -> list[Block]:
    return [
        *coefficients.table(analysis),
        *selection.details(analysis),
        *coefficients.fit(analysis),
    ]
