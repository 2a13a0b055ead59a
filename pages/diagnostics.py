"""Diagnostics: can I trust it?"""

import streamlit as st

from logreg.messages import say
from logreg.report.topics import checks, performance, summary
from logreg.ui.escaping import markdown
from logreg.ui.guards import require_analysis, require_table
from logreg.ui.navigation import link
from logreg.ui.render import show
from logreg.ui.threshold import threshold_controls
from logreg.ui.widgets import tab

TITLE = say("Can I trust it?")

require_table(TITLE)
st.title(markdown(TITLE), anchor=False)
analysis = require_analysis()
with st.container():
    show([*summary.verdict(analysis), summary.subject(analysis)], "verdict")

details = {"residuals": say("Residuals")}
if analysis.classes:
    details = {
        "decisions": say("Threshold") if analysis.event else say("Confusion"),
        "ranking": say("ROC and lift"),
        "calibration": say("Calibration"),
    }
match tab({"checks": say("Checks"), **details, "measures": say("All measures")}, "diagnostics_tab"):
    case "checks":
        with st.container(gap="xsmall"):
            show(checks.questions(analysis), "check")
        show(summary.notes(analysis), "note")
    case "decisions":
        if analysis.event:
            threshold_controls(analysis)
        show(performance.held_out_decisions(analysis), "decisions")
    case "ranking":
        show(performance.ranking(analysis) + performance.gains(analysis), "ranking")
    case "calibration":
        show(performance.calibration(analysis), "calibration")
    case "residuals":
        show([summary.headline_figures(analysis), *performance.residuals(analysis)], "residuals")
    case _:
        show(performance.measures(analysis), "measures")

with st.container(horizontal=True, gap="medium"):
    link("compare", say("Compare with linear regression"))
    link("predict", say("Use the model"))
    link("share", say("Share the result"))
