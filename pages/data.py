"""Data: load a table, see what was done to it, and choose the outcome."""

import streamlit as st

from logreg.ui.data import columns, loading, preparing, receipt, versions
from logreg.ui.escaping import markdown
from logreg.ui.navigation import page
from logreg.ui.progress import stop
from logreg.ui.samples import credit
from logreg.ui.widgets import bound, explain, show_refusal, tab
from logreg.ui.workspace import workspace

space = workspace()
st.title("Start with a table", anchor=False)
loading.sources()
show_refusal()
with st.container():
    loading.refusal()
if space.table is None:
    st.caption(
        "logreg finds what goes with an outcome, such as who leaves or who falls ill, says how far "
        "to trust the answer, and puts it in a file that you can send."
    )
    stop()

table, settings = space.loaded()
with st.container(border=True):
    with st.container():
        receipt.summary()
        versions.offer()
        versions.dropped()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        receipt.sheets()
        bound(
            st.selectbox,
            "Outcome: the column to explain or predict",
            "outcome",
            settings.outcome,
            space.choose_outcome,
            options=table.columns,
            help=explain("Outcome"),
            width=340,
        )
        if st.button(
            "Fit the model", type="primary", icon=":material/arrow_forward:", icon_position="right"
        ):
            st.switch_page(page("train"))

views = {
    "Preview": columns.preview,
    "Columns": columns.editor,
    "Explore": columns.explore,
    "Prepare": preparing.prepare,
    "How it was read": receipt.details,
}
views[tab(list(views), "data_tab")]()
if source := credit(table):
    st.caption(markdown(f"Source: {source}"))
