"""A form for one case, with the model's answer above it."""

import math

import streamlit as st

from logreg.analysis import Model
from logreg.design.variables import Category, Variable
from logreg.report.topics import case
from logreg.ui.render import show
from logreg.ui.widgets import remembered
from logreg.ui.workspace import workspace

MOST_FIELDS = 40


def _field(variable: Variable) -> str | float:
    name = variable.column
    if isinstance(variable, Category):
        return remembered(
            st.selectbox, name, f"case level {name}", variable.typical, options=variable.levels
        )
    if variable.two_valued:
        choices = case.choices(variable)
        typical = next(text for text, amount in choices.items() if amount == variable.typical)
        return choices[
            remembered(st.selectbox, name, f"case level {name}", typical, options=choices)
        ]
    amount = remembered(
        st.number_input,
        name,
        f"case number {name}",
        variable.typical,
        value=None,  # Only a field whose default is None can be emptied.
        step=1.0 if variable.whole else variable.step / 10,
        format="%.12g",
        placeholder="Enter a number" if variable.fill is None else "Unknown",
        help=case.allowed(variable) + ".",
    )
    return math.nan if amount is None else amount


def _reset() -> None:
    view = workspace().view
    for key in [key for key in view if key.startswith("case ")]:
        del view[key]


def _form(model: Model) -> case.Case:
    values = {name: own.typical for name, own in model.variables.items()}
    names, others = list(values)[:MOST_FIELDS], list(values)[MOST_FIELDS:]
    if others:
        label = f"Set any of the other {len(others):,} columns, which are otherwise typical"
        names += st.multiselect(label, others)
    for start in range(0, len(names), 2):
        for name, place in zip(names[start : start + 2], st.columns(2), strict=False):
            with place:
                values[name] = _field(model.variables[name])
    st.button("Back to typical values", on_click=_reset, type="tertiary", icon=":material/undo:")
    return values


def draw(model: Model) -> None:
    top = st.container()
    left, right = st.columns(2, gap="large")
    with left:
        values = _form(model)
    with top:
        show(case.answer(model, values), "answer")
    with right:
        show(case.reasons(model, values), "reasons")
