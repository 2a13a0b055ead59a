"""The findings first, and the model's other views on request."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from logreg.analysis import Analysis, trends
from logreg.messages import first_sentence, say
from logreg.report.blocks import Details
from logreg.report.topics import (
    coefficients,
    effect_charts,
    effects,
    findings,
    selection,
    solver,
    summary,
)
from logreg.ui import trust, widgets
from logreg.ui.escaping import markdown
from logreg.ui.navigation import link
from logreg.ui.render import show, tiles
from logreg.ui.train import exposure, odds_table
from logreg.ui.widgets import class_picker, column_options, remembered


def draw(analysis: Analysis) -> Callable[[], None]:
    """The answer. The function returned adds what must wait for the checks, in places kept."""
    trust.early(analysis)
    table = say("Odds ratios") if analysis.classes else say("Coefficients")
    views = {
        "cost": (say("Cost curve"), _cost, analysis.settings.solver != "newton"),
        "findings": (say("Findings"), _findings, True),
        "table": (table, _table, True),
        "exposure": (say("One exposure"), exposure.draw, True),
        "curves": (say("Curves"), _curves, True),
        "tests": (say("Tests and equation"), _tests, True),
        "choices": (say("What it chose"), _choices, selection.applies(analysis)),
    }
    titles = {key: title for key, (title, _, applies) in views.items() if applies}
    opened = widgets.tab(titles, f"train_{analysis.settings.solver}")
    views[opened][1](analysis)
    bottom = st.container()

    def finish() -> None:
        with bottom:
            (_judgement if opened == "findings" else trust.late)(analysis)

    return finish


def _findings(analysis: Analysis) -> None:
    names = findings.leading(analysis)
    show([findings.cards(analysis, names)], "leading")
    how_to_read = findings.how_to_read(analysis, names)
    st.caption(markdown(first_sentence(how_to_read)), help=markdown(how_to_read))


def _judgement(analysis: Analysis) -> None:
    usefulness = findings.usefulness(analysis)  # First, so that no empty tile waits for it.
    use, verdict = tiles(2, "judged")
    with use:
        st.subheader(markdown(say("What it is good for")), anchor=False)
        show(usefulness, "use")
    with verdict:
        trust.verdict(analysis)
        show(summary.answer(analysis), "model")
        link("diagnostics", say("See the checks"))
    every = Details(say("Every predictor, with its interval"), lambda: effects.overview(analysis))
    show([every, *selection.in_brief(analysis), *summary.left_out(analysis)], "more")


def _table(analysis: Analysis) -> None:
    with st.container():
        odds_table.draw(analysis)
    show(effect_charts.forest(analysis, widgets.compared_picker(analysis)), "forest")


def _curves(analysis: Analysis) -> None:
    ranked = analysis.ranked
    with st.container(horizontal=True):
        offered = column_options(ranked)
        name = remembered(
            st.selectbox, say("Predictor"), "predictor", ranked[0], width=320, **offered
        )
        output = 0
        if not analysis.is_ordered:  # At first, the class that the sentence names.
            trend = trends.trend(analysis.fitted, name)
            output = class_picker(
                analysis.classes, key=f"class {name}", usual=trend.output if trend else 0
            )
    own, *interactions = effects.sentences(analysis, [name])[:-1]
    curve = effect_charts.curve(analysis, name, output)
    show([replace(own, label=""), *interactions, *curve], "curve")


def _tests(analysis: Analysis) -> None:
    steps = Details(say("The solver's steps"), lambda: solver.solving(analysis))
    show([*coefficients.fit(analysis), steps], "fit")


def _choices(analysis: Analysis) -> None:
    show([*selection.in_brief(analysis), *selection.details(analysis)], "choices")


def _cost(analysis: Analysis) -> None:
    show(solver.solving(analysis), "solving")
