"""Thresholds and their worth.

R's values are from R 4.2, for glm(type ~ .) on MASS's Pima.tr, tested on Pima.te: pROC 1.18's
coords(roc, "best"), ks.test and prop.test(correct = FALSE); and from survey 4.1's svymean.
"""

from dataclasses import replace

import numpy as np
import pytest
from judged import older_women, prose
from numpy.testing import assert_allclose
from public import public
from scipy import stats
from synthetic import sound, table

from logreg import analyze
from logreg.analysis.decisions import Deciles, DecisionCurve, curves, operating_point, youden
from logreg.analysis.scores import Scores
from logreg.metrics import Ranking
from logreg.report.topics import performance


@pytest.fixture(scope="module")
def pima():
    return analyze(public("MASS", "Pima.tr"), "type").model.validate(public("MASS", "Pima.te"))


def test_youdens_threshold_and_ks_equal_r(pima):
    assert_allclose(youden(pima.scores), [0.2256869092, 0.5849755215])


def test_rates_have_wilsons_intervals_as_in_r(pima):
    expected = [
        [0.7981651376, 0.7132666603, 0.8627627590],
        [0.7578475336, 0.6975631570, 0.8093988446],
        [0.6170212766, 0.5346907845, 0.6931445347],
        [0.8848167539, 0.8317663752, 0.9226931781],
    ]
    assert_allclose(operating_point(pima.scores, 0.3)[:4], expected)


def test_a_surveys_interval_has_the_designs_standard_error():
    """Each end of Wilson's interval lies t standard errors off, with the variance taken there."""
    share, *ends = operating_point(older_women().scores, 0.1).sensitivity
    errors = 0.05928969111 * np.sqrt([x * (1 - x) / (share * (1 - share)) for x in ends])
    assert share == pytest.approx(0.54978354978)
    assert_allclose((np.array(ends) - share) / errors, stats.t.ppf([0.025, 0.975], 24))


def test_repeated_folds_do_not_narrow_an_interval():
    frame = table(rows=150)
    found = operating_point(analyze(frame, "y").validation.model, 0.5).sensitivity
    errors = np.sqrt([x * (1 - x) / frame.y.sum() for x in found[1:]])
    assert_allclose(np.abs(np.array(found[1:]) - found.value) / errors, stats.norm.ppf(0.975))

    scores = analyze(sound("grouped", 240, 0), "y").validation.model
    entries, widths = scores.entries, []
    for part in entries.repeats:
        one = replace(
            entries, rows=entries.rows[part], target=entries.target[part], repeats=[slice(None)]
        )
        widths.append(np.ptp(operating_point(Scores(one, scores.values[:, part]), 0.5).sensitivity))
    together = np.ptp(operating_point(scores, 0.5).sensitivity)
    assert len(widths) == 10 and together == pytest.approx(np.mean(widths), rel=0.02)


def test_copies_of_a_subjects_row_add_no_certainty():
    model, rows = (
        analyze(sound("grouped", 400, 0), "y").model,
        table(seed=1).assign(patient=range(300)),
    )
    once, often = (model.validate(x).scores for x in (rows, rows.loc[rows.index.repeat(5)]))
    for threshold in (0.0, 0.5):
        assert_allclose(
            operating_point(often, threshold), operating_point(once, threshold), atol=2e-3
        )


def test_net_benefit_follows_its_definition(pima):
    y, chances = pima.scores.entries.target, pima.scores.values[1]
    curve = DecisionCurve.of(pima.scores.ranking(1))
    odds, flagged = curve.thresholds / (1 - curve.thresholds), chances >= curve.thresholds[:, None]
    expected = (flagged & (y == 1)).mean(axis=1) - (flagged & (y == 0)).mean(axis=1) * odds
    assert_allclose([curve.model, curve.everyone], [expected, y.mean() - (1 - y.mean()) * odds])
    inside = (curve.useful[0] <= curve.thresholds) & (curve.thresholds <= curve.useful[1])
    assert inside.sum() > 50 and (expected > np.maximum(curve.everyone, 0))[inside].all()
    assert f"net benefit is {100 * expected[49]:.3g} hits" in prose(performance.net_benefit(pima))


def test_a_model_that_knows_nothing_is_useful_at_no_threshold():
    ranking = Ranking.of(np.arange(100) % 4 == 0, np.full(100, 0.25), None)
    assert DecisionCurve.of(ranking).useful is None
    assert_allclose(Deciles.of(ranking).lift, 1)


def test_deciles_are_tenths_of_the_sorted_rows():
    scores = analyze(table(), "y").model.validate(table(rows=5000, seed=1)).scores
    order = np.argsort(-scores.values[1]).reshape(10, -1)
    y, chances = scores.entries.target[order], scores.values[1, order]
    found, caught = Deciles.of(scores.ranking(1)), y.sum(axis=1).cumsum() / y.sum()
    assert_allclose(
        [found.lowest, found.events, found.predicted, found.lift, found.caught],
        [chances[:, -1], y.sum(axis=1), chances.mean(axis=1), y.mean(axis=1) / y.mean(), caught],
    )
    assert_allclose(found.ks, caught - (1 - y).sum(axis=1).cumsum() / (1 - y).sum(), atol=1e-12)
    assert curves(scores, 1).lift(0.1) == pytest.approx(found.lift[0])
