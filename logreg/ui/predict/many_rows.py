"""Score a whole table, and take away all of its rows or only the likeliest."""

from functools import partial
from pathlib import PurePath

import pandas as pd
import streamlit as st

from logreg.analysis import Model
from logreg.errors import DataError
from logreg.report.blocks import Block, Details, Text
from logreg.report.exports import scored_csv, scored_workbook
from logreg.report.exports.scored import (
    guard_notice,
    guarded_cells,
    rows_written,
    workbook_obstacle,
)
from logreg.tables import Table
from logreg.ui.escaping import markdown
from logreg.ui.predict import new_rows, source
from logreg.ui.predict.batch import MOST_SHOWN, Batch
from logreg.ui.predict.download import send
from logreg.ui.render import show
from logreg.ui.widgets import class_picker, remembered
from logreg.ui.workspace import workspace
from logreg.wording import counted, quoted

USUAL_SIZE, SLOW_CELLS = 100, 5_000_000
# The grid's own icon would save only the rows shown, rounded, and with no formula guard.
NO_PREVIEW_DOWNLOAD = (
    '<style>.st-key-preview button[aria-label="Download as CSV"] { display: none }</style>'
)


def _batch(model: Model, table: Table) -> Batch:
    inputs = (table, model.settings, model.outcome, model.encoding, model.theta.tobytes())
    return workspace().kept("batch", inputs, lambda: Batch.of(model, table))


def _shortlist(batch: Batch) -> tuple[pd.DataFrame, int, list[str]]:
    """The rows, the class that they are ranked by, and remarks on the list."""
    classes, outcome = batch.model.classes, batch.model.outcome.column
    with st.container(horizontal=True, vertical_alignment="bottom"):
        size = remembered(
            st.number_input, "How many", "how_many", USUAL_SIZE, min_value=1, width=150
        )
        line, skip_known, once_each = class_picker(classes, "Likeliest to be"), False, False
        if batch.already(line).any():
            label = f"Leave out rows where {quoted(outcome)} is already {quoted(classes[line])}"
            skip_known = remembered(st.checkbox, label, "skip_known", True)
        if subjects := batch.subjects():
            label = f"List each {quoted(subjects.column)} once, by its highest row"
            once_each = remembered(st.checkbox, label, "once_each", True)
    ranked, remarks = batch.ranked(line, skip_known, once_each), []
    if excluded := batch.excluded().sum():
        remarks.append(
            f"The list leaves out {counted(excluded, 'row')} that “Keep some rows” excludes."
        )
    edge = batch.scored[batch.measure(line)].iloc[ranked[size - 1 : size + 1]]
    if len(ranked) < size:
        remarks.append(f"Only {counted(len(ranked), 'row')} can be listed.")
    elif edge.duplicated().any():
        remarks.append(
            "The list ends within a tie, where the rows that come first in the file win."
        )
    return batch.listed(ranked[:size]), line, remarks


def _downloads(batch: Batch, chosen: pd.DataFrame, suffix: str) -> None:
    table = batch.table
    obstacle = batch.obstacle() and workbook_obstacle(table, chosen)
    name, rows = (
        f"{PurePath(table.name).stem} {suffix}",
        counted(rows_written(table, chosen), "row"),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        wants_workbook = st.button(
            f"Download {rows} as a workbook",
            key="scored_workbook",
            type="primary",
            icon=":material/download:",
            disabled=bool(obstacle),
        )
        if st.button("As CSV", key="scored_csv"):
            send(partial(scored_csv, table, chosen), f"{name}.csv")
        elif wants_workbook:
            send(partial(scored_workbook, table, chosen), f"{name}.xlsx")
    if obstacle:
        st.caption(markdown(obstacle))
    elif len(chosen) * (len(table.columns) + chosen.shape[1]) > SLOW_CELLS:
        st.caption("A workbook of this size can take half a minute to build. CSV is quicker.")
    if guarded := batch.guarded() if chosen is batch.scored else guarded_cells(table, chosen):
        st.caption(markdown(guard_notice(guarded)))


def _preview(batch: Batch, chosen: pd.DataFrame, line: int | None) -> None:
    shown, has_classes = batch.preview(chosen, line), bool(batch.model.classes)
    chance = st.column_config.NumberColumn(format="percent", step=0.001)
    st.html(NO_PREVIEW_DOWNLOAD)
    st.container(key="preview").dataframe(
        shown.round(3) if has_classes else shown,  # The column's format would truncate.
        column_config=dict.fromkeys(shown.select_dtypes("number") if has_classes else (), chance),
        height=min(320, 38 + 35 * len(shown)),
        placeholder="",
    )
    if len(chosen) > MOST_SHOWN:
        total = rows_written(batch.table, chosen)
        st.caption(f"The first {MOST_SHOWN} rows. The download has all {total:,}.")


def _offer_to_fill(batch: Batch) -> None:
    """Or a row with a gap could never make the shortlist."""
    space, model = workspace(), batch.model
    if source.uses_saved() or batch.table is not space.table or model.settings.missing == "fill":
        return
    if model.variables.keys() & space.analysis().cases.account.gaps:
        st.button(
            "Fill in missing values, and score those rows too",
            on_click=lambda: space.change(missing="fill"),
            icon=":material/build:",
            help="Refits the model, which then gives no p-values. Model settings can undo it.",
        )


def _performance(batch: Batch) -> None:
    if batch.table is workspace().table and not source.uses_saved():
        st.caption("The model learned from these rows, so Diagnostics is the fair test of it.")
    elif blocks := batch.performance():
        text = "This is a fair test only if the model did not learn from these rows."
        title = f"How did the model do? These rows have {quoted(batch.model.outcome.column)}"
        content: list[Block] = [*blocks, Text(text, aside=True)]
        show([Details(title, content.copy, opened=True)], "judged")


def draw(model: Model) -> None:
    try:
        if (table := new_rows.chosen()) is None:
            return
        batch = _batch(model, table)
    except DataError as error:
        st.error(markdown(str(error)), icon=":material/error:")
        return
    with st.container():
        show(batch.summary(), "summary")
        _offer_to_fill(batch)
    top = "The likeliest rows only" if model.classes else "The highest predictions only"
    which = remembered(
        st.radio,
        "Rows to download",
        "which_rows",
        "All rows",
        options=["All rows", top],
        horizontal=True,
    )
    with st.container():
        chosen, line, remarks = _shortlist(batch) if which == top else (batch.scored, None, [])
    with st.container():
        _downloads(batch, chosen, f"top {len(chosen)}" if which == top else "scored")
        if remarks:  # Below the buttons, which must not move between typing and a click.
            st.caption(" ".join(remarks))
    _preview(batch, chosen, line)
    _performance(batch)
