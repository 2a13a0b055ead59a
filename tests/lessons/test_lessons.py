"""What the lessons draw and say, against scikit-learn and the textbook's formulas."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss

import logreg
from logreg.design.settings import Settings
from logreg.lessons import arrivals, boundary, cost, curve, descent, hard_cases, purpose
from logreg.lessons.rows import example, from_table
from logreg.lessons.study import Study
from logreg.report.blocks import Row
from logreg.tables import Table


@pytest.fixture(scope="module")
def study():
    return Study.of(example(), "hours of study")


def column(x):
    return np.reshape(x, (-1, 1))


def standardised(study, x):
    return (x - study.x.mean()) / study.x.std()


def reference(X, y, C=np.inf):
    return LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10).fit(X, y)


def trace(chart, name):
    return next(drawn for drawn in chart.figure.data if drawn.name == name)


def descended(study, choices):
    bowl = descent.Bowl.of(study, choices.scale)
    runs = descent.batch(bowl, choices.batch), descent.per_row(bowl, choices.per_row)
    return descent.scene(bowl, descent.surface(bowl, descent.zoom(bowl, *runs)), choices, *runs)


def test_the_three_answers_are_those_of_the_maximum_likelihood_fit(study):
    model = reference(column(study.x), study.y)
    chance, label, ratio = purpose.scene(study, 6).reading[0].items
    assert chance.value.value == pytest.approx(model.predict_proba([[6]])[0, 1])
    assert label.value == "“fail”"
    assert ratio.note.startswith("5 more")
    assert ratio.value.value == pytest.approx(np.exp(5 * model.coef_[0, 0]))


def test_the_sliders_set_the_curve_and_the_line_is_least_squares(study):
    scene, line = curve.scene(study, 0.5, -2), LinearRegression().fit(column(study.x), study.y)
    mine, straight = (trace(scene.picture, x) for x in ("Your S-curve", "Best straight line"))
    assert_allclose(mine.y, expit(0.5 - 2 * standardised(study, mine.x)))
    assert_allclose(straight.y, line.predict(column(straight.x)))
    outside = np.sum(np.abs(line.predict(column(study.x)) - 0.5) > 0.5)
    assert f"impossible for {outside} of the 200 rows" in scene.reading[0].text
    assert f"about {study.x.mean() + study.x.std() / 4:.1f} or less" in scene.reading[2].text


def test_the_steepness_is_the_derivative():
    chance, steepness = curve.steepness()[-1].figure.data
    assert_allclose(steepness.y, np.gradient(chance.y, chance.x), atol=1e-3)


def test_the_charges_are_minus_the_logarithms(study):
    caption = cost.charges(study, 0.9).picture.caption
    assert "0.11 if it was “pass”" in caption
    assert "2.30 if it was “fail”" in caption


def test_log_loss_is_convex_and_squared_error_is_not(study):
    profile = cost.profile(study)
    chances = expit(study.best[0] + profile.slopes[20] * standardised(study, study.x))
    assert profile.log_loss[20] == pytest.approx(log_loss(study.y, chances))
    assert profile.squared[20] == pytest.approx(brier_score_loss(study.y, chances))
    assert np.diff(profile.log_loss, 2).min() > 0 > np.diff(profile.squared, 2).min()


@pytest.mark.parametrize("scaled", [True, False])
def test_the_map_and_the_batch_path_are_the_textbooks(study, scaled):
    X = np.column_stack([np.ones(200), standardised(study, study.x) if scaled else study.x])
    bowl, path = descent.Bowl.of(study, scaled), [np.zeros(2)]
    for _ in range(5):
        path.append(path[-1] - 0.1 * X.T @ (expit(X @ path[-1]) - study.y) / 200)
    assert_allclose(descent.batch(bowl, descent.Choices(0.1, steps=5).batch).path, path)
    model, ground = reference(X[:, 1:], study.y), descent.surface(bowl, 1)
    assert_allclose(bowl.lowest, [*model.intercept_, *model.coef_[0]], atol=1e-6)
    chances = expit(X @ [ground.intercepts[7], ground.slopes[30]])
    assert ground.costs[7, 30] == pytest.approx(log_loss(study.y, chances))


def test_the_largest_step_divides_settling_from_not(study):
    bowl = descent.Bowl.of(study, scaled=True)
    under, over = (descent.Choices(share * bowl.largest_step).batch for share in (0.9, 1.1))
    assert descent.batch(bowl, under).converged
    assert not descent.batch(bowl, over).converged


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("right", "arrived"),
        ("small", "stalled"),
        ("large", "diverged"),
        ("classic", "stalled"),
    ],
)
def test_each_preset_ends_as_it_should(study, name, verdict):
    notice = descended(study, descent.preset(name, study)).reading[0]
    assert notice.title == f"Batch descent {verdict}."


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        (descent.Choices(0.1, rule="loose_cost"), "stopping rule"),
        (descent.Choices(0.1, steps=10), "Allow more steps"),
        (descent.Choices(20), "crosses the bottom"),
    ],
)
def test_a_run_that_falls_short_is_given_its_cause(study, choices, cause):
    assert cause in descended(study, choices).reading[0].text


@pytest.mark.parametrize("count", [2, 3])
def test_each_region_is_where_its_class_is_likeliest(study, count):
    plane = boundary.TwoPredictorModel.of(study.rows, *study.rows.columns, count)
    model = reference(plane.x, plane.classes.codes)
    areas = 0
    for code, corners in enumerate(boundary.regions(plane.theta, np.zeros(2), np.array([20, 12]))):
        chances = model.predict_proba(corners)
        assert_allclose(chances[:, code], chances.max(axis=1), atol=1e-6)
        x, y = corners.T
        areas += (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2  # The shoelace formula.
    assert areas == pytest.approx(20 * 12)


def test_the_threshold_moves_the_boundary(study):
    plane = boundary.TwoPredictorModel.of(study.rows, *study.rows.columns, 2)
    flagged = reference(plane.x, study.y).predict_proba(plane.x)[:, 1] >= 0.8
    assert f"holds {flagged[study.y == 1].sum()} of" in boundary.scene(plane, 0.8).reading[0].text


@pytest.mark.parametrize("agrees", [True, False])
def test_a_far_row_enters_both_fits(study, agrees):
    few = hard_cases.few(study)
    X, y = column([*few.x, study.x.mean() + 10 * study.x.std()]), [*few.y, int(agrees)]
    chart = hard_cases.far_scene(few, 10, agrees).picture
    logistic, straight = trace(chart, "Logistic"), trace(chart, "Straight line")
    assert_allclose(logistic.y, reference(X, y).predict_proba(column(logistic.x))[:, 1], atol=1e-6)
    assert_allclose(straight.y, LinearRegression().fit(X, y).predict(column(straight.x)))


def test_separation_runs_away_until_there_is_a_penalty(study):
    apart = hard_cases.separated(study)
    run = hard_cases.runaway(apart)
    assert apart.x[apart.y == 0].max() < apart.x[apart.y == 1].min()
    assert (np.diff(np.array(run.path)[:, 1]) > 1).all()
    drawn = trace(hard_cases.separation_scene(apart, run, 3).picture, "L2, λ = 3")
    model = reference(column(standardised(study, apart.x)), apart.y, C=1 / 3)
    expected = model.predict_proba(column(standardised(study, drawn.x)))[:, 1]
    assert_allclose(drawn.y, expected, atol=1e-6)


def test_a_fixed_step_is_the_per_row_rule(study):
    z, start = standardised(study, study.x), arrivals.first(study)
    model = reference(column(z[:start]), study.y[:start])
    theta = np.append(model.intercept_, model.coef_)
    for x, y in zip(z[start:], study.y[start:], strict=True):
        theta -= 0.5 * (expit(theta @ [1, x]) - y) * np.array([1, x])
    assert_allclose(arrivals.updates(study, 0.5).thetas[-1], theta, atol=1e-6)


def test_a_shrinking_step_ends_near_the_refit(study):
    slope = reference(column(standardised(study, study.x)), study.y).coef_[0, 0]
    assert arrivals.refits(study).thetas[-1, 1] == pytest.approx(slope)
    assert arrivals.updates(study, None).thetas[-1, 1] == pytest.approx(slope, rel=0.1)


RANDOM = np.random.default_rng(0)
NOISE, HALVES = RANDOM.normal(size=60), np.arange(60) % 2
AWKWARD = {
    "huge": (1e12 + 1e9 * NOISE, HALVES),
    "tiny": (1e-9 * NOISE, HALVES),
    "mostly zero": (np.append(np.zeros(56), [1.5, 2.5, 3.5, 900.5]), HALVES),
    "no link at all": (np.arange(60) // 2 % 3 + 0.5, HALVES),
    "two events": (NOISE, (np.arange(60) < 2).astype(int)),
    "nearly separated": (np.arange(60) / 7, np.repeat([0, 1, 0, 1], [29, 1, 1, 29])),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_lesson_draws_finite_numbers_on_awkward_rows(name):
    x, y = AWKWARD[name]
    table = Table.from_frame(pd.DataFrame({"x": x, "copy": 2 * x, "y": y}))
    study = Study.of(from_table(table, Settings("y", predictors=("x", "copy"))), "x")
    apart, history = hard_cases.separated(study), arrivals.updates(study, None)
    scenes = [
        purpose.scene(study, purpose.choices(study)[0]),
        curve.scene(study, 0, 0),
        descended(study, descent.preset("large", study)),
        descended(study, descent.Choices(1000, 1000, steps=3, scale=False)),
        boundary.scene(boundary.TwoPredictorModel.of(study.rows, "x", "copy", 2), 0.99),
        hard_cases.far_scene(hard_cases.few(study), 20, agrees=False),
        *(hard_cases.separation_scene(apart, hard_cases.runaway(apart), l2) for l2 in (0, 0.01)),
        arrivals.scene(study, history, arrivals.refits(study), 1),
    ]
    for picture in (cost.bowls(cost.profile(study), 6), *(scene.picture for scene in scenes)):
        for chart in picture.blocks if isinstance(picture, Row) else [picture]:
            assert all(np.isfinite(drawn.y).all() for drawn in chart.figure.data)


def sample_studies(name, outcome):
    table = logreg.read_table(Path(logreg.__file__).with_name("samples") / name)
    rows = from_table(table, logreg.Settings(outcome))
    return [Study.of(rows, column) for column in rows.columns]


def test_the_far_row_keeps_the_trend_and_its_words_follow_the_slopes():
    for study in sample_studies("churn.csv", "churn"):
        few = hard_cases.few(study)
        assert few.best[1] * study.best[1] > 0
        for agrees in (True, False):
            text, grid = hard_cases.far_scene(few, 10, agrees).reading[:2]
            old, new = (float(x.replace("−", "-")) for x in grid.rows[0][1].split(" → "))
            if "S-curve barely moves" in text.text:
                assert new == pytest.approx(old, rel=0.2)
            assert ("S-curve turns" in text.text) == (old * new < 0)


def test_no_step_said_to_swing_is_said_to_arrive():
    for study in sample_studies("penguins.csv", "species"):
        bowl = descent.Bowl.of(study, scaled=True)
        size = min(x for x in descent.STEP_SIZES if x > bowl.largest_step)
        verdict = descended(study, descent.Choices(size, steps=300)).reading[0]
        assert "arrived" not in verdict.title
        assert "keeps swinging" in verdict.text
