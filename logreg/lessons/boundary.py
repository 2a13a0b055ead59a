"""Lesson 5: the decision boundary for two predictors."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from logreg.charts import lessons as charts
from logreg.lessons.parts import Formula, Scene, baseline
from logreg.lessons.rows import Classes, Rows
from logreg.messages import column, paragraph, say, say_count
from logreg.metrics import accuracy_score
from logreg.models.fitting import fit_logistic
from logreg.models.matrix import Matrix
from logreg.models.objectives import Softmax
from logreg.numerics import numerics
from logreg.report.blocks import Block, Chart, Notice, Text
from logreg.wording import named, percent, quoted

FORMULAS = (
    Formula(
        say("With predictors x₁ and x₂ and the threshold c, the boundary is the line"),
        r"\theta_0 + \theta_1 x_1 + \theta_2 x_2 = \log\frac{c}{1-c}",
    ),
    Formula(
        say("With more classes, each has a score t, and softmax turns the scores into chances."),
        r"p_k = \frac{e^{t_k}}{\sum_j e^{t_j}}",
    ),
    Formula(
        say(
            "The L2 penalty adds this to the cost of m {rows}, for every coefficient but the "
            "intercept."
        ),
        r"\frac{\lambda}{2m}\sum_{j \ge 1} \theta_j^2",
    ),
)


@dataclass(frozen=True, eq=False)
class TwoPredictorModel:
    """A model of two predictors. `theta` is (classes, 3), in the predictors' units."""

    names: tuple[str, str]
    x: np.ndarray  # (rows, 2)
    classes: Classes
    theta: np.ndarray
    separated: bool

    @classmethod
    @numerics()
    def of(cls, rows: Rows, across: str, up: str, count: int) -> "TwoPredictorModel":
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
        return say("This needs two number columns, and your table offers one.")
    if count == 3 and rows.three is None:
        return say("This needs three classes, and these {rows} do not have them.")
    return ""


def opening(count: int) -> Text:
    if count == 2:
        return Text(
            say(
                "With two predictors, each {row} is a point on a map, and the model cuts the map "
                "with a straight line: the decision boundary. Asking for a higher chance slides "
                "the line, but never turns or bends it."
            )
        )
    return Text(
        say(
            "With three classes, the model gives each a score, and shares 100% out by those scores "
            "(softmax). The likeliest class wins, so the map has regions with straight borders."
        )
    )


def regions(theta: np.ndarray, low: np.ndarray, high: np.ndarray) -> list[np.ndarray]:
    """For each class, the corners of the part of a rectangle where its score is highest."""
    result = []
    for coefficients in theta:
        corners = np.array([low, [high[0], low[1]], high, [low[0], high[1]]])
        for rival in theta:
            corners = _clipped(corners, coefficients - rival)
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


def scene(model: TwoPredictorModel, threshold: float = 0.5) -> Scene:
    theta, classes = model.theta.copy(), model.classes
    theta[1, 0] -= logit(threshold)
    margin = 0.05 * np.ptp(model.x, axis=0)
    window = model.x.min(axis=0) - margin, model.x.max(axis=0) + margin
    figure = charts.regions(
        model.x,
        classes.codes,
        classes.names,
        [column(name) for name in model.names],
        regions(theta, *window),
        window,
    )
    predicted = (theta[:, 0] + model.x @ theta[:, 1:].T).argmax(axis=1)
    share = percent(accuracy_score(classes.codes, predicted))
    sentences = [
        say("{share} of these {rows} are in their own class’s region.", share=share),
        baseline(classes.codes),
    ]
    if empty := [name for code, name in enumerate(classes.names) if code not in predicted]:
        sentences.append(
            say(
                "No {row} lies where the model predicts {classes}.", classes=named(empty, last="or")
            )
        )
    elif len(classes.names) == 2:
        others, caught = np.bincount(classes.codes, predicted).astype(int)
        sentences.append(
            say_count(
                "The {event} side holds {caught} of that class’s {total} {rows}, and {count} "
                "other: catching more means more false alarms.",
                "The {event} side holds {caught} of that class’s {total} {rows}, and {count} "
                "others: catching more means more false alarms.",
                others,
                event=quoted(classes.names[1]),
                caught=caught,
                total=classes.codes.sum(),
            )
        )
    reading: list[Block] = [Text(paragraph(*sentences))]
    if model.separated:
        split = say(
            "A line splits a class off perfectly, so the fit was held back to keep it finite. "
            "“Separation” shows why."
        )
        reading.append(Notice("note", split))
    caption = say(
        "Each mark is a {row}, in its true class. The shading is the class predicted there."
    )
    return Scene(Chart(figure, caption), reading)
