"""Lesson 3: the cost, where it comes from, and why it is not squared error."""

from typing import NamedTuple

import numpy as np

from logreg.charts import lessons as charts
from logreg.lessons.parts import Formula, Scene
from logreg.lessons.study import Study
from logreg.messages import say
from logreg.metrics import log_loss, mean_squared_error
from logreg.report.blocks import Block, Chart, Heading, Row, Text
from logreg.wording import fixed, number, percent, quoted

SLOPE_STEP = 0.25
FORMULAS = (
    Formula(
        say(
            "The likelihood L is the chance of all m outcomes y (each 0 or 1), given the model’s "
            "chances p."
        ),
        r"L = \prod_i p_i^{\,y_i}(1-p_i)^{1-y_i}",
    ),
    Formula(
        say("The cost J is minus its logarithm, for each {row}."),
        r"\begin{aligned} J = -\frac{1}{m}\sum_i \big[\, & y_i \log p_i \\"
        r" & + (1-y_i)\log(1-p_i)\big] \end{aligned}",
    ),
    Formula(
        say("A {row}’s cost curves upwards in its score t, whatever t is. That makes J convex."),
        r"\frac{d^2}{dt^2}\big[-\log p\big] = p(1-p) > 0",
    ),
    Formula(
        say("Squared error does not: for y = 1 it curves downwards wherever p is under ⅓."),
        r"\frac{d^2}{dt^2}(1-p)^2 = 2p(1-p)^2(3p-1)",
    ),
)


class CostsBySlope(NamedTuple):
    """Both costs at each slope, with the intercept held at its best."""

    slopes: np.ndarray
    log_loss: np.ndarray
    squared: np.ndarray


def opening() -> Text:
    return Text(
        say(
            "To find the best curve, we need a price for being wrong. Each {row} charges minus the "
            "logarithm of the chance given to what really happened: almost nothing for being sure "
            "and right, and a lot for being sure and wrong. The average charge is the cost, or log "
            "loss."
        )
    )


def charges(study: Study, chance: float) -> Scene:
    no, yes = map(quoted, study.rows.two.names)
    grid = np.arange(1, 200) / 200
    sides = [
        charts.Charge(
            say("It was {name}", name=name), grid, -np.log(given), chance, _charge(code, chance)
        )
        for code, name, given in ((0, no, 1 - grid), (1, yes, grid))
    ]
    caption = say(
        "Giving {yes} a chance of {chance} costs {if_yes} if it was {yes} (−log p), and {if_no} if "
        "it was {no} (−log(1 − p)).",
        yes=yes,
        chance=percent(chance),
        if_yes=fixed(sides[1].charged),
        if_no=fixed(sides[0].charged),
        no=no,
    )
    why = Text(
        say(
            "Multiply the chances that a curve gives to what happened in every {row}, and you have "
            "the likelihood: how probable it makes the whole table. Logarithms turn that product "
            "into a sum of these charges. So the lowest cost is the maximum likelihood."
        ),
        say("Why the logarithm"),
    )
    return Scene(
        Chart(charts.charges(sides, say("Chance given to {yes}", yes=yes)), caption), [why]
    )


def _charge(happened: int, chance: float) -> float:
    return log_loss([happened], [chance], labels=[0, 1])


def profile(study: Study) -> CostsBySlope:
    intercept, best = study.best
    reach = max(8, np.ceil(1.5 * abs(best)))
    slopes = np.arange(-reach, reach + SLOPE_STEP, SLOPE_STEP)
    thetas = [np.array([intercept, slope]) for slope in slopes]
    squared = [mean_squared_error(study.y, study.chances(theta, study.x)) for theta in thetas]
    return CostsBySlope(
        slopes, np.array([study.cost(theta) for theta in thetas]), np.array(squared)
    )


def bad_guess(study: Study) -> float:
    """A steep slope, the wrong way round."""
    return -6.0 if study.best[1] > 0 else 6.0


def convexity() -> list[Block]:
    return [
        Heading(say("Why not squared error?")),
        Text(
            say(
                "A solver finds the best slope by walking downhill. Log loss is convex: one bowl, "
                "with a clear way down from everywhere. Squared error through a sigmoid is not. It "
                "levels off where the curve is most wrong, and can leave a solver stranded there."
            )
        ),
    ]


def bowls(profile: CostsBySlope, guess: float) -> Row:
    at = int(np.abs(profile.slopes - guess).argmin())

    def bowl(name: str, costs: np.ndarray) -> Chart:
        tilt = np.gradient(costs, profile.slopes)[at]
        caption = say(
            "At your guess, it changes by {change} for each unit of slope.",
            change=number(abs(tilt), 2),
        )
        return Chart(charts.bowl(profile.slopes, costs, at, tilt, name), caption)

    return Row(
        [bowl(say("Log loss"), profile.log_loss), bowl(say("Squared error"), profile.squared)]
    )
