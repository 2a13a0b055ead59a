"""Lesson 1: what logistic regression is for, what it assumes, and when to use something else."""

import numpy as np

from logreg.charts import lessons as charts
from logreg.charts.theme import MODEL
from logreg.lessons.parts import Formula, Scene
from logreg.lessons.study import Study
from logreg.report.blocks import Block, Chart, Details, Figure, Figures, Grid, Num, Text
from logreg.wording import quoted, value

ASSUMPTIONS = (
    Text(
        "Each row is like one toss of a bent coin, with its own chance of coming up yes (a "
        "Bernoulli outcome). The predictors themselves need not follow a bell curve.",
        "Yes or no",
    ),
    Text(
        "One row’s outcome tells you nothing more about another’s. Repeated visits of one patient "
        "break this, unless a column says which rows belong together.",
        "Independent rows",
    ),
    Text(
        "Each extra unit of a predictor multiplies the odds by the same amount, so the logarithm "
        "of the odds follows a straight line. A risk that falls and then rises needs a bend.",
        "A straight line underneath",
    ),
    Text(
        "If the predictors split the classes perfectly, there is no best fit (lesson 5).",
        "Classes that overlap",
    ),
    Text(
        "Predictors that nearly repeat each other still predict well, but their separate effects "
        "become uncertain.",
        "Predictors that differ",
    ),
)
ALTERNATIVES = Grid(
    "When to choose something else",
    ["If you have", "Choose"],
    [
        ["An amount to predict, such as a price", "Linear regression"],
        ["A count, such as visits in a year", "Poisson regression"],
        ["Classes in order, such as mild, moderate and severe", "Ordinal regression"],
        ["The time until an event that some have not had yet", "Survival analysis"],
        ["Many rows, tangled patterns, and no need to explain", "Boosted decision trees"],
        ["A question about what causes what", "An experiment, where one is possible"],
    ],
)
FORMULAS = (
    Formula("The outcome y is 1 with chance p, and otherwise 0.", r"P(y) = p^{y}(1-p)^{1-y}"),
    Formula(
        "The log-odds are a straight line in the predictor x, with intercept θ₀ and slope θ₁.",
        r"\log\frac{p}{1-p} = \theta_0 + \theta_1 x",
    ),
    Formula("So one unit more of x multiplies the odds by the odds ratio.", r"e^{\theta_1}"),
)


def opening(study: Study) -> Text:
    return Text(
        f"Logistic regression learns from past rows the chance of a yes-or-no outcome: here, that "
        f"{study.rows.event}. It gives a new row a probability, sorts it into a class, and shows "
        "which predictors matter. Move the slider to ask about a new row."
    )


def choices(study: Study) -> list[float]:
    """Round values across the predictor's range."""
    variable = study.variable
    return sorted({variable.rounded(x) for x in np.linspace(variable.low, variable.high, 41)})


def scene(study: Study, at: float) -> Scene:
    chance = float(study.chances(study.best, np.array([at]))[0])
    curve = charts.Curve("Logistic model", study.grid, study.chances(study.best, study.grid), MODEL)
    figure = charts.chances(
        study.points, [curve], shares=study.shares(), mark=charts.Mark("New row", at, chance)
    )
    step, likelier = study.variable.step, quoted(study.rows.two.names[int(chance >= 0.5)])
    answers = [
        Figure("A probability", Num(chance, "percent"), f"The chance that {study.rows.event}."),
        Figure("A class", likelier, f"Of the two, {likelier} is the likelier."),
        Figure(
            "What matters: odds ratio",
            Num(np.exp(study.best[1] * step / study.variable.scale), "ratio"),
            f"{value(step)} more in {study.name} goes with odds this many times as large.",
            "Odds ratio",
        ),
    ]
    caption = (
        f"Each tick is a row: at the top if {study.rows.event}, at the bottom if not. "
        "Each diamond is the share at the top among neighbouring rows."
    )
    return Scene(Chart(figure, caption), [Figures(answers)])


def limits() -> list[Block]:
    odds = Text(
        "Odds are the chance of yes divided by the chance of no: a 75% chance is odds of 3 to 1.",
        aside=True,
    )
    return [
        odds,
        Details("What it assumes", lambda: ASSUMPTIONS, opened=True),
        Details(ALTERNATIVES.title, lambda: [ALTERNATIVES]),
    ]
