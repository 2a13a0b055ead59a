"""Train: what goes with the outcome?"""

import streamlit as st

from logreg.report.blocks import Details
from logreg.report.topics import coefficients, effects, summary
from logreg.ui import model_settings
from logreg.ui.escaping import markdown
from logreg.ui.guards import require_analysis, require_table
from logreg.ui.navigation import link
from logreg.ui.render import show
from logreg.ui.widgets import class_picker, remembered, tab
from logreg.wording import counted, quoted

FIRST, MOST = 6, 60  # Sentences shown at once, and on request.

settings = require_table("What goes with the outcome?")
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(markdown(f"What goes with {quoted(settings.outcome)}?"), anchor=False)
    model_settings.panel()
analysis = require_analysis()
ranked = analysis.fitted.ranked

with st.container():
    show(summary.verdict(analysis), "verdict")
show(summary.answer(analysis), "answer")
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    link("diagnostics", "Can I trust it?")
    model_settings.outcome_switch(analysis)

table_tab = "Odds ratios" if analysis.classes else "Coefficients"
solver_tab = ["Cost curve"] if settings.solver != "newton" else []
match tab(
    [*solver_tab, "What matters", table_tab, "Curves", "Tests and equation"],
    f"train_{settings.solver}",
):
    case "What matters":
        show(effects.sentences(analysis, ranked[:FIRST]), "sentences")
        if rest := ranked[FIRST:MOST]:
            title = counted(len(rest), "more predictor")
            show([Details(title, lambda: effects.sentences(analysis, rest)[:-1])], "rest")
        show(summary.left_out(analysis), "left out")
        line = class_picker(analysis.classes, "Against the baseline class", skip_baseline=True)
        show(effects.forest(analysis, line), "forest")
    case "Curves":
        with st.container(horizontal=True):
            name = remembered(
                st.selectbox, "Predictor", "predictor", ranked[0], options=ranked, width=320
            )
            line = class_picker(analysis.classes)
        show(
            effects.curve(analysis, name, line) + effects.sentences(analysis, [name])[:-1], "curve"
        )
    case "Tests and equation":
        show(
            [
                *coefficients.fit(analysis),
                Details("The solver's steps", lambda: coefficients.solving(analysis)),
            ],
            "fit",
        )
    case "Cost curve":
        show(coefficients.solving(analysis), "solving")
    case _:
        show(coefficients.table(analysis), "table")
        st.caption("Select the table and copy it: it pastes into Word and Excel as a table.")
