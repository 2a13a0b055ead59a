"""Charts of what goes with the outcome."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from logreg.analysis.effects import Curve
from logreg.analysis.observed import Bins
from logreg.charts import theme
from logreg.charts.theme import MODEL, OBSERVED
from logreg.wording import number, ratio

WIDEST_RATIO = 1e4  # Beyond this an interval runs off the chart, or it would flatten the others.


def _ratio_ticks(low: float, high: float) -> list[float]:
    for mantissas in (
        (1, 1.1, 1.2, 1.5, 2, 3, 5, 7, 8, 9),
        (1, 1.5, 2, 3, 5, 7),
        (1, 2, 5),
        (1, 3),
        (1,),
    ):
        ticks = [m * 10.0**power for power in range(-4, 5) for m in mantissas]
        if len(ticks := [tick for tick in ticks if low <= tick <= high]) <= 7:
            break
    return ticks


def forest(names: Sequence[str], values: np.ndarray, title: str, ratios: bool) -> go.Figure:
    """`values` holds the estimates, their lower and their upper limits."""
    say, nothing = (ratio, 1) if ratios else (number, 0)
    hover = [
        f"{theme.literal(name)}<br>" + theme.literal(f"{say(own)} ({say(low)} to {say(high)})")
        for name, own, low, high in zip(names, *values, strict=True)
    ]
    x = theme.axis(title)
    if ratios:
        values = values.clip(1 / WIDEST_RATIO, WIDEST_RATIO)
        ends = np.log10([min(values.min(), 0.9), max(values.max(), 1.1)])
        ends += np.array([-0.04, 0.04]) * np.ptp(ends)
        ticks = _ratio_ticks(*10**ends)
        x |= {"type": "log", "range": ends, "tickvals": ticks, "ticktext": list(map(number, ticks))}
    rows = np.arange(len(names))
    clear = (values[1] > nothing) | (values[2] < nothing)
    marks = theme.dots(
        values[0], rows, "", MODEL, 10, error_x=theme.whiskers(*values) | {"color": MODEL}
    )
    marks["marker"] |= {
        "symbol": np.where(clear, "circle", "circle-open"),
        "line": {"width": 2, "color": MODEL},
    }
    return theme.figure(
        [
            theme.guide([nothing] * 2, [-1, len(names)]),
            marks | {"hovertext": hover, "hoverinfo": "text"},
        ],
        x,
        theme.named_axis(names, down=True),
        theme.rows_height(len(names)),
        showlegend=False,
    )


def observed_dots(x: np.ndarray, bins: Bins, line: int, name: str = "Observed") -> dict[str, Any]:
    """A dot's area grows with its rows."""
    sizes = 6 + 7 * np.sqrt(bins.rows / bins.rows.max(initial=1))
    rows = [f"{count:,.0f} rows" for count in bins.rows]
    return theme.dots(x, bins.means[line], name, OBSERVED, sizes, "diamond", hovertext=rows)


def along(
    name: str,
    levels: Sequence[str],
    observed: Bins,
    line: int,
    traces: list[dict[str, Any]],
    y: dict[str, Any],
    **layout: Any,
) -> go.Figure:
    """Traces over the observed outcome: along a number with `layout`, or at places in `levels`."""
    observed = observed.shown()
    if not len(levels):
        x = theme.axis(name)
        if len(observed.x) == 2 and np.allclose(observed.x, observed.x.round()):
            x["tickvals"] = observed.x.round()  # A yes or no has nothing in between.
        return theme.figure([*traces, observed_dots(observed.x, observed, line)], x, y, **layout)
    places = np.array([list(levels).index(level) for level in observed.x])
    upright = [*traces, observed_dots(places, observed, line)]
    # Levels go down the side, where long names have room.
    flipped = [
        {("error_x" if key == "error_y" else key): value for key, value in trace.items()}
        | {"x": trace["y"], "y": trace["x"]}
        for trace in upright
    ]

    return theme.figure(
        flipped, y, theme.named_axis(levels, down=True), theme.rows_height(len(levels)) + 40
    )


def levels_of(x: np.ndarray) -> list[str]:
    return list(x) if x.dtype == object else []


def outcome_axis(title: str, is_chance: bool) -> dict[str, Any]:
    return theme.axis(title, is_chance, rangemode="tozero" if is_chance else "normal")


def curve(
    name: str, fitted: Curve, observed: Bins, line: int, title: str, is_chance: bool
) -> go.Figure:
    estimate, low, high = fitted.estimate[line], fitted.low[line], fitted.high[line]
    if levels := levels_of(fitted.x):
        spread = theme.whiskers(estimate, low, high) | {"color": MODEL}
        traces = [
            theme.dots(np.arange(len(levels)) - 0.15, estimate, "Model", MODEL, 10, error_y=spread)
        ]
    else:
        traces = [
            theme.band(fitted.x, low, high, MODEL),
            theme.line(fitted.x, estimate, "Model", MODEL),
        ]
    return along(name, levels, observed, line, traces, outcome_axis(title, is_chance))


def against_model(name: str, bins: Bins, title: str, is_chance: bool) -> go.Figure:
    """The first line of `bins` is the observed outcome, and the second the mean prediction."""
    shown = bins.shown()
    traces = [theme.line(shown.x, shown.means[1], "Model", MODEL)]
    return along(name, [], bins, 0, traces, outcome_axis(title, is_chance))


def by_class(name: str, bins: Bins, classes: Sequence[str]) -> go.Figure:
    """Each class's share along a column."""
    bins, share = bins.shown(), theme.axis("Share of rows", percent=True, range=[0, 1.02])
    if levels := levels_of(bins.x):
        bars = [
            {
                "type": "bar",
                "orientation": "h",
                "x": own,
                "name": theme.label(label),
                "marker": {"color": theme.class_colour(at)},
            }
            for at, (label, own) in enumerate(zip(classes, bins.means, strict=True))
        ]
        y = theme.named_axis(levels, down=True)
        return theme.figure(bars, share, y, theme.rows_height(len(levels)) + 40, barmode="stack")
    lines = [
        theme.line(
            bins.x, own, label, theme.class_colour(at), theme.DASHES[at % 4], mode="lines+markers"
        )
        for at, (label, own) in enumerate(zip(classes, bins.means, strict=True))
    ]
    return theme.figure(lines, theme.axis(name), share)
