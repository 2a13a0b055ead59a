"""The table's rows, and its columns with their kinds and roles."""

import pandas as pd
import streamlit as st

from logreg.analysis.survey import outlines, with_one_column
from logreg.design import editing
from logreg.design.cases import select_cases
from logreg.design.roles import Column, Role
from logreg.errors import DataError
from logreg.report.blocks import Block, Notice
from logreg.report.topics import columns as topics
from logreg.ui.render import show
from logreg.ui.widgets import attempt, remembered
from logreg.ui.workspace import workspace

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 200
ROLES: dict[Role, str] = {
    "outcome": "outcome",
    "number": "number",
    "category": "category",
    "weights": "row count",
    "groups": "subject",
    "left_out": "left out",
}


def preview() -> None:
    table = workspace().loaded()[0]
    rows = table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    # A category would otherwise send every one of its levels to the browser.
    rows = rows.astype(dict.fromkeys(rows.select_dtypes("category"), "str"))
    rows.index = pd.Index(table.row_numbers[: len(rows)])
    st.dataframe(rows, placeholder="", alt="The first rows, numbered as in the file")
    if rows.shape != table.frame.shape:
        st.caption(f"The first {len(rows):,} rows, numbered as in the file.")


def _kind(column: Column) -> str:
    unused = column.role in ("left_out", "groups") and column.profile.kind in (
        "text",
        "date",
        "empty",
    )
    return column.profile.kind if unused else column.kind


def _edit(key: str) -> None:
    space = workspace()
    table, settings = space.loaded()
    st.session_state["edits"] = st.session_state.get("edits", 0) + 1  # The editor starts afresh.
    for row, edits in st.session_state[key]["edited_rows"].items():
        name = table.columns[int(row)]
        if edits.get("Kind") in ("number", "category"):
            settings = editing.with_kind(settings, name, edits["Kind"])
        elif "Kind" in edits:
            settings = editing.with_role(table, settings, name, "left_out")
        for role, label in ROLES.items():
            if edits.get("Role") == label == "outcome":
                settings = space.with_outcome(settings, name)
            elif edits.get("Role") == label:
                settings = editing.with_role(table, settings, name, role)
    space.use(settings)


def editor() -> None:
    space = workspace()
    outline, columns = (
        space.kept("outlines", (), lambda: outlines(space.loaded()[0])),
        space.columns(),
    )
    rows = [
        (
            name,
            ROLES[own.role],
            _kind(own),
            outline[name].missing,
            outline[name].distinct,
            outline[name].shape,
            own.reason,
        )
        for name, own in columns.items()
    ]
    frame = pd.DataFrame(
        rows, columns=["Column", "Role", "Kind", "Missing", "Distinct", "Spread", "Why"]
    )
    kinds, config = list(dict.fromkeys(["number", "category", *frame["Kind"]])), st.column_config
    key = f"columns-{st.session_state.get('edits', 0)}"
    st.data_editor(
        frame,
        key=key,
        on_change=attempt,
        args=(_edit, key),
        hide_index=True,
        height="content" if len(frame) <= 16 else 600,
        disabled=["Column", "Missing", "Distinct", "Spread", "Why"],
        column_config={
            "Role": config.SelectboxColumn(options=list(ROLES.values()), required=True),
            "Kind": config.SelectboxColumn(options=kinds, required=True),
            "Missing": config.NumberColumn(format="percent", step=0.001),
            "Distinct": config.NumberColumn(format="localized"),
            "Spread": config.BarChartColumn(y_min=0, color="gray", width="small"),
        },
        alt="Each column's role and kind",
    )
    st.caption(
        "Double-click a role or kind to change it. Numbers and categories are the "
        "predictors. A row "
        "count says how many cases a row stands for; a subject says which rows belong together."
    )


def explore() -> None:
    space = workspace()
    table, settings = space.loaded()
    names = [name for name, own in space.columns().items() if own.role in ("number", "category")]

    def along(name: str) -> list[Block]:
        return topics.outcome_along(with_one_column(table, settings, name), name)

    try:
        if names:
            name = remembered(
                st.selectbox,
                "How the outcome varies along",
                "explored",
                names[0],
                options=names,
                width=320,
            )
            show(space.kept("along", (settings, name), lambda: along(name)), "along")
        costs = space.kept(
            "costs", settings, lambda: topics.missing_costs(select_cases(table, settings))
        )
        show(costs, "costs")
    except DataError as error:
        show([Notice("warning", str(error))], "unexplored")
