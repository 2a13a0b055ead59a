"""Train: what goes with the outcome?"""

import streamlit as st

from logreg.design.labels import quoted_level
from logreg.messages import say, say_count
from logreg.report.blocks import Details
from logreg.report.topics import coefficients, effect_charts, effects, selection, solver, summary
from logreg.report.topics.verdict import verdict
from logreg.ui import model_settings
from logreg.ui.escaping import markdown
from logreg.ui.guards import require_analysis, require_table
from logreg.ui.navigation import link
from logreg.ui.render import show
from logreg.ui.widgets import class_picker, column_options, remembered, tab
from logreg.wording import quoted_column

FIRST, MOST = 6, 60  # Sentences shown at once, and on request.

settings = require_table(say("What goes with the outcome?"))
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(
        markdown(say("What goes with {outcome}?", outcome=quoted_column(settings.outcome))),
        anchor=False,
    )
    model_settings.panel()
analysis = require_analysis()
ranked = analysis.ranked

with st.container():
    show(verdict(analysis), "verdict")
show([*summary.answer(analysis), *selection.in_brief(analysis)], "answer")
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    link("diagnostics", say("Can I trust it?"))
    model_settings.outcome_switch(analysis)

tabs = {
    "effects": say("What matters"),
    "table": say("Odds ratios") if analysis.classes else say("Coefficients"),
    "curves": say("Curves"),
    "tests": say("Tests and equation"),
}
if selection.applies(analysis):
    tabs["choices"] = say("What it chose")
if settings.solver != "newton":
    tabs = {"cost": say("Cost curve")} | tabs
match tab(tabs, f"train_{settings.solver}"):
    case "effects":
        show(effects.sentences(analysis, ranked[:FIRST]), "sentences")
        if rest := ranked[FIRST:MOST]:
            title = say_count("{count} more predictor", "{count} more predictors", len(rest))
            show([Details(title, lambda: effects.sentences(analysis, rest)[:-1])], "rest")
        show(summary.left_out(analysis), "left out")
        if analysis.is_ordered:
            show(effect_charts.curve(analysis, ranked[0], 0), "shares")
        compared = analysis.compared[0]
        if len(analysis.compared) > 1:
            label = say(
                "Class to compare with {level}",
                level=quoted_level(settings.outcome, analysis.classes[0]),
            )
            compared = class_picker(analysis.classes, label, skip_baseline=True)
        show(effect_charts.forest(analysis, compared), "forest")
    case "curves":
        with st.container(horizontal=True):
            name = remembered(
                st.selectbox,
                say("Predictor"),
                "predictor",
                ranked[0],
                width=320,
                **column_options(ranked),
            )
            output = 0 if analysis.is_ordered else class_picker(analysis.classes)
        show(
            effect_charts.curve(analysis, name, output) + effects.sentences(analysis, [name])[:-1],
            "curve",
        )
    case "tests":
        show(
            [
                *coefficients.fit(analysis),
                Details(say("The solver's steps"), lambda: solver.solving(analysis)),
            ],
            "fit",
        )
    case "choices":
        show(selection.details(analysis), "choices")
    case "cost":
        show(solver.solving(analysis), "solving")
    case _:
        show(coefficients.table(analysis), "table")
        st.caption(
            markdown(say("Select the table and copy it: it pastes into Word and Excel as a table."))
        )
