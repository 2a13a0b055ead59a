"""One button for all of the safe remedies, and what it changed."""

import streamlit as st

from logreg.analysis import Analysis
from logreg.analysis.remedies import remedied, safe_remedies
from logreg.messages import say
from logreg.report.topics.verdict import before_and_after
from logreg.ui.escaping import markdown
from logreg.ui.render import show
from logreg.ui.toolbar import undo
from logreg.ui.workspace import workspace


def offer(analysis: Analysis) -> None:
    space = workspace()
    settings, blocks, changed = space.view.get("remedied", (None, [], False))
    with st.container():
        if settings == analysis.settings:
            with st.container(border=True):
                show(blocks, "remedied")
                if changed:
                    st.button(
                        markdown(say("Undo the remedies")), icon=":material/undo:", on_click=undo
                    )
        elif safe_remedies(analysis) and st.button(
            markdown(say("Apply the safe remedies")),
            type="primary",
            icon=":material/build:",
            help=markdown(say("They keep every {row} and predictor, and can be undone.")),
        ):
            result = remedied(analysis)
            settings = result.after.settings
            space.view["remedied"] = (settings, before_and_after(result), bool(result.applied))
            space.use(settings)
            st.rerun()
