"""Which model is in use: the one fitted here, or one opened from a file."""

from dataclasses import replace
from functools import partial

import streamlit as st

from logreg.analysis import Model, load_model
from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.report.topics import case, summary
from logreg.ui.escaping import markdown
from logreg.ui.guards import require_analysis
from logreg.ui.navigation import link
from logreg.ui.progress import stop
from logreg.ui.render import show
from logreg.ui.uploads import uploader, uploads_taken
from logreg.ui.widgets import attempt, bound, show_refusal
from logreg.ui.workspace import workspace
from logreg.wording import quoted


def uses_saved() -> bool:
    return workspace().uses_saved


def _choose(saved: bool) -> None:
    workspace().record("the choice of model", uses_saved=saved)


def _settings_of(model: Model) -> Settings | None:
    """For the loaded table, if they suit it. The rows that the visitor chose stay chosen."""
    table, settings = workspace().table, workspace().settings
    if table is None or settings is None:
        return None
    if not {*model.settings.columns(), *model.variables} <= set(table.columns):
        return None
    return model.settings.but(keep={**model.settings.keep, **settings.keep})


def _open(content: bytes, name: str) -> None:
    """The table takes the model's settings at once only if that overwrites no choice."""
    space = workspace()
    try:
        model = load_model(content)
    except DataError as error:
        raise DataError(f"{quoted(name)} was not opened. {error}") from None
    settings = None if space.state.chosen else _settings_of(model)
    space.record(
        f"opening {quoted(name)}",
        saved_model=model,
        model_name=name,
        uses_saved=True,
        **({"settings": settings, "chosen": True} if settings else {}),
    )
    if settings:
        table = quoted(space.loaded()[0].name)
        space.view["restored"] = (
            f"The model's settings now apply to {table} on the other pages too."
        )


def _uploader() -> None:
    uploader("A model saved from the Share page", "model", partial(attempt, _open))


def _offer_settings(model: Model) -> None:
    space = workspace()
    if (settings := _settings_of(model)) and settings != space.settings:
        st.button(
            markdown(f"Refit {quoted(space.loaded()[0].name)} with this model's settings"),
            on_click=space.use,
            args=(settings,),
            type="tertiary",
            icon=":material/build:",
        )


def _move_threshold(in_percent: float) -> None:
    space = workspace()
    if space.saved_model is not None and uses_saved():
        settings = space.saved_model.settings.but(threshold=in_percent / 100)
        model = replace(space.saved_model, settings=settings)
        space.record("the change to the threshold", saved_model=model)
    else:
        space.change(threshold=in_percent / 100)


def _threshold(model: Model) -> None:
    with st.popover("Threshold", icon=":material/tune:"), st.container(width=280):
        bound(
            st.number_input,
            f"Predict {quoted(model.classes[1])} from this chance up, in %",
            "threshold_percent",
            100 * model.settings.threshold,
            _move_threshold,
            min_value=0.0,
            max_value=100.0,
            step=5.0,
            format="%.4g",
        )


def _name(saved: bool) -> str:
    if saved:
        return markdown(f"saved as {quoted(workspace().state.model_name)}")
    return markdown(f"fitted here on {quoted(workspace().loaded()[0].name)}")


def _stop_without_model() -> None:
    st.info("There is no model yet. Open a saved one here, or load a table on the Data page.")
    show_refusal()
    _uploader()
    link("data", "Go to Data")
    stop()


def require_model(title: str) -> Model:
    """Head the page with the model in use, or stop it if there is none."""
    space, head = workspace(), st.container(horizontal=True, vertical_alignment="center")
    head.title(markdown(title), anchor=False)
    if space.table is None and space.saved_model is None:
        _stop_without_model()
    closing = f"opener-{uploads_taken('model')}"  # A new key closes it after an upload.
    opener = head.popover("Open a model", icon=":material/folder_open:", key=closing)
    with opener, st.container(width=320):
        _uploader()
    with st.container():
        if said := space.view.pop("restored", ""):
            st.info(markdown(said), icon=":material/info:")
        if space.table is not None and space.saved_model is not None:
            names = {saved: _name(saved) for saved in (False, True)}
            options = {"options": names, "format_func": names.get, "horizontal": True}
            bound(st.radio, "Use the model", "which_model", uses_saved(), _choose, **options)
            if uses_saved():
                _offer_settings(space.saved_model)
    if space.saved_model is not None and uses_saved():
        show_refusal()
        model, problems = space.saved_model, []
    else:
        analysis = require_analysis()
        has_problem = any(own.severity == "problem" for own in analysis.findings)
        model, problems = analysis.model, summary.verdict(analysis) if has_problem else []
    with st.container():
        show(problems, "verdict")
    if len(model.classes) == 2:
        with head:
            _threshold(model)
    st.markdown(f"**In use: the model {_name(uses_saved())}.** {markdown(case.about(model))}")
    return model
