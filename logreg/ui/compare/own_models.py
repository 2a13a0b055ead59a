"""The user's own models: naming them, going back to one, and seeing them side by side."""

from collections.abc import Callable
from itertools import count

import streamlit as st

from logreg.analysis import Analysis
from logreg.analysis.model_comparison import ModelComparison
from logreg.analysis.named_models import Entry, LineUp, name_of
from logreg.messages import say, spoken
from logreg.report.blocks import Block, Notice, Text
from logreg.report.topics import model_comparison as topic
from logreg.report.topics.model_verdict import verdict
from logreg.ui import widgets
from logreg.ui.escaping import bold, markdown
from logreg.ui.navigation import link
from logreg.ui.render import show
from logreg.ui.widgets import attempt, button, remembered
from logreg.ui.workspace import LONGEST_NAME, SHARES_MODELS, workspace

CURRENT = say("current")


def draw(analysis: Analysis) -> None:
    space = workspace()
    models = space.line_up()
    is_named = name_of(analysis.settings, space.models) is not None
    headline = st.container()  # Filled last, so that the list can be used while it is computed.
    with st.container(border=True, gap="xsmall"):
        for at, entry in enumerate(models.entries):
            with st.container(horizontal=True, vertical_alignment="center"):
                _label(models, entry)
                if at < len(space.models):
                    with st.container(
                        horizontal=True, width="content", vertical_alignment="center"
                    ):
                        _controls(entry)
                else:
                    _name_form("new", _next_name(), say("Keep this model"), space.name_model)
    with headline:
        show(_headline(models, is_named), "models-verdict")
    if models.comparison:
        _results(models.comparison)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        link("data", say("Change the predictors"))
        link("train", say("Change the settings"))
        if models.comparison:
            label = say("Include in the report and the workbook")
            remembered(st.toggle, label, SHARES_MODELS, True)


def _headline(models: LineUp, is_named: bool) -> list[Block]:
    if models.comparison:
        return verdict(models.comparison)
    if models.failure:
        return [Notice("warning", models.failure, say("These models cannot be compared."))]
    if is_named:
        return [Text(say("Now change the model, and come back here to see both side by side."))]
    return [
        Text(
            say(
                "Keep this model under a name. Then change its predictors or settings, and come "
                "back here to see both side by side."
            )
        )
    ]


def _label(models: LineUp, entry: Entry) -> None:
    with st.container(gap=None):
        is_marked = entry.is_current and entry.name in workspace().models
        mark = f" :blue-badge[{markdown(CURRENT)}]" if is_marked else ""
        st.markdown(bold(entry.name) + mark)
        st.caption(markdown(topic.about(models, entry)))


def _controls(entry: Entry) -> None:
    space, name = workspace(), entry.name
    if entry.analysis and not entry.is_current:
        button(say("Go back to it"), f"model-use {name}", space.use_model, name, type="tertiary")
    with st.popover(markdown(say("Rename")), type="tertiary", key=f"model-menu {name}"):
        _name_form(
            f"of {name}", name, say("Rename"), lambda new: workspace().rename_model(name, new)
        )
    button(say("Remove"), f"model-remove {name}", space.remove_model, name, type="tertiary")


def _next_name() -> str:
    taken = workspace().models
    names = (spoken(say("Model {number}", number=number)) for number in count(len(taken) + 1))
    return next(name for name in names if name not in taken)


def _name_form(key: str, name: str, action: str, apply: Callable[[str], None]) -> None:
    """The key holds the name, so that the field starts afresh when that changes."""
    field = f"model-name {key} {name}"
    with (
        st.form(f"form {field}", clear_on_submit=True, border=False, width="content"),
        st.container(horizontal=True, vertical_alignment="center"),
    ):
        st.text_input(
            markdown(say("Name")),
            name,
            LONGEST_NAME,
            field,
            label_visibility="collapsed",
            width=200,
        )
        st.form_submit_button(
            markdown(action),
            on_click=lambda: attempt(apply, st.session_state[field]),
            type="primary",
        )


def _results(comparison: ModelComparison) -> None:
    tabs = {
        "scores": say("Scores"),
        "effects": topic.effects_name(comparison),
        "tests": say("Pair by pair"),
    }
    match widgets.tab(tabs, "models_tab"):
        case "scores":
            show([topic.scores(comparison), *topic.curves(comparison)], "models-scores")
        case "effects":
            show(topic.odds_ratios(comparison), "models-effects")
        case _:
            show([topic.differences(comparison), *topic.tests(comparison)], "models-tests")
