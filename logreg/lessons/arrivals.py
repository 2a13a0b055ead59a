"""Lesson 6: a fitted model updated as each new row arrives, against a refit."""

from typing import NamedTuple

import numpy as np

from logreg.charts import lessons as charts
from logreg.charts.theme import MODEL, OBSERVED
from logreg.lessons.parts import Formula, Scene
from logreg.lessons.study import Study
from logreg.messages import paragraph, say, say_count
from logreg.models.descent import Descent
from logreg.models.online import Memory
from logreg.numerics import numerics
from logreg.report.blocks import Chart, Row, Text
from logreg.wording import fixed, percent, quoted

REFITS = 25
UNSEEN = 1e-4  # A change in a chance that no chart shows.
STEP_SIZES = {"shrinking": None, "small": 0.01, "large": 0.5}
STEP_NAMES = {
    key: say("Fixed at {size}", size=size) if size else say("Shrinking")
    for key, size in STEP_SIZES.items()
}
FORMULAS = (
    Formula(
        say(
            "A new {row} with predictors x and outcome y, which was given the chance p, moves the "
            "coefficients θ by a step of size η."
        ),
        r"\theta \leftarrow \theta - \eta\,(p - y)\,x",
    ),
    Formula(
        say(
            "The shrinking step divides by H instead, the curvature summed over all {rows} so far."
        ),
        r"\begin{aligned} H &\leftarrow H + p(1-p)\,x x^\top \\"
        r" \theta &\leftarrow \theta - H^{-1}(p - y)\,x \end{aligned}",
    ),
)


class CoefficientPath(NamedTuple):
    seen: np.ndarray  # (fits,) of numbers of rows.
    thetas: np.ndarray  # (fits, 2)


def first(study: Study) -> int:
    """How many rows the model starts from."""
    return min(60, len(study.x) // 2)


def waiting(study: Study) -> int:
    return len(study.x) - first(study)


def opening(study: Study) -> Text:
    return Text(
        say(
            "A model need not start again when new {rows} arrive. This one was fitted on {count} "
            "{rows}. Each new {row} then nudges it once, the more so the more surprising it is, "
            "and can be thrown away. A refit goes back over every {row}.",
            count=first(study),
        )
    )


@numerics()
def updates(study: Study, step_size: float | None) -> CoefficientPath:
    start = study.take(slice(first(study)))
    theta, memory = start.best[None], Memory.of(start.fit, 2)
    thetas, how = [theta[0]], Descent(step_size, scale=False)
    for row in range(first(study), len(study.x)):
        theta, memory = memory.update(study.objective.take(np.array([row])), theta, 0.0, how)
        thetas.append(theta[0])
    return CoefficientPath(np.arange(first(study), len(study.x) + 1), np.array(thetas))


def refits(study: Study) -> CoefficientPath:
    seen = np.unique(np.linspace(first(study), len(study.x), REFITS).astype(int))
    return CoefficientPath(seen, np.array([study.take(slice(count)).best for count in seen]))


def scene(study: Study, updated: CoefficientPath, refitted: CoefficientPath, arrived: int) -> Scene:
    seen, grid = study.take(slice(updated.seen[arrived])), study.grid
    theta, x, y = updated.thetas[arrived], seen.x[-1], seen.y[-1]
    curves = [
        charts.NamedCurve(say("Updated"), grid, study.chances(theta, grid), MODEL),
        charts.NamedCurve(say("Refitted"), grid, study.chances(seen.best, grid), OBSERVED, "dash"),
    ]
    newest = charts.Mark("", x, y) if arrived else None
    so_far = slice(arrived + 1)
    slopes = [
        charts.NamedCurve(say("Updated"), updated.seen[so_far], updated.thetas[so_far, 1], MODEL),
        charts.NamedCurve(say("Refitted"), refitted.seen, refitted.thetas[:, 1], OBSERVED, "dash"),
    ]
    picture = Row(
        [
            Chart(
                charts.chances(seen.points, curves, mark=newest),
                say("Each tick is a {row} so far, and the ring is the newest.")
                if arrived
                else say("Each tick is a {row} so far."),
            ),
            Chart(
                charts.history(slopes),
                say("The slope is the score gained for {unit}.", unit=study.slope_unit),
            ),
        ]
    )
    gap = np.abs(study.chances(theta, study.x) - study.chances(seen.best, study.x)).max()
    reading = [
        Text(
            say(
                "The updated slope is {updated} and the refitted one {refitted}. On these {rows}, "
                "their chances differ by at most {gap} percentage points.",
                updated=fixed(theta[1]),
                refitted=fixed(seen.best[1]),
                gap=fixed(100 * gap, 1),
            ),
            say_count("After {count} new {row}", "After {count} new {rows}", arrived),
        ),
        Text(
            say(
                "A shrinking step gives each new {row} the same say as each old one, and so "
                "usually stays near the refit, though extreme values can throw it off. A small "
                "fixed step can lag behind. A large one never settles, but forgets old {rows} "
                "quickly, which helps when the world is changing."
            ),
            say("The step size"),
        ),
    ]
    if arrived:
        reading.insert(1, _newest(seen, updated.thetas[arrived - 1], theta))
    return Scene(picture, reading)


def _newest(seen: Study, old: np.ndarray, new: np.ndarray) -> Text:
    before, after = (float(seen.chances(theta, seen.x[-1:])[0]) for theta in (old, new))
    outcome = quoted(seen.rows.two.names[seen.y[-1]])
    if abs(after - before) < UNSEEN:
        move = say("It was {outcome}, and the curve hardly moved there.", outcome=outcome)
    elif after > before:
        move = say("It was {outcome}, so the curve moved up there.", outcome=outcome)
    else:
        move = say("It was {outcome}, so the curve moved down there.", outcome=outcome)
    given = say(
        "The model gave {event} a chance of {chance}.", event=seen.event, chance=percent(before)
    )
    return Text(paragraph(given, move), say("The newest {row}"))
