import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from designs import SURVEY, R, figures, frame
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from synthetic import drawn, table

from logreg import DataError, analyze, load_model

EXPECTED, COLUMNS = R["schools"], ("estimate", "std_error", "p_value")


def kinds(analysis):
    return {finding.kind: finding for finding in analysis.findings}


def assert_as_in_r(analysis, name):
    expected = np.array(EXPECTED[name])[:, [0, 1, 3]]
    assert_allclose(figures(analysis.coefficients, *COLUMNS), expected, rtol=1e-5, atol=1e-12)


def test_two_classes_equal_svyglm_with_gaps_and_a_lone_cluster():
    analysis = analyze(frame("schools"), "met", ["ell", "meals"], survey=SURVEY)
    assert_as_in_r(analysis, "binary")
    assert load_model(analysis.model.to_json().encode()).estimates.inference.df == EXPECTED["df"]
    assert "single cluster" in kinds(analysis)["survey_design"].message
    assert "aic" not in analysis.statistics


def test_a_subgroup_keeps_the_whole_design():
    schools = frame("schools").assign(
        part=lambda x: np.where((x.ell < 30) | (x.region == 4), *"AB")
    )
    keep = {"part": {"levels": ["A"]}}
    assert_as_in_r(analyze(schools, "met", ["ell", "meals"], survey=SURVEY, keep=keep), "subgroup")


def test_a_number_equals_svyglm_and_its_wald_test():
    analysis = analyze(frame("schools"), "score", ["ell", "stype"], survey=SURVEY)
    assert_as_in_r(analysis, "numeric")
    assert analysis.column_test("stype").p_value == pytest.approx(EXPECTED["type_p"])
    mean, error = EXPECTED["mean_score"]
    assert analysis.cases.sampling.error_of_mean(analysis.cases.target - mean) == pytest.approx(
        error
    )


def test_an_order_equals_svyolr():
    schools = frame("schools").eval("ell = ell / 10 \n mobility = mobility / 10")
    analysis = analyze(schools, "band", ["ell", "mobility"], survey=SURVEY, order=[1, 2, 3])
    got = np.vstack([figures(analysis.coefficients), figures(analysis.cutpoints)])
    assert_allclose(got, EXPECTED["ordered"], rtol=1e-3)


def test_several_classes_have_the_sandwich_of_statsmodels_scores():
    rows = table("multiclass").assign(w=np.arange(300) % 3 + 1.0)
    analysis = analyze(rows, "y", list("ab"), survey={"weights": "w"}, reference={"y": "A"})
    copies = rows.loc[rows.index.repeat(rows.w)]
    fit = sm.MNLogit(copies.y, sm.add_constant(copies[list("ab")])).fit(disp=False, tol=1e-12)
    scores = (
        pd.DataFrame(fit.model.score_obs(fit.params.to_numpy().ravel("F")))
        .groupby(copies.index.to_numpy())
        .sum()
    )
    covariance = fit.cov_params().to_numpy() @ (300 * scores.cov()) @ fit.cov_params().to_numpy()
    expected = [fit.params.to_numpy().ravel("F"), np.diag(covariance) ** 0.5]
    assert_allclose(figures(analysis.coefficients).T, expected, rtol=1e-6)


def test_figures_are_weighted_counts_are_not_and_the_weights_scale_is_nothing():
    schools = frame("schools")
    analysis = analyze(schools, "met", ["ell", "stype"], survey=SURVEY)
    is_met, chances = schools.met == "Yes", analysis.model.predict(schools)["probability_Yes"]
    assert analysis.in_sample["auc"] == pytest.approx(
        roc_auc_score(is_met, chances, sample_weight=schools.pw)
    )
    assert analysis.cases.class_shares[1] == pytest.approx(np.average(is_met, weights=schools.pw))
    assert analysis.cases.class_counts[1] == is_met.sum()
    assert analysis.observed("stype").rows.tolist() == schools.groupby("stype").size().tolist()
    high, usual = (analysis.model.predict(schools.assign(stype=x))["probability_Yes"] for x in "HE")
    change = np.average(high - usual, weights=schools.pw)
    assert analysis.effects.of("stype")[0].estimate[1] == pytest.approx(change)
    for fold in analysis.validation.repeats[0]:
        assert schools.district.isin(schools.district[fold.rows]).sum() == len(fold.rows)
    scaled = analyze(schools.assign(pw=schools.pw * 1e-7), analysis.settings)
    assert dict(scaled.held_out) == pytest.approx(dict(analysis.held_out))


def test_intervals_cover_when_the_outcome_decides_who_is_sampled():
    covered = []
    for seed in range(150):
        random = np.random.default_rng(seed)
        x = random.normal(size=2000)
        y = drawn(random, x - 1)
        chance = expit(-2 + 1.2 * y * x)
        rows = pd.DataFrame({"x": x, "y": y, "w": 1 / chance})[random.random(2000) < chance]
        slope = analyze(rows, "y", survey={"weights": "w"}).coefficients.iloc[1]
        covered.append(slope.ci_low < 1 < slope.ci_high)
    assert 0.89 < np.mean(covered) < 0.99


def test_strata_can_be_a_predictor_and_empty_ones_give_no_degrees_of_freedom():
    schools = frame("schools")
    design = {"weights": "pw", "strata": "stype"}
    assert analyze(schools, "met", ["stype"], survey=design).inference.df == len(schools) - 3
    keep = {"stype": {"levels": ["E"]}}
    analysis = analyze(schools, "met", ["ell"], survey=design, keep=keep)
    assert analysis.inference.df == (schools.stype == "E").sum() - 1


def test_separation_gets_a_remedy():
    rows = table().assign(w=np.arange(300) % 4 + 0.5)
    rows["g"] = rows.g.mask((rows.index < 40) & (rows.y == 0), "s")
    analysis = analyze(rows, "y", survey={"weights": "w"})
    assert (analysis.method, kinds(analysis)["separation"].columns) == ("firth", ("g",))
    assert analysis.odds_ratios.set_index("level").ci_high["s"] < 1


def test_a_column_named_like_a_weight_is_never_quietly_a_predictor():
    rows = table().assign(survey_weight=np.arange(300) % 4 + 0.5)
    analysis = analyze(rows, "y")
    assert "survey_weight" not in analysis.predictors
    weight, predict = (
        analyze(rows, analysis.settings.but(**remedy.changes))
        for remedy in kinds(analysis)["survey_weights"].remedies
    )
    assert weight.cases.study.survey_weights == "survey_weight" == predict.predictors[-1]


@pytest.mark.parametrize(
    ("change", "choices", "cause"),
    [
        ({"pw": lambda x: x.pw.mask(x.index == 6, -1.5)}, {}, "“pw” in row 7"),
        ({"pw": "heavy"}, {}, "“pw” holds no numbers"),
        ({"region": lambda x: x.district}, {}, "nothing to measure"),
        ({"n": 1}, {"weights": "n"}, "survey design together with row counts"),
        ({}, {"survey": {"weight": "pw"}}, "no “weight”"),
        ({}, {"survey": {"weights": "ell"}}, "“ell” has two roles"),
    ],
)
def test_refusals(change, choices, cause):
    with pytest.raises(DataError, match=cause):
        analyze(frame("schools").assign(**change), "met", ["ell"], **{"survey": SURVEY} | choices)


def test_a_weight_that_outweighs_the_rest_is_named():
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"y": random.integers(2, size=301), "x": random.normal(size=301), "w": 1.0})
    assert "unequal_weights" not in kinds(analyze(rows, "y", survey={"weights": "w"}))
    rows.loc[4, "w"] = 300  # Kish's size is 600² / (300 + 300²).
    found = kinds(analyze(rows, "y", survey={"weights": "w"}))["unequal_weights"]
    assert "about 4, and one has 50%" in found.message and found.private
    with pytest.raises(DataError, match="No weight in “w” is above 0"):
        analyze(rows.assign(w=0), "y", survey={"weights": "w"})


def test_a_level_that_one_cluster_alone_has_is_named():
    random, unit = np.random.default_rng(0), np.arange(400) // 10
    rows = pd.DataFrame({"y": random.integers(2, size=400), "unit": unit})
    for units, is_named in ((1, True), (8, False)):
        rows["island"] = np.where(unit < units, "yes", "no")
        found = kinds(analyze(rows, "y", survey={"clusters": "unit"}))
        assert ("lone_cluster" in found) == is_named
