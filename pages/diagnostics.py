"""Diagnostics: can I trust it?"""

import streamlit as st

from logreg.report.topics import checks, performance, summary
from logreg.ui.guards import require_analysis, require_table
from logreg.ui.navigation import link
from logreg.ui.render import show
from logreg.ui.threshold import threshold_controls
from logreg.ui.widgets import tab

TITLE = "Can I trust it?"

settings = require_table(TITLE)
st.title(TITLE, anchor=False)
analysis = require_analysis()
with st.container():
    show([*summary.verdict(analysis), summary.subject(analysis)], "verdict")

views = [
    "Checks",
    "Threshold" if analysis.event else "Confusion",
    "ROC and lift",
    "Calibration",
    "All measures",
]
match tab(
    views if analysis.classes else ["Checks", "Residuals", "All measures"], "diagnostics_tab"
):
    case "Checks":
        with st.container(gap="xsmall"):
            show(checks.questions(analysis), "check")
        show(summary.notes(analysis), "note")
    case "Threshold" | "Confusion":
        if analysis.event:
            threshold_controls(analysis)
        show(
            performance.decisions(analysis.validation.model, analysis.classes, settings.threshold),
            "decisions",
        )
    case "ROC and lift":
        show(performance.ranking(analysis) + performance.gains(analysis), "ranking")
    case "Calibration":
        show(performance.calibration(analysis), "calibration")
    case "Residuals":
        show([summary.headline_figures(analysis), *performance.residuals(analysis)], "residuals")
    case _:
        show(performance.measures(analysis), "measures")

with st.container(horizontal=True, gap="medium"):
    link("compare", "Compare with linear regression")
    link("predict", "Use the model")
    link("share", "Share the result")
