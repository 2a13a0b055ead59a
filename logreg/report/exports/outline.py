"""The sections of a report, from what everyone needs to what a statistician asks for."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from logreg.analysis import Analysis
from logreg.report.blocks import Block, Details, Row
from logreg.report.exports.privacy import shareable
from logreg.report.topics import (
    checks,
    coefficients,
    comparison,
    effects,
    methods,
    performance,
    phrases,
    preparation,
    summary,
)
from logreg.wording import counted, quoted

IN_BRIEF, MOST_SENTENCES, MOST_CURVES, MOST_CLASSES = 4, 60, 12, 6


class Section(NamedTuple):
    name: str  # Short enough for a link, or a sheet's tab.
    heading: str
    blocks: list[Block]


def title(analysis: Analysis) -> str:
    outcome = quoted(analysis.settings.outcome[:200])
    if analysis.event is not None and phrases.event(analysis, 1) != analysis.event:
        return f"What goes with {outcome} being {quoted(analysis.event[:200])}?"
    return f"What goes with {outcome}?"


def sections(analysis: Analysis) -> list[Section]:
    """With nothing private in them."""
    analysis.model.check_shareable()
    topics: list[tuple[str, str, Callable[[Analysis], list[Block]]]] = [
        ("Answer", "In brief", _answer),
        ("Effects", "A closer look at the predictors", _effects),
        ("Checks", "Can it be trusted?", _checks),
        ("Performance", "How well does it predict?", performance.overview),
        ("Comparison", "Would another model do as well?", comparison.overview),
        ("Coefficients", "The model in figures", _figures),
        ("Data", "What was done to the data", preparation.overview),
        ("Methods", "Methods", methods.paragraph),
    ]
    return [Section(name, heading, shareable(topic(analysis))) for name, heading, topic in topics]


def _answer(analysis: Analysis) -> list[Block]:
    ranked = analysis.fitted.ranked
    return [
        *summary.verdict(analysis),
        *summary.answer(analysis),
        *effects.sentences(analysis, ranked[:IN_BRIEF]),
        *summary.left_out(analysis),
        *_curve(analysis, ranked[0]),
    ]


def _curve(analysis: Analysis, name: str) -> list[Block]:
    """Of several classes, for the one whose chance the predictor moves most."""
    moves = [effect for effect in analysis.effects.of(name) if effect.is_known]
    line = max(
        phrases.lines(analysis), key=lambda at: max((abs(x.estimate[at]) for x in moves), default=0)
    )
    return effects.curve(analysis, name, line)


def _effects(analysis: Analysis) -> list[Block]:
    ranked = analysis.fitted.ranked
    rest = ranked[IN_BRIEF:MOST_SENTENCES]
    blocks = effects.sentences(analysis, rest) if rest else []
    for line in range(1, len(analysis.classes))[:MOST_CLASSES] or [0]:
        blocks += effects.forest(analysis, line)
    if len(ranked) > 1:
        curves = [block for name in ranked[1:MOST_CURVES] for block in _curve(analysis, name)]
        pairs = [Row(curves[at : at + 2]) for at in range(0, len(curves), 2)]
        blocks.append(Details(f"Curves for {counted(len(curves), 'more predictor')}", pairs.copy))
    return blocks


def _checks(analysis: Analysis) -> list[Block]:
    """Every finding is in plain sight; a check that passed opens on request."""
    questions = [
        replace(own, opened=own.status not in ("good", "skipped"))
        if isinstance(own, Details)
        else own
        for own in checks.questions(analysis)
    ]
    return [*questions, *summary.notes(analysis)]


def _figures(analysis: Analysis) -> list[Block]:
    return [*coefficients.table(analysis), *coefficients.fit(analysis)]
