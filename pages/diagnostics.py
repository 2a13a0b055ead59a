"""Diagnostics: can I trust it?"""

import streamlit as st

from logreg.messages import say
from logreg.report.topics import checks, performance, summary
from logreg.report.topics.verdict import verdict
from logreg.ui import other_rows, remedies
from logreg.ui.escaping import markdown
from logreg.ui.guards import require_analysis, require_table
from logreg.ui.navigation import link
from logreg.ui.render import show
from logreg.ui.threshold import judged_rows, threshold_controls
from logreg.ui.widgets import tab

TITLE = say("Can I trust it?")
LAST_TABS = {"test": say("Test on other {rows}"), "measures": say("All measures")}

require_table(TITLE)
st.title(markdown(TITLE), anchor=False)
other_rows.way_out()
analysis = require_analysis()
with st.container():
    show([*verdict(analysis), summary.subject(analysis)], "verdict")
remedies.offer(analysis)

if not analysis.has_predictions:
    details = {"sets": say("Ranking within sets")}
elif not analysis.classes:
    details = {"residuals": say("Residuals"), **LAST_TABS}
else:
    details = {
        "decisions": say("Threshold") if analysis.event else say("Confusion"),
        "ranking": say("Ranking") if analysis.is_ordered else say("ROC and lift"),
        "calibration": say("Calibration"),
        **LAST_TABS,
    }
opened = tab({"checks": say("Checks"), **details}, "diagnostics_tab")
found = performance.held_out(analysis)
match opened:
    case "checks":
        with st.container(gap="xsmall"):
            show(checks.questions(analysis), "check")
        show(summary.notes(analysis), "note")
    case "sets":
        show(performance.within_sets(analysis), "sets")
    case "decisions":
        if analysis.event:
            threshold_controls(analysis)
            found = judged_rows(analysis)
        show(performance.at_threshold(found) + performance.net_benefit(found), "decisions")
    case "ranking":
        show(performance.ranking(found) + performance.gains(found), "ranking")
        show(performance.deciles(found), "deciles")
    case "calibration":
        show(performance.calibration(found), "calibration")
    case "residuals":
        show([summary.headline_figures(analysis), *performance.residuals(analysis)], "residuals")
    case "test":
        other_rows.draw(analysis)
    case _:
        show(performance.measures(analysis), "measures")
if opened not in ("checks", "test"):
    show(performance.weighting(found.scores), "weighting")

with st.container(horizontal=True, gap="medium"):
    if analysis.has_predictions:
        link("compare", say("Compare with linear regression"))
        link("predict", say("Use the model"))
    link("share", say("Share the result"))
