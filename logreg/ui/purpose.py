"""What the model is for."""

import streamlit as st

from logreg.design.goals import for_goal
from logreg.messages import say
from logreg.ui.widgets import bound, explain, options
from logreg.ui.workspace import workspace

GOALS = {"explain": say("Explain"), "predict": say("Predict")}


def control() -> None:
    """Absent until there is an outcome, and for a matched study, which has no predictions."""
    space = workspace()
    settings = space.loaded()[1]
    if not space.has_outcome or (settings.matched and settings.goal == "explain"):
        return
    bound(
        st.segmented_control,
        say("Purpose"),
        "goal",
        settings.goal,
        lambda goal: space.change(**for_goal(space.loaded()[1], goal)),
        **options(GOALS, escaped=True),
        required=True,
        help=explain("purpose"),
    )
