"""Draw blocks on a page."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logreg.analysis.checks.answers import Remedy
from logreg.messages import paragraph, say, spoken
from logreg.report import blocks
from logreg.report.markup import grid_html
from logreg.ui import chart
from logreg.ui.escaping import bold, markdown
from logreg.ui.widgets import attempt, explain
from logreg.ui.workspace import workspace

ALERTS = {"good": "success", "note": "info", "warning": "warning", "problem": "error"}
ICONS = {
    "good": "check_circle",
    "note": "info",
    "warning": "warning",
    "problem": "error",
    "skipped": "remove",
}
INK = {"good": "green", "note": "blue", "warning": "orange", "problem": "red", "skipped": "gray"}
STYLE = """<style>
[class*="st-key-tiles-"] {
  display: grid; align-items: stretch;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 16rem), 1fr));
}
[class*="st-key-tiles-"] > div { min-width: 0; }
[class*="st-key-tiles-"] h3 { font-size: 1.05rem; padding: 0 0 1rem; overflow-wrap: anywhere; }
[class*="st-key-tiles-"] [data-testid="stPopover"] { translate: 0.6rem 0.6rem; }
[class*="st-key-tiles-"] [class*="st-key-figures-"]:has(> div + div) [data-testid="stMetricLabel"] {
  min-height: 2.5rem;
}
[class*="st-key-figures-"] > div:not(:only-child) { flex: 1 1 9rem; max-width: 16rem; }
[class*="st-key-figures-"] :is([data-testid="stMetricLabel"], [data-testid="stMetricValue"]) * {
  white-space: normal;
}
[class*="st-key-figures-"] [data-testid="stMetricValue"] { line-height: 1.25; }
</style>"""


def show(content: Iterable[blocks.Block], key: str) -> None:
    """`key` tells this call from the page's others."""
    for at, block in enumerate(content):
        _draw(block, f"{key}-{at}")


def _draw(block: blocks.Block, key: str) -> None:
    match block:
        case blocks.Heading():
            st.header(markdown(block.text), anchor=False)
        case blocks.Text():
            label = bold(say("{label}:", label=block.label)) + " " if block.label else ""
            (st.caption if block.aside else st.markdown)(label + markdown(block.text))
            _remedies(block.remedies, key, "tertiary")
        case blocks.Figures():
            _figures(block.items, key)
        case blocks.Grid():
            st.html(grid_html(block))
            if block.caption:
                st.caption(markdown(block.caption))
        case blocks.Chart():
            chart.draw(block, key)
        case blocks.Cards():
            _cards(block.items, key)
        case blocks.Notice():
            title = f"{bold(block.title)} " if block.title else ""
            body = title + markdown(paragraph(block.text, block.private_text))
            getattr(st, ALERTS[block.severity])(body, icon=f":material/{ICONS[block.severity]}:")
            _remedies(block.remedies, key, "secondary")
        case blocks.Code():
            st.code(spoken(block.text), language=None, wrap_lines=True)
        case blocks.Row():
            for at, column in enumerate(st.columns(len(block.blocks))):
                with column:
                    _draw(block.blocks[at], f"{key}-{at}")
        case blocks.Details():
            _details(block, key)


def _figures(figures: Sequence[blocks.Figure], key: str) -> None:
    st.html(STYLE)
    with st.container(horizontal=True, key=f"figures-{key}"):
        for label, value, note, term in figures:
            with st.container(gap=None):
                st.metric(
                    markdown(label), markdown(str(value)), help=explain(term) if term else None
                )
                if note:
                    st.caption(markdown(note))


def tiles(count: int, key: str) -> list[DeltaGenerator]:
    """Boxes of one size, as many across as there is room for."""
    st.html(STYLE)
    grid = st.container(key=f"tiles-{key}")
    return [grid.container(border=True, height="stretch", gap="xsmall") for _ in range(count)]


def card(found: blocks.Card, key: str, guide: str = "") -> None:
    """The content of one tile. A `guide` to its picture is shown on request."""
    st.subheader(markdown(found.title), anchor=False, help=markdown(guide) or None)
    st.markdown(markdown(found.text))
    st.space("stretch")  # So that the charts of a row line up.
    chart.plot(replace(found.chart, title=found.title), key)


def _cards(cards: Sequence[blocks.Card], key: str) -> None:
    for at, tile in enumerate(tiles(len(cards), key)):
        with tile:
            card(cards[at], f"{key}-{at}")


def boxed(notice: blocks.Notice, key: str) -> None:
    """A quieter notice, for a list of several."""
    with st.container(border=True, gap="xsmall"):
        title = f"{bold(notice.title)}  \n" if notice.title else ""
        text = markdown(paragraph(notice.text, notice.private_text))
        st.markdown(mark(notice.severity) + title + text)
        _remedies(notice.remedies, key, "secondary")


def mark(status: str | None) -> str:
    """Markdown for the coloured icon that goes before a check or a finding."""
    return f":{INK[status]}[:material/{ICONS[status]}:] " if status else ""


def _remedies(remedies: Sequence[Remedy], key: str, kind: Literal["secondary", "tertiary"]) -> None:
    if remedies:
        with st.container(horizontal=True, gap="xsmall"):
            for at, remedy in enumerate(remedies):
                st.button(
                    markdown(remedy.label),
                    key=f"{key}-{at}-{remedy.label}",
                    type=kind,
                    wrap=True,
                    icon=":material/build:",
                    on_click=attempt,
                    args=(workspace().change,),
                    kwargs=dict(remedy.changes),
                )


def _details(block: blocks.Details, key: str) -> None:
    label = mark(block.status) + markdown(block.title)
    panel = st.expander(
        label, block.opened, key=f"{key}-{block.title}-{block.status}", on_change="rerun"
    )
    if panel.open:
        with panel:
            show(block.build(), key)
