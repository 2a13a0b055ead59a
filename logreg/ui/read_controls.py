"""Reading a file or pasted cells, and the widgets that correct how."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import streamlit as st

from logreg.messages import say
from logreg.tables import ENCODINGS, ReadOptions, Table
from logreg.ui import widgets
from logreg.ui.escaping import markdown
from logreg.ui.history import Source
from logreg.ui.widgets import bound

AUTOMATIC = "auto"
DETECTED = {AUTOMATIC: say("Automatic")}
DECIMALS = {".": say("1,234.56 (decimal point)"), ",": say("1.234,56 (decimal comma)")}
MOST_NOTES = 60


def reading_spinner() -> AbstractContextManager[object]:
    """A newer run can stop this one as the spinner ends, so change the workspace inside it."""
    return st.spinner(markdown(say("Reading the table…")), show_time=True)


def read(source: bytes | str, name: str, options: ReadOptions) -> Table:
    with reading_spinner():
        return Source(source, name, options).read()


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
            chosen = options.encoding or AUTOMATIC
            names = DETECTED | {codec: name for name, codec in ENCODINGS.items()}
            names.setdefault(chosen, chosen)
            hint = say("Change this if letters look wrong.")
            offered = widgets.options(names)
            field(st.selectbox, say("Encoding"), "encoding", chosen, help=hint, **offered)
        if found.encoding and found.header_row is None:  # As in SPSS: names and numbers are stored.
            return
        field(
            st.number_input,
            say("Header row"),
            "header_row",
            found.header_row if options.header_row is None else options.header_row,
            min_value=0,
            step=1,
            placeholder=DETECTED[AUTOMATIC],
            help=say("The row of the file that holds the column names; 0 if there is none."),
        )
        offered = widgets.options(DETECTED | DECIMALS)
        field(
            st.selectbox, say("Number format"), "decimal", options.decimal or AUTOMATIC, **offered
        )


def sheet_picker(table: Table, apply: Callable[[ReadOptions], None], key: str) -> None:
    if len(table.sheets) > 1:
        bound(
            st.selectbox,
            say("Sheet"),
            key,
            table.found.sheet,
            lambda new: apply(ReadOptions(sheet=new)),
            options=table.sheets,
            width=220,
        )
