"""Charts of logistic beside linear regression."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from logreg.analysis.observed import Bins
from logreg.charts import effects, theme
from logreg.charts.performance import Series
from logreg.charts.theme import ALARM, OBSERVED, RIDGE
from logreg.design.labels import ROWS
from logreg.messages import say
from logreg.wording import number, percent

SYMBOLS = {"solid": "circle", "dash": "square", "dot": "x"}


class Possible(NamedTuple):
    """The ends of what can be predicted, and the shares of linear predictions beyond each."""

    least: int
    most: int
    below: float
    above: float

    @property
    def is_chance(self) -> bool:
        return self.most == 1

    def span(self, values: np.ndarray) -> list[float]:
        """Of an axis that shows these values, with room to label both zones."""
        width = self.most - self.least
        return [
            min(values.min() - 0.02 * width, self.least - 0.14 * width),
            max(values.max() + 0.02 * width, self.most + 0.14 * width),
        ]


def _zones(low: float, high: float, axis: str, possible: Possible) -> dict[str, Any]:
    """Shade what is impossible on an axis, with the share of rows that land there."""
    least, most, below, above = possible
    other = "x" if axis == "y" else "y"
    shapes, notes = [], []
    for start, end, text in (
        (
            low,
            least,
            say("Linear predictions below {end}: {share}", end=least, share=percent(below)),
        ),
        (
            most,
            high,
            say("Linear predictions above {end}: {share}", end=most, share=percent(above)),
        ),
    ):
        span = {
            f"{axis}0": start,
            f"{axis}1": end,
            f"{other}0": 0,
            f"{other}1": 1,
            f"{other}ref": "paper",
        }
        shapes.append(
            {
                "type": "rect",
                "fillcolor": theme.faint(ALARM, 0.12),
                "line": {"width": 0},
                "layer": "below",
                **span,
            }
        )
        place = {
            axis: (start + end) / 2,
            other: 0.5,
            f"{other}ref": "paper",
            "textangle": 0 if axis == "y" else -90,
        }
        notes.append(
            {
                "text": theme.literal(text),
                "showarrow": False,
                "font": {"size": 12},
                **place,
            }
        )
    return {"shapes": shapes, "annotations": notes}


def fitted_curves(
    name: str,
    x: np.ndarray,
    curves: Mapping[Series, np.ndarray],
    observed: Bins,
    output: int,
    title: str,
    possible: Possible | None,
) -> go.Figure:
    if levels := effects.levels_of(x):
        traces = [
            theme.dots(
                np.arange(len(levels)) - 0.3 + 0.1 * at,
                y,
                series.name,
                series.colour,
                10,
                SYMBOLS[series.dash],
            )
            for at, (series, y) in enumerate(curves.items())
        ]
    else:
        traces = [theme.line(x, y, *series) for series, y in curves.items()]
    if possible is None:
        return effects.along(name, levels, observed, output, traces, theme.axis(title))
    low, high = possible.span(np.concatenate(list(curves.values())))
    y = theme.axis(title, possible.is_chance, range=[low, high])
    return effects.along(
        name, levels, observed, output, traces, y, height=380, **_zones(low, high, "y", possible)
    )


def predictions(linear: np.ndarray, logistic: np.ndarray, possible: Possible) -> go.Figure:
    low, high = possible.span(linear)
    traces = [
        theme.dots(linear, logistic, ROWS, theme.faint(OBSERVED, 0.5), 5),
        theme.guide(possible[:2], possible[:2], say("They agree")),
    ]
    x = theme.axis(say("Linear prediction"), possible.is_chance, range=[low, high])
    return theme.figure(
        traces,
        x,
        theme.axis(say("Logistic prediction"), possible.is_chance),
        **_zones(low, high, "x", possible),
    )


def _strength_axis(grid: np.ndarray) -> dict[str, Any]:
    ticks = grid[:: 2 * (len(grid) // 10 + 1)]
    return theme.axis(
        say("Strength of the penalty, λ"),
        type="log",
        tickvals=ticks,
        ticktext=list(map(number, ticks)),
    )


def coefficient_paths(
    grid: np.ndarray, paths: Mapping[str, np.ndarray], chosen: float
) -> go.Figure:
    traces = [
        theme.line(grid, path, name, theme.class_colour(at), dash, **theme.marked(dash))
        for at, ((name, path), dash) in enumerate(zip(paths.items(), theme.DASHES, strict=False))
    ]
    reach = np.concatenate(list(paths.values()))
    traces.append(theme.guide([chosen] * 2, [reach.min(), reach.max()]))
    return theme.figure(
        traces, _strength_axis(grid), theme.axis(say("Standardised coefficient")), 400
    )


def error_path(grid: np.ndarray, errors: np.ndarray, chosen: float) -> go.Figure:
    best = errors.argmin()
    traces = [
        theme.line(grid, errors, say("Linear with L2"), RIDGE, "dot"),
        theme.dots([grid[best]], [errors[best]], say("Lowest error"), RIDGE, 12),
        theme.guide([chosen] * 2, [errors.min(), errors.max()]),
    ]
    return theme.figure(traces, _strength_axis(grid), theme.axis(say("Held-out MSE")), 400)
