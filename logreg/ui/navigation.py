"""The pages, in the order of the work."""

from pathlib import Path

import streamlit as st

from logreg.report.markup import grid_css
from logreg.ui import tab, toolbar
from logreg.ui.location import page_script
from logreg.ui.progress import progress

PAGES = {
    "data": "table",
    "train": "model_training",
    "diagnostics": "fact_check",
    "compare": "compare_arrows",
    "predict": "person_search",
    "share": "share",
    "learn": "school",
}
STYLE = """
.stMainBlockContainer { max-width: 68rem; padding-top: 4rem; }
.stMainBlockContainer h1 { font-size: 1.75rem; padding: 0.5rem 0; overflow-wrap: anywhere; }
.stMainBlockContainer h2 { font-size: 1.25rem; padding: 0.5rem 0; }
[data-testid="stCaptionContainer"] { opacity: 0.78; }
div:has(> .st-key-tab), div:has(> .st-key-expired:empty) { display: none; }
div:has(> .st-key-toolbar) { margin: -0.75rem 0 -1.5rem; z-index: 1; }
.st-key-prose :is(pre, code) { font: inherit; }
"""


def page(name: str) -> st.Page:
    icon = f":material/{PAGES[name]}:"
    return st.Page(page_script(name), title=name.title(), icon=icon, default=name == "data")


def run() -> None:
    # A page's Material icon would otherwise become the favicon, which is fetched from Google.
    st.set_page_config(page_icon=str(Path(__file__).with_name("icon.svg")), layout="wide")
    current = st.navigation([page(name) for name in PAGES], position="top")
    st.html(f"<style>{STYLE}{grid_css()}</style>")
    tab.attach()
    toolbar.draw()
    with progress():
        current.run()


def link(name: str, label: str, **query: str) -> None:
    """Point to the next step. `label` is ours, never a user's text."""
    st.page_link(
        page(name),
        label=label,
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params=query,
    )
