"""The model's settings, and the switches that stand beside its result."""

import streamlit as st

from logreg.messages import say
from logreg.ui import purpose
from logreg.ui.escaping import markdown
from logreg.ui.model_settings import fitting, predictors, shape
from logreg.ui.model_settings.outcome import outcome_switch, usual_cut
from logreg.ui.widgets import tab

__all__ = ["outcome_switch", "panel", "usual_cut"]


def panel() -> None:
    """It needs no fitted model, so that settings which give none can be put right."""
    with st.popover(
        markdown(say("Model settings")), icon=":material/tune:", key="settings", on_change="rerun"
    ):
        if st.session_state["settings"]:
            with st.container(width=520):
                purpose.control()
                parts = {
                    "predictors": (say("Predictors"), predictors.draw),
                    "shape": (say("Shape"), shape.terms),
                    "reference": (say("Reference"), shape.references),
                }
                if fitting.has_choices():
                    parts["fitting"] = (say("Fitting"), fitting.draw)
                titles = {key: title for key, (title, _) in parts.items()}
                _, draw = parts[tab(titles, "settings_tab")]
                draw()
