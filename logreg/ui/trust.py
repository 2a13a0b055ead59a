"""A problem with the model, told without holding up the page or moving what is on it.

A leak is known at once, and stands above the answer. The other checks wait for the folds.
"""

import streamlit as st

from logreg.analysis import Analysis
from logreg.messages import say
from logreg.report.blocks import Block, Text
from logreg.report.topics import findings
from logreg.report.topics.verdict import UNRELIABLE, problems
from logreg.ui.escaping import bold, markdown
from logreg.ui.render import show

WHY, ANCHOR = say("See why"), "trust"


def early(analysis: Analysis) -> None:
    with st.container():  # Always there, so that what follows keeps its place.
        show(findings.leak(analysis), "problem")


def late(analysis: Analysis) -> None:
    """At the end of a page that gives no `verdict` otherwise."""
    if problems(analysis) and not findings.leak(analysis):
        verdict(analysis)


def verdict(analysis: Analysis) -> None:
    """With an alarm at the foot of the window, if it is a problem that `early` did not tell."""
    blocks: list[Block] = findings.trust(analysis)
    if findings.leak(analysis):
        blocks = [Text(say("Not yet: see the problem above."))]
    elif problems(analysis):
        st.bottom.error(f"{bold(UNRELIABLE)} [{markdown(WHY)}](#{ANCHOR})", icon=":material/error:")
    st.subheader(markdown(say("How far to trust it")), anchor=ANCHOR)
    show(blocks, "trust")
