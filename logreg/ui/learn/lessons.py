"""Each lesson's controls, and the order of the lessons."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st

from logreg.lessons import arrivals, boundary, cost, curve, descent, extremes, purpose
from logreg.lessons.parts import Formula
from logreg.lessons.rows import example
from logreg.lessons.study import Study
from logreg.report.blocks import Notice
from logreg.ui.escaping import markdown
from logreg.ui.learn.layout import Stage, choose, kept
from logreg.ui.learn.source import INSTEAD
from logreg.ui.render import show
from logreg.ui.widgets import explain, remembered
from logreg.wording import number, value


def _slider(label: str, key: str, default: float, low: float, high: float, **more: object) -> float:
    return remembered(st.slider, label, key, default, min_value=low, max_value=high, **more)


def _purpose(study: Study) -> None:
    stage, values = Stage("purpose", purpose.opening(study)), purpose.choices(study)
    with stage.controls:
        at = remembered(
            st.select_slider,
            f"A new row’s {study.name}",
            "learn-value",
            values[len(values) // 2],
            options=values,
            format_func=value,
        )
    stage.play(purpose.scene(study, at))
    show(purpose.limits(), "purpose-limits")


def _curve(study: Study) -> None:
    stage, reach = Stage("curve", curve.opening()), curve.reach(study)
    with stage.controls:
        intercept = _slider("Intercept", "learn-intercept", 0.0, -reach, reach, step=0.05)
        st.caption(markdown(f"The score at the average {study.name}."))
        slope = _slider("Slope", "learn-slope", curve.first_slope(study), -reach, reach, step=0.05)
        st.caption(markdown(f"The score gained for {study.slope_unit}."))
        best = dict(zip(("learn-intercept", "learn-slope"), study.best.tolist(), strict=True))
        st.button("Show the best fit", on_click=choose, args=(best,))
    stage.play(curve.scene(study, intercept, slope))
    show(curve.steepness(), "curve-steepness")


def _cost(study: Study) -> None:
    stage = Stage("cost", cost.opening())
    with stage.controls:
        chance = _slider(f"Chance given to {study.event}", "learn-chance", 80, 1, 99, format="%d%%")
    stage.play(cost.charges(study, chance / 100))
    show(cost.convexity(), "cost-convexity")
    profile = kept(cost.profile, study)
    ends = profile.slopes[[0, -1]].tolist()
    guess = _slider(
        "Your guess at the slope", "learn-guess", cost.bad_guess(study), *ends, step=cost.SLOPE_STEP
    )
    show([cost.bowls(profile, guess)], "cost-bowls")


def _use_preset(name: str, study: Study) -> None:
    choose({f"learn-{key}": own for key, own in descent.preset(name, study)._asdict().items()})


def _descent_choices() -> descent.Choices:
    usual = descent.Choices()
    size = partial(remembered, st.select_slider, options=descent.STEP_SIZES, format_func=number)
    return descent.Choices(
        size("Batch step size", "learn-batch_size", usual.batch_size, help=explain("Step size")),
        size("Step size per row", "learn-row_size", usual.row_size),
        size("Steps allowed", "learn-steps", usual.steps, options=descent.STEPS),
        remembered(st.selectbox, "Stop early", "learn-rule", usual.rule, options=descent.RULES),
        remembered(
            st.toggle,
            "Scale the predictor",
            "learn-scale",
            usual.scale,
            help="Shift and stretch it to a mean of 0 and a standard deviation of 1.",
        ),
    )


def _descent(study: Study) -> None:
    show([descent.opening()], "descent-opening")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Try a step size:", width="content")
        for name, about in descent.PRESETS.items():
            st.button(name, help=about, on_click=_use_preset, args=(name, study))
    stage = Stage("descent")
    with stage.controls, st.container(gap="xsmall"):
        choices = _descent_choices()
    bowl = kept(descent.Bowl.of, study, choices.scale)
    runs = kept(descent.batch, bowl, choices.batch), kept(descent.per_row, bowl, choices.per_row)
    surface = kept(descent.surface, bowl, descent.zoom(bowl, *runs))
    stage.play(descent.scene(bowl, surface, choices, *runs))


def _regions(count: int, study: Study) -> None:
    rows, across = study.rows, study.variable.column
    if lack := boundary.lack(rows, count):
        rows = kept(example)
        across = next(iter(rows.columns))
        show([Notice("note", f"{lack} {INSTEAD} {rows.about}")], "boundary-lack")
    stage, others = Stage("boundary", boundary.opening(count)), list(rows.columns)
    others.remove(across)
    with stage.controls:
        up = remembered(st.selectbox, "Second predictor", "learn-up", others[0], options=others)
        threshold = 50.0
        if count == 2:
            more = {"format": "%d%%", "help": explain("Threshold")}
            threshold = _slider("Threshold", "learn-threshold", 50, 1, 99, **more)
    stage.play(boundary.scene(kept(boundary.Plane.of, rows, across, up, count), threshold / 100))


def _far_row(study: Study) -> None:
    stage = Stage("far", extremes.far_opening())
    with stage.controls:
        distance = _slider("How far out", "learn-distance", 10, 2, 20)
        st.caption("In standard deviations: the typical distance of a row from the average.")
        agrees = remembered(st.toggle, "It agrees with the trend", "learn-agrees", True)
    stage.play(extremes.far_scene(kept(extremes.few, study), distance, agrees))


def _separation(study: Study) -> None:
    stage = Stage("separation", extremes.separation_opening())
    with stage.controls:
        l2 = remembered(
            st.select_slider,
            "Penalty strength λ",
            "learn-l2",
            0,
            options=extremes.STRENGTHS,
            format_func=number,
            help=explain("L2 penalty"),
        )
    apart = kept(extremes.separated, study)
    stage.play(extremes.separation_scene(apart, kept(extremes.runaway, apart), l2))


def _boundary(study: Study) -> None:
    views: dict[str, Callable[[Study], None]] = {
        "Two classes": partial(_regions, 2),
        "Three classes": partial(_regions, 3),
        "A far-out row": _far_row,
        "Separation": _separation,
    }
    view = remembered(
        st.pills,
        "Show",
        "learn-view",
        "Two classes",
        options=list(views),
        required=True,
        label_visibility="collapsed",
    )
    views[view](study)


def _arrivals(study: Study) -> None:
    stage, waiting = Stage("arrivals", arrivals.opening(study)), arrivals.waiting(study)
    with stage.controls:
        arrived = _slider("New rows so far", "learn-arrived", waiting // 2, 0, waiting)
        sizes = list(arrivals.STEP_SIZES)
        size = remembered(st.radio, "Step size", "learn-update", sizes[0], options=sizes)
    updated = kept(arrivals.updates, study, arrivals.STEP_SIZES[size])
    stage.play(arrivals.scene(study, updated, kept(arrivals.refits, study), int(arrived)))


class Lesson(NamedTuple):
    title: str
    draw: Callable[[Study], None]
    formulas: Sequence[Formula]


LESSONS = {
    "1. Purpose": Lesson("What is logistic regression for?", _purpose, purpose.FORMULAS),
    "2. Curve": Lesson("Why not a straight line?", _curve, curve.FORMULAS),
    "3. Cost": Lesson("What makes one curve better than another?", _cost, cost.FORMULAS),
    "4. Descent": Lesson("How is the best curve found?", _descent, descent.FORMULAS),
    "5. Boundary": Lesson("Where does it draw the line?", _boundary, boundary.FORMULAS),
    "6. New rows": Lesson("Can it keep learning?", _arrivals, arrivals.FORMULAS),
}
