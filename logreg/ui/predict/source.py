"""Which model is in use: the one fitted here, or one opened from a file."""

from dataclasses import replace

import streamlit as st

from logreg.analysis import Model, load_model
from logreg.design.roles import check_names
from logreg.errors import DataError
from logreg.report.topics import case, summary
from logreg.ui.escaping import markdown
from logreg.ui.guards import require_analysis
from logreg.ui.navigation import link
from logreg.ui.render import show
from logreg.ui.widgets import attempt, bound, show_refusal
from logreg.ui.workspace import workspace
from logreg.wording import quoted


def uses_saved() -> bool:
    """Until another table or setting is chosen, which shows a wish for the fitted model."""
    space = workspace()
    return space.saved_model is not None and space.view.get("saved_under") == space.settings


def _choose(saved: bool) -> None:
    space = workspace()
    space.view["saved_under"] = space.settings if saved else None


def _restore(model: Model) -> str:
    """Give the loaded table the model's settings, if they suit it. Returns what to say."""
    space = workspace()
    if space.table is None:
        return ""
    try:
        check_names(space.table, [*model.settings.columns(), *model.variables])
    except DataError as error:
        return f"The model's settings were not applied to {quoted(space.table.name)}. {error}"
    space.use(model.settings)
    return f"The model's settings now apply to {quoted(space.table.name)} on the other pages too."


def _open(key: str) -> None:
    if upload := st.session_state[key]:
        st.session_state["models"] = st.session_state.get("models", 0) + 1  # Empties the uploader.
        try:
            model = load_model(upload.getvalue())
        except DataError as error:
            raise DataError(f"{quoted(upload.name)} was not opened. {error}") from None
        workspace().saved_model, st.session_state["model_name"] = model, upload.name
        st.session_state["restored"] = _restore(model)
        _choose(saved=True)


def _uploader() -> None:
    key = f"model-{st.session_state.get('models', 0)}"
    st.file_uploader(
        "A model saved from the Share page", "json", key=key, on_change=attempt, args=(_open, key)
    )


def _move_threshold(in_percent: float) -> None:
    space = workspace()
    if space.saved_model is not None and uses_saved():
        settings = space.saved_model.settings.but(threshold=in_percent / 100)
        space.saved_model = replace(space.saved_model, settings=settings)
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
        return markdown(f"saved as {quoted(st.session_state.get('model_name', 'a file'))}")
    return markdown(f"fitted here on {quoted(workspace().loaded()[0].name)}")


def _stop_without_model() -> None:
    st.info("There is no model yet. Open a saved one here, or load a table on the Data page.")
    show_refusal()
    _uploader()
    link("data", "Go to Data")
    st.stop()


def require_model(title: str) -> Model:
    """Head the page with the model in use, or stop it if there is none."""
    space, head = workspace(), st.container(horizontal=True, vertical_alignment="center")
    head.title(title, anchor=False)
    if space.table is None and space.saved_model is None:
        _stop_without_model()
    closing = f"opener-{st.session_state.get('models', 0)}"  # A new key closes it after an upload.
    opener = head.popover("Open a model", icon=":material/folder_open:", key=closing)
    with opener, st.container(width=320):
        _uploader()
    with st.container():
        if said := st.session_state.pop("restored", ""):
            st.info(markdown(said), icon=":material/info:")
        if space.table is not None and space.saved_model is not None:
            names = {saved: _name(saved) for saved in (False, True)}
            options = {"options": names, "format_func": names.get, "horizontal": True}
            bound(st.radio, "Use the model", "which_model", uses_saved(), _choose, **options)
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
