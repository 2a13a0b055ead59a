"""Undo and redo, at the top of every page."""

import streamlit as st

from logreg.ui.escaping import markdown
from logreg.ui.workspace import workspace


def undo() -> None:
    space = workspace()
    if space.history.past:
        step = space.state.step
        space.undo()
        space.view["said"] = f"Undid {step}."


def redo() -> None:
    space = workspace()
    if space.history.future:
        space.redo()
        space.view["said"] = f"Redid {space.state.step}."


def draw() -> None:
    space = workspace()
    history = space.history
    with st.container(
        key="toolbar", horizontal=True, horizontal_alignment="right", vertical_alignment="center"
    ):
        if space.empty:
            return
        # What was undone may be on another page.
        st.caption(markdown(space.view.pop("said", "")), width="content")
        for label, move, steps in (("Undo", undo, history.past), ("Redo", redo, history.future)):
            st.button(
                label,
                key=f"undo-{label}",
                on_click=move,
                disabled=not steps,
                type="tertiary",
                icon=f":material/{label.lower()}:",
            )
