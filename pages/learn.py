"""Learn: short lessons, on an example or on the loaded table."""

import streamlit as st

from logreg.errors import DataError
from logreg.messages import paragraph, say, speaking
from logreg.ui.escaping import markdown
from logreg.ui.learn.choice_of_rows import choose_study, voice_for
from logreg.ui.learn.controls import LESSONS
from logreg.ui.learn.stage import choose, scroll_to_top, show_formulas
from logreg.ui.navigation import link
from logreg.ui.widgets import tab
from logreg.ui.workspace import workspace

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(markdown(say("Learn")), anchor=False)
    study, about = choose_study()
st.caption(markdown(about))

names = list(LESSONS)
if (asked := st.query_params.pop("lesson", None)) in names:
    choose({"lesson": asked})
name = tab({key: lesson.tab for key, lesson in LESSONS.items()}, "lesson")
lesson = LESSONS[name]
st.header(markdown(lesson.title), anchor=False)
with speaking(voice_for(study.rows)):
    try:
        lesson.draw(study)
    except DataError as error:
        advice = say("Here, choose another predictor, or the example.")
        st.warning(markdown(paragraph(str(error), advice)))
    show_formulas(lesson.formulas, name)

if name != names[-1]:
    following = names[names.index(name) + 1]
    st.button(
        markdown(say("Next: {title}", title=LESSONS[following].title)),
        type="primary",
        on_click=choose,
        args=({"lesson": following},),
    )
elif workspace().table is None:
    link("data", say("Next: try it on a table of your own"))
else:
    link("train", say("Next: see the full model of your table"))
scroll_to_top(names.index(name))
