"""Reading a file or pasted cells, and the widgets that correct how."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import streamlit as st

from logreg.tables import ENCODINGS, ReadOptions, Table
from logreg.ui.history import Reading
from logreg.ui.widgets import bound

AUTOMATIC = "Automatic"
DECIMALS = {AUTOMATIC: AUTOMATIC, ".": "1,234.56 (decimal point)", ",": "1.234,56 (decimal comma)"}
MOST_NOTES = 60


def reading_spinner() -> AbstractContextManager[object]:
    """A newer run can stop this one as the spinner ends, so change the workspace inside it."""
    return st.spinner("Reading the table…", show_time=True)


def read(source: bytes | str, name: str, options: ReadOptions) -> Table:
    with reading_spinner():
        return Reading(source, name, options).read()


def overrides(
    options: ReadOptions,
    found: ReadOptions,
    apply: Callable[[ReadOptions], None],
    key: str,
    text: bool,
) -> None:
    def field(widget: Any, label: str, name: str, value: Any, **more: Any) -> None:
        def change(new: Any) -> None:
            changes: dict[str, Any] = {name: None if new == AUTOMATIC else new}
            apply(replace(options, **changes))

        bound(widget, label, f"{key}-{name}", value, change, **more)

    with st.container(horizontal=True):
        if text:
            names = {AUTOMATIC: AUTOMATIC} | {codec: name for name, codec in ENCODINGS.items()}
            chosen, hint = options.encoding or AUTOMATIC, "Change this if letters look wrong."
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
            placeholder=AUTOMATIC,
            help=hint,
        )
        mark = options.decimal or AUTOMATIC
        field(
            st.selectbox,
            "Number format",
            "decimal",
            mark,
            options=DECIMALS,
            format_func=DECIMALS.get,
        )


def sheet_picker(table: Table, apply: Callable[[ReadOptions], None], key: str) -> None:
    if len(table.sheets) > 1:
        bound(
            st.selectbox,
            "Sheet",
            key,
            table.found.sheet,
            lambda new: apply(ReadOptions(sheet=new)),
            options=table.sheets,
            width=220,
        )
