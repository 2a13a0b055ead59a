"""Where the rows to score come from: the loaded table, a file, or pasted cells."""

import streamlit as st

from logreg.report.blocks import Details, Text
from logreg.tables import FILE_TYPES, Table, read_pasted, read_table
from logreg.ui.render import show
from logreg.ui.widgets import remembered
from logreg.ui.workspace import workspace

LOADED, FILE, PASTED = "The loaded table", "A new file", "Pasted cells"
MOST_NOTES = 60


def _keep_upload() -> None:
    """The uploader forgets its file on a page switch."""
    upload, view = st.session_state["new_rows"], workspace().view
    view["new_file"] = (upload.name, upload.getvalue()) if upload else None
    view.pop("new_sheet", None)


def _uploaded() -> Table | None:
    st.file_uploader(
        "Rows with the model's columns, under the same names",
        FILE_TYPES,
        key="new_rows",
        on_change=_keep_upload,
    )
    space = workspace()
    if not (file := space.view.get("new_file")):
        return None
    name, content = file
    table = space.kept("new file", file, lambda: read_table(content, name=name))
    if len(table.sheets) > 1:
        usual = table.found.sheet
        sheet = remembered(
            st.selectbox, "Sheet", "new_sheet", usual, options=table.sheets, width=240
        )
        if sheet != usual:
            return space.kept(
                "new sheet", (file, sheet), lambda: read_table(content, name=name, sheet=sheet)
            )
    return table


def _pasted() -> Table | None:
    label = "Cells copied from a spreadsheet, with their header row"
    text = remembered(st.text_area, label, "new_cells", "")
    return workspace().kept("new cells", text, lambda: read_pasted(text)) if text.strip() else None


def chosen() -> Table | None:
    loaded = workspace().table
    options = [FILE, PASTED] if loaded is None else [LOADED, FILE, PASTED]
    origin = remembered(
        st.radio, "Rows to score", "origin", options[0], options=options, horizontal=True
    )
    if origin == LOADED:
        return loaded
    table = _uploaded() if origin == FILE else _pasted()
    if table is not None and table.notes:
        notes = [Text(str(note)) for note in table.notes[:MOST_NOTES]]
        show([Details("How it was read", notes.copy)], "receipt")
    return table
