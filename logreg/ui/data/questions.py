"""What the file leaves open, with the answers as buttons. No question blocks the fit."""

from collections.abc import Sequence

import streamlit as st

from logreg.design.hints import Hint, declining, design_hints, open_questions
from logreg.messages import paragraph, say, say_count
from logreg.tables import Question
from logreg.ui.data import design
from logreg.ui.data.rereading import read_again
from logreg.ui.escaping import bold, markdown
from logreg.ui.widgets import button
from logreg.ui.workspace import workspace

FIRST, MOST = 2, 40  # Shown at once, and on request. Later ones move up as these are answered.


def ask() -> None:
    space = workspace()
    questions, hints = open_questions(space.loaded()[0], space.columns()), _hints()
    if not (questions or hints):
        return
    with st.container(border=True):
        st.markdown(bold(say("Questions about your table")))
        for found in hints:
            _draw_hint(found)
        _draw(questions[:FIRST])
        if rest := questions[FIRST:]:
            title = say_count("{count} more question", "{count} more questions", len(rest))
            panel = st.expander(
                markdown(title),
                workspace().view.get("more questions", False),
                key="more-questions",
                on_change=_remember_panel,
            )
            if panel.open:
                with panel:
                    _draw(rest[:MOST])
        way_back = say("An answer can be taken back under “How it was read”.")
        hint = paragraph(say("You can fit without answering."), way_back if questions else None)
        st.caption(markdown(hint))


def _hints() -> list[Hint]:
    space = workspace()
    if not space.has_outcome:
        return []
    table, settings = space.prepared(), space.loaded()[1]
    return space.kept("hints", settings, lambda: design_hints(table, settings, space.columns()))


def _draw_hint(hint: Hint) -> None:
    key = f"answer-{hint.role}-{hint.column}"
    with st.container(gap="xsmall"):
        st.markdown(markdown(paragraph(hint.evidence, hint.question)))
        with st.container(horizontal=True):
            button(say("Yes"), f"{key}-yes", design.give, hint.role, hint.column)
            button(say("No"), f"{key}-no", _decline, hint.column)


def _decline(name: str) -> None:
    read_again(declining(workspace().loaded()[0], name), say("the answer to a question"))


def _remember_panel() -> None:
    """Its title changes with each answer, which would close it."""
    workspace().view["more questions"] = st.session_state["more-questions"]


def _draw(questions: Sequence[Question]) -> None:
    for question in questions:
        with st.container(gap="xsmall"):
            st.markdown(markdown(question.text))
            with st.container(horizontal=True):
                for at, answer in enumerate(question.answers):
                    key = f"answer-{hash(_identity(question))}-{at}"
                    button(answer.label, key, _answer, question, at)


def _identity(question: Question) -> tuple[str, str | None, str]:
    return question.kind, question.column, question.text


def _answer(clicked: Question, at: int) -> None:
    """By the question as it is now, whose options include an answer given just before."""
    for question in workspace().loaded()[0].questions:
        if _identity(question) == _identity(clicked):
            return read_again(question.answers[at].options, say("the answer to a question"))
    return None
