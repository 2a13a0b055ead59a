"""The model's settings, and the switches that stand beside its result."""

from dataclasses import replace
from itertools import combinations
from typing import Any

import streamlit as st

from logreg.analysis import Analysis
from logreg.analysis.contrasts import has_levels
from logreg.design import editing
from logreg.design.labels import crossed, level_name, quoted_level
from logreg.design.typed_values import as_typed, cut_points
from logreg.design.variables import Category, Number, median
from logreg.errors import DataError
from logreg.messages import say
from logreg.models.descent import Descent
from logreg.ui.escaping import markdown
from logreg.ui.widgets import (
    attempt,
    bound,
    column_options,
    explain,
    options,
    remembered,
    setting,
    tab,
)
from logreg.ui.workspace import workspace

SOLVERS = {
    "newton": say("Newton's method, or least squares"),
    "batch": say("Batch gradient descent"),
    "per_row": say("Per-row gradient descent"),
}
MISSING = {
    "drop": say("Leave those {rows} out"),
    "impute": say("Multiple imputation (keeps the p-values)"),
    "fill": say("Fill them in (for prediction only: no p-values)"),
}
STOPS = {"cost": say("The cost"), "step": say("Every coefficient")}
PENALTIES = {
    "none": say("None"),
    "cv": say("Chosen by cross-validation"),
    "by_hand": say("Set by hand"),
}
STRENGTHS = {"none": 0.0, "cv": "cv", "by_hand": 1.0}


def panel() -> None:
    """It needs no fitted model, so that settings which give none can be put right."""
    with st.popover(
        markdown(say("Model settings")), icon=":material/tune:", key="settings", on_change="rerun"
    ):
        if st.session_state["settings"]:
            with st.container(width=520):
                parts = {
                    "predictors": (say("Predictors"), _predictors),
                    "shape": (say("Shape"), _shape),
                    "reference": (say("Reference"), _references),
                    "fitting": (say("Fitting"), _fitting),
                }
                titles = {key: title for key, (title, _) in parts.items()}
                _, draw = parts[tab(titles, "settings_tab")]
                draw()


def _predictors() -> None:
    space = workspace()
    table, settings = space.loaded()
    usable = [
        name
        for name, found in space.columns().items()
        if found.role in ("number", "category", "left_out")
    ]

    def choose(names: list[str]) -> None:
        space.use(editing.with_predictors(space.loaded()[1], space.columns(), names))

    bound(
        st.multiselect,
        say("Predictors"),
        "predictors",
        editing.predictors(table, settings),
        choose,
        **column_options(usable),
        help=explain("predictor"),
        wrap=True,
    )
    setting(st.radio, say("Missing values"), "missing", **options(MISSING, escaped=True))


def _shape() -> None:
    space = workspace()
    table, settings = space.loaded()
    columns, chosen = space.columns(), editing.predictors(table, settings)
    paired = {name for pair in settings.interactions for name in pair}
    numbers = [
        x
        for x in chosen
        if columns[x].role == "number" and columns[x].profile.distinct != 2 and x not in paired
    ]
    setting(
        st.multiselect,
        say("Numbers that may bend"),
        "splines",
        **column_options(numbers),
        help=explain("bend"),
    )
    straight = [name for name in chosen if name not in settings.splines]
    if len(straight) > 60:  # Too many pairs to list: start from one column.
        first = remembered(
            st.selectbox, say("Pair up"), "paired", straight[0], **column_options(straight)
        )
        offered = [(first, other) for other in straight if other != first]
    else:
        offered = list(combinations(straight, 2))
    pairs = [
        *settings.interactions,
        *(x for x in offered if not {x, x[::-1]} & set(settings.interactions)),
    ]
    setting(
        st.multiselect,
        say("Interactions"),
        "interactions",
        **options({pair: crossed(*pair) for pair in pairs}),
        help=explain("interaction"),
        select_all=False,
    )


def _references() -> None:
    space = workspace()
    try:
        cases = space.analysis().cases
    except DataError:
        st.button(
            markdown(say("Use the default reference levels")),
            on_click=lambda: space.change(reference={}, event=None),
        )
        return
    variables = list(cases.variables.values())
    if cases.task == "multiclass":
        variables.insert(0, cases.outcome)
    categories = {variable.column: variable for variable in variables if has_levels(variable)}
    if not categories:
        st.markdown(markdown(say("The model has no category, and so no reference level.")))
        return
    name = remembered(
        st.selectbox,
        say("Column"),
        "referenced",
        next(iter(categories)),
        **column_options(categories),
    )

    variable = categories[name]
    levels = (
        variable.levels
        if isinstance(variable, Category)
        else [repr(x).removesuffix(".0") for x in (variable.low, variable.high)]
    )

    def choose(code: str) -> None:
        settings = space.loaded()[1]
        if isinstance(variable, Number):  # As a number, its lower value is always the reference.
            settings = editing.with_kind(settings, name, "category")
        space.use(settings.but(reference={**settings.reference, name: code}))

    bound(
        st.selectbox,
        say("Compare its levels with"),
        "reference",
        variable.reference if isinstance(variable, Category) else levels[0],
        choose,
        **options({code: level_name(name, code) for code in levels}),
        help=explain("reference"),
    )


def _fitting() -> None:
    space = workspace()
    settings = space.loaded()[1]
    kind = "cv" if settings.l2 == "cv" else "by_hand" if settings.l2 else "none"
    bound(
        st.radio,
        say("L2 penalty"),
        "penalty",
        kind,
        lambda new: space.change(l2=STRENGTHS[new]),
        **options(PENALTIES, escaped=True),
        horizontal=True,
        help=explain("l2_penalty"),
    )
    if kind == "by_hand":
        setting(st.number_input, say("Strength, λ"), "l2", min_value=0.0, step=1.0, format="%g")
    setting(
        st.selectbox,
        say("Solver"),
        "solver",
        **options(SOLVERS),
        help=explain("solver"),
    )
    if settings.solver != "newton":
        _descent(settings.descent)


def _descent(how: Descent) -> None:
    def field(widget: Any, label: str, name: str, **more: Any) -> None:
        bound(
            widget,
            label,
            name,
            getattr(how, name),
            lambda new: workspace().change(descent=replace(how, **{name: new})),
            **more,
        )

    unset = {"value": None, "placeholder": say("Automatic")}
    with st.container(horizontal=True):
        field(
            st.number_input,
            say("Step size"),
            "learning_rate",
            min_value=0.0,
            format="%g",
            help=explain("step_size"),
            **unset,
        )
        field(
            st.number_input,
            say("Most steps"),
            "max_steps",
            min_value=1,
            max_value=100_000,
            step=100,
            **unset,
        )
        field(st.number_input, say("Tolerance"), "tolerance", min_value=0.0, format="%g", **unset)
    if how.tolerance is not None:
        field(
            st.radio,
            say("Stop when this changes by less than the tolerance"),
            "stop",
            **options(STOPS, escaped=True),
            horizontal=True,
        )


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
