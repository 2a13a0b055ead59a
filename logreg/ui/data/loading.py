"""Getting a table in: a file, a project, a sample or pasted cells."""

from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from logreg.design.cases import select_cases
from logreg.design.outcome_guess import guess_outcome
from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.project import SUFFIX, is_project, load_project
from logreg.tables import ReadOptions, Table
from logreg.ui import tab
from logreg.ui.escaping import markdown
from logreg.ui.history import Reading, State
from logreg.ui.reading import overrides, reading_spinner
from logreg.ui.samples import SAMPLES, Sample
from logreg.ui.uploads import uploader
from logreg.ui.workspace import workspace
from logreg.wording import quoted


class Refusal(NamedTuple):
    """In the view, where no interrupted run can lose it. It is shown until the work changes."""

    state: State
    message: str
    reading: Reading | None  # To try another way.
    readable: bool = False


def _refuse(name: str, cause: object, reading: Reading | None, readable: bool = False) -> None:
    space = workspace()
    still = f" {quoted(space.table.name)} is still loaded." if space.table else ""
    message = f"{quoted(name)} was not loaded. {cause}{still}"
    space.view["refused"] = Refusal(space.state, message, reading, readable)


def _obstacle(table: Table) -> str:
    """Why the table gives no model as it stands, if it gives none."""
    if len(table.columns) == 1:
        return "It has only one column, and a model needs an outcome and at least one predictor."
    try:
        select_cases(table, Settings(guess_outcome(table)))
    except DataError as error:
        return f"It gives no model as it stands. {error}"
    return ""


def _open(reading: Reading, anyway: bool = False) -> None:
    space = workspace()
    with reading_spinner():
        try:
            table = reading.read()
        except DataError as error:
            return _refuse(reading.name, error, reading)
        if not anyway and space.settings and (obstacle := _obstacle(table)):
            return _refuse(reading.name, obstacle, reading, readable=True)
        return space.load(table)


def _open_upload(content: bytes, name: str) -> None:
    if not (is_project(content) or name.lower().endswith(SUFFIX)):
        return _open(Reading(content, name))
    space = workspace()
    with reading_spinner():
        try:
            project = load_project(content)
        except DataError as error:
            return _refuse(name, error, None)
        return space.load(project.table, project.settings, f"opening {quoted(name)}", chosen=True)


def _open_sample(sample: Sample) -> None:
    workspace().load(Reading(sample.content(), sample.file).read(), Settings(sample.outcome))


def _open_pasted() -> None:
    space = workspace()
    before = space.state
    _open(Reading(st.session_state["pasted"], "Pasted cells"))
    if space.state is not before:
        st.session_state["pasted"] = ""


def sources() -> None:
    uploader(
        "Upload a table (CSV, Excel, OpenDocument, SPSS, Stata or Parquet) or a logreg project",
        "upload",
        _open_upload,
        help="One row for each case and one column for each thing known about it. The file stays "
        "in this app's memory, for this tab alone, and no copy is written to disk.",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Or try a sample:", width="content")
        for sample in SAMPLES:
            st.button(sample.label, help=sample.about, on_click=_open_sample, args=(sample,))
        with (
            st.popover("Paste cells", icon=":material/content_paste:"),
            st.form("paste", border=False),
        ):
            st.text_area(
                "Cells copied from a spreadsheet, with their header row", key="pasted", width=420
            )
            st.form_submit_button("Use these cells", on_click=_open_pasted)
        if not workspace().empty:
            st.space("stretch")
            _forgetting()


def _forgetting() -> None:
    with st.popover("Forget my table", icon=":material/delete:", type="tertiary"):
        st.markdown(
            "This removes the table and every choice from the app's memory, and cannot be undone. "
            "To carry on another day, first save the project on the Share page.",
            width=320,
        )
        st.button("Yes, forget it", type="primary", on_click=tab.forget)


def refusal() -> None:
    """A file that was refused may only need to be read another way."""
    space = workspace()
    refused: Refusal | None = space.view.get("refused")
    if refused is None or refused.state is not space.state:
        space.view.pop("refused", None)
        return
    st.error(markdown(refused.message), icon=":material/error:")
    if (reading := refused.reading) is None:
        return
    if refused.readable:
        st.button("Load it anyway", on_click=_open, args=(reading, True))
    with st.expander(f"Try reading {markdown(reading.name)} another way"):
        overrides(
            reading.options,
            ReadOptions(),
            lambda new: _open(replace(reading, options=new)),
            "retry",
            isinstance(reading.source, bytes),
        )
