"""Lesson 2: why a straight line fails, and how the sigmoid turns it into a probability."""

import numpy as np

from logreg.charts import lessons as charts
from logreg.charts.theme import LINEAR, MODEL
from logreg.lessons.parts import Formula, Scene, baseline
from logreg.lessons.study import Study, sigmoid
from logreg.metrics import accuracy_score
from logreg.report.blocks import Block, Chart, Figure, Figures, Heading, Notice, Num, Text
from logreg.wording import fixed, percent

FORMULAS = (
    Formula(
        "The score t is a straight line in the predictor x, here standardised: its mean is taken "
        "off, and the rest divided by its standard deviation.",
        r"t = \theta_0 + \theta_1 x",
    ),
    Formula("The sigmoid σ turns it into a chance.", r"p = \sigma(t) = \frac{1}{1 + e^{-t}}"),
    Formula("Its derivative is its steepness.", r"\sigma'(t) = p\,(1 - p)"),
    Formula("The 0.5 rule predicts the event when", r"p \ge 0.5 \iff t \ge 0"),
)


def opening() -> Text:
    return Text(
        "A chance must stay between 0% and 100%, but a sloping line never stops. So logistic "
        "regression treats its line as a score, and squeezes the score through an S-shaped curve, "
        "the sigmoid. Try to lay the curve over the diamonds."
    )


def reach(study: Study) -> float:
    """How far the sliders must go to take in the best fit."""
    return max(5.0, float(np.ceil(np.abs(study.best).max())) + 1)


def first_slope(study: Study) -> float:
    """The right way round, with room to improve."""
    return 1.0 if study.best[1] > 0 else -1.0


def scene(study: Study, intercept: float, slope: float) -> Scene:
    theta, grid = np.array([intercept, slope]), study.grid
    curves = [
        charts.Curve("Your S-curve", grid, study.chances(theta, grid), MODEL),
        charts.Curve("Best straight line", grid, study.scores(study.line, grid), LINEAR, "dash"),
    ]
    figure = charts.chances(
        study.points, curves, shares=study.shares(), cut=study.crossing(theta), impossible=True
    )
    caption = (
        "Ticks are rows, and diamonds the share among neighbours. Shaded chances are impossible."
    )
    right = accuracy_score(study.y, (study.chances(theta, study.x) >= 0.5).astype(int))
    figures = [
        Figure(
            "Your curve’s cost",
            Num(study.cost(theta), "fixed3"),
            f"Lower is better. The best fit’s is {fixed(study.cost(study.best), 3)}.",
            "Cost",
        ),
        Figure("Rows classed right", Num(right, "percent"), baseline(study.y), "Accuracy"),
    ]
    return Scene(Chart(figure, caption), [_failure(study), Figures(figures), _rule(study, theta)])


def _failure(study: Study) -> Notice:
    predicted = study.scores(study.line, study.x)
    span = f"Its chances run from {percent(predicted.min())} to {percent(predicted.max())}"
    if outside := np.count_nonzero((predicted < 0) | (predicted > 1)):
        text = f"{span}: impossible for {outside} of the {len(predicted)} rows."
        return Notice("warning", text, "The straight line fails.")
    text = (
        f"{span}, so here it does little harm. It gives impossible ones only for more extreme "
        f"values of {study.name} than these rows have. The made-up example shows it failing."
    )
    return Notice("note", text, "The straight line stays in bounds on these rows.")


def _rule(study: Study, theta: np.ndarray) -> Text:
    rule, cut = f"Predict {study.event} wherever its chance is at least 50%.", study.crossing(theta)
    if study.x.min() <= cut <= study.x.max():
        side = "more" if theta[1] > 0 else "less"
        where = f"{study.name} is about {study.shown(cut)} or {side} (the upright dashed line)"
        return Text(f"{rule} On your curve, that is where {where}.", "The 0.5 rule")
    return Text(f"{rule} On your curve, every row gets the same class.", "The 0.5 rule")


def steepness() -> list[Block]:
    scores = np.linspace(-6, 6, 121)
    chances = sigmoid(scores)
    return [
        Heading("The sigmoid is steepest in the middle"),
        Text(
            "A score of 0 gives 50%. There, a little more score moves the chance most; near 0% or "
            "100% it hardly moves at all. The score is also called the log-odds."
        ),
        Chart(
            charts.sigmoid(scores, chances, chances * (1 - chances)),
            "The steepness, or derivative, is the chance times one minus the chance: at most 0.25.",
        ),
    ]
