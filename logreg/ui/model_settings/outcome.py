"""The switches that stand beside a model's result."""

import streamlit as st

from logreg.analysis import Analysis
from logreg.design import editing
from logreg.design.labels import quoted_level
from logreg.design.typed_values import as_typed, cut_points
from logreg.design.variables import Number, median
from logreg.messages import say
from logreg.ui.escaping import markdown
from logreg.ui.widgets import (
    attempt,
    explain,
)
from logreg.ui.workspace import workspace


def usual_cut(analysis: Analysis) -> float:
    """Near the median of a numeric outcome, with rows on both sides."""
    cases = analysis.cases
    assert isinstance(cases.outcome, Number)
    middle = cases.outcome.rounded(median(cases.target, cases.weights))
    return (
        middle if middle > cases.outcome.low else float(cases.target[cases.target > middle].min())
    )


def outcome_switch(analysis: Analysis) -> None:
    """Swap the event, split a number in two, or go back to the number."""
    space, settings = workspace(), analysis.settings
    outcome = settings.outcome
    if analysis.task == "binary":
        swapped = editing.with_event(settings, analysis.classes[0])
        st.button(
            markdown(
                say("Model {level} instead", level=quoted_level(outcome, analysis.classes[0]))
            ),
            icon=":material/swap_horiz:",
            type="tertiary",
            on_click=space.use,
            args=(swapped,),
            help=explain("event"),
        )
    if outcome in settings.bands:
        st.button(
            markdown(say("Model the number itself")),
            icon=":material/undo:",
            type="tertiary",
            on_click=space.use,
            args=(editing.with_bands(settings, outcome, ()),),
        )
    if analysis.task == "numeric":
        with (
            st.popover(
                markdown(say("Split it in two for logistic regression")),
                icon=":material/call_split:",
                type="tertiary",
            ),
            st.form("split", border=False),
        ):
            key, cut = f"cut-{outcome}", space.kept("cut", settings, lambda: usual_cut(analysis))
            label, mark = (
                say("Model the chance of this value or more"),
                analysis.cases.outcome.decimal,
            )
            st.text_input(markdown(label), as_typed(cut, mark), key=f"{key}-{cut}")

            def split() -> None:
                cuts = cut_points(st.session_state[f"{key}-{cut}"], mark)
                space.use(editing.with_bands(settings, outcome, cuts))

            st.form_submit_button(markdown(say("Split")), on_click=attempt, args=(split,))
