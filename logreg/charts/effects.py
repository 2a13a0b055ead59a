"""Charts of what goes with the outcome."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from logreg.analysis.effects import Curve
from logreg.analysis.observed import Bins
from logreg.charts import theme
from logreg.charts.theme import MODEL, OBSERVED
from logreg.design.labels import column_with_unit, level_name
from logreg.messages import column, say, say_count


def observed_dots(x: np.ndarray, bins: Bins, output: int) -> dict[str, Any]:
    """A dot's area grows with its rows."""
    sizes = 6 + 7 * np.sqrt(bins.rows / bins.rows.max(initial=1))
    rows = [
        theme.literal(say_count("{count} {row}", "{count} {rows}", count)) for count in bins.rows
    ]
    return theme.dots(
        x, bins.means[output], say("Observed"), OBSERVED, sizes, "diamond", hovertext=rows
    )


def along(
    name: str,
    levels: Sequence[str],
    observed: Bins,
    output: int,
    traces: list[dict[str, Any]],
    y: dict[str, Any],
    **layout: Any,
) -> go.Figure:
    """Traces over the observed outcome: along a number with `layout`, or at places in `levels`."""
    observed = observed.shown()
    if not len(levels):
        x = theme.axis(column_with_unit(name))
        if len(observed.x) == 2 and np.allclose(observed.x, observed.x.round()):
            x["tickvals"] = observed.x.round()  # A yes or no has nothing in between.
        return theme.figure([*traces, observed_dots(observed.x, observed, output)], x, y, **layout)
    places = np.array([list(levels).index(level) for level in observed.x])
    upright = [*traces, observed_dots(places, observed, output)]
    # Levels go down the side, where long names have room.
    flipped = [
        {("error_x" if key == "error_y" else key): value for key, value in trace.items()}
        | {"x": trace["y"], "y": trace["x"]}
        for trace in upright
    ]

    return _down_the_side(name, levels, flipped, y)


def _down_the_side(
    name: str, levels: Sequence[str], traces: list[dict[str, Any]], x: dict[str, Any], **layout: Any
) -> go.Figure:
    names = [level_name(name, code) for code in levels]
    y = theme.named_axis(names, down=True)
    meta = {"heading": theme.label(column(name), 48)}  # On a page, the chart's title says it.
    return theme.figure(traces, x, y, theme.rows_height(names) + 40, meta=meta, **layout)


def levels_of(x: np.ndarray) -> list[str]:
    return list(x) if x.dtype == object else []


def outcome_axis(title: str, is_chance: bool) -> dict[str, Any]:
    return theme.axis(title, is_chance, rangemode="tozero" if is_chance else "normal")


def curve(
    name: str, fitted: Curve, observed: Bins, output: int, title: str, is_chance: bool
) -> go.Figure:
    estimate, low, high = fitted.estimate[output], fitted.low[output], fitted.high[output]
    if levels := levels_of(fitted.x):
        spread = theme.whiskers(estimate, low, high) | {"color": MODEL}
        traces = [
            theme.dots(
                np.arange(len(levels)) - 0.15, estimate, say("Model"), MODEL, 10, error_y=spread
            )
        ]
    else:
        traces = [
            theme.band(fitted.x, low, high, MODEL),
            theme.line(fitted.x, estimate, say("Model"), MODEL),
        ]
    return along(name, levels, observed, output, traces, outcome_axis(title, is_chance))


def against_model(name: str, bins: Bins, title: str, is_chance: bool) -> go.Figure:
    """The first row of `bins` is the observed outcome, and the second the mean prediction."""
    shown = bins.shown()
    traces = [theme.line(shown.x, shown.means[1], say("Model"), MODEL)]
    return along(name, [], bins, 0, traces, outcome_axis(title, is_chance))


def ordered_shares(
    name: str, x: np.ndarray, estimate: np.ndarray, classes: Sequence[str], title: str
) -> go.Figure:
    """Stacked from the lowest class: a bar for each level, or bands along a number."""
    share = theme.axis(title, percent=True, range=[0, 1])
    colours, levels = theme.ordered_colours(len(classes)), levels_of(x)
    parts = zip(classes, colours, estimate, strict=True)
    if not levels:
        bands = [
            theme.line(x, shares, label, colour, stackgroup="classes", fillcolor=colour)
            | {"line": {"width": 1, "color": "white"}}
            for label, colour, shares in parts
        ]
        return theme.figure(bands, theme.axis(column_with_unit(name)), share)
    bars = [
        _stacked_bar(label, shares, colour)
        | {"text": [f"{x:.0%}" if x >= 0.05 else "" for x in shares], "textposition": "inside"}
        | {"insidetextanchor": "middle", "textangle": 0, "hoverinfo": "x+name"}
        | {"textfont": {"color": theme.ink_on(colour)}}
        for label, colour, shares in parts
    ]
    return _down_the_side(name, levels, bars, share, barmode="stack")


def _stacked_bar(label: str, shares: np.ndarray, colour: str, pattern: str = "") -> dict[str, Any]:
    marker = {"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay"}}
    return {
        "type": "bar",
        "orientation": "h",
        "x": shares,
        "name": theme.label(label),
        "marker": marker,
    }


def by_class(name: str, bins: Bins, classes: Sequence[str]) -> go.Figure:
    """Each class's share along a column."""
    bins, share = bins.shown(), theme.axis(say("Share of {rows}"), percent=True, range=[0, 1.02])
    if levels := levels_of(bins.x):
        bars = [
            _stacked_bar(label, shares, theme.class_colour(at), theme.PATTERNS[at % 8])
            for at, (label, shares) in enumerate(zip(classes, bins.means, strict=True))
        ]
        return _down_the_side(name, levels, bars, share, barmode="stack")
    lines = [
        theme.line(bins.x, shares, label, theme.class_colour(at), dash, **theme.marked(dash))
        for at, (label, shares) in enumerate(zip(classes, bins.means, strict=True))
        for dash in [theme.class_dash(at)]
    ]
    return theme.figure(lines, theme.axis(column_with_unit(name)), share)
