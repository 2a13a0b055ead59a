"""Which model is in use: the one fitted here, or one opened from a file."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath

import streamlit as st

from logreg.analysis import Model, load_model
from logreg.analysis.model import NO_CHANCES
from logreg.design.carrying import carry
from logreg.design.labels import quoted_level
from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.messages import paragraph, say
from logreg.project import is_project
from logreg.report.topics import case
from logreg.ui import trust
from logreg.ui.escaping import markdown
from logreg.ui.guards import require_analysis
from logreg.ui.navigation import link
from logreg.ui.progress_bar import stop
from logreg.ui.uploads import uploader, uploads_taken
from logreg.ui.widgets import attempt, bound, options, show_refusal
from logreg.ui.workspace import NO_OUTCOME, workspace
from logreg.wording import quoted


def uses_saved() -> bool:
    return workspace().uses_saved


def file_stem() -> str:
    """What starts the name of a file about the model in use."""
    space = workspace()
    return PurePath(space.state.model_name if uses_saved() else space.loaded()[0].name).stem


def _choose(saved: bool) -> None:
    workspace().record(say("the choice of model"), uses_saved=saved)


def _settings_of(model: Model) -> Settings | None:
    """For the loaded table, if they suit it. The visitor's choice of rows and labels stays."""
    table, settings = workspace().table, workspace().settings
    if table is None or settings is None:
        return None
    needed = model.settings.with_predictors(model.variables).columns()
    if not {*model.settings.columns(), *needed} <= set(table.columns):
        return None
    if carry(model.settings, table).settings.computed != model.settings.computed:
        return None
    return model.settings.but(
        keep={**model.settings.keep, **settings.keep},
        labels={**model.settings.labels, **settings.labels},
        row_words=settings.row_words or model.settings.row_words,
    )


def _open(content: bytes, name: str) -> None:
    """The table takes the model's settings at once only if that overwrites no choice."""
    space = workspace()
    try:
        if is_project(content):
            raise DataError(say("This file is a logreg project; open it on the Data page."))
        model = load_model(content)
    except DataError as error:
        raise DataError(
            paragraph(say("{file} was not opened.", file=quoted(name)), str(error))
        ) from None
    settings = None if space.state.chosen else _settings_of(model)
    space.record(
        say("opening {file}", file=quoted(name)),
        saved_model=model,
        model_name=name,
        uses_saved=True,
        **({"settings": settings, "chosen": True} if settings else {}),
    )
    if settings:
        table = quoted(space.loaded()[0].name)
        space.view["restored"] = say(
            "The model's settings now apply to {table} on the other pages too.", table=table
        )


def _uploader() -> None:
    uploader(say("A model saved from the Share page"), "model", partial(attempt, _open))


def _offer_settings(model: Model) -> None:
    space = workspace()
    settings = _settings_of(model)  # A model also holds the file's own labels.
    if settings and settings.but(labels={}) != space.loaded()[1].but(labels={}):
        st.button(
            markdown(
                say(
                    "Refit {table} with this model's settings", table=quoted(space.loaded()[0].name)
                )
            ),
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
        space.record(say("the change to the threshold"), saved_model=model)
    else:
        space.change(threshold=in_percent / 100)


def _threshold(model: Model) -> None:
    with st.popover(markdown(say("Threshold")), icon=":material/tune:"), st.container(width=280):
        bound(
            st.number_input,
            say(
                "Predict {event} from this chance up, in %",
                event=quoted_level(model.settings.outcome, model.classes[1]),
            ),
            "threshold_percent",
            100 * model.settings.threshold,
            _move_threshold,
            min_value=0.0,
            max_value=100.0,
            step=5.0,
            format="%.4g",
        )


def _model_picker() -> None:
    space = workspace()
    names = {
        False: say("fitted here on {table}", table=quoted(space.loaded()[0].name)),
        True: say("saved as {file}", file=quoted(space.state.model_name)),
    }
    offered = options(names, escaped=True) | {"horizontal": True}
    bound(st.radio, say("Use the model"), "which_model", uses_saved(), _choose, **offered)


def _in_use() -> str:
    space = workspace()
    if uses_saved():
        return say("In use: the model saved as {file}.", file=quoted(space.state.model_name))
    return say("In use: the model fitted here on {table}.", table=quoted(space.loaded()[0].name))


def _stop_without_model() -> None:
    no_table = say(
        "There is no model yet. Open a saved one here, or load a table on the Data page."
    )
    st.info(markdown(no_table if workspace().settings is None else NO_OUTCOME))
    show_refusal()
    _uploader()
    link("data", say("Go to Data"))
    stop()


def require_model(title: str) -> Model:
    """Head the page with the model in use, or stop it if there is none."""
    space, head = workspace(), st.container(horizontal=True, vertical_alignment="center")
    head.title(markdown(title), anchor=False)
    if not space.has_outcome and space.saved_model is None:
        _stop_without_model()
    closing = f"opener-{uploads_taken('model')}"  # A new key closes it after an upload.
    opener = head.popover(markdown(say("Open a model")), icon=":material/folder_open:", key=closing)
    with opener, st.container(width=320):
        _uploader()
    with st.container():
        if said := space.view.pop("restored", ""):
            st.info(markdown(said), icon=":material/info:")
        if space.has_outcome and space.saved_model is not None:
            _model_picker()
        if space.saved_model is not None and uses_saved():
            _offer_settings(space.saved_model)
    if space.saved_model is not None and uses_saved():
        show_refusal()
        model = space.saved_model
    else:
        trust.early(analysis := require_analysis())
        model = analysis.model
    has_predictions = model.estimates.family.has_predictions
    if len(model.classes) == 2 and has_predictions:
        with head:
            _threshold(model)
    st.caption(markdown(paragraph(_in_use(), case.about(model))))
    if not has_predictions:
        st.info(markdown(NO_CHANCES), icon=":material/info:")
    return model
