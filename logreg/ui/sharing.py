"""The files that Share offers, and the choices that go into them.

Each file is built in the run that follows its click, so it holds what was typed just before.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import PurePath
from typing import Any, TypeVar

import streamlit as st

from logreg import languages
from logreg.analysis import Analysis
from logreg.analysis.model import NO_CHANCES
from logreg.messages import say, spoken
from logreg.report import exports
from logreg.report.exports import paper
from logreg.report.exports.script import needs_project, project_name
from logreg.report.parts import PARTS
from logreg.report.topics import methods
from logreg.ui.escaping import bold, markdown
from logreg.ui.language import translated
from logreg.ui.predict import elsewhere
from logreg.ui.predict.download import send
from logreg.ui.widgets import options, remembered, setting
from logreg.ui.workspace import workspace

Content = TypeVar("Content", str, bytes)

LANGUAGE, PART = "files_language", "word_part_"  # In the view.


def _offer(label: str, name: str, build: Callable[[], str | bytes], **look: Any) -> None:
    def content() -> bytes:
        return built.encode() if isinstance(built := build(), str) else built

    if st.button(markdown(label), icon=":material/download:", wrap=True, **look):
        send(content, name)


def _named(ending: str) -> str:
    with languages.in_language(_language()):
        return f"{PurePath(workspace().loaded()[0].name).stem} {spoken(ending)}"


def _language() -> str:
    return workspace().view.get(LANGUAGE, workspace().language)


def _spoken_file(build: Callable[..., Content], **more: Any) -> Callable[[], Content]:
    language = _language()

    def in_language(analysis: Analysis) -> Content:
        relabelled = analysis.shown_with(translated(analysis.settings, language))
        return build(relabelled, language=language, **more)

    return partial(workspace().export, in_language)


@contextmanager
def _card(title: str, about: str) -> Iterator[None]:
    """The button is above the text, so that what a download adds cannot move it mid-click."""
    st.markdown(bold(title))
    yield
    st.markdown(markdown(about))


def report() -> None:
    about = say("The findings in plain words, in one file that opens in any browser.")
    with _card(say("For anyone"), about):
        build = _spoken_file(exports.html_report)
        _offer(say("Download the report"), _named(say("report.html")), build, type="primary")


def word(analysis: Analysis) -> None:
    with _card(say("For a paper"), say("Methods, results, tables and figures, ready to edit.")):
        build = _spoken_file(exports.word_report, parts=_parts(analysis))
        _offer(say("Download the Word document"), _named(say("paper.docx")), build, type="primary")


def project() -> None:
    about = say("Your table and every choice. It contains the data, so mind who gets it.")
    with _card(say("To carry on later"), about):
        space = workspace()
        _offer(say("Download the project"), project_name(space.loaded()[0]), space.project_file)


def _parts(analysis: Analysis) -> list[str]:
    """A part that the user has not ticked or unticked follows the model's purpose."""
    usual, view = paper.chosen(analysis), workspace().view
    return [part for part in paper.offered(analysis) if view.get(PART + part, part in usual)]


def parts(analysis: Analysis) -> None:
    panel = st.expander(
        markdown(say("Parts of the Word document")), key="word_parts", on_change="rerun"
    )
    if not panel.open:
        return
    offered, ticked = paper.offered(analysis), _parts(analysis)
    columns = panel.columns(2)
    for at, part in enumerate(offered):
        with columns[2 * at // len(offered)]:
            remembered(st.checkbox, PARTS[part], PART + part, part in ticked)


def cover() -> None:
    """What the sender adds to the reports. It stands above the buttons, to be seen in time."""
    title, author, language = st.columns([3, 2, 1.4])
    with title:
        setting(st.text_input, say("Title"), "title", placeholder=say("Optional"))
    with author:
        setting(st.text_input, say("Author"), "author", placeholder=say("Optional"))
    with language:
        names = options({code: languages.name(code) for code in languages.available()})
        remembered(st.selectbox, say("Language of the files"), LANGUAGE, _language(), **names)
    setting(st.text_area, say("Note to the reader"), "note", placeholder=say("Optional"), height=68)


def other_files(analysis: Analysis) -> None:
    title = say("More files: workbook, figures, model and script")
    panel = st.expander(markdown(title), key="other_files", on_change="rerun")
    if not panel.open:
        return
    model = say("Open it on the Predict page another day, to score new rows without this table.")
    if not analysis.has_predictions:
        model = say("The coefficients, their covariance and your settings, without this table.")
    script = say("Python code that repeats this analysis, for a colleague who has the same table.")
    if needs_project(analysis):
        script = say(
            "Python code that repeats this analysis. It reads the cells from the project file."
        )
    for label, ending, build, about in (
        (
            say("Download the workbook"),
            say("workbook.xlsx"),
            _spoken_file(exports.excel_report),
            say(
                "The report's text and tables for Excel, with numbers that you can calculate with."
            ),
        ),
        (
            say("Download the figures"),
            say("figures.zip"),
            _spoken_file(exports.figures_zip),
            say("The report's charts for print, each as SVG and as 300 dpi PNG."),
        ),
        (say("Download the model"), "model.json", analysis.model.to_json, model),
        (
            say("Download the script"),
            "script.py",
            partial(workspace().export, exports.python_script),
            script,
        ),
    ):
        button, text = panel.columns([1, 2.4], vertical_alignment="center")
        with button:
            _offer(label, _named(ending), build, width="stretch")
        text.markdown(markdown(about))
    if not analysis.has_predictions:
        panel.caption(markdown(NO_CHANCES))


def scoring(analysis: Analysis) -> None:
    def workbook(analysis: Analysis, language: str) -> bytes:
        with languages.in_language(language):
            return exports.scoring_workbook(analysis.model)

    if analysis.has_predictions:
        elsewhere.draw(analysis.model, PurePath(analysis.table.name).stem, _spoken_file(workbook))


def methods_paragraph(analysis: Analysis) -> None:
    title = say("The methods paragraph, to copy")
    panel = st.expander(markdown(title), key="methods_paragraph", on_change="rerun")
    if panel.open:
        with panel.container(key="prose"):  # As code, for its copy button, but in the page's font.
            st.code(spoken(methods.wording(analysis)), language=None, wrap_lines=True)


def promise() -> None:
    short = say("Only the project holds rows of your data. The other files hold summaries.")
    full = say(
        "They hold the names and labels of the file, its columns and their levels; your settings; "
        "the model; and summaries, such as counts, averages and each number's lowest and highest "
        "value. They hold no value from an identifier or subject column. Columns of names, e-mail "
        "addresses or phone numbers are left out, and so is a level that only one row has, unless "
        "one of your own choices names it. A small count can still point to a person, so merge "
        "rare levels before you publish."
    )
    st.expander(markdown(short), icon=":material/lock:").markdown(markdown(full))
