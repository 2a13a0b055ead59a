import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from reference_values import R, as_in_r
from scipy.stats import chi2


def having(key):
    return pytest.mark.parametrize("name", [name for name in R if key in R[name]])


@having("coefficients")
def test_coefficients(name):
    analysis = as_in_r(name)
    assert (analysis.method, analysis.rows_used) == (R[name]["method"], R[name]["rows_used"])
    got = {
        tuple(None if pd.isna(x) else x for x in row[:3]): row[3:5]
        for row in analysis.coefficients.itertuples(index=False)
    }
    assert len(got) == len(R[name]["coefficients"])
    for *key, estimate, error in R[name]["coefficients"]:
        assert_allclose(got[tuple(key)], (estimate, error), atol=1e-4 * error)


@having("first_probabilities")
def test_probabilities(name):
    analysis = as_in_r(name)
    scored = analysis.model.predict(analysis.table.frame.dropna().head())
    for label, expected in R[name]["first_probabilities"].items():
        assert_allclose(scored[f"probability_{label}"], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "key"),
    [
        (x, key)
        for key in ("log_likelihood", "aic", "bic", "null_deviance", "r2")
        for x in R
        if key in R[x]
    ],
)
def test_model_statistics(name, key):
    assert as_in_r(name).statistics[key] == pytest.approx(R[name][key], rel=1e-8)


@having("lr_chi2_by_column")
def test_likelihood_ratio_tests(name):
    analysis, expected = as_in_r(name), R[name]
    got = {column: test.statistic for (column,), test in analysis.column_tests.items()}
    assert got == pytest.approx(expected["lr_chi2_by_column"], abs=1e-6)
    drop, df = (
        expected["null_deviance"] + 2 * expected["log_likelihood"],
        len(expected["coefficients"]) - 1,
    )
    assert_allclose(analysis.model_test, (drop, df, chi2.sf(drop, df)), rtol=1e-6)


@having("gvif")
def test_diagnostics(name):
    analysis, expected = as_in_r(name), R[name]
    assert analysis.gvif == pytest.approx(expected["gvif"], rel=1e-4)
    assert_allclose(analysis.influence.cooks_distance.max(), expected["max_cooks_distance"], 1e-4)
    assert_allclose(analysis.influence.leverage.max(), expected["max_leverage"], 1e-4)
    frame = analysis.table.frame.iloc[analysis.cases.rows]
    for column, slope in expected["average_slope"].items():
        nudge = 1e-4 * frame[column].std()
        up, down = (
            analysis.model.predict(frame.assign(**{column: frame[column] + x})).iloc[:, 2].mean()
            for x in (nudge, -nudge)
        )
        assert_allclose((up - down) / (2 * nudge), slope, 1e-5)


def test_profile_interval_of_a_separated_term():
    """Heinze and Schemper's interval; the other terms keep Wald's."""
    table = as_in_r("endometrial").coefficients.set_index("column")
    assert_allclose(table.loc["NV", ["ci_low", "ci_high"]].astype(float), [0.610, 7.855], atol=1e-3)
    assert table.interval.tolist() == ["wald", "profile", "wald", "wald"]
    tested = as_in_r("endometrial").column_tests["NV",]
    assert table.p_value["NV"] == pytest.approx(tested.p_value, rel=1e-4)
    assert np.array_equal(table.p_value < 0.05, table.ci_low * table.ci_high > 0)
