"""Lesson 1: what logistic regression is for, what it assumes, and when to use something else."""

import numpy as np

from logreg.charts import lessons as charts
from logreg.charts.theme import MODEL
from logreg.lessons.parts import Formula, Scene
from logreg.lessons.study import Study
from logreg.messages import say
from logreg.report.blocks import Block, Chart, Details, Figure, Figures, Grid, Num, Text
from logreg.wording import quoted, value

ASSUMPTIONS = (
    Text(
        say(
            "Each {row} is like one toss of a bent coin, with its own chance of coming up yes (a "
            "Bernoulli outcome). The predictors themselves need not follow a bell curve."
        ),
        say("Yes or no"),
    ),
    Text(
        say(
            "One {row}’s outcome tells you nothing more about another’s. Repeated visits of one "
            "patient break this, unless a column says which {rows} belong together."
        ),
        say("Independent {rows}"),
    ),
    Text(
        say(
            "Each extra unit of a predictor multiplies the odds by the same amount, so the "
            "logarithm of the odds follows a straight line. A risk that falls and then rises needs "
            "a bend."
        ),
        say("A straight line underneath"),
    ),
    Text(
        say("If the predictors split the classes perfectly, there is no best fit (lesson 5)."),
        say("Classes that overlap"),
    ),
    Text(
        say(
            "Predictors that nearly repeat each other still predict well, but their separate "
            "effects become uncertain."
        ),
        say("Predictors that differ"),
    ),
)
ALTERNATIVES = Grid(
    say("When to choose something else"),
    [say("If you have"), say("Choose")],
    [
        [say("An amount to predict, such as a price"), say("Linear regression")],
        [say("A count, such as visits in a year"), say("Poisson regression")],
        [say("Classes in order, such as mild, moderate and severe"), say("Ordinal regression")],
        [say("The time until an event that some have not had yet"), say("Survival analysis")],
        [
            say("Many {rows}, tangled patterns, and no need to explain"),
            say("Boosted decision trees"),
        ],
        [say("A question about what causes what"), say("An experiment, where one is possible")],
    ],
)
FORMULAS = (
    Formula(say("The outcome y is 1 with chance p, and otherwise 0."), r"P(y) = p^{y}(1-p)^{1-y}"),
    Formula(
        say("The log-odds are a straight line in the predictor x, with intercept θ₀ and slope θ₁."),
        r"\log\frac{p}{1-p} = \theta_0 + \theta_1 x",
    ),
    Formula(say("So one unit more of x multiplies the odds by the odds ratio."), r"e^{\theta_1}"),
)


def opening(study: Study) -> Text:
    return Text(
        say(
            "Logistic regression learns from past {rows} the chance of a yes-or-no outcome: here, "
            "that {event}. It gives a new {row} a probability, sorts it into a class, and shows "
            "which predictors matter. Move the slider to ask about a new {row}.",
            event=study.rows.event,
        )
    )


def choices(study: Study) -> list[float]:
    """Round values across the predictor's range."""
    variable = study.variable
    return sorted({variable.rounded(x) for x in np.linspace(variable.low, variable.high, 41)})


def scene(study: Study, at: float) -> Scene:
    chance = float(study.chances(study.best, np.array([at]))[0])
    curve = charts.NamedCurve(
        say("Logistic model"), study.grid, study.chances(study.best, study.grid), MODEL
    )
    figure = charts.chances(
        study.points, [curve], shares=study.shares(), mark=charts.Mark(say("New {row}"), at, chance)
    )
    step, likelier = study.variable.step, quoted(study.rows.two.names[int(chance >= 0.5)])
    answers = [
        Figure(
            say("A probability"),
            Num(chance, "percent"),
            say("The chance that {event}.", event=study.rows.event),
        ),
        Figure(
            say("A class"),
            likelier,
            say("Of the two, {likelier} is the likelier.", likelier=likelier),
        ),
        Figure(
            say("What matters: odds ratio"),
            Num(np.exp(study.best[1] * step / study.variable.scale), "ratio"),
            say(
                "{step} more in {predictor} goes with odds this many times as large.",
                step=study.amount(value(step)),
                predictor=study.name,
            ),
            term="odds_ratio",
        ),
    ]
    caption = say(
        "Each tick is a {row}: at the top if {event}, at the bottom if not. Each diamond is the "
        "share at the top among neighbouring {rows}.",
        event=study.rows.event,
    )
    return Scene(Chart(figure, caption), [Figures(answers)])


def limits() -> list[Block]:
    odds = Text(
        say(
            "Odds are the chance of yes divided by the chance of no: a 75% chance is odds of 3 to "
            "1."
        ),
        aside=True,
    )
    return [
        odds,
        Details(say("What it assumes"), lambda: ASSUMPTIONS, opened=True),
        Details(ALTERNATIVES.title, lambda: [ALTERNATIVES]),
    ]
