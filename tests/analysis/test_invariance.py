"""Choices that say nothing about the data must change nothing."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose
from synthetic import table

from logreg import analyze

tasks = pytest.mark.parametrize("task", ["binary", "multiclass", "numeric"])


def predictions(analysis, frame):
    return analysis.model.predict(frame).select_dtypes(float).sort_index().sort_index(axis=1)


@tasks
@pytest.mark.parametrize(
    "choices", [{}, {"l2": 5.0}, {"l2": 5.0, "splines": ["a"], "interactions": [("b", "g")]}]
)
def test_order_units_and_reference_levels(task, choices):
    frame = table(task, 200)
    other = frame.sample(frac=1, random_state=0).iloc[:, ::-1]
    other = other.assign(a=other.a * 1e6 + 3e7, b=other.b * 1e-5 - 2)
    reference = {"g": "r"} | ({"y": "C"} if task == "multiclass" else {})
    one, two = analyze(frame, "y", **choices), analyze(other, "y", reference=reference, **choices)
    assert_allclose(predictions(two, other), predictions(one, frame), atol=1e-7)
    assert dict(two.held_out) == pytest.approx(dict(one.held_out), abs=1e-4)


@pytest.mark.parametrize("choices", [{}, {"weights": "n"}, {"groups": "who"}])
def test_row_order_among_identical_rows(choices):
    random = np.random.default_rng(0)
    frame = table().assign(
        a=lambda x: x.a > 0, n=random.integers(1, 4, 300), who=np.arange(300) // 3
    )
    other = frame.sample(frac=1, random_state=0).assign(who=lambda x: x.who * 37 % 100)
    one, two = (analyze(own, "y", ["a", "g"], **choices) for own in (frame, other))
    for measure in ("auc", "log_loss"):
        expected = one.validation.model.estimate(measure)
        assert two.validation.model.estimate(measure) == pytest.approx(expected, abs=1e-6)


@tasks
@pytest.mark.parametrize("choices", [{}, {"splines": ["a"]}, {"l2": 3.0}])
def test_row_counts_equal_the_expanded_table(task, choices):
    frame = table(task, 120).assign(n=np.random.default_rng(0).integers(0, 5, 120))
    expanded = frame.loc[frame.index.repeat(frame.n)].drop(columns="n")
    ours, long = analyze(frame, "y", weights="n", **choices), analyze(expanded, "y", **choices)
    assert ours.rows_used == (frame.n > 0).sum()
    assert_allclose(*(x.coefficients.select_dtypes(float) for x in (ours, long)), rtol=1e-5)
    for part in ("statistics", "in_sample", "held_out", "baseline", "gvif"):
        assert dict(getattr(ours, part)) == pytest.approx(dict(getattr(long, part)), rel=1e-4)
    assert_allclose(*(list(x.column_tests.values()) for x in (ours, long)), rtol=1e-5)
    assert_allclose(*(x.effects.of("a")[0].low for x in (ours, long)), rtol=1e-6)
    assert_allclose(*(x.influence.cooks_distance.max() for x in (ours, long)), rtol=1e-6)


@pytest.mark.parametrize("solver", ["batch", "per_row"])
@tasks
def test_the_solver(task, solver):
    best, got = (analyze(table(task), "y", solver=x).coefficients for x in ("newton", solver))
    assert_allclose((got.estimate - best.estimate) / best.std_error, 0, atol=0.1)


def test_twenty_analyses_at_once():
    def answer(seed):
        analysis = analyze(table("binary", 60_000 if seed < 2 else 2000, seed), "y")
        figures = analysis.coefficients[["estimate", "std_error"]].to_numpy()
        return [*figures.ravel(), analysis.held_out["auc"], len(analysis.findings)]

    with ThreadPoolExecutor(20) as pool:
        assert_allclose(list(pool.map(answer, range(20))), list(map(answer, range(20))), rtol=1e-12)
