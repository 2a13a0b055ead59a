"""Share: the result as files for people who have nothing installed."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

import streamlit as st

from logreg.analysis.model import NO_CHANCES
from logreg.errors import DataError
from logreg.messages import say, spoken
from logreg.report.exports import excel_report, html_report, python_script
from logreg.report.exports.script import needs_project, project_name
from logreg.report.topics import methods
from logreg.report.topics.verdict import verdict
from logreg.ui.escaping import markdown
from logreg.ui.guards import require_analysis, require_table
from logreg.ui.navigation import link
from logreg.ui.predict import elsewhere
from logreg.ui.progress_bar import stop
from logreg.ui.render import show
from logreg.ui.workspace import workspace
from logreg.wording import quoted, quoted_column

TITLE = say("Share the result")

require_table(TITLE)
st.title(markdown(TITLE), anchor=False)
first, space = st.container(), workspace()
with st.container(border=True):  # Drawn first: work can be saved even while it gives no model.
    st.download_button(
        markdown(say("Download the project")),
        space.project_file,
        project_name(space.loaded()[0]),
        on_click="ignore",
        icon=":material/download:",
    )
    about = say(
        "Your table and every choice in one file, to carry on another day: upload it on the Data "
        "page. **It contains the data,** so send it only to people who may see every row."
    )
    st.markdown(spoken(about))
with first:
    analysis = require_analysis()
    try:
        analysis.model.check_shareable()
    except DataError as error:
        st.error(markdown(str(error)), icon=":material/error:")
        link("data", say("Change the columns on Data"))
        stop()


def offer(
    label: str, ending: str, build: Callable[[], str | bytes], about: str, primary: bool = False
) -> None:
    """`about` is Markdown, so it must hold no text of the user's."""
    st.download_button(
        markdown(label),
        build,
        f"{PurePath(analysis.table.name).stem} {ending}",
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:",
    )
    st.markdown(spoken(about))


subject = say(
    "These files describe the model of {outcome} fitted here on {table}.",
    outcome=quoted_column(analysis.settings.outcome),
    table=quoted(analysis.table.name),
)
first.markdown(markdown(subject))
with first.container():
    show(verdict(analysis), "verdict")
with first.container(border=True):
    about = say(
        "One file to email, which opens in any browser, offline. It has the answer in plain words, "
        "the checks, the charts, and a calculator to try a case. **For a one-page summary or a "
        "PDF,** print it: the first page stands alone."
    )
    if not analysis.has_predictions:
        about = say(
            "One file to email, which opens in any browser, offline. It has the answer in plain "
            "words, the checks and the charts. **For a one-page summary or a PDF,** print it: the "
            "first page stands alone."
        )
    build = partial(space.export, html_report)
    offer(say("Download the report"), "report.html", build, about, primary=True)
tables, model, script = st.columns(3, border=True)
with tables:
    about = say("The report's text and tables for Excel, with numbers that you can calculate with.")
    offer(say("Download the workbook"), "workbook.xlsx", partial(space.export, excel_report), about)
with model:
    about = say("Open it on the Predict page another day, to score new rows without this table.")
    if not analysis.has_predictions:
        about = say("The coefficients, their covariance and your settings, without this table.")
    offer(say("Download the model"), "model.json", analysis.model.to_json, about)
with script:
    about = say("Python code that repeats this analysis, for a colleague who has the same table.")
    if needs_project(analysis):
        about = say(
            "Python code that repeats this analysis. It reads the cells from the project file."
        )
    offer(say("Download the script"), "script.py", partial(space.export, python_script), about)
if analysis.has_predictions:
    elsewhere.draw(analysis.model, PurePath(analysis.table.name).stem)
else:
    st.caption(markdown(NO_CHANCES))
promise = say(
    "**What all files but the project hold:** the names and labels of the file, its "
    "columns and their levels; your settings; the model; and summaries, such as counts, averages "
    "and each number's lowest and highest value. They hold no row of the data, and no value from "
    "an identifier or subject column. Columns of names, e-mail addresses or phone numbers are left "
    "out, and so is a level that only one row has, unless one of your own choices names it. A "
    "small count can still point to a person, so merge rare levels before you publish."
)
st.caption(spoken(promise))

st.header(markdown(say("Methods paragraph, for a paper")), anchor=False)
with st.container(key="prose"):  # As code, for its copy button, but in the page's font.
    st.code(spoken(methods.wording(analysis)), language=None, wrap_lines=True)
