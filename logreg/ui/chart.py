"""A chart on a page, with its download."""

from functools import partial

import plotly.graph_objects as go
import streamlit as st

from logreg.charts import paper
from logreg.charts.theme import CONFIG
from logreg.messages import Voice, current_voice, say, speaking, spoken
from logreg.report.blocks import Chart
from logreg.report.exports.figures import file_stem
from logreg.ui.escaping import bold, markdown

# The download is an icon in the corner that the axis's title leaves empty. Results that stand
# in a chart get the page's ink, and not the paler one of its axes.
STYLE = """
[class*="st-key-plot-"] { position: relative; container-type: inline-size; }
[class*="st-key-plot-"] > div:has([data-testid="stPopover"]) {
  position: absolute; right: 0; bottom: -0.25rem; width: auto;
}
[class*="st-key-plot-"] [data-testid="stPopoverButton"] {
  min-height: 2rem; width: 2rem; padding: 0; opacity: 0.65;
}
[class*="st-key-plot-"] [data-testid="stPopoverButton"]:is(:hover, :focus-visible) { opacity: 1; }
[class*="st-key-plot-"] [data-testid="stPopoverButton"] [data-testid="stMarkdownContainer"] {
  position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%);
}
[class*="st-key-plot-"] [data-testid="stPopoverButton"] > div > [aria-hidden] { display: none; }
[class*="st-key-roomy-"] .textpoint text, [class*="st-key-narrow-"] .textpoint text,
[class*="st-key-plot-"] .annotation-text {
  fill: currentColor !important; fill-opacity: 1 !important;
}
"""
# Only the browser knows how much room there is, so it is given both layouts and hides one.
EITHER = """
@container (width < {0}px) {{ [class*="st-key-roomy-{0}-"] {{ display: none; }} }}
@container (width >= {0}px) {{ [class*="st-key-narrow-{0}-"] {{ display: none; }} }}
"""
FILES: dict[paper.Format, tuple[str, str]] = {
    "png": (say("PNG, 300 dpi"), "image/png"),
    "svg": (say("SVG, sharp at any size"), "image/svg+xml"),
}


def draw(chart: Chart, key: str) -> None:
    if chart.title:
        st.markdown(bold(chart.title))
    plot(chart, key)
    st.caption(markdown(chart.caption))


def plot(chart: Chart, key: str) -> None:
    """The picture alone. Its title names the downloaded file."""
    meta, style, layouts = chart.figure.layout.meta or {}, STYLE, {key: chart.figure}
    if "narrow" in meta:
        style += EITHER.format(width := meta["width"])
        layouts = {f"roomy-{width}-{key}": chart.figure, f"narrow-{width}-{key}": meta["narrow"]}
    st.html(f"<style>{style}</style>")
    with st.container(key=f"plot-{key}", gap=None):
        frame = st.container(key=f"wide-{key}") if chart.wide else st
        for name, figure in layouts.items():
            frame.plotly_chart(figure, key=name, config=CONFIG, alt=spoken(chart.caption))
        _download(chart, key)


def _download(chart: Chart, key: str) -> None:
    label = markdown(say("Download the chart"))
    with st.popover(label, type="tertiary", icon=":material/download:"), st.container(gap=None):
        for kind, (name, mime) in FILES.items():
            st.download_button(
                markdown(name),
                partial(_file, chart.figure, kind, current_voice()),
                f"{file_stem(chart.title)}.{kind}",
                mime,
                key=f"{kind}-{key}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )
        if chart.private:
            st.caption(markdown(say("This chart shows single {rows}. Mind whom you send it to.")))


def _file(figure: go.Figure, kind: paper.Format, voice: Voice) -> bytes:
    """Built on the click, outside the page's run and its voice."""
    with speaking(voice):
        return paper.picture(figure, kind)
