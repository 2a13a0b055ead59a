"""Lesson 5, continued: what one far-out row does, and what perfectly separated classes do."""

from dataclasses import replace

import numpy as np

from logreg.charts import lessons as charts
from logreg.charts.theme import LINEAR, MODEL, RIDGE, faint
from logreg.lessons.parts import Scene
from logreg.lessons.study import Study
from logreg.models.fitting import fit_logistic
from logreg.models.newton import Run, newton
from logreg.numerics import numerics
from logreg.report.blocks import Block, Chart, Grid, Notice, Num, Text
from logreg.wording import listed, number, percent

FEW_PER_CLASS = 15  # Among hundreds of rows, one more would hardly show.
SAMPLES = 200
BARELY = 0.1  # Of a slope.
STRENGTHS = (0, 0.01, 0.1, 0.3, 1, 3, 10, 30, 100)
SNAPSHOTS = {2: 0.45, 5: 0.7, 10: 1.0}  # Newton's steps, and how boldly each is drawn.


def far_opening() -> Text:
    return Text(
        "Add one row far beyond the others. A straight line always has to reach for it. The "
        "S-curve can ignore it, but only if it is already all but sure of that row's class."
    )


def _contrast(study: Study) -> float:
    """How far the event's rows lie above the others, whose sign is that of the slope."""
    return float(study.x[study.y == 1].mean() - study.x[study.y == 0].mean())


def few(study: Study) -> Study:
    """Of many small samples, the one whose trend is most like that of all the rows."""
    random, whole = np.random.default_rng(0), _contrast(study)
    classes = [np.flatnonzero(study.y == code) for code in (0, 1)]
    samples = (
        study.take(np.concatenate([random.permutation(x)[:FEW_PER_CLASS] for x in classes]))
        for _ in range(SAMPLES)
    )
    alike = [sample for sample in samples if _contrast(sample) * whole > 0]
    return min(alike, key=lambda sample: abs(_contrast(sample) - whole), default=study)


def _moved(old: float, new: float) -> str:
    if old * new < 0:
        return "turns the other way"
    if abs(new - old) <= BARELY * abs(old):
        return "barely moves"
    if abs(new) >= 2 * abs(old):
        return f"gets {number(new / old, 2)} times as steep" if old else "tilts"
    return f"gets {percent(abs(new / old - 1))} {'steeper' if abs(new) > abs(old) else 'flatter'}"


def _far_reading(before: Study, after: Study) -> Text:
    x, y = after.x[-1:], after.y[-1]
    chance = abs(1 - y - float(before.chances(before.best, x)[0]))
    return Text(
        f"Beforehand, the S-curve gave that row's class a chance of {percent(chance)}. With the "
        f"row, the S-curve {_moved(before.best[1], after.best[1])}, and the straight line "
        f"{_moved(before.line[1], after.line[1])}."
    )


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
        return [name, f"{number(old[1], 2)} → {number(new[1], 2)}", " → ".join(cuts)]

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
    reading: list[Block] = [
        _far_reading(before, after),
        table,
        *[held_back] * (before.fit.method == "firth"),
    ]
    return Scene(Chart(figure, caption), reading)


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
