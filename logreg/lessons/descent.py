"""Lesson 4: three ways down the cost's bowl, and how a step size stalls or diverges."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from logreg.charts import lessons as charts
from logreg.lessons.parts import Formula, Scene
from logreg.lessons.study import Study
from logreg.models.descent import CLASSIC, Descent, batch_descent, row_descent
from logreg.models.matrix import Matrix
from logreg.models.newton import Run, newton
from logreg.models.objectives import Softmax
from logreg.numerics import numerics
from logreg.report.blocks import Block, Chart, Notice, Row, Text
from logreg.wording import counted, fixed, number

STEP_SIZES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 20, 30, 50, 100, 300, 1000)
STEPS = (1, 2, 3, 5, 10, 30, 100, 300, 1000, 10_000)
RULES: dict[str, tuple[Literal["cost", "step"], float | None]] = {
    "At the lowest point": ("cost", None),
    "Cost changes < 0.001": ("cost", 1e-3),
    "Cost changes < 0.00000001": ("cost", 1e-8),
    "Step is < 0.001": ("step", 1e-3),
    "Step is < 0.00000001": ("step", 1e-8),
}
PRESETS = {
    "About right": None,
    "Too small": None,
    "Too large": None,
    "Classic": "As in textbooks: step size 0.01, 10,000 steps and no scaling.",
}
MOST_PASSES = 20  # A pass is hundreds of per-row steps.
MESH, MOST_ZOOM = 51, 8
FORMULAS = (
    Formula(
        "The gradient ∇J points uphill. Row i has predictors xᵢ (after a 1 for the intercept), "
        "chance pᵢ and outcome yᵢ.",
        r"\nabla J = \frac{1}{m}\sum_i (p_i - y_i)\,x_i",
    ),
    Formula(
        "Batch descent moves the coefficients θ against it, with step size η.",
        r"\theta \leftarrow \theta - \eta\,\nabla J",
    ),
    Formula(
        "Per-row descent does so for one row at a time.",
        r"\theta \leftarrow \theta - \eta\,(p_i - y_i)\,x_i",
    ),
    Formula(
        "Newton’s method divides by the bowl’s curvature H, the matrix of second derivatives.",
        r"\theta \leftarrow \theta - H^{-1}\nabla J",
    ),
    Formula(
        "Batch descent can settle only if η is small against the sharpest curvature, which is the "
        "largest eigenvalue of H at the lowest point.",
        r"\eta < 2 / \lambda_{\max}(H)",
    ),
)


class Choices(NamedTuple):
    batch_size: float = 3
    row_size: float = 0.03
    steps: int = 300
    rule: str = "At the lowest point"
    scale: bool = True

    def _descent(self, size: float, steps: int) -> Descent:
        stop, tolerance = RULES[self.rule]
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
    lowest: np.ndarray
    half_widths: np.ndarray  # Of a map that holds the start and the lowest point.
    newton: Run
    largest_step: float  # Above this, batch descent cannot settle.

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
        return cls(objective, scaled, lowest, half_widths, run, 2 / sharpest)


def opening() -> Text:
    return Text(
        "Every intercept and slope has a cost, and together they form a bowl. Gradient descent "
        "starts at zero and keeps stepping downhill. The step size decides whether it arrives, "
        "crawls, or leaps across the bowl."
    )


def preset(name: str, study: Study) -> Choices:
    if name == "Too small":
        return Choices(0.03, 0.001, 100)
    if name == "Too large":
        bowl = Bowl.of(study, scaled=True)
        trials = [Choices(size, steps=10) for size in STEP_SIZES if size > bowl.largest_step]
        diverging = (own for own in trials if batch(bowl, own.batch).status == "diverged")
        return next(diverging, Choices(STEP_SIZES[-1], steps=10))
    if name == "Classic":
        rule = next(name for name, own in RULES.items() if own == (CLASSIC.stop, CLASSIC.tolerance))
        assert CLASSIC.learning_rate and CLASSIC.max_steps
        size = CLASSIC.learning_rate
        return Choices(size, size, CLASSIC.max_steps, rule, CLASSIC.scale)
    return Choices()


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
        for name, run in (("Batch", batch), ("Per row", per_row), ("Newton", bowl.newton))
    ]
    lowest = bowl.newton.losses[-1] / count
    picture = Row(
        [
            Chart(
                charts.paths(ground, trails, bowl.lowest, lowest),
                "The bowl from above. Each ring joins equal costs; the star is the lowest point.",
            ),
            Chart(
                charts.cost_curves(trails, lowest),
                "The cost after each step. For per-row descent, after each pass over the rows.",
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


def _costs(bowl: Bowl, run: Run) -> tuple[str, str, str]:
    """At the start, at the end, and at the lowest point."""
    start, end, lowest = (
        fixed(loss / bowl.objective.count, 3)
        for loss in (run.losses[0], run.losses[-1], bowl.newton.losses[-1])
    )
    return start, end, lowest


def _climbs(run: Run) -> bool:
    """Whether the cost still rose at some step in the run's second half."""
    return bool((np.diff(run.losses[(len(run.losses) - 1) // 2 :]) > 1e-9).any())


def _short(run: Run, how: Descent, remedy: str) -> str:
    if len(run.path) - 1 != how.max_steps:
        return "The stopping rule took slow progress for arrival. Choose a stricter one."
    return f"It was still going downhill. {remedy}"


def _batch_verdict(bowl: Bowl, run: Run, how: Descent) -> Notice:
    start, end, lowest = _costs(bowl, run)
    steps, limit = counted(len(run.path) - 1, "step"), number(bowl.largest_step, 2)
    too_long = (how.learning_rate or 0) > bowl.largest_step
    overshoot = (
        "A step follows the tilt where it starts, so one that is too long crosses the bottom and "
        "lands higher up the other side. "
    ) + (
        f"Here, a step size above about {limit} keeps swinging across the lowest point."
        if too_long
        else "The bowl is gentler near its lowest point, so more steps may still bring it there."
    )
    if run.status == "diverged":
        text = f"Its cost rose from {start} to {end} in {steps}. {overshoot}"
        return Notice("problem", text, "Batch descent diverged.")
    if run.converged and too_long:
        text = f"After {steps} its cost is {end}, next to the lowest. {overshoot}"
        return Notice("warning", text, "Batch descent comes close, but cannot come to rest.")
    if run.converged:
        text = f"Using all rows for each step, it reached a cost of {end} in {steps}."
        return Notice("good", text, "Batch descent arrived.")
    text = f"After {steps} its cost is {end}, and the lowest is {lowest}."
    if _climbs(run) or too_long:
        return Notice("warning", f"{text} {overshoot}", "Batch descent overshoots.")
    advice = _short(run, how, f"Allow more steps, or a larger step size (under {limit}).")
    return Notice("warning", f"{text} {advice}", "Batch descent stalled.")


def _row_verdict(bowl: Bowl, run: Run, how: Descent) -> Text:
    start, end, _ = _costs(bowl, run)
    passes = counted(len(run.path) - 1, "pass", "passes")
    method = f"It steps after every single row, here for at most {MOST_PASSES} passes over them."
    noise = "Each row pulls its own way, and only a smaller step size evens that out."
    if run.status == "diverged":
        label, text = "diverged", f"Its cost rose from {start} to {end} in {passes}. {noise}"
    elif run.converged:
        label, text = "arrived", f"Its cost is {end} after {passes}."
    elif _climbs(run):
        label, text = "jitters", f"Its cost is {end} after {passes}, and has not settled. {noise}"
    else:
        advice = _short(run, how, "Try a larger step size.")
        label, text = "stalled", f"Its cost is {end} after {passes}. {advice}"
    return Text(f"{method} {text}", f"Per-row descent {label}")


def _newton_verdict(run: Run) -> Text:
    return Text(
        "It also measures how the bowl curves, so it needs no step size. It took "
        f"{counted(len(run.path) - 1, 'step')}, and is what the Train page uses by default.",
        f"Newton’s method {'arrived' if run.converged else run.status}",
    )


def _scaling(bowl: Bowl) -> list[Block]:
    text = (
        "In the predictor’s own units, the bowl is usually a long, narrow valley. A step short "
        "enough for its steep walls barely moves along its floor. Scaling makes it rounder."
    )
    return [] if bowl.scaled else [Text(text, "Without scaling")]
