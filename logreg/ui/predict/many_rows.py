"""Score a whole table, and take away all of its rows or only the likeliest."""

from functools import partial
from pathlib import PurePath

import pandas as pd
import streamlit as st

from logreg.analysis import Model
from logreg.design.labels import ROWS, quoted_level
from logreg.errors import DataError
from logreg.messages import column, paragraph, say, say_count, spoken
from logreg.report.blocks import Block, Details, Text
from logreg.report.exports import scored_csv, scored_workbook
from logreg.report.exports.scored import (
    guard_notice,
    guarded_cells,
    rows_written,
    workbook_obstacle,
)
from logreg.report.topics import case, phrases
from logreg.report.topics.performance.other_rows import IS_FAIR
from logreg.tables import Table
from logreg.ui.escaping import markdown
from logreg.ui.predict import new_rows, source
from logreg.ui.predict.batch import MOST_SHOWN, Batch
from logreg.ui.predict.download import send
from logreg.ui.render import show
from logreg.ui.widgets import options, remembered
from logreg.ui.workspace import workspace
from logreg.wording import quoted_column

USUAL_SIZE, SLOW_CELLS = 100, 5_000_000
# The grid's own icon would save only the rows shown, rounded, and with no formula guard.
NO_PREVIEW_DOWNLOAD = (
    '<style>.st-key-preview button[aria-label="Download as CSV"] { display: none }</style>'
)


def _batch(model: Model, table: Table) -> Batch:
    inputs = (
        table,
        model.settings,
        model.outcome,
        model.encoding,
        model.estimates.coefficients.tobytes(),
    )
    try:
        return workspace().kept("batch", inputs, lambda: Batch.of(model, table))
    except DataError as error:
        raise new_rows.refusal(table.name, error) from None


def _ranking_class(model: Model) -> int:
    """From the model alone, because a saved one may have no table."""
    if len(model.classes) < 3:
        return case.outputs(model)[0]
    classes = options(dict(enumerate(case.class_names(model))))
    usual = len(model.classes) - 1 if case.is_ordered(model) else 0
    return remembered(st.selectbox, say("Likeliest to be"), "ranking", usual, width=240, **classes)


def _shortlist(batch: Batch) -> tuple[pd.DataFrame, int, list[str]]:
    """The rows, the class that they are ranked by, and remarks on the list."""
    classes, outcome = batch.model.classes, batch.model.outcome.column
    with st.container(horizontal=True, vertical_alignment="bottom"):
        size = remembered(
            st.number_input, say("How many"), "how_many", USUAL_SIZE, min_value=1, width=150
        )
        output, skip_known, once_each = _ranking_class(batch.model), False, False
        if batch.already(output).any():
            label = say(
                "Leave out {rows} where {outcome} is already {level}",
                outcome=quoted_column(outcome),
                level=quoted_level(outcome, classes[output]),
            )
            skip_known = remembered(st.checkbox, label, "skip_known", True)
        if subjects := batch.subjects():
            label = say(
                "List each {column} once, by its highest row", column=quoted_column(subjects.column)
            )
            once_each = remembered(st.checkbox, label, "once_each", True)
    ranked, remarks = batch.ranked(output, skip_known, once_each), []
    if excluded := batch.excluded().sum():
        remarks.append(
            say(
                "The list leaves out {excluded} that “Keep some {rows}” excludes.",
                excluded=phrases.row_count(excluded),
            )
        )
    edge = batch.scored[batch.measure(output)].iloc[ranked[size - 1 : size + 1]]
    if len(ranked) < size:
        remarks.append(
            say_count(
                "Only {count} {row} can be listed.",
                "Only {count} {rows} can be listed.",
                len(ranked),
            )
        )
    elif edge.duplicated().any():
        remarks.append(
            say("The list ends within a tie, where the rows that come first in the file win.")
        )
    return batch.listed(ranked[:size]), output, remarks


def _downloads(batch: Batch, chosen: pd.DataFrame, suffix: str) -> None:
    table = batch.table
    obstacle = batch.obstacle() and workbook_obstacle(table, chosen)
    name = f"{PurePath(table.name).stem} {spoken(suffix)}"
    label = say_count(
        "Download {count} row as a workbook",
        "Download {count} rows as a workbook",
        rows_written(table, chosen),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        wants_workbook = st.button(
            markdown(label),
            key="scored_workbook",
            type="primary",
            icon=":material/download:",
            disabled=bool(obstacle),
        )
        if st.button(markdown(say("As CSV")), key="scored_csv"):
            send(partial(scored_csv, table, chosen), f"{name}.csv")
        elif wants_workbook:
            send(partial(scored_workbook, table, chosen), f"{name}.xlsx")
    if obstacle:
        st.caption(markdown(obstacle))
    elif len(chosen) * (len(table.columns) + chosen.shape[1]) > SLOW_CELLS:
        st.caption(
            markdown(
                say("A workbook of this size can take half a minute to build. CSV is quicker.")
            )
        )
    if guarded := batch.guarded() if chosen is batch.scored else guarded_cells(table, chosen):
        st.caption(markdown(guard_notice(guarded)))


def _preview(batch: Batch, chosen: pd.DataFrame, output: int | None) -> None:
    shown, has_classes = batch.preview(chosen, output), bool(batch.model.classes)
    chance = st.column_config.NumberColumn(format="percent", step=0.001)
    labelled = {
        name: st.column_config.Column(label, help=markdown(name))
        for name in batch.table.columns
        if (label := spoken(column(name))) != name and name in shown
    }
    chances = {
        name: chance for name in shown.select_dtypes("number") if name.startswith("probability_")
    }
    st.html(NO_PREVIEW_DOWNLOAD)
    st.container(key="preview").dataframe(
        shown.round(3) if has_classes else shown,  # The column's format would truncate.
        column_config=labelled | chances,
        height=min(320, 38 + 35 * len(shown)),
        placeholder="",
    )
    if len(chosen) > MOST_SHOWN:
        total = rows_written(batch.table, chosen)
        st.caption(
            markdown(
                say(
                    "The first {shown} rows. The download has all {total:,}.",
                    shown=MOST_SHOWN,
                    total=total,
                )
            )
        )


def _offer_to_fill(batch: Batch) -> None:
    """Or a row with a gap could never make the shortlist."""
    space, model = workspace(), batch.model
    if source.uses_saved() or batch.table is not space.table or model.settings.missing != "drop":
        return
    if model.variables.keys() & space.analysis().cases.account.gaps:
        st.button(
            markdown(say("Fill in missing values, and score those {rows} too")),
            on_click=lambda: space.change(missing="fill"),
            icon=":material/build:",
            help=markdown(
                say("Refits the model, which then gives no p-values. Model settings can undo it.")
            ),
        )


def _performance(batch: Batch) -> None:
    if batch.table is workspace().table and not source.uses_saved():
        text = say("The model was built on this table, so Diagnostics is the fair test of it.")
        st.caption(markdown(text))
    elif blocks := batch.performance():
        title = say(
            "How did the model do? These {rows} have {outcome}",
            outcome=quoted_column(batch.model.outcome.column),
        )
        content: list[Block] = [*blocks, Text(IS_FAIR, aside=True)]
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
    top = say("The likeliest {rows} only") if model.classes else say("The highest predictions only")
    offered = options({"all": say("All {rows}"), "top": top}, escaped=True)
    label = say("{Rows} to download", Rows=ROWS)
    only_top = remembered(st.radio, label, "which_rows", "all", horizontal=True, **offered) == "top"
    with st.container():
        chosen, output, remarks = _shortlist(batch) if only_top else (batch.scored, None, [])
    with st.container():
        _downloads(
            batch, chosen, say("top {count}", count=len(chosen)) if only_top else say("scored")
        )
        if remarks:  # Below the buttons, which must not move between typing and a click.
            st.caption(markdown(paragraph(*remarks)))
    _preview(batch, chosen, output)
    _performance(batch)
