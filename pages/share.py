"""Share: the result as files for people who have nothing installed."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

import streamlit as st

from logreg.errors import DataError
from logreg.report.exports import excel_report, html_report, python_script
from logreg.report.exports.script import project_name
from logreg.report.topics import methods, summary
from logreg.ui.escaping import markdown
from logreg.ui.guards import require_analysis, require_table
from logreg.ui.navigation import link
from logreg.ui.progress import stop
from logreg.ui.render import show
from logreg.ui.workspace import workspace
from logreg.wording import quoted

require_table("Share the result")
st.title("Share the result", anchor=False)
first, space = st.container(), workspace()
with st.container(border=True):  # Drawn first: work can be saved even while it gives no model.
    st.download_button(
        "Download the project",
        space.project_file,
        project_name(space.loaded()[0]),
        on_click="ignore",
        icon=":material/download:",
    )
    st.markdown(
        "Your table and every choice in one file, to carry on another day: upload it on the Data "
        "page. **It contains the data,** so send it only to people who may see every row."
    )
with first:
    analysis = require_analysis()
    try:
        analysis.model.check_shareable()
    except DataError as error:
        st.error(markdown(str(error)), icon=":material/error:")
        link("data", "Change the columns on Data")
        stop()


def offer(what: str, ending: str, build: Callable[[], str | bytes], about: str) -> None:
    st.download_button(
        f"Download the {what}",
        build,
        f"{PurePath(analysis.table.name).stem} {what}.{ending}",
        on_click="ignore",
        type="primary" if what == "report" else "secondary",
        icon=":material/download:",
    )
    st.markdown(about)


outcome, table = quoted(analysis.settings.outcome), quoted(analysis.table.name)
first.markdown(markdown(f"These files describe the model of {outcome} fitted here on {table}."))
with first.container():
    show(summary.verdict(analysis), "verdict")
with first.container(border=True):
    offer(
        "report",
        "html",
        partial(space.export, html_report),
        "One file to email, which opens in any browser, offline. It has the answer in plain words, "
        "the checks, the charts, and a calculator to try a case. **For a one-page summary or a "
        "PDF,** print it: the first page stands alone.",
    )
tables, model, script = st.columns(3, border=True)
with tables:
    about = "The report's text and tables for Excel, with numbers that you can calculate with."
    offer("workbook", "xlsx", partial(space.export, excel_report), about)
with model:
    about = "Open it on the Predict page another day, to score new rows without this table."
    offer("model", "json", analysis.model.to_json, about)
with script:
    about = "Python code that repeats this analysis, for a colleague who has the same table."
    if isinstance(analysis.table.source, str):
        about = "Python code that repeats this analysis. It reads the cells from the project file."
    offer("script", "py", partial(space.export, python_script), about)
st.caption(
    "**What the report, workbook, model and script hold:** the names of the file, its columns and "
    "their levels; your settings; the model; "
    "and summaries, such as counts, averages and each number's lowest and highest value. "
    "They hold no row of the data, and no value from an identifier or subject column. A count of "
    "one or two can still point to a person, so merge rare levels before you publish."
)

st.header("Methods paragraph, for a paper", anchor=False)
with st.container(key="prose"):  # As code, for its copy button, but in the page's font.
    st.code(methods.wording(analysis), language=None, wrap_lines=True)
