"""Learn: short lessons, on an example or on the loaded table."""

import streamlit as st

from logreg.errors import DataError
from logreg.ui.escaping import markdown
from logreg.ui.learn.layout import choose, scroll_to_top, show_formulas
from logreg.ui.learn.lessons import LESSONS
from logreg.ui.learn.source import choose_study
from logreg.ui.navigation import link
from logreg.ui.widgets import tab
from logreg.ui.workspace import workspace

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Learn", anchor=False)
    study, about = choose_study()
st.caption(markdown(about))

names = list(LESSONS)
if (asked := st.query_params.pop("lesson", None)) in names:
    choose({"lesson": asked})
name = tab(names, "lesson")
lesson = LESSONS[name]
st.header(lesson.title, anchor=False)
try:
    lesson.draw(study)
except DataError as error:
    st.warning(markdown(f"{error} Here, choose another predictor, or the example."))
show_formulas(lesson.formulas, name)

if name != names[-1]:
    following = names[names.index(name) + 1]
    st.button(
        f"Next: {LESSONS[following].title}",
        type="primary",
        on_click=choose,
        args=({"lesson": following},),
    )
elif workspace().table is None:
    link("data", "Next: try it on a table of your own")
else:
    link("train", "Next: see the full model of your table")
scroll_to_top(names.index(name))
