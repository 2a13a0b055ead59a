"""Compare: logistic against linear regression, on the same folds."""

import streamlit as st

from logreg.analysis.comparison import Strength
from logreg.design.editing import with_bands
from logreg.errors import DataError
from logreg.report.topics import comparison, summary
from logreg.ui.escaping import markdown
from logreg.ui.guards import require_analysis, require_table
from logreg.ui.model_settings import usual_cut
from logreg.ui.navigation import link
from logreg.ui.render import show
from logreg.ui.widgets import class_picker, explain, remembered, tab
from logreg.ui.workspace import workspace
from logreg.wording import number

TITLE = "Logistic or linear regression?"
NUMBER, SPLIT = "The number: linear, with and without L2", "Split in two: logistic against linear"

settings = require_table(TITLE)
st.title(TITLE, anchor=False)
space, analysis = workspace(), require_analysis()

if analysis.task == "numeric":
    with st.container(horizontal=True, vertical_alignment="bottom"):
        question = remembered(
            st.segmented_control,
            "The outcome is a number. Predict",
            "question",
            NUMBER,
            options=[NUMBER, SPLIT],
            required=True,
        )
        if question == SPLIT:
            usual = space.kept("cut", settings, lambda: usual_cut(analysis))
            cut = remembered(
                st.number_input,
                "Cut-off",
                f"cut-off {settings.outcome}",
                usual,
                format="%g",
                width=160,
            )
    if question == SPLIT:
        try:
            analysis = space.analysis(with_bands(settings, settings.outcome, [cut]), "split")
        except DataError as error:
            st.error(markdown(f"That cut-off gives no model. {error}"), icon=":material/error:")
            st.stop()

headline = st.container()  # It follows the switch and the slider below it.

strength: Strength | None = None
with st.container(horizontal=True, vertical_alignment="center", gap="large"):
    if not analysis.classes or remembered(
        st.toggle, "Add linear regression with L2", "ridge", False, help=explain("L2 penalty")
    ):
        best = f"Cross-validated ({number(analysis.comparison.best)})"
        strengths: dict[str, Strength] = {
            best: "cv",
            **{number(x): x for x in analysis.comparison.grid.tolist()},
        }
        strength = strengths[
            remembered(
                st.select_slider,
                "Strength of the penalty, λ",
                "strength",
                best,
                options=list(strengths),
            )
        ]

with headline:
    show([*comparison.verdict(analysis, strength), summary.subject(analysis)], "verdict")

views = [
    "Curves and scores",
    *["Predictions", "Slopes"] * bool(analysis.classes),
    *["L2 path"] * (strength is not None),
    "How they differ",
]
match tab(views, "compare_tab"):
    case "Curves and scores":
        with st.container(horizontal=True):
            first = comparison.usual_predictor(analysis)
            name = remembered(
                st.selectbox, "Along", "compared", first, options=analysis.fitted.ranked, width=320
            )
            line = class_picker(analysis.classes)
        show(comparison.curves(analysis, name, line, strength), "curves")
        show(comparison.measures(analysis, strength), "measures")
    case "Predictions":
        show(
            comparison.predictions(analysis, class_picker(analysis.classes), strength),
            "predictions",
        )
    case "Slopes":
        show(comparison.slopes(analysis, class_picker(analysis.classes)), "slopes")
    case "L2 path":
        show(
            comparison.ridge_path(analysis, class_picker(analysis.classes), strength or "cv"),
            "path",
        )
    case _:
        show(comparison.family(), "family")

with st.container(horizontal=True, gap="medium"):
    link("predict", "Use the model")
    link("learn", "Learn why a straight line fails", lesson="curve")
