"""Charts of how well predictions do."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from logreg.analysis.decisions import Curves
from logreg.analysis.observed import Bins
from logreg.charts import theme
from logreg.charts.theme import MODEL, OBSERVED


class Series(NamedTuple):
    name: str
    colour: str
    dash: str = "solid"


def _share_axis(title: str) -> dict[str, Any]:
    return theme.axis(title, percent=True, range=[-0.02, 1.02])


def _traced(
    curves: Mapping[Series, Curves], x: str, y: str, threshold: float | None
) -> list[dict[str, Any]]:
    traces = []
    for series, own in curves.items():
        hover = [f"threshold {at:.3g}" for at in own.thresholds]
        xs, ys = getattr(own, x), getattr(own, y)
        traces.append(theme.line(xs, ys, *series, hovertext=hover))
        if threshold is not None:
            at = max(np.count_nonzero(own.thresholds >= threshold) - 1, 0)
            traces.append(theme.dots([xs[at]], [ys[at]], "Threshold", series.colour, 12))
    return traces


def roc(curves: Mapping[Series, Curves], threshold: float | None) -> go.Figure:
    traces = [
        *_traced(curves, "false_alarm_rate", "recall", threshold),
        theme.guide([0, 1], [0, 1], "Guessing"),
    ]
    return theme.figure(
        traces, _share_axis("Others flagged by mistake"), _share_axis("Caught (recall)")
    )


def precision_recall(curves: Mapping[Series, Curves], threshold: float | None) -> go.Figure:
    traces = _traced(curves, "recall", "precision", threshold)
    if len(curves) == 1:
        traces.append(theme.guide([0, 1], [next(iter(curves.values())).base_rate] * 2, "Guessing"))
    return theme.figure(
        traces, _share_axis("Caught (recall)"), _share_axis("Flags that are right (precision)")
    )


def gains(curves: Mapping[Series, Curves], threshold: float | None) -> go.Figure:
    traces = [
        *_traced(curves, "flagged", "recall", threshold),
        theme.guide([0, 1], [0, 1], "Guessing"),
    ]
    return theme.figure(
        traces, _share_axis("Rows flagged, likeliest first"), _share_axis("Caught (recall)")
    )


def lift(curves: Mapping[Series, Curves]) -> go.Figure:
    traces = [
        theme.line(own.flagged[steady], (own.precision / own.base_rate)[steady], *series)
        for series, own in curves.items()
        for steady in [own.flagged >= 0.02]
    ]
    y = theme.axis("Lift", rangemode="tozero")
    return theme.figure(
        [*traces, theme.guide([0, 1], [1, 1], "Guessing")],
        _share_axis("Rows flagged, likeliest first"),
        y,
    )


def calibration(bins: Mapping[Series, Bins], is_chance: bool = True) -> go.Figure:
    shown = {series: own.shown() for series, own in bins.items()}
    traces = [
        theme.line(own.x, own.means[0], *series, mode="lines+markers")
        for series, own in shown.items()
    ]
    reach = np.concatenate([np.append(own.x, own.means[0]) for own in bins.values()])
    ends = [min(reach.min(), 0) if is_chance else reach.min(), reach.max()]
    x, y = theme.axis("Predicted", is_chance), theme.axis("Observed", is_chance)
    return theme.figure([*traces, theme.guide(ends, ends, "Ideal")], x, y)


def confusion(counts: np.ndarray, classes: Sequence[str]) -> go.Figure:
    """Shaded by each cell's share of its row."""
    cells = {
        "type": "heatmap",
        "z": counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9),
        "text": [[f"{count:,.0f}" for count in row] for row in counts],
        "texttemplate": "%{text}",
        "colorscale": [[0, "#F2F6FA"], [1, "#1F6CA8"]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "hovertemplate": "%{text} rows: %{z:.0%} of the class<extra></extra>",
        "xgap": 2,
        "ygap": 2,
    }
    x, y = theme.named_axis(classes, "Predicted"), theme.named_axis(classes, "Really", down=True)
    return theme.figure([cells], x, y, max(260, theme.rows_height(len(classes)) + 40))


def residuals(predicted: np.ndarray, errors: np.ndarray, means: Bins) -> go.Figure:
    traces = [
        theme.dots(predicted, errors, "Rows", theme.faint(OBSERVED, 0.5), 5),
        theme.line(means.x, means.means[0], "Average", MODEL),
        theme.guide([predicted.min(), predicted.max()], [0, 0]),
    ]
    return theme.figure(traces, theme.axis("Predicted"), theme.axis("Residual"))
