"""Getting a table in, and reading it another way."""

from dataclasses import replace

import streamlit as st

from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.report.topics.columns import receipt_line
from logreg.tables import FILE_TYPES, ReadOptions
from logreg.ui.escaping import markdown
from logreg.ui.reading import DECIMALS, MOST_NOTES, overrides, read, sheet_picker
from logreg.ui.samples import SAMPLES, Sample
from logreg.ui.widgets import attempt
from logreg.ui.workspace import workspace
from logreg.wording import quoted


def _open(source: bytes | str, name: str, options: ReadOptions | None = None) -> None:
    space = workspace()
    try:
        space.load(read(source, name, options or ReadOptions()), source)
    except DataError as error:
        space.view["refused"] = (source, name, options or ReadOptions())
        still = f" {quoted(space.table.name)} is still loaded." if space.table else ""
        raise DataError(f"{quoted(name)} was not loaded. {error}{still}") from None


def _empty_uploader() -> None:
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1


def _open_upload(key: str) -> None:
    if upload := st.session_state[key]:
        _open(upload.getvalue(), upload.name)
    else:
        workspace().view.pop("refused", None)


def _open_sample(sample: Sample) -> None:
    source = sample.content()
    workspace().load(read(source, sample.file, ReadOptions()), source, Settings(sample.outcome))
    workspace().credit = sample.credit
    _empty_uploader()


def _open_pasted() -> None:
    _open(st.session_state["pasted"], "Pasted cells")
    st.session_state["pasted"] = ""
    _empty_uploader()


def sources() -> None:
    key = f"upload-{st.session_state.get('uploads', 0)}"
    st.file_uploader(
        "Upload a table: CSV, Excel, OpenDocument, SPSS, Stata or Parquet",
        FILE_TYPES,
        key=key,
        on_change=attempt,
        args=(_open_upload, key),
        help="One row for each case and one column for each thing known about it. The file stays "
        "in this app's memory until you close the tab, and no copy is kept on disk.",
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
            st.form_submit_button("Use these cells", on_click=attempt, args=(_open_pasted,))


def _read_again(options: ReadOptions) -> None:
    """The choices stay if the columns do."""
    space = workspace()
    (old, settings), source, credit = space.loaded(), space.source or b"", space.credit
    table = read(source, old.name, options)
    same = table.columns == old.columns and table.found.sheet == old.found.sheet
    view = {key: own for key, own in space.view.items() if key == "data_tab"}
    space.load(table, source, settings.but(event=None, reference={}) if same else None)
    space.credit, space.view = credit, view


def second_try() -> None:
    """A file that was refused may only need to be read another way."""
    if refused := workspace().view.get("refused"):
        source, name, options = refused
        with st.expander(f"Try reading {markdown(name)} another way"):
            overrides(
                options,
                ReadOptions(),
                lambda new: _open(source, name, new),
                "retry",
                isinstance(source, bytes),
            )


def summary() -> None:
    space = workspace()
    table = space.loaded()[0]
    st.markdown(f"**{markdown(table.name)}:** {markdown(receipt_line(table))}")
    for note in [own for own in table.notes if own.kind == "ambiguous_number"][:1]:
        st.warning(markdown(str(note)), icon=":material/warning:")
        other = replace(
            table.options,
            decimal="," if table.decimal(note.column or table.columns[0]) == "." else ".",
        )
        st.button(
            f"Read numbers as {DECIMALS[str(other.decimal)]}",
            on_click=attempt,
            args=(_read_again, other),
        )


def sheets() -> None:
    sheet_picker(workspace().loaded()[0], _read_again, "sheet")


def receipt() -> None:
    table = workspace().loaded()[0]
    options = table.options
    if not table.notes:
        st.markdown("Nothing was skipped, converted, merged or assumed.")
    for at, note in enumerate(table.notes[:MOST_NOTES]):
        st.markdown(f"- {markdown(str(note))}")
        if note.kind == "merged_labels" and note.column:
            apart = replace(options, keep_spellings=(*options.keep_spellings, note.column))
            st.button(
                "Undo this merge",
                key=f"unmerge-{at}",
                type="tertiary",
                icon=":material/undo:",
                on_click=attempt,
                args=(_read_again, apart),
            )
    if rest := table.notes[MOST_NOTES:]:
        st.expander(f"{len(rest):,} more").text("\n".join(map(str, rest)))
    if options.keep_spellings:
        st.button(
            "Merge spellings again",
            on_click=attempt,
            args=(_read_again, replace(options, keep_spellings=())),
        )
    if table.found.header_row is not None:
        overrides(options, table.found, _read_again, "read", table.found.encoding is not None)
