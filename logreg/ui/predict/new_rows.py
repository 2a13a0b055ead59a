"""Where the rows to score come from: the loaded table, a file, or pasted cells."""

import streamlit as st

from logreg.design.replay import scoring_notes
from logreg.errors import DataError
from logreg.tables import FILE_TYPES, ReadOptions, Table
from logreg.ui.escaping import markdown
from logreg.ui.reading import MOST_NOTES, overrides, read, sheet_picker
from logreg.ui.widgets import remembered
from logreg.ui.workspace import workspace

LOADED, FILE, PASTED = "The loaded table", "A new file", "Pasted cells"


def _keep_upload() -> None:
    """The uploader forgets its file on a page switch."""
    upload = st.session_state["new_rows"]
    workspace().view["new_file"] = (upload.getvalue(), upload.name) if upload else None


def _uploaded() -> tuple[bytes, str] | None:
    st.file_uploader(
        "Rows with the model's columns, under the same names",
        FILE_TYPES,
        key="new_rows",
        on_change=_keep_upload,
    )
    return workspace().view.get("new_file")


def _pasted() -> tuple[str, str] | None:
    label = "Cells copied from a spreadsheet, with their header row"
    text = remembered(st.text_area, label, "new_cells", "")
    return (text, PASTED) if text.strip() else None


def _table(source: bytes | str, name: str) -> Table:
    """Corrections to the reading last for as long as the source is the same."""
    space = workspace()
    choice = space.kept("new options", source, lambda: {"options": ReadOptions()})
    options = choice["options"]

    def use(new: ReadOptions) -> None:
        choice["options"] = new

    try:
        table = space.kept("new rows", (source, name, options), lambda: read(source, name, options))
    except DataError:
        with st.expander("Try reading it another way"):
            overrides(options, ReadOptions(), use, "new", isinstance(source, bytes))
            st.button("Back to automatic", on_click=use, args=(ReadOptions(),), type="tertiary")
        raise
    with st.expander("How it was read"):
        notes = scoring_notes(table)
        for note in notes[:MOST_NOTES]:
            st.markdown(f"- {markdown(str(note))}")
        if table.found.header_row is not None:
            overrides(options, table.found, use, "new", table.found.encoding is not None)
        st.caption("Codes, limits, ticks, spellings and units are read as in the training rows.")
    sheet_picker(table, use, "new_sheet")
    return table


def chosen() -> Table | None:
    loaded = workspace().table
    options = [FILE, PASTED] if loaded is None else [LOADED, FILE, PASTED]
    origin = remembered(
        st.radio, "Rows to score", "origin", options[0], options=options, horizontal=True
    )
    if origin == LOADED:
        return loaded
    given = _uploaded() if origin == FILE else _pasted()
    return _table(*given) if given else None
