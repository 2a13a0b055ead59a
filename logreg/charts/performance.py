"""Charts of how well predictions do."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from logreg.analysis.decisions import Curves, DecisionCurve
from logreg.analysis.observed import Bins
from logreg.charts import theme
from logreg.charts.lettering import LINE
from logreg.charts.theme import MODEL, OBSERVED
from logreg.design.labels import ROWS
from logreg.messages import say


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
    for series, curve in curves.items():
        hover = [theme.literal(say("threshold {at:.3g}", at=at)) for at in curve.thresholds]
        xs, ys = getattr(curve, x), getattr(curve, y)
        traces.append(theme.line(xs, ys, *series, hovertext=hover))
        if threshold is not None:
            at = max(np.count_nonzero(curve.thresholds >= threshold) - 1, 0)
            traces.append(theme.dots([xs[at]], [ys[at]], say("Threshold"), series.colour, 12))
    return traces


def roc(
    curves: Mapping[Series, Curves],
    threshold: float | None,
    areas: Sequence[str] = (),
    overall: str = "",
) -> go.Figure:
    """`areas` state each curve's AUC, in the legend; `overall` the model's, in the corner."""
    traces = _traced(curves, "false_alarm_rate", "recall", threshold)
    lines = (trace for trace in traces if trace["mode"] == "lines")
    for trace, series, area in zip(lines, curves, areas, strict=False):
        trace["name"] = theme.label(say("{column}: {value}", column=series.name, value=area), 46)
    corner = {"x": 1, "y": 0.02, "xanchor": "right", "yanchor": "bottom", "showarrow": False}
    notes = [corner | {"text": theme.label(overall, 36), "align": "right"}] if overall else []
    x, y = (
        theme.axis(title, range=[-0.02, 1.02], tickvals=np.linspace(0, 1, 6).round(1))
        for title in (say("1 − specificity"), say("Sensitivity"))
    )
    traces.append(theme.guide([0, 1], [0, 1], say("Guessing")))
    height = 380 + LINE * len(curves)
    return theme.figure(traces, *theme.square(x, y), height, annotations=notes)


def precision_recall(curves: Mapping[Series, Curves], threshold: float | None) -> go.Figure:
    traces = _traced(curves, "recall", "precision", threshold)
    if len(curves) == 1:
        traces.append(
            theme.guide([0, 1], [next(iter(curves.values())).base_rate] * 2, say("Guessing"))
        )
    return theme.figure(
        traces,
        _share_axis(say("Caught (recall)")),
        _share_axis(say("Flags that are right (precision)")),
    )


def gains(curves: Mapping[Series, Curves], threshold: float | None) -> go.Figure:
    traces = [
        *_traced(curves, "flagged", "recall", threshold),
        theme.guide([0, 1], [0, 1], say("Guessing")),
    ]
    return theme.figure(
        traces,
        _share_axis(say("{Rows} flagged, likeliest first", Rows=ROWS)),
        _share_axis(say("Caught (recall)")),
    )


def lift(curves: Mapping[Series, Curves]) -> go.Figure:
    traces = [
        theme.line(curve.flagged[steady], (curve.precision / curve.base_rate)[steady], *series)
        for series, curve in curves.items()
        for steady in [curve.flagged >= 0.02]
    ]
    y = theme.axis(say("Lift"), rangemode="tozero")
    return theme.figure(
        [*traces, theme.guide([0, 1], [1, 1], say("Guessing"))],
        _share_axis(say("{Rows} flagged, likeliest first", Rows=ROWS)),
        y,
    )


def decision_curve(curve: DecisionCurve, threshold: float) -> go.Figure:
    x, top = curve.thresholds, max(curve.model.max(), curve.everyone.max(), 1e-6)
    traces = [
        theme.line(x, curve.model, say("Model"), MODEL),
        theme.line(x, curve.everyone, say("Flag all"), OBSERVED, "dot"),
        theme.guide([0, x[-1]], [0, 0], say("Flag none")),
    ]
    if x[0] <= threshold <= x[-1]:
        height = np.interp(threshold, x, curve.model)
        traces.append(theme.dots([threshold], [height], say("Threshold"), MODEL, 12))
    y = theme.axis(say("Net benefit"), range=[-0.2 * top, 1.08 * top])
    return theme.figure(traces, theme.axis(say("Threshold"), percent=True), y)


def calibration(bins: Mapping[Series, Bins], is_chance: bool = True) -> go.Figure:
    shown = {series: groups.shown() for series, groups in bins.items()}
    traces = [
        theme.line(groups.x, groups.means[0], *series, **theme.marked(series.dash))
        for series, groups in shown.items()
    ]
    reach = np.concatenate([np.append(groups.x, groups.means[0]) for groups in bins.values()])
    ends = [min(reach.min(), 0) if is_chance else reach.min(), reach.max()]
    titles = (say("Predicted"), say("Observed"))
    if is_chance:
        titles = (say("Predicted probability"), say("Observed proportion"))
    span = np.add(ends, np.array([-0.04, 0.04]) * (np.ptp(ends) or 1))
    x, y = (theme.axis(title, is_chance, range=span, nticks=7) for title in titles)
    traces.append(theme.guide(ends, ends, say("Ideal")))
    return theme.figure(traces, *theme.square(x, y), 380 + LINE * len(bins))


def confusion(counts: np.ndarray, classes: Sequence[str], are_shares: bool = False) -> go.Figure:
    """Shaded by each cell's share of its row."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    hover = [
        [theme.literal(say("{share:.0%} of the class", share=share)) for share in row]
        for row in shares
    ]
    cells = {
        "type": "heatmap",
        "z": shares,
        "text": [
            [format(count, ".1%" if are_shares else ",.0f") for count in row] for row in counts
        ],
        "texttemplate": "%{text}",
        "colorscale": [[0, "#F2F6FA"], [1, "#80BAE8"]],  # Pale enough for dark figures.
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "hovertemplate": "%{hovertext}<extra></extra>",
        "hovertext": hover,
        "xgap": 2,
        "ygap": 2,
    }
    x, y = (
        theme.named_axis(classes, say("Predicted")),
        theme.named_axis(classes, say("Really"), down=True),
    )
    return theme.figure([cells], x, y, max(260, theme.rows_height(classes) + 40))


def error_sizes(bins: Bins) -> go.Figure:
    """As shares, which hold under any weights."""
    trace = {"type": "bar", "x": bins.x, "y": bins.shares, "marker": {"color": OBSERVED}}
    x, y = theme.axis(say("Residual")), theme.axis(say("Proportion"), percent=True)
    return theme.figure([trace], x, y, bargap=0.05)


def residuals(predicted: np.ndarray, errors: np.ndarray, means: Bins) -> go.Figure:
    traces = [
        theme.dots(predicted, errors, ROWS, theme.faint(OBSERVED, 0.5), 5),
        theme.line(means.x, means.means[0], say("Average"), MODEL),
        theme.guide([predicted.min(), predicted.max()], [0, 0]),
    ]
    return theme.figure(traces, theme.axis(say("Predicted")), theme.axis(say("Residual")))
