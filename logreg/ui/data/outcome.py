"""Choosing the outcome, and the way on to its model."""

import streamlit as st

from logreg.design.outcome_guess import likely_outcomes
from logreg.messages import column, say
from logreg.ui import purpose
from logreg.ui.data import design, order, receipt
from logreg.ui.escaping import bold, markdown
from logreg.ui.navigation import page
from logreg.ui.widgets import bound, button, column_options, explain
from logreg.ui.workspace import workspace

OFFERED = 5


def choose() -> None:
    space = workspace()
    table, settings = space.loaded()
    with st.container():
        if not space.has_outcome:
            _ask()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        receipt.sheets()
        bound(
            st.selectbox,
            say("Outcome: the column to explain or predict"),
            "outcome",
            settings.outcome if space.has_outcome else None,
            _choose,
            **column_options([*table.columns, *(step.name for step in settings.computed)]),
            placeholder=say("Or choose another column"),
            help=explain("outcome"),
            width=340,
        )
        purpose.control()
        if st.button(
            markdown(say("Fit the model")),
            type="primary",
            icon=":material/arrow_forward:",
            icon_position="right",
            disabled=not space.has_outcome,
        ):
            st.switch_page(page("train"))
    with st.container(gap="xsmall"):
        if space.has_outcome:
            order.line()
            receipt.about_outcome()
            design.line()


def _ask() -> None:
    space = workspace()
    likely = space.kept("likely outcomes", (), lambda: likely_outcomes(space.loaded()[0]))
    st.markdown(bold(say("Which column do you want to explain or predict?")))
    with st.container(horizontal=True):
        for name in likely[:OFFERED]:
            button(column(name), f"answer-outcome-{name}", _choose, name)


def _choose(name: str | None) -> None:
    if name is not None:
        workspace().choose_outcome(name)
