"""Lesson 5, continued: what one far-out row does, and what perfectly separated classes do."""

from dataclasses import replace

import numpy as np

from logreg.charts import lessons as charts
from logreg.charts.theme import LINEAR, MODEL, RIDGE, faint
from logreg.lessons.parts import Scene
from logreg.lessons.study import Study
from logreg.messages import paragraph, say
from logreg.models.fitting import fit_logistic
from logreg.models.newton import Run, newton
from logreg.numerics import numerics
from logreg.report.blocks import Block, Chart, Grid, Notice, Num, Text
from logreg.wording import listed, number, percent

FEW_PER_CLASS = 15  # Among hundreds of rows, one more would hardly show.
SAMPLES = 200
BARELY = 0.1  # A share of the slope.
STRENGTHS = (0, 0.01, 0.1, 0.3, 1, 3, 10, 30, 100)
SNAPSHOTS = {2: 0.45, 5: 0.7, 10: 1.0}  # Newton's steps, and how boldly each is drawn.


def far_opening() -> Text:
    return Text(
        say(
            "Add one {row} far beyond the others. A straight line always has to reach for it. The "
            "S-curve can ignore it, but only if it is already all but sure of that {row}'s class."
        )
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


def _moved(model: str, old: float, new: float) -> str:
    """What the added row did to a model's slope."""
    if old * new < 0:
        return say("With the {row}, {model} turns the other way.", model=model)
    if abs(new - old) <= BARELY * abs(old):
        return say("With the {row}, {model} barely moves.", model=model)
    if not old:
        return say("With the {row}, {model} tilts.", model=model)
    if abs(new) >= 2 * abs(old):
        return say(
            "With the {row}, {model} gets {times} times as steep.",
            model=model,
            times=number(new / old, 2),
        )
    if abs(new) > abs(old):
        return say(
            "With the {row}, {model} gets {share} steeper.",
            model=model,
            share=percent(new / old - 1),
        )
    return say(
        "With the {row}, {model} gets {share} flatter.", model=model, share=percent(1 - new / old)
    )


def _far_reading(before: Study, after: Study) -> Text:
    x, y = after.x[-1:], after.y[-1]
    chance = float(before.chances(before.best, x)[0])
    is_among = x[0] <= before.x.max()
    return Text(
        paragraph(
            say("At this distance, the added {row} is still among the others.")
            if is_among
            else None,
            say(
                "Beforehand, the S-curve gave that {row}'s class a chance of {chance}.",
                chance=percent(chance if y else 1 - chance),
            ),
            _moved(say("the S-curve"), before.best[1], after.best[1]),
            _moved(say("the straight line"), before.line[1], after.line[1]),
        )
    )


def _arrow(old: str, new: str) -> str:
    return say("{old} → {new}", old=old, new=new)


def far_scene(before: Study, distance: float, agrees: bool) -> Scene:
    """The added row lies `distance` standard deviations above the predictor's mean."""
    x = before.variable.centre + distance * before.variable.scale
    y = int((before.best[1] > 0) == agrees)
    after = replace(before, x=np.append(before.x, x), y=np.append(before.y, np.int8(y)))
    grid = after.grid
    curves = [
        charts.NamedCurve("", grid, before.chances(before.best, grid), faint(MODEL, 0.5), "dot"),
        charts.NamedCurve("", grid, before.scores(before.line, grid), faint(LINEAR, 0.5), "dot"),
        charts.NamedCurve(say("Logistic"), grid, after.chances(after.best, grid), MODEL),
        charts.NamedCurve(
            say("Straight line"), grid, after.scores(after.line, grid), LINEAR, "dash"
        ),
    ]
    figure = charts.chances(before.points, curves, mark=charts.Mark(say("Added {row}"), x, y))
    caption = say(
        "Only {count} of the {rows} are used, so that one can matter. Dotted: each model before "
        "the {row} was added.",
        count=len(before.x),
    )

    def change(name: str, old: np.ndarray, new: np.ndarray, middle: float) -> list[str | Num]:
        cuts = (before.shown(before.crossing(theta, middle)) for theta in (old, new))
        return [name, _arrow(number(old[1], 2), number(new[1], 2)), _arrow(*cuts)]

    table = Grid(
        say("Before and after the added {row}"),
        [say("Model"), say("Slope"), say("Boundary")],
        [
            change(say("Logistic"), before.best, after.best, 0),
            change(say("Straight line"), before.line, after.line, 0.5),
        ],
        say(
            "Before → after. The boundary is the value of {predictor} where the model gives 50%. "
            "Each model’s slope is on its own scale.",
            predictor=before.name,
        ),
    )
    reading: list[Block] = [_far_reading(before, after), table]
    if before.fit.method == "firth":
        held_back = say(
            "These few {rows} do not overlap, so the logistic fit is held back (see “Separation”)."
        )
        reading.append(Text(held_back, aside=True))
    return Scene(Chart(figure, caption), reading)


def separation_opening() -> Text:
    return Text(
        say(
            "Take away the {rows} where the classes overlap, and the job looks easy. But now a "
            "steeper curve is always a little better, so there is no best one. This is separation. "
            "An L2 penalty charges for steepness, which brings an answer back."
        )
    )


def separated(study: Study) -> Study:
    """The rows on their own class's side of the point midway between the classes."""
    means = np.bincount(study.y, study.x) / np.bincount(study.y)
    side = np.sign(study.x - means.mean()) * (1 if means[1] >= means[0] else -1)
    return study.take(side == np.where(study.y == 1, 1, -1))


@numerics()
def runaway(study: Study) -> Run:
    return newton(study.objective, np.zeros(2), tolerance=0, max_steps=max(SNAPSHOTS))


def separation_scene(study: Study, run: Run, l2: float) -> Scene:
    grid = study.grid
    if l2:
        with numerics():
            theta = fit_logistic(study.objective, l2).theta[0]
        curves = [
            charts.NamedCurve(
                say("No penalty"), grid, study.chances(run.theta, grid), MODEL, "dot"
            ),
            charts.NamedCurve(
                say("L2, λ = {strength}", strength=number(l2)),
                grid,
                study.chances(theta, grid),
                RIDGE,
            ),
        ]
        verdict = Notice(
            "good",
            say(
                "The slope settles at {slope}. A larger λ flattens the curve further, and makes "
                "its chances more cautious.",
                slope=number(theta[1]),
            ),
            say("The penalty gives one best fit."),
        )
    else:
        curves = [
            charts.NamedCurve(
                say("Step {step}", step=at),
                grid,
                study.chances(run.path[at], grid),
                faint(MODEL, ink),
            )
            for at, ink in SNAPSHOTS.items()
        ]
        slopes = listed(number(run.path[at][1]) for at in SNAPSHOTS)
        verdict = Notice(
            "warning",
            say(
                "After {steps} steps of Newton’s method it is {slopes}. Raise λ to stop it.",
                steps=listed(map(str, SNAPSHOTS)),
                slopes=slopes,
            ),
            say("The slope runs away."),
        )
    remedy = Text(
        say(
            "The Train page looks for separation, and says when it finds it. With two classes it "
            "then uses Firth’s method, a gentler correction that needs no λ."
        ),
        aside=True,
    )
    caption = say(
        "Each tick is one of the {count} {rows} left once the overlap is taken away.",
        count=len(study.x),
    )
    return Scene(Chart(charts.chances(study.points, curves), caption), [verdict, remedy])
