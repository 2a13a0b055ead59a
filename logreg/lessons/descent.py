"""Lesson 4: three ways down the cost's bowl, and how a step size stalls or diverges."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from logreg.charts import lessons as charts
from logreg.lessons.parts import Formula, Scene
from logreg.lessons.study import Study
from logreg.messages import paragraph, say, say_count
from logreg.models.descent import CLASSIC, Descent, batch_descent, row_descent
from logreg.models.matrix import Matrix
from logreg.models.newton import Run, newton
from logreg.models.objectives import Softmax
from logreg.numerics import numerics
from logreg.report.blocks import Block, Chart, Notice, Row, Text
from logreg.wording import fixed, number

STEP_SIZES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 20, 30, 50, 100, 300, 1000)
STEPS = (1, 2, 3, 5, 10, 30, 100, 300, 1000, 10_000)


class StopRule(NamedTuple):
    name: str
    stop: Literal["cost", "step"]
    tolerance: float | None


RULES = {
    "lowest": StopRule(say("At the lowest point"), "cost", None),
    "loose_cost": StopRule(say("Cost changes < 0.001"), "cost", 1e-3),
    "strict_cost": StopRule(say("Cost changes < 0.00000001"), "cost", 1e-8),
    "loose_step": StopRule(say("Step is < 0.001"), "step", 1e-3),
    "strict_step": StopRule(say("Step is < 0.00000001"), "step", 1e-8),
}
PRESETS = {  # Each with its name and its help.
    "right": (say("About right"), None),
    "small": (say("Too small"), None),
    "large": (say("Too large"), None),
    "classic": (
        say("Classic"),
        say("As in textbooks: step size 0.01, 10,000 steps and no scaling."),
    ),
}
MOST_PASSES = 20  # A pass is hundreds of per-row steps.
MESH, MOST_ZOOM = 51, 8
FORMULAS = (
    Formula(
        say(
            "The gradient ∇J points uphill. Row i has predictors xᵢ (after a 1 for the intercept), "
            "chance pᵢ and outcome yᵢ."
        ),
        r"\nabla J = \frac{1}{m}\sum_i (p_i - y_i)\,x_i",
    ),
    Formula(
        say("Batch descent moves the coefficients θ against it, with step size η."),
        r"\theta \leftarrow \theta - \eta\,\nabla J",
    ),
    Formula(
        say("Per-row descent does so for one {row} at a time."),
        r"\theta \leftarrow \theta - \eta\,(p_i - y_i)\,x_i",
    ),
    Formula(
        say("Newton’s method divides by the bowl’s curvature H, the matrix of second derivatives."),
        r"\theta \leftarrow \theta - H^{-1}\nabla J",
    ),
    Formula(
        say(
            "Batch descent can settle only if η is small against the sharpest curvature, which is "
            "the largest eigenvalue of H at the lowest point."
        ),
        r"\eta < 2 / \lambda_{\max}(H)",
    ),
)


class Choices(NamedTuple):
    batch_size: float = 3
    row_size: float = 0.03
    steps: int = 300
    rule: str = "lowest"
    scale: bool = True

    def _descent(self, size: float, steps: int) -> Descent:
        _, stop, tolerance = RULES[self.rule]
        # The bowl is already scaled, or not, so that its map and the steps have the same axes.
        return Descent(size, steps, tolerance, stop, scale=False)

    @property
    def batch(self) -> Descent:
        return self._descent(self.batch_size, self.steps)

    @property
    def per_row(self) -> Descent:
        return self._descent(self.row_size, min(self.steps, MOST_PASSES))


@dataclass(frozen=True, eq=False)
class Bowl:
    """The cost of every intercept and slope."""

    objective: Softmax
    scaled: bool
    lowest: np.ndarray  # (2,) of intercept and slope.
    half_widths: np.ndarray  # Of a map that holds the start and the lowest point.
    newton: Run
    largest_step: float  # Above this, batch descent cannot settle.
    curvature: float  # The trace of the Hessian at the lowest point, for one row.

    @classmethod
    @numerics()
    def of(cls, study: Study, scaled: bool) -> "Bowl":
        objective, lowest, unit = study.objective, study.best, 1.0
        if not scaled:
            objective = Softmax(Matrix([study.x[None]], len(study.x)), study.y)
            unit = study.variable.scale
            lowest = np.array([study.scores(lowest, np.zeros(1))[0], lowest[1] / unit])
        half_widths = np.maximum(0.8 * np.abs(lowest), [0.6, 0.6 / unit])
        if scaled:
            half_widths[:] = half_widths.max()
        hessian = objective.evaluate(lowest, hessian=True).hessian
        assert hessian is not None
        sharpest = np.linalg.eigvalsh(hessian)[-1] / objective.count
        run = newton(objective, np.zeros(2))
        return cls(
            objective,
            scaled,
            lowest,
            half_widths,
            run,
            2 / sharpest,
            np.trace(hessian) / objective.count,
        )


def opening() -> Text:
    return Text(
        say(
            "Every intercept and slope has a cost, and together they form a bowl. Gradient descent "
            "starts at zero and keeps stepping downhill. The step size decides whether it arrives, "
            "crawls, or leaps across the bowl."
        )
    )


def preset(key: str, study: Study) -> Choices:
    """The first of a few trials in which batch descent does what the preset's name says."""
    if key == "classic":
        stopping = (CLASSIC.stop, CLASSIC.tolerance)
        rule = next(name for name, rule in RULES.items() if rule[1:] == stopping)
        assert CLASSIC.learning_rate and CLASSIC.max_steps
        size = CLASSIC.learning_rate
        return Choices(size, size, CLASSIC.max_steps, rule, CLASSIC.scale)
    bowl = Bowl.of(study, scaled=True)
    safe = [size for size in STEP_SIZES if size < bowl.largest_step]
    if key == "small":
        trials = [Choices(0.03, 0.001, 100), Choices(0.001, 0.001, 100)]
        wanted = "stalled"
    elif key == "large":
        trials = [Choices(size, steps=10) for size in STEP_SIZES if size not in safe]
        wanted = "diverged"
    else:
        sizes = [size for size in safe if size >= Choices().batch_size] or safe[-1:]
        trials = [Choices(size, steps=steps) for steps in STEPS[-3:] for size in sizes]
        wanted = "converged"
    found = (trial for trial in trials if batch(bowl, trial.batch).status == wanted)
    return next(found, trials[-1] if trials else Choices(STEP_SIZES[-1], steps=10))


@numerics()
def batch(bowl: Bowl, how: Descent) -> Run:
    return batch_descent(bowl.objective, how)


@numerics()
def per_row(bowl: Bowl, how: Descent) -> Run:
    return row_descent(bowl.objective, how)


def zoom(bowl: Bowl, *runs: Run) -> int:
    """How many times wider the map must be to hold the runs. Whole, so that it seldom changes."""
    farthest = max((np.abs(run.path - bowl.lowest / 2) / bowl.half_widths).max() for run in runs)
    return int(np.clip(np.ceil(farthest), 1, MOST_ZOOM))


@numerics()
def surface(bowl: Bowl, zoom: int) -> charts.Surface:
    objective = bowl.objective
    span = np.linspace(-1, 1, MESH)[:, None] * zoom * bowl.half_widths
    intercepts, slopes = (bowl.lowest / 2 + span).T
    x = objective.matrix.dense()[1:]
    losses = [[objective.losses(a + b * x) for b in slopes] for a in intercepts]
    return charts.Surface(slopes, intercepts, np.array(losses) / objective.count)


def scene(bowl: Bowl, ground: charts.Surface, choices: Choices, batch: Run, per_row: Run) -> Scene:
    count = bowl.objective.count
    trails = [
        charts.Trail(name, np.array(run.path), np.array(run.losses) / count, run.status)
        for name, run in (
            (say("Batch"), batch),
            (say("Per row"), per_row),
            (say("Newton"), bowl.newton),
        )
    ]
    lowest = bowl.newton.losses[-1] / count
    picture = Row(
        [
            Chart(
                charts.paths(ground, trails, bowl.lowest, lowest),
                say(
                    "The bowl from above. Each ring joins equal costs; the star is the lowest "
                    "point."
                ),
            ),
            Chart(
                charts.cost_curves(trails, lowest),
                say(
                    "The cost after each step. For per-row descent, after each pass over the "
                    "{rows}."
                ),
            ),
        ]
    )
    return Scene(
        picture,
        [
            _batch_verdict(bowl, batch, choices.batch),
            _row_verdict(bowl, per_row, choices.per_row),
            _newton_verdict(bowl.newton),
            *_scaling(bowl),
        ],
    )


def _costs(bowl: Bowl, run: Run) -> tuple[str, ...]:
    """At the start, at the end, and at the lowest point, with decimals that tell them apart."""
    costs = np.array([run.losses[0], run.losses[-1], bowl.newton.losses[-1]]) / bowl.objective.count
    differing = (places for places in range(3, 9) if len(set(costs.round(places))) == 3)
    places = 3 if run.converged else next(differing, 3)
    return tuple(fixed(cost, places) for cost in costs)


def _counted_steps(run: Run) -> str:
    return say_count("{count} step", "{count} steps", len(run.path) - 1)


def _climbs(run: Run) -> bool:
    """Whether the cost still rose at some step in the run's second half."""
    return bool((np.diff(run.losses[(len(run.losses) - 1) // 2 :]) > 1e-9).any())


def _short(run: Run, how: Descent, remedy: str) -> str:
    if len(run.path) - 1 != how.max_steps:
        return say("The stopping rule took slow progress for arrival. Choose a stricter one.")
    return paragraph(say("It was still going downhill."), remedy)


def _next_size(how: Descent) -> float:
    return next((size for size in STEP_SIZES if size > (how.learning_rate or 0)), np.inf)


def _batch_verdict(bowl: Bowl, run: Run, how: Descent) -> Notice:
    start, end, lowest = _costs(bowl, run)
    steps, limit = _counted_steps(run), number(bowl.largest_step, 2)
    too_long = (how.learning_rate or 0) > bowl.largest_step
    overshoot = paragraph(
        say(
            "A step follows the tilt where it starts, so one that is too long crosses the bottom "
            "and lands higher up the other side."
        ),
        say(
            "Here, a step size above about {limit} keeps swinging across the lowest point.",
            limit=limit,
        )
        if too_long
        else say(
            "The bowl is gentler near its lowest point, so more steps may still bring it there."
        ),
    )
    if run.status == "diverged":
        text = paragraph(
            say(
                "Its cost rose from {start} to {end} in {steps}.", start=start, end=end, steps=steps
            ),
            overshoot,
        )
        return Notice("problem", text, say("Batch descent diverged."))
    if run.converged and too_long:
        text = paragraph(
            say("After {steps} its cost is {end}, next to the lowest.", steps=steps, end=end),
            overshoot,
        )
        return Notice("warning", text, say("Batch descent comes close, but cannot come to rest."))
    if run.converged:
        text = say(
            "Using all {rows} for each step, it reached a cost of {end} in {steps}.",
            end=end,
            steps=steps,
        )
        return Notice("good", text, say("Batch descent arrived."))
    text = say(
        "After {steps} its cost is {end}, and the lowest is {lowest}.",
        steps=steps,
        end=end,
        lowest=lowest,
    )
    if _climbs(run) or too_long:
        return Notice("warning", paragraph(text, overshoot), say("Batch descent overshoots."))
    # Beyond half the limit, a step already crosses the bottom, and a larger one can be slower.
    has_room = _next_size(how) <= bowl.largest_step / 2
    has_steps_left = how.max_steps != STEPS[-1]
    if has_room and has_steps_left:
        remedy = say("Allow more steps, or a larger step size (under {limit}).", limit=limit)
    elif has_room:
        remedy = say("Try a larger step size (under {limit}).", limit=limit)
    else:
        remedy = say("Allow more steps.") if has_steps_left else ""
    advice = _short(run, how, remedy)
    return Notice("warning", paragraph(text, advice), say("Batch descent stalled."))


def _row_verdict(bowl: Bowl, run: Run, how: Descent) -> Text:
    start, end, _ = _costs(bowl, run)
    passes = say_count("{count} pass", "{count} passes", len(run.path) - 1)
    method = say(
        "It steps after every single {row}, here for at most {most} passes over them.",
        most=MOST_PASSES,
    )
    noise = say("Each {row} pulls its own way, and only a smaller step size evens that out.")
    if run.status == "diverged":
        label, text = (
            say("Per-row descent diverged"),
            paragraph(
                say(
                    "Its cost rose from {start} to {end} in {passes}.",
                    start=start,
                    end=end,
                    passes=passes,
                ),
                noise,
            ),
        )
    elif run.converged:
        label, text = (
            say("Per-row descent arrived"),
            say("Its cost is {end} after {passes}.", end=end, passes=passes),
        )
    elif _climbs(run):
        label, text = (
            say("Per-row descent jitters"),
            paragraph(
                say(
                    "Its cost is {end} after {passes}, and has not settled.", end=end, passes=passes
                ),
                noise,
            ),
        )
    else:
        # Noise keeps the cost about step size × curvature / 4 above the lowest.
        excess = (run.losses[-1] - bowl.newton.losses[-1]) / bowl.objective.count
        has_room = bowl.scaled and _next_size(how) * bowl.curvature < excess
        advice = _short(run, how, say("Try a larger step size.") if has_room else "")
        label, text = (
            say("Per-row descent stalled"),
            paragraph(say("Its cost is {end} after {passes}.", end=end, passes=passes), advice),
        )
    return Text(paragraph(method, text), label)


def _newton_verdict(run: Run) -> Text:
    return Text(
        say(
            "It also measures how the bowl curves, so it needs no step size. It took {steps}, and "
            "is what the Train page uses by default.",
            steps=_counted_steps(run),
        ),
        say("Newton’s method arrived") if run.converged else say("Newton’s method stopped short"),
    )


def _scaling(bowl: Bowl) -> list[Block]:
    text = say(
        "In the predictor’s own units, the bowl is usually a long, narrow valley. A step short "
        "enough for its steep walls barely moves along its floor. Scaling makes it rounder."
    )
    return [] if bowl.scaled else [Text(text, say("Without scaling"))]
