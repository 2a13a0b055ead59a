"""Held-out rows are ranked only against those of their own fold."""

import numpy as np
import pandas as pd
import pytest
from judged import SURVEY, surveyed
from reference_values import DATA
from sklearn.metrics import auc, roc_auc_score
from synthetic import table

from logreg import Settings, analyze, compare_models
from logreg.analysis.shortlist import Shortlist


def in_folds(analysis):
    """Each fold's outcomes, chances and weights."""
    scores = analysis.validation.model
    splits = [split for repeat in analysis.validation.repeats for split in repeat]
    for fold, split in zip(scores.entries.folds, splits, strict=True):
        yield analysis.cases.target[split.rows], scores.values[1, fold], split.counts


def test_one_yes_or_no_predictor_scores_as_its_two_by_two_table():
    frame = pd.read_csv(DATA / "titanic.csv")
    analysis = analyze(frame, "survived", ["sex"])
    is_female, survived = frame["sex"] == "female", frame["survived"] == "yes"
    expected = (is_female == survived).groupby(survived).mean().mean()
    assert analysis.held_out["auc"] == pytest.approx(expected, abs=1e-4)
    curves = analysis.curves(1)
    assert auc(curves.false_alarm_rate, curves.recall) == pytest.approx(expected, abs=1e-3)
    assert curves.hit_rate(0.1) == pytest.approx(survived[is_female].mean(), abs=0.005)
    assert Shortlist.of(analysis.validation.model, 1).hit_rate == pytest.approx(
        survived[is_female].mean(), abs=0.005
    )


def test_a_comparison_scores_the_model_whose_folds_it_uses_as_that_model_does():
    frame, models = table(rows=300), {"g": Settings("y", ["g"]), "a": Settings("y", ["a"])}
    summary = compare_models(frame, models).summary.set_index("model")
    alone = analyze(frame, models["g"]).validation.model.estimate("auc")
    assert summary.loc["g", ["auc", "ci_low", "ci_high"]].tolist() == pytest.approx([*alone])


def test_a_surveys_auc_is_scikit_learns_in_each_fold():
    analysis = analyze(surveyed(table()), "y", survey=SURVEY)
    aucs, pairs = np.transpose(
        [
            (roc_auc_score(y, chances, sample_weight=w), w[y == 1].sum() * w[y == 0].sum())
            for y, chances, w in in_folds(analysis)
        ]
    )
    assert analysis.held_out["auc"] == pytest.approx(np.average(aucs, weights=pairs))


def test_the_interval_is_delongs_for_a_mean_of_five_folds():
    analysis, variances = analyze(table(rows=2000), "y"), []
    for y, chances, _ in in_folds(analysis):
        wins = chances[y == 1, None] > chances[y == 0]
        variances.append(sum(x.var(ddof=1) / len(x) for x in (wins.mean(0), wins.mean(1))))
    value, _, high = analysis.validation.model.estimate("auc")
    assert high - value == pytest.approx(1.96 * sum(variances) ** 0.5 / 5, rel=0.01)


def test_two_events_are_ranked_against_all_other_rows():
    frame = table(rows=60).assign(y=np.arange(60) < 2)
    scores = analyze(frame, "y", ["a"]).validation.model
    y, chances = scores.entries.target, scores.values[1]
    aucs = [roc_auc_score(y[repeat], chances[repeat]) for repeat in scores.entries.repeats]
    assert scores.value("auc") == pytest.approx(np.mean(aucs))
