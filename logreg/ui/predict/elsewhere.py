"""On request: the model as a workbook or as SQL, for scoring rows where logreg is not."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from logreg.analysis import Model
from logreg.analysis.portable.sql import DIALECTS, model_sql
from logreg.errors import DataError
from logreg.messages import say
from logreg.report.exports import scoring_workbook
from logreg.report.topics import case, deployment
from logreg.ui.escaping import markdown
from logreg.ui.predict.download import send
from logreg.ui.widgets import options, remembered
from logreg.wording import quoted

MOST_SHOWN = 100_000  # Characters. More would slow the page.


def draw(model: Model, stem: str, workbook: Callable[[], bytes] | None = None) -> None:
    """`stem` starts the files' names. `workbook` builds that file, if not in the app's language."""
    title = say("Score rows without logreg: in Excel, or in a database")
    panel = st.expander(markdown(title), key="elsewhere", on_change="rerun")
    if not panel.open:
        return
    with panel:
        if st.button(markdown(say("Download the scoring workbook")), icon=":material/download:"):
            send(workbook or partial(scoring_workbook, model), f"{stem} scoring.xlsx")
        st.markdown(
            markdown(say("Paste rows into it, and its formulas score them. It has no macros."))
        )
        _sql(model, stem)
        st.caption(markdown(deployment.CELLS))


def _sql(model: Model, stem: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        dialects = options({name: dialect.title for name, dialect in DIALECTS.items()})
        dialect = remembered(
            st.selectbox, say("SQL for"), "dialect", "postgresql", width=180, **dialects
        )
        output = case.outputs(model)[-1]
        if len(model.classes) > 2:
            classes = options(dict(enumerate(case.class_names(model))))
            output = remembered(
                st.selectbox, say("The chance of"), "sql_class", output, width=240, **classes
            )
        try:
            sql = model_sql(model, dialect, model.classes[output] if model.classes else None)
        except DataError as error:
            st.error(markdown(str(error)), icon=":material/error:")
            return
        if st.button(markdown(say("Download the SQL")), icon=":material/download:"):
            send(f"{sql}\n".encode, f"{stem} {dialect}.sql")
    use = say(
        "One expression: put it after SELECT, on a table with the same column names. It gives "
        "{prediction}, or NULL for a row that cannot be scored.",
        prediction=quoted(case.predicted(model, output)),
    )
    st.markdown(markdown(use))
    if len(sql) <= MOST_SHOWN:
        st.code(sql, language="sql", height=200)
