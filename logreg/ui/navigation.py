"""The pages, in the order of the work."""

from pathlib import Path

import streamlit as st

from logreg.messages import say, speaking, spoken
from logreg.report.markup import grid_css
from logreg.ui import tab, toolbar
from logreg.ui.escaping import markdown
from logreg.ui.location import page_script
from logreg.ui.progress_bar import progress
from logreg.ui.workspace import workspace

PAGES = {  # Each with its title and icon.
    "data": (say("Data"), "table"),
    "train": (say("Train"), "model_training"),
    "diagnostics": (say("Diagnostics"), "fact_check"),
    "compare": (say("Compare"), "compare_arrows"),
    "predict": (say("Predict"), "person_search"),
    "share": (say("Share"), "share"),
    "learn": (say("Learn"), "school"),
}
STYLE = """
.stMainBlockContainer { max-width: 68rem; padding-top: 4rem; }
.stMainBlockContainer h1 { font-size: 1.75rem; padding: 0.5rem 0; overflow-wrap: anywhere; }
.stMainBlockContainer h2 { font-size: 1.25rem; padding: 0.5rem 0; }
[data-testid="stCaptionContainer"] { opacity: 0.78; }
div:has(> .st-key-tab), div:has(> .st-key-expired:empty) { display: none; }
div:has(> .st-key-toolbar) { margin: -0.75rem 0 -1.5rem; z-index: 1; }
[data-testid="stBottom"]:not(:has([data-testid="stAlert"])) { display: none; }
[class*="st-key-wide-"] { overflow-x: auto; }
[class*="st-key-wide-"] > div { min-width: 44rem; }
.st-key-prose :is(pre, code) { font: inherit; }
"""


def page(name: str) -> st.Page:
    title, icon = PAGES[name]
    return st.Page(
        page_script(name), title=spoken(title), icon=f":material/{icon}:", default=name == "data"
    )


def run() -> None:
    # A page's Material icon would otherwise become the favicon, which is fetched from Google.
    st.set_page_config(page_icon=str(Path(__file__).with_name("icon.svg")), layout="wide")
    current = st.navigation([page(name) for name in PAGES], position="top")
    st.html(f"<style>{STYLE}{grid_css()}</style>")
    tab.attach()
    with progress(), speaking(workspace().voice(predicting=current.url_path == "predict")):
        toolbar.draw()
        current.run()


def link(name: str, label: str, **query: str) -> None:
    """Point to the next step."""
    st.page_link(
        page(name),
        label=markdown(label),
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params=query,
    )
