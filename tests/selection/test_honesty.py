"""Every choice is made again in each fold, whichever way the model chooses."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from synthetic import table

import logreg
from logreg.analysis.selection import fit_model
from logreg.analysis.selection.associations import associations

WAYS = [{"goal": "predict"}, {"l1": "cv"}, {"backward": True}]


def noise(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    return frame.assign(y=random.integers(2, size=rows))


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_noise_is_no_better_than_guessing(way):
    analysis = logreg.analyze(noise(200, 25), "y", **way)
    assert (analysis.findings[0].kind, analysis.findings[0].severity) == ("no_signal", "problem")


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_a_folds_outcomes_reach_neither_its_predictions_nor_its_linear_baseline(way):
    rows = table("numeric", 200).assign(e=noise(200, 1).x0, f=noise(200, 1, 1).x0)
    fitted = logreg.analyze(rows, "y", **way).fitted
    split, target = fitted.procedure.splitter.split(None)[0], fitted.offered.target.copy()
    target[split.rows] = 30 * (rows.e * rows.f + rows.e)[split.rows]
    spoiled = fit_model(replace(fitted.offered, target=target), fitted.settings)
    spoiled = replace(spoiled, procedure=fitted.procedure)  # For the same inner folds.
    assert not np.allclose(spoiled.predictions, fitted.predictions, atol=0.1)
    np.testing.assert_allclose(spoiled.held_out(split), fitted.held_out(split), atol=1e-9)
    np.testing.assert_array_equal(*(x.training(split).matrix.dense() for x in (spoiled, fitted)))


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_the_linear_baseline_is_as_good_where_the_truth_is_nearly_linear(way):
    analysis = logreg.analyze(table(rows=400), "y", **way)
    assert abs(analysis.comparison.difference(0.0, "auc").value) < 0.015


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"goal": "predict", "l2": 1}, "prediction together with an L2 penalty"),
        ({"l1": 1, "backward": True}, "L1 penalty together with backward"),
        ({"l1": 1, "missing": "impute"}, "imputation together with an L1"),
        ({"backward": True, "survey": {"strata": "g"}}, "survey design together with backward"),
    ],
)
def test_what_cannot_be_combined_is_refused_by_name(choices, words):
    with pytest.raises(logreg.DataError, match=words):
        logreg.analyze(table(), "y", **choices)


def test_a_columns_own_link_is_its_adjusted_correlation_ratio():
    rows = table("numeric", 500).assign(u=lambda x: (x.y - x.y.median()).abs() * np.sign(x.c))
    rows["y"] = rows.y.abs()
    found = associations(logreg.Table.from_frame(rows), logreg.Settings("y", predictors=["a"]))
    within = (rows.y - rows.groupby("g").y.transform("mean")).pow(2).sum() / (len(rows) - 3)
    assert found["g"] == pytest.approx(max(1 - within / rows.y.var(), 0) ** 0.5)
    assert found["u"] > 0.7 > 0.15 > abs(rows.u.corr(rows.y))  # A U, which no line would show.


def test_on_tiny_tables_of_noise_it_predicts_about_as_guessing_does():
    """The truth is a half for every row, which gives the expected loss on fresh ones."""
    excess = []
    for seed in range(40):
        rows = noise(230, 5, seed)
        chances = logreg.analyze(rows[:30], "y", goal="predict").model.predict(rows[30:])
        loss, guess = (
            -np.log(p * (1 - p)).mean() for p in (chances.probability_1, rows.y[:30].mean())
        )
        excess.append(loss / guess - 1)
    assert np.mean(excess) < 0.01
    assert np.sort(excess)[-2] < 0.05
