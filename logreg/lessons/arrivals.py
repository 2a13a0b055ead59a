"""Lesson 6: a fitted model updated as each new row arrives, against a refit."""

from typing import NamedTuple

import numpy as np

from logreg.charts import lessons as charts
from logreg.charts.theme import MODEL, OBSERVED
from logreg.lessons.parts import Formula, Scene
from logreg.lessons.study import Study
from logreg.models.descent import Descent
from logreg.models.online import Memory
from logreg.numerics import numerics
from logreg.report.blocks import Chart, Row, Text
from logreg.wording import counted, fixed, percent, quoted

REFITS = 25
STEP_SIZES = {"Shrinking": None, "Fixed at 0.01": 0.01, "Fixed at 0.5": 0.5}
FORMULAS = (
    Formula(
        "A new row with predictors x and outcome y, which was given the chance p, moves the "
        "coefficients θ by a step of size η.",
        r"\theta \leftarrow \theta - \eta\,(p - y)\,x",
    ),
    Formula(
        "The shrinking step divides by H instead, the curvature summed over all rows so far.",
        r"\begin{aligned} H &\leftarrow H + p(1-p)\,x x^\top \\"
        r" \theta &\leftarrow \theta - H^{-1}(p - y)\,x \end{aligned}",
    ),
)


class History(NamedTuple):
    seen: np.ndarray  # Numbers of rows.
    thetas: np.ndarray


def first(study: Study) -> int:
    """How many rows the model starts from."""
    return min(60, len(study.x) // 2)


def waiting(study: Study) -> int:
    return len(study.x) - first(study)


def opening(study: Study) -> Text:
    return Text(
        f"A model need not start again when new rows arrive. This one was fitted on {first(study)} "
        "rows. Each new row then nudges it once, the more so the more surprising it is, and can "
        "be thrown away. A refit goes back over every row."
    )


@numerics()
def updates(study: Study, step_size: float | None) -> History:
    start = study.take(slice(first(study)))
    theta, memory = start.best[None], Memory.of(start.fit, 2)
    thetas, how = [theta[0]], Descent(step_size, scale=False)
    for row in range(first(study), len(study.x)):
        theta, memory = memory.update(study.objective.take(np.array([row])), theta, 0.0, how)
        thetas.append(theta[0])
    return History(np.arange(first(study), len(study.x) + 1), np.array(thetas))


def refits(study: Study) -> History:
    seen = np.unique(np.linspace(first(study), len(study.x), REFITS).astype(int))
    return History(seen, np.array([study.take(slice(count)).best for count in seen]))


def scene(study: Study, updated: History, refitted: History, arrived: int) -> Scene:
    seen, grid = study.take(slice(updated.seen[arrived])), study.grid
    theta, x, y = updated.thetas[arrived], seen.x[-1], seen.y[-1]
    curves = [
        charts.Curve("Updated", grid, study.chances(theta, grid), MODEL),
        charts.Curve("Refitted", grid, study.chances(seen.best, grid), OBSERVED, "dash"),
    ]
    newest = charts.Mark("", x, y) if arrived else None
    so_far = slice(arrived + 1)
    slopes = [
        charts.Curve("Updated", updated.seen[so_far], updated.thetas[so_far, 1], MODEL),
        charts.Curve("Refitted", refitted.seen, refitted.thetas[:, 1], OBSERVED, "dash"),
    ]
    picture = Row(
        [
            Chart(
                charts.chances(seen.points, curves, mark=newest),
                "Each tick is a row so far, and the ring is the newest.",
            ),
            Chart(charts.history(slopes), f"The slope is the score gained for {study.slope_unit}."),
        ]
    )
    gap = np.abs(study.chances(theta, study.x) - study.chances(seen.best, study.x)).max()
    reading = [
        Text(
            f"The updated slope is {fixed(theta[1])} and the refitted one {fixed(seen.best[1])}. "
            f"Their chances differ by at most {fixed(100 * gap, 1)} percentage points.",
            f"After {counted(arrived, 'new row')}",
        ),
        Text(
            "A shrinking step gives each new row the same say as each old one, and so tends "
            "towards the refit. A small fixed step lags behind. A large one never settles, but "
            "forgets old rows quickly, which helps when the world is changing.",
            "The step size",
        ),
    ]
    if arrived:
        chance = study.chances(updated.thetas[arrived - 1], seen.x[-1:])[0]
        text = (
            f"The model gave {study.event} a chance of {percent(chance)}. It was "
            f"{quoted(study.rows.two.names[y])}, so the curve moved {'up' if y else 'down'} there."
        )
        reading.insert(1, Text(text, "The newest row"))
    return Scene(picture, reading)
