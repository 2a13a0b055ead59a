"""Which rows, and which predictor, the lessons run on."""

import streamlit as st

from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.lessons.rows import Rows, example, from_table
from logreg.lessons.study import Study
from logreg.tables import Table
from logreg.ui.learn.layout import kept
from logreg.ui.widgets import remembered
from logreg.ui.workspace import workspace

OWN, EXAMPLE = "My table", "Example"
INSTEAD = "So this is the example."


def _rows_or_reason(table: Table, settings: Settings) -> Rows | str:
    try:
        return from_table(table, settings)
    except DataError as error:
        return str(error)


def _rows() -> tuple[Rows, str]:
    """The rows, and why they are not the visitor's own if those were asked for."""
    if workspace().table is None:
        return kept(example), ""
    source = remembered(
        st.segmented_control,
        "Learn on",
        "learn-source",
        OWN,
        options=[OWN, EXAMPLE],
        required=True,
        label_visibility="collapsed",
    )
    if source == EXAMPLE:
        return kept(example), ""
    own = kept(_rows_or_reason, *workspace().loaded())
    return (own, "") if isinstance(own, Rows) else (kept(example), f"{own} {INSTEAD}")


def choose_study() -> tuple[Study, str]:
    """Draw the choices. Return the study, and a description of its rows."""
    rows, reason = _rows()
    columns = list(rows.columns)
    column = remembered(
        st.selectbox,
        "Predictor",
        "learn-predictor",
        columns[0],
        options=columns,
        format_func=lambda name: f"Predictor: {name}",
        label_visibility="collapsed",
        width=300,
    )
    return kept(Study.of, rows, column), f"{reason} {rows.about}"
