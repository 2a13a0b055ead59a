"""Where the rows to score come from: the loaded table, a file, or pasted cells."""

import streamlit as st

from logreg.design.labels import ROWS
from logreg.design.replay import scoring_notes
from logreg.errors import DataError
from logreg.messages import paragraph, say, spoken
from logreg.tables import ReadOptions, Table
from logreg.ui.escaping import markdown
from logreg.ui.read_controls import MOST_NOTES, overrides, read, sheet_picker
from logreg.ui.uploads import uploader
from logreg.ui.widgets import options, remembered
from logreg.ui.workspace import workspace
from logreg.wording import quoted

ORIGINS = {
    "loaded": say("The loaded table"),
    "file": say("A new file"),
    "pasted": say("Pasted cells"),
}


def _uploaded() -> tuple[bytes, str] | None:
    view = workspace().view
    label = say("Rows with the model's columns, under the same names")
    uploader(label, "new_rows", lambda content, name: view.update(new_file=(content, name)))
    return view.get("new_file")


def _pasted() -> tuple[str, str] | None:
    label = say("Cells copied from a spreadsheet, with their header row")
    text = remembered(st.text_area, label, "new_cells", "")
    return (text, spoken(ORIGINS["pasted"])) if text.strip() else None


def refusal(name: str, cause: DataError) -> DataError:
    """The upload box empties itself, so nothing else on the page names the file."""
    return DataError(paragraph(say("{file} was not scored.", file=quoted(name)), str(cause)))


def _table(source: bytes | str, name: str) -> Table:
    """Corrections to the reading last for as long as the source is the same."""
    space = workspace()
    choice = space.kept("new options", source, lambda: {"options": ReadOptions()})
    reading = choice["options"]

    def use(new: ReadOptions) -> None:
        choice["options"] = new

    try:
        table = space.kept("new rows", (source, name, reading), lambda: read(source, name, reading))
    except DataError as error:
        with st.expander(markdown(say("Try reading it another way"))):
            overrides(reading, ReadOptions(), use, "new", isinstance(source, bytes))
            st.button(
                markdown(say("Back to automatic")),
                on_click=use,
                args=(ReadOptions(),),
                type="tertiary",
            )
        raise refusal(name, error) from None
    with st.expander(markdown(say("How it was read"))):
        notes = scoring_notes(table)
        for note in notes[:MOST_NOTES]:
            st.markdown(f"- {markdown(paragraph(note.message, note.detail))}")
        if table.found.header_row is not None:
            overrides(reading, table.found, use, "new", table.found.encoding is not None)
        st.caption(
            markdown(
                say("Codes, limits, ticks, spellings and units are read as in the training rows.")
            )
        )
    sheet_picker(table, use, "new_sheet")
    return table


def chosen() -> Table | None:
    loaded = workspace().table
    offered = {key: text for key, text in ORIGINS.items() if key != "loaded" or loaded is not None}
    origin = remembered(
        st.radio,
        say("{Rows} to score", Rows=ROWS),
        "origin",
        next(iter(offered)),
        horizontal=True,
        **options(offered, escaped=True),
    )
    if origin == "loaded":
        return loaded
    given = _uploaded() if origin == "file" else _pasted()
    return _table(*given) if given else None
