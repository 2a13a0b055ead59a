"""The look of every chart, and the one place where text is made safe for plotly.

A colour means one thing everywhere. All are safe for colour-blind readers, on light and on dark.
"""

import html
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from logreg.messages import spoken

MODEL = "#2F7FBF"  # The fitted model: logistic, unless the outcome is a number.
LINEAR = "#E69F00"
RIDGE = "#CC79A7"
OBSERVED = "#7A7F87"  # The data themselves, and reference lines.
ALARM = "#D55E00"
CLASSES = ("#44AA99", "#8B6FD6", "#999933", "#AA4466", "#66CCEE", "#A6761D", "#228833", "#EE8899")
DASHES = ("solid", "dash", "dot", "dashdot")
GRID = "rgba(128,128,128,0.2)"

CONFIG = {"displayModeBar": False, "responsive": True}
LABEL_WIDTH = 24


def literal(text: str) -> str:
    """Users' text, which plotly would otherwise read as tags, LaTeX or a hover template."""
    return html.escape(spoken(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def label(text: str, width: int = LABEL_WIDTH, lines: int = 2) -> str:
    """Literal text on a few short lines, so that a long name cannot squeeze the plot."""
    text = spoken(text)
    wide = sum(unicodedata.east_asian_width(letter) == "W" for letter in text)
    width = round(width * len(text) / (len(text) + wide)) if wide else width
    if len(text) > width:
        text = text.replace(" × ", " ×\n")
    rows = (
        text.split("\n")
        if "\n" in text
        else textwrap.wrap(text, width, break_long_words=bool(wide))
    )
    if len(rows) > lines:
        rows[lines - 1 :] = [" ".join(rows[lines - 1 :])]
    # The end of a name is often what tells it from its neighbours.
    head, tail = width // 3, width - width // 3 - 1
    short = (row if len(row) <= width else f"{row[:head]}…{row[-tail:]}" for row in rows)
    return "<br>".join(map(literal, short))


def faint(colour: str, opacity: float = 0.18) -> str:
    return f"rgba({','.join(str(int(colour[at : at + 2], 16)) for at in (1, 3, 5))},{opacity})"


def class_colour(class_index: int) -> str:
    return CLASSES[class_index % len(CLASSES)]


def ordered_colours(count: int) -> list[str]:
    """From light to dark, so that the order shows in grey too."""
    return sample_colorscale("Blues", np.linspace(0.2, 0.9, count).tolist())


def axis(title: str = "", percent: bool = False, **more: Any) -> dict[str, Any]:
    """An axis with a literal title."""
    style = {"gridcolor": GRID, "zeroline": False, "automargin": True, "fixedrange": True}
    ticks = {"tickformat": "~%", "hoverformat": ".1%"} if percent else {"hoverformat": ",.4~r"}
    return {"title": {"text": label(title, 42), "standoff": 16}, **style, **ticks, **more}


def named_axis(
    names: Sequence[str], title: str = "", down: bool = False, **more: Any
) -> dict[str, Any]:
    """Names at 0, 1, 2..., so that none is merged with another or taken for a number or date."""
    ends = [-0.6, len(names) - 0.4]
    return axis(
        title,
        tickvals=list(range(len(names))),
        ticktext=[label(name) for name in names],
        range=ends[::-1] if down else ends,
        showgrid=False,
        ticklabelstandoff=4,
        **more,
    )


def line(
    x: Any, y: Any, name: str, colour: str, dash: str = "solid", **more: Any
) -> dict[str, Any]:
    style = {"color": colour, "dash": dash, "width": 2.5}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": label(name, 30),
        "line": style,
        **more,
    }


def guide(x: Any, y: Any, name: str = "") -> dict[str, Any]:
    """A thin dashed line to judge the others by."""
    style = {"color": OBSERVED, "dash": "dash", "width": 1}
    return line(x, y, name, OBSERVED, line=style, hoverinfo="skip", showlegend=bool(name))


def dots(
    x: Any, y: Any, name: str, colour: str, size: Any = 8, symbol: str = "circle", **more: Any
) -> dict[str, Any]:
    marker = {"color": colour, "size": size, "symbol": symbol, "line": {"width": 0}}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "name": label(name, 30),
        "marker": marker,
        **more,
    }


def band(x: np.ndarray, low: np.ndarray, high: np.ndarray, colour: str) -> dict[str, Any]:
    outline = {"x": np.append(x, x[::-1]), "y": np.append(high, low[::-1]), "line": {"width": 0}}
    quiet = {"hoverinfo": "skip", "showlegend": False}
    return {
        "type": "scatter",
        "mode": "lines",
        "fill": "toself",
        "fillcolor": faint(colour),
        **outline,
        **quiet,
    }


def whiskers(estimate: np.ndarray, low: np.ndarray, high: np.ndarray) -> dict[str, Any]:
    return {"array": high - estimate, "arrayminus": estimate - low, "width": 0, "thickness": 2}


def figure(
    traces: Iterable[dict[str, Any]],
    x: dict[str, Any],
    y: dict[str, Any],
    height: int = 340,
    **layout: Any,
) -> go.Figure:
    """`x` and `y` come from `axis` or `named_axis`. The page supplies the background and ink."""
    clear = "rgba(0,0,0,0)"
    return go.Figure(
        list(traces),
        {
            "template": "none",
            "xaxis": x,
            "yaxis": y,
            "height": height,
            "margin": {"l": 8, "r": 16, "t": 8, "b": 8},
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1.02,
                "yanchor": "bottom",
                "traceorder": "normal",
            },
            "paper_bgcolor": clear,
            "plot_bgcolor": clear,
            "hovermode": "closest",
            "dragmode": False,
            **layout,
        },
    )


def rows_height(rows: int) -> int:
    """For a chart with a named row for each of so many things."""
    return 80 + 36 * rows
