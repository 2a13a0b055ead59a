"""Lesson 2: why a straight line fails, and how the sigmoid turns it into a probability."""

import numpy as np
from scipy.special import expit

from logreg.charts import lessons as charts
from logreg.charts.theme import LINEAR, MODEL
from logreg.lessons.parts import Formula, Scene, baseline
from logreg.lessons.study import Study
from logreg.messages import paragraph, say
from logreg.metrics import accuracy_score
from logreg.report.blocks import Block, Chart, Figure, Figures, Heading, Notice, Num, Text
from logreg.wording import fixed, percent

FORMULAS = (
    Formula(
        say(
            "The score t is a straight line in the predictor x, here standardised: its mean is "
            "taken off, and the rest divided by its standard deviation."
        ),
        r"t = \theta_0 + \theta_1 x",
    ),
    Formula(say("The sigmoid σ turns it into a chance."), r"p = \sigma(t) = \frac{1}{1 + e^{-t}}"),
    Formula(say("Its derivative is its steepness."), r"\sigma'(t) = p\,(1 - p)"),
    Formula(say("The 0.5 rule predicts the event when"), r"p \ge 0.5 \iff t \ge 0"),
)


def opening() -> Text:
    return Text(
        say(
            "A chance must stay between 0% and 100%, but a sloping line never stops. So logistic "
            "regression treats its line as a score, and squeezes the score through an S-shaped "
            "curve, the sigmoid. Try to lay the curve over the diamonds."
        )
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
        charts.NamedCurve(say("Your S-curve"), grid, study.chances(theta, grid), MODEL),
        charts.NamedCurve(
            say("Best straight line"), grid, study.scores(study.line, grid), LINEAR, "dash"
        ),
    ]
    figure = charts.chances(
        study.points, curves, shares=study.shares(), cut=study.crossing(theta), impossible=True
    )
    caption = say(
        "Ticks are {rows}, and diamonds the share among neighbours. Shaded chances are impossible."
    )
    right = accuracy_score(study.y, (study.chances(theta, study.x) >= 0.5).astype(int))
    figures = [
        Figure(
            say("Your curve’s cost"),
            Num(study.cost(theta), "fixed3"),
            say(
                "Lower is better. The best fit’s is {cost}.", cost=fixed(study.cost(study.best), 3)
            ),
            term="cost",
        ),
        Figure(
            say("Rows classed right"), Num(right, "percent"), baseline(study.y), term="accuracy"
        ),
    ]
    return Scene(Chart(figure, caption), [_failure(study), Figures(figures), _rule(study, theta)])


def _failure(study: Study) -> Notice:
    predicted = study.scores(study.line, study.x)
    low, high, total = percent(predicted.min()), percent(predicted.max()), len(predicted)
    if outside := np.count_nonzero((predicted < 0) | (predicted > 1)):
        text = say(
            "Its chances run from {low} to {high}: impossible for {outside} of the {total} {rows}.",
            low=low,
            high=high,
            outside=outside,
            total=total,
        )
        return Notice("warning", text, say("The straight line fails."))
    text = say(
        "Its chances run from {low} to {high}, so here it does little harm. It gives impossible "
        "ones only for more extreme values of {predictor} than these {rows} have. In the made-up "
        "example, it fails for “hours of study”.",
        low=low,
        high=high,
        predictor=study.name,
    )
    return Notice("note", text, say("The straight line stays in bounds on these {rows}."))


def _rule(study: Study, theta: np.ndarray) -> Text:
    rule, cut = (
        say("Predict {event} wherever its chance is at least 50%.", event=study.event),
        study.crossing(theta),
    )
    if not study.x.min() < cut < study.x.max():
        where = say("On your curve, every {row} gets the same class.")
    elif theta[1] > 0:
        where = say(
            "On your curve, that is where {predictor} is about {cut} or more (the upright dashed "
            "line).",
            predictor=study.name,
            cut=study.amount(study.shown(cut)),
        )
    else:
        where = say(
            "On your curve, that is where {predictor} is about {cut} or less (the upright dashed "
            "line).",
            predictor=study.name,
            cut=study.amount(study.shown(cut)),
        )
    return Text(paragraph(rule, where), say("The 0.5 rule"))


def steepness() -> list[Block]:
    scores = np.linspace(-6, 6, 121)
    chances = expit(scores)
    return [
        Heading(say("The sigmoid is steepest in the middle")),
        Text(
            say(
                "A score of 0 gives 50%. There, a little more score moves the chance most; near 0% "
                "or 100% it hardly moves at all. The score is also called the log-odds."
            )
        ),
        Chart(
            charts.sigmoid(scores, chances, chances * (1 - chances)),
            say(
                "The steepness, or derivative, is the chance times one minus the chance: at most "
                "0.25."
            ),
        ),
    ]
