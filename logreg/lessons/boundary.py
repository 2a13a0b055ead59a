"""Lesson 5: the decision boundary for two predictors."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from logreg.charts import lessons as charts
from logreg.lessons.parts import Formula, Scene, baseline
from logreg.lessons.rows import Classes, Rows
from logreg.metrics import accuracy_score
from logreg.models.fitting import fit_logistic
from logreg.models.matrix import Matrix
from logreg.models.objectives import Softmax
from logreg.numerics import numerics
from logreg.report.blocks import Block, Chart, Notice, Text
from logreg.wording import percent, quoted

FORMULAS = (
    Formula(
        "With predictors x₁ and x₂ and the threshold c, the boundary is the line",
        r"\theta_0 + \theta_1 x_1 + \theta_2 x_2 = \log\frac{c}{1-c}",
    ),
    Formula(
        "With more classes, each has a score t, and softmax turns the scores into chances.",
        r"p_k = \frac{e^{t_k}}{\sum_j e^{t_j}}",
    ),
    Formula(
        "The L2 penalty adds this to the cost of m rows, for every coefficient but the intercept.",
        r"\frac{\lambda}{2m}\sum_{j \ge 1} \theta_j^2",
    ),
)


@dataclass(frozen=True, eq=False)
class Plane:
    """A model of two predictors. `theta` has a row a class, in the predictors' own units."""

    names: tuple[str, str]
    x: np.ndarray  # (rows, 2)
    classes: Classes
    theta: np.ndarray
    separated: bool

    @classmethod
    @numerics()
    def of(cls, rows: Rows, across: str, up: str, count: int) -> "Plane":
        classes = rows.three if count == 3 and rows.three else rows.two
        x = np.column_stack([rows.columns[across], rows.columns[up]])
        centre, scale = x.mean(axis=0), x.std(axis=0)
        matrix = Matrix([((x - centre) / scale).T], len(x))
        fit = fit_logistic(Softmax(matrix, classes.codes, equations=len(classes.names) - 1))
        theta = np.vstack([np.zeros(3), fit.spread(3)])
        theta[:, 1:] /= scale
        theta[:, 0] -= theta[:, 1:] @ centre
        return cls((across, up), x, classes, theta, fit.separated is not None)


def lack(rows: Rows, count: int) -> str:
    """Why these rows cannot show a boundary between so many classes, if they cannot."""
    if len(rows.columns) < 2:
        return "This needs two number columns, and your table offers one."
    if count == 3 and rows.three is None:
        return "This needs three classes, and your outcome does not have them."
    return ""


def opening(count: int) -> Text:
    if count == 2:
        return Text(
            "With two predictors, each row is a point on a map, and the model cuts the map with a "
            "straight line: the decision boundary. Asking for a higher chance slides the line, "
            "but never turns or bends it."
        )
    return Text(
        "With three classes, the model gives each a score, and shares 100% out by those scores "
        "(softmax). The likeliest class wins, so the map has regions with straight borders."
    )


def regions(theta: np.ndarray, low: np.ndarray, high: np.ndarray) -> list[np.ndarray]:
    """For each class, the corners of the part of a rectangle where its score is highest."""
    result = []
    for own in theta:
        corners = np.array([low, [high[0], low[1]], high, [low[0], high[1]]])
        for rival in theta:
            corners = _clipped(corners, own - rival)
        result.append(corners)
    return result


def _clipped(corners: np.ndarray, lead: np.ndarray) -> np.ndarray:
    """The part of a convex polygon where the linear function `lead` is not negative."""
    heights, kept = lead[0] + corners @ lead[1:], []
    for at, (corner, height) in enumerate(zip(corners, heights, strict=True)):
        last, last_height = corners[at - 1], heights[at - 1]
        if height * last_height < 0:
            kept.append(last + (corner - last) * last_height / (last_height - height))
        if height >= 0:
            kept.append(corner)
    return np.reshape(kept, (-1, 2))


def scene(plane: Plane, threshold: float = 0.5) -> Scene:
    theta, classes = plane.theta.copy(), plane.classes
    theta[1, 0] -= logit(threshold)
    margin = 0.05 * np.ptp(plane.x, axis=0)
    window = plane.x.min(axis=0) - margin, plane.x.max(axis=0) + margin
    figure = charts.regions(
        plane.x, classes.codes, classes.names, plane.names, regions(theta, *window), window
    )
    predicted = (theta[:, 0] + plane.x @ theta[:, 1:].T).argmax(axis=1)
    text = f"{percent(accuracy_score(classes.codes, predicted))} of these rows are in their own "
    text += f"class’s region. {baseline(classes.codes)}"
    if len(classes.names) == 2:
        text += (
            f" The {quoted(classes.names[1])} side holds {predicted[classes.codes == 1].sum()} of "
            f"that class’s {classes.codes.sum()} rows, and {predicted[classes.codes == 0].sum()} "
            "others: catching more means more false alarms."
        )
    reading: list[Block] = [Text(text)]
    if plane.separated:
        split = (
            "A line splits a class off perfectly, so the fit was held back to keep it finite. "
            "“Separation” shows why."
        )
        reading.append(Notice("note", split))
    caption = "Each mark is a row, in its true class. The shading is the class predicted there."
    return Scene(Chart(figure, caption), reading)
