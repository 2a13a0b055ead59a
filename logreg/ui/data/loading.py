"""Getting a table in, and reading it another way."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.report.topics.columns import receipt_line
from logreg.tables import ENCODINGS, FILE_TYPES, ReadOptions, Table, read_pasted, read_table
from logreg.ui.escaping import markdown
from logreg.ui.samples import SAMPLES, Sample
from logreg.ui.widgets import attempt, bound
from logreg.ui.workspace import workspace
from logreg.wording import quoted

FIND_OUT = "Find out"
DECIMALS = {FIND_OUT: FIND_OUT, ".": "1,234.56 (decimal point)", ",": "1.234,56 (decimal comma)"}
MOST_NOTES = 60


def _read(source: bytes | str, name: str, options: ReadOptions) -> Table:
    read: Any = read_pasted if isinstance(source, str) else read_table
    with st.spinner("Reading the table…", show_time=True):
        return read(source, name=name, **asdict(options))


def _open(source: bytes | str, name: str, options: ReadOptions | None = None) -> None:
    space = workspace()
    try:
        space.load(_read(source, name, options or ReadOptions()), source)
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
    workspace().load(_read(source, sample.file, ReadOptions()), source, Settings(sample.outcome))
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
    table = _read(source, old.name, options)
    same = table.columns == old.columns and table.found.sheet == old.found.sheet
    view = {key: own for key, own in space.view.items() if key == "data_tab"}
    space.load(table, source, settings.but(event=None, reference={}) if same else None)
    space.credit, space.view = credit, view


def _overrides(
    options: ReadOptions,
    found: ReadOptions,
    apply: Callable[[ReadOptions], None],
    key: str,
    text: bool,
) -> None:
    def field(widget: Any, label: str, name: str, value: Any, **more: Any) -> None:
        def change(new: Any) -> None:
            changes: dict[str, Any] = {name: None if new == FIND_OUT else new}
            apply(replace(options, **changes))

        bound(widget, label, f"{key}-{name}", value, change, **more)

    with st.container(horizontal=True):
        if text:
            names = {FIND_OUT: FIND_OUT} | {codec: name for name, codec in ENCODINGS.items()}
            chosen, hint = options.encoding or FIND_OUT, "Change this if letters look wrong."
            field(
                st.selectbox,
                "Encoding",
                "encoding",
                chosen,
                options=names,
                format_func=names.get,
                help=hint,
            )
        row = found.header_row if options.header_row is None else options.header_row
        hint = "The row of the file that holds the column names; 0 if there is none."
        field(
            st.number_input,
            "Header row",
            "header_row",
            row,
            min_value=0,
            step=1,
            placeholder=FIND_OUT,
            help=hint,
        )
        mark = options.decimal or FIND_OUT
        field(
            st.selectbox,
            "Number format",
            "decimal",
            mark,
            options=DECIMALS,
            format_func=DECIMALS.get,
        )


def second_try() -> None:
    """A file that was refused may only need to be read another way."""
    if refused := workspace().view.get("refused"):
        source, name, options = refused
        with st.expander(f"Try reading {markdown(name)} another way"):
            _overrides(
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


def sheet_picker() -> None:
    table = workspace().loaded()[0]
    if len(table.sheets) > 1:
        bound(
            st.selectbox,
            "Sheet",
            "sheet",
            table.found.sheet,
            lambda new: _read_again(ReadOptions(sheet=new)),
            options=table.sheets,
            width=220,
        )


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
        _overrides(options, table.found, _read_again, "read", table.found.encoding is not None)
