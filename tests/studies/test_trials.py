import numpy as np
import pandas as pd
import pytest
from designs import R, figures, frame
from numpy.testing import assert_allclose
from scipy.special import expit

from logreg import DataError, analyze
from logreg.analysis.checks.study import dispersion


def one_row_each(table, events, trials):
    rows = table.loc[table.index.repeat(table[trials])]
    is_event = rows.groupby(level=0).cumcount() < rows[events]
    return rows.drop(columns=trials).assign(**{events: np.where(is_event, "yes", "no")})


def test_it_equals_glm_and_the_table_of_single_trials():
    table, expected = frame("menarche"), R["menarche"]
    analysis = analyze(table, "Menarche", trials="Total")
    assert_allclose(figures(analysis.coefficients), np.array(expected["table"])[:, :2], rtol=1e-6)
    assert dispersion(analysis.fitted)[:2] == pytest.approx((expected["pearson"], 23))
    assert (analysis.rows_used, analysis.cases.count) == (25, table.Total.sum())
    single = analyze(one_row_each(table, "Menarche", "Total"), "Menarche")
    assert analysis.statistics == pytest.approx(single.statistics)
    assert dict(analysis.held_out) == pytest.approx(dict(single.held_out))


@pytest.mark.parametrize("spread", [0, 0.8])
def test_overdispersion_is_found_and_its_remedy_clusters_each_rows_trials(spread):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"x": random.normal(size=80), "n": random.integers(0, 40, 80)})
    table["k"] = random.binomial(table.n, expit(table.x + spread * random.normal(size=80)))
    analysis = analyze(table, "k", trials="n")
    found = [x for x in analysis.findings if x.kind == "overdispersed"]
    assert len(found) == bool(spread)
    for finding in found:
        robust = analyze(table, analysis.settings.but(**finding.remedies[0].changes))
        single = one_row_each(table.assign(batch=table.index), "k", "n")
        clustered = analyze(single, "k", ["x"], groups="batch")
        assert_allclose(figures(robust.coefficients), figures(clustered.coefficients), rtol=1e-6)


def test_separation_gets_firths_half_in_each_cell():
    table = pd.DataFrame({"arm": ["a", "b"], "k": [9, 0], "n": [30, 20]})
    analysis = analyze(table, "k", ["arm"], trials="n")
    assert analysis.odds_ratios["odds_ratio"].item() == pytest.approx(0.5 / 20.5 / (9.5 / 21.5))


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("Menarche", 500, "“Menarche” in row 4 is more than “Total”"),
        ("Menarche", 0.4, "“Menarche” in row 4 is a fraction"),
        ("Total", -3, "“Total” in row 4 is negative"),
    ],
)
def test_refusals(column, value, cause):
    table = frame("menarche").astype(float)
    table.loc[3, column] = value
    with pytest.raises(DataError, match=cause):
        analyze(table, "Menarche", trials="Total")


def findings(analysis):
    return {finding.kind: finding for finding in analysis.findings}


def test_the_other_trials_and_the_rate_are_no_predictors():
    table = frame("menarche").assign(
        not_yet=lambda x: x.Total - x.Menarche, rate=lambda x: (100 * x.Menarche / x.Total).round()
    )
    analysis = analyze(table, "Menarche", trials="Total")
    assert list(analysis.predictors) == ["Age"]
    assert findings(analysis)["restates_events"].columns == ("not_yet", "rate")
    chosen = analyze(table, "Menarche", ["Age", "not_yet"], trials="Total")
    found = findings(chosen)["restates_events"]
    assert found.severity == "problem" and found.remedies[0].changes["predictors"] == ("Age",)


ARMS = pd.DataFrame({"arm": ["drug", "placebo"], "ill": [10, 30], "n": [100, 100]})


def test_one_row_for_each_arm_gives_the_cross_product_ratio_and_can_be_saved():
    analysis = analyze(ARMS, "ill", trials="n")
    assert analysis.odds_ratios.odds_ratio[0] == pytest.approx(30 * 90 / (70 * 10))
    assert "placebo" in analysis.model.to_json()
    with pytest.raises(DataError, match="no predictor"):
        analyze(ARMS.rename(columns={"arm": "patient"}), "ill", trials="n")


def test_overdispersion_needs_rows_to_measure_it_by():
    exact = analyze(ARMS, "ill", trials="n", overdispersed=True)
    assert findings(exact)["overdispersed"].severity == "problem"
    few = analyze(frame("menarche"), "Menarche", trials="Total", overdispersed=True)
    assert findings(few)["overdispersed"].severity == "warning"


def test_separation_counts_trials():
    analysis = analyze(ARMS.assign(ill=[0, 30]), "ill", trials="n")
    assert "In the 100 trials where" in findings(analysis)["separation"].message
