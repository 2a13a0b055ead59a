"""Each lesson's words follow from its figures, on every predictor of the samples."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import logreg
from logreg.lessons import arrivals, boundary, curve, descent, hard_cases
from logreg.lessons.rows import example, from_table
from logreg.lessons.study import Study
from logreg.messages import Label, Voice, spoken

SAMPLES = Path(logreg.__file__).with_name("samples")
ROWS = [
    example(),
    *(
        from_table(logreg.read_table(SAMPLES / f"{name}.csv"), logreg.Settings(outcome))
        for name, outcome in (("churn", "churn"), ("penguins", "species"), ("titanic", "survived"))
    ),
]
STUDIES = [Study.of(rows, name) for rows in ROWS for name in rows.columns]
every_study = pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.variable.column)


def figures(text):
    return [
        float(x.replace("−", "-").replace(",", "")) for x in re.findall(r"−?\d[\d,]*\.?\d*", text)
    ]


def next_size(size):
    return descent.STEP_SIZES[descent.STEP_SIZES.index(size) + 1]


@every_study
def test_each_preset_does_what_its_name_says(study):
    bowl = descent.Bowl.of(study, scaled=True)
    right, small, large = (
        descent.batch(bowl, descent.preset(key, study).batch) for key in ("right", "small", "large")
    )
    lowest = study.cost(study.best) * len(study.x)
    assert right.losses[-1] == pytest.approx(lowest, abs=0.01)
    assert small.losses[0] > small.losses[-1] > lowest
    assert large.losses[-1] > large.losses[0]


@every_study
def test_a_larger_step_is_advised_only_where_it_helps(study):
    bowl = descent.Bowl.of(study, scaled=True)
    ground = descent.surface(bowl, 1)
    for batch_size, row_size, steps in ((0.1, 0.001, 3), (3, 0.03, 2), (10, 0.3, 1)):
        choices = descent.Choices(batch_size, row_size, steps)
        larger = descent.Choices(next_size(batch_size), next_size(row_size), steps)
        runs, trials = (
            (descent.batch(bowl, x.batch), descent.per_row(bowl, x.per_row))
            for x in (choices, larger)
        )
        verdicts = descent.scene(bowl, ground, choices, *runs).reading[:2]
        for verdict, run, trial in zip(verdicts, runs, trials, strict=True):
            if "larger step size" in verdict.text:
                assert trial.losses[-1] < run.losses[-1]
            if "still going downhill" in verdict.text:
                assert run.losses[-1] < run.losses[-2]
        if "jitters" in verdicts[1].label:
            assert np.diff(runs[1].losses).max() > 0
        if "and the lowest is" in verdicts[0].text:
            _, cost, lowest = figures(verdicts[0].text)[:3]
            assert cost > lowest


@every_study
def test_the_rule_names_the_side_where_the_event_is_predicted(study):
    for intercept, slope in (study.best, (0, -1), (5, 0.05)):
        text = curve.scene(study, intercept, slope).reading[2].text
        z = (study.x - study.x.mean()) / study.x.std()
        predicted = intercept + slope * z >= 0
        assert ("same class" in text) == (len(set(predicted)) == 1)
        assert ("or more (" in text) == (predicted[z.argmax()] and not predicted.all())


def test_the_line_fails_where_the_example_is_said_to_show_it():
    assert curve.scene(STUDIES[0], 0, 1).reading[0].title == "The straight line fails."
    assert f"fails for {STUDIES[0].name}" in curve.scene(STUDIES[1], 0, 1).reading[0].text


@every_study
def test_the_separated_slope_runs_away_and_a_penalty_flattens_it(study):
    apart = hard_cases.separated(study)
    run = hard_cases.runaway(apart)
    slopes = figures(hard_cases.separation_scene(apart, run, 0).reading[0].text)[3:]
    assert abs(slopes[0]) < abs(slopes[1]) < abs(slopes[2])
    weak, strong = (
        figures(hard_cases.separation_scene(apart, run, l2).reading[0].text)[0] for l2 in (1, 100)
    )
    assert abs(strong) < abs(weak)


@every_study
def test_the_curve_moves_the_way_that_is_said(study):
    updated, refitted = arrivals.updates(study, 0.5), arrivals.refits(study)
    for arrived in (1, arrivals.waiting(study)):
        text = arrivals.scene(study, updated, refitted, arrived).reading[1].text
        happened = study.y[arrivals.first(study) + arrived - 1]
        assert ("moved down" if happened else "moved up") not in text
    assert "ring" not in arrivals.scene(study, updated, refitted, 0).picture.blocks[0].caption


def test_a_map_without_a_boundary_says_so():
    model = boundary.TwoPredictorModel.of(ROWS[1], *list(ROWS[1].columns)[:2], 2)
    assert "No row lies where" in boundary.scene(model, 0.99).reading[0].text
    assert "No row lies where" not in boundary.scene(model, 0.2).reading[0].text


def test_an_added_row_inside_the_others_is_not_called_far():
    study = STUDIES[0]
    inside = (study.x.max() - study.x.mean()) / study.x.std() - 0.1
    assert "still among" in hard_cases.far_scene(study, inside, True).reading[0].text
    assert "still among" not in hard_cases.far_scene(study, inside + 0.2, True).reading[0].text


def test_a_split_far_from_the_middle_is_not_called_the_middle():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=200), "cost": np.r_[np.zeros(170), 1:31] * 1.5})
    rows = from_table(logreg.Table.from_frame(frame), logreg.Settings("cost"))
    assert "“cost” is split at 1.5." in rows.about


def test_the_lessons_use_the_tables_labels():
    study = Study.of(ROWS[3], "age")
    voice = Voice(labels={"age": Label("Age at sailing", "years")}, row_words=("person", "people"))
    reading = curve.scene(study, 0, 1).reading
    assert re.search(r"“Age at sailing” is about [\d.]+ years or", spoken(reading[2].text, voice))
    assert "people" in spoken(reading[0].text, voice)


def test_more_steps_are_not_advised_once_the_slider_is_at_its_end():
    bowl = descent.Bowl.of(STUDIES[0], scaled=True)
    choices = descent.Choices(descent.STEP_SIZES[0], steps=descent.STEPS[-1])
    runs = descent.batch(bowl, choices.batch), descent.per_row(bowl, choices.per_row)
    verdict = descent.scene(bowl, descent.surface(bowl, 1), choices, *runs).reading[0]
    assert "Try a larger step size" in verdict.text
    assert "more steps" not in verdict.text
