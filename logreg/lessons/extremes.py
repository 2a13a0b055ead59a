"""Lesson 5, continued: what one far-out row does, and what perfectly separated classes do."""

from dataclasses import replace

import numpy as np

from logreg.charts import lessons as charts
from logreg.charts.theme import LINEAR, MODEL, RIDGE, faint
from logreg.lessons.parts import Scene
from logreg.lessons.study import Study
from logreg.models.fitting import fit_logistic
from logreg.models.newton import Run, newton
from logreg.models.parallel import numerics
from logreg.report.blocks import Chart, Grid, Notice, Num, Text
from logreg.wording import fixed, listed, number

FEW_PER_CLASS = 15  # Among hundreds of rows, one more would hardly show.
STRENGTHS = (0, 0.01, 0.1, 0.3, 1, 3, 10, 30, 100)
SNAPSHOTS = {2: 0.45, 5: 0.7, 10: 1.0}  # Newton's steps, and how boldly each is drawn.


def far_opening() -> Text:
    return Text(
        "Add one row far beyond the others. If it agrees with the trend, the S-curve is already "
        "close to right about it and barely moves, but the straight line has to tilt to reach "
        "it. If it goes against the trend, it drags both."
    )


def few(study: Study) -> Study:
    chosen = [np.flatnonzero(study.y == code)[:FEW_PER_CLASS] for code in (0, 1)]
    return study.take(np.concatenate(chosen))


def far_scene(before: Study, distance: float, agrees: bool) -> Scene:
    """The added row lies `distance` standard deviations above the predictor's mean."""
    x = before.variable.centre + distance * before.variable.scale
    y = int((before.best[1] > 0) == agrees)
    after = replace(before, x=np.append(before.x, x), y=np.append(before.y, np.int8(y)))
    grid = after.grid
    curves = [
        charts.Curve("", grid, before.chances(before.best, grid), faint(MODEL, 0.5), "dot"),
        charts.Curve("", grid, before.scores(before.line, grid), faint(LINEAR, 0.5), "dot"),
        charts.Curve("Logistic", grid, after.chances(after.best, grid), MODEL),
        charts.Curve("Straight line", grid, after.scores(after.line, grid), LINEAR, "dash"),
    ]
    figure = charts.chances(before.points, curves, mark=charts.Mark("Added row", x, y))
    caption = (
        f"Only {len(before.x)} of the rows are used, so that one can matter. "
        "Dotted: each model before the row was added."
    )

    def change(name: str, old: np.ndarray, new: np.ndarray, middle: float) -> list[str | Num]:
        cuts = (before.shown(before.crossing(theta, middle)) for theta in (old, new))
        return [name, f"{fixed(old[1])} → {fixed(new[1])}", " → ".join(cuts)]

    table = Grid(
        "Before and after the added row",
        ["Model", "Slope", "Boundary"],
        [
            change("Logistic", before.best, after.best, 0),
            change("Straight line", before.line, after.line, 0.5),
        ],
        f"Before → after. The boundary is the value of {before.name} where the model gives 50%. "
        "Each model’s slope is on its own scale.",
    )
    held_back = Text(
        "These few rows do not overlap, so the logistic fit is held back (see “Separation”).",
        aside=True,
    )
    return Scene(Chart(figure, caption), [table, *[held_back] * (before.fit.method == "firth")])


def separation_opening() -> Text:
    return Text(
        "Take away the rows where the classes overlap, and the job looks easy. But now a steeper "
        "curve is always a little better, so there is no best one. This is separation. "
        "An L2 penalty charges for steepness, which brings an answer back."
    )


def separated(study: Study) -> Study:
    """The rows on their own class's side of the point midway between the classes."""
    means = np.bincount(study.y, study.x) / np.bincount(study.y)
    side = np.sign(study.x - means.mean()) * (1 if means[1] >= means[0] else -1)
    return study.take(side == 2 * study.y - 1)


@numerics()
def runaway(study: Study) -> Run:
    return newton(study.objective, np.zeros(2), tolerance=0, max_steps=max(SNAPSHOTS))


def separation_scene(study: Study, run: Run, l2: float) -> Scene:
    grid = study.grid
    if l2:
        with numerics():
            theta = fit_logistic(study.objective, l2).theta[0]
        curves = [
            charts.Curve("No penalty", grid, study.chances(run.theta, grid), MODEL, "dot"),
            charts.Curve(f"L2, λ = {number(l2)}", grid, study.chances(theta, grid), RIDGE),
        ]
        verdict = Notice(
            "good",
            f"The slope settles at {number(theta[1])}. A larger λ flattens the curve further, "
            "and makes its chances more cautious.",
            "The penalty gives one best fit.",
        )
    else:
        curves = [
            charts.Curve(f"Step {at}", grid, study.chances(run.path[at], grid), faint(MODEL, ink))
            for at, ink in SNAPSHOTS.items()
        ]
        slopes = listed(number(run.path[at][1]) for at in SNAPSHOTS)
        verdict = Notice(
            "warning",
            f"After {listed(map(str, SNAPSHOTS))} steps of Newton’s method it is {slopes}. "
            "Raise λ to stop it.",
            "The slope runs away.",
        )
    remedy = Text(
        "The Train page looks for separation, and says when it finds it. With two classes it then "
        "uses Firth’s method, a gentler correction that needs no λ.",
        aside=True,
    )
    caption = f"Each tick is one of the {len(study.x)} rows left once the overlap is taken away."
    return Scene(Chart(charts.chances(study.points, curves), caption), [verdict, remedy])
