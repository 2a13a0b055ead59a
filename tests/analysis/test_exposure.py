"""One exposure's figures: against R (tests/data/exposure.R), and on awkward tables."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import logreg
from logreg.analysis.exposure.covariates import is_age, is_sex
from logreg.analysis.exposure.subgroups import multiplicity

DATA = Path(__file__).parents[1] / "data"
R = json.loads((DATA / "exposure_values.json").read_text())
RATIO = ["odds_ratio", "ci_low", "ci_high"]


def fit(name, outcome, predictors=None, **choices):
    return logreg.analyze(pd.read_csv(DATA / f"{name}.csv"), outcome, predictors, **choices)


def same(found, expected):
    np.testing.assert_allclose(np.asarray(found, float), expected, rtol=2e-5)


def risks(exposure):
    return exposure.risks.loc[0, "reference_risk":"ratio_high"]


def check_within(table, expected):
    same(table[RATIO], expected["ratios"])
    same(table["p_interaction"], expected["p"])


@cache
def titanic():
    return fit("titanic", "survived", exposure="age")


def cohort(rows=400, seed=0, **more):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "dose": random.normal(size=rows),
            "treated": random.choice(["no", "yes"], rows),
            "sex": random.choice(["f", "m"], rows),
            **more,
        }
    )
    risk = expit(table["dose"] + (table["treated"] == "yes") - 0.5)
    return table.assign(y=(random.random(rows) < risk).astype(int))


def test_a_two_valued_exposure_equals_r():
    names = ["smoke", "age", "lwt", "race", "ht", "ui"]
    analysis, r = fit("birth_weight", "low", names, categorical=["race"]), R["births"]
    exposure = analysis.exposure("smoke")
    same(exposure.models[RATIO], r["models"])
    assert list(exposure.models["adjusted_for"]) == [(), ("age",), tuple(names[1:])]
    same(risks(exposure), r["risks"])
    table = analysis.subgroups("smoke", by=["race", "age", "ftv"])
    assert list(table)[:8] == ["column", "level", "rows", "events", *RATIO, "p_interaction"]
    for name, rows in table.groupby("column"):
        check_within(rows, r[name])
    assert list(table["level"]) == ["1", "2", "3", "under 23", "23 or more", "0", "1 or more"]
    observed = pd.read_csv(DATA / "birth_weight.csv").groupby("race")["low"].agg(["size", "sum"])
    assert table[["rows", "events"]][:3].to_numpy().tolist() == observed.to_numpy().tolist()


def test_a_numeric_exposure_equals_r():
    exposure, r = titanic().exposure(), R["titanic"]
    same(exposure.models[RATIO], r["models"])
    same(risks(exposure), r["risks"])
    quartiles = exposure.quartiles
    same(quartiles[RATIO].dropna(), r["quartiles"])
    same(quartiles["p_trend"][::4], r["trend"])
    same(quartiles[["rows", "events"]][:4].T, [r["rows"], r["events"]])
    spline, curve = exposure.spline, exposure.dose_response()
    same([spline.overall.p_value, spline.nonlinear.p_value], [r["overall"], r["nonlinear"]])
    at = [np.abs(curve.x - age).argmin() for age in r["ages"]]
    same(curve.ratios[:, at].T, r["curve"])
    assert curve.reference == 28


def test_subgroups_of_an_exposure_with_three_levels_equal_r():
    table = titanic().subgroups("passengerClass", by="sex")
    check_within(table, R["titanic"]["class_by_sex"])
    assert list(table["exposure_level"]) == ["1st", "2nd"] * 2


def test_a_survey_equals_r():
    survey = {"weights": "pw", "strata": "region", "clusters": "district"}
    analysis = fit("schools", "met", ["ell", "mobility"], survey=survey, steps={"ell": 10})
    same(analysis.exposure("ell").models[RATIO], R["schools"]["models"])
    same(risks(analysis.exposure("ell")), R["schools"]["risks"])
    check_within(analysis.subgroups("ell", ["meals"]), R["schools"]["meals"])


def test_matched_sets_and_an_ordered_outcome_equal_r_and_have_no_risks():
    matched = fit("infertility", "case", matched="stratum", exposure="spontaneous")
    check_within(matched.subgroups(by="education"), R["infertility"])
    ordered = fit("wine", "rating", order=list("12345"), exposure="temp")
    check_within(ordered.subgroups(by="contact"), R["wine"])
    for analysis, reason in ((matched, "cohort"), (ordered, "ordered")):
        with pytest.raises(logreg.DataError, match=reason):
            risks(analysis.exposure())


@pytest.mark.parametrize(
    "choices",
    [
        {"l2": 50.0},
        {"backward": True},
        {"l1": 20.0},
        {"interactions": [("age", "sex")]},
        {"solver": "batch"},
    ],
)
def test_a_penalty_a_selection_or_an_interaction_changes_no_model(choices):
    exposure = fit("titanic", "survived", exposure="age", **choices).exposure()
    np.testing.assert_allclose(exposure.models[RATIO], R["titanic"]["models"], rtol=1e-3)


def test_an_exposure_that_selection_dropped_is_still_estimated():
    table = cohort()
    selected = logreg.analyze(table, "y", backward=True, exposure="sex")
    assert "sex" not in selected.predictors
    plain = logreg.analyze(table, "y").odds_ratios.query("column == 'sex'")
    same(selected.exposure().models[RATIO][-1:], plain[RATIO])


def test_under_separation_the_risks_agree_with_the_odds_ratio_and_the_other_effects():
    analysis = fit("endometrial", "HG", exposure="NV")
    found, effect = risks(analysis.exposure()), analysis.effects.of("NV")[0]
    assert (
        not analysis.exposure().risks["is_delta"][0] and titanic().exposure().risks["is_delta"][0]
    )
    assert list(analysis.exposure().models["note"]) == ["separated"] * 2
    assert analysis.exposure().models["ci_low"].min() > 1 and found["ratio_low"] > 1
    same(
        found["risk_difference":"difference_high"],
        [effect.estimate[1], effect.low[1], effect.high[1]],
    )


def test_a_predictor_that_repeats_the_exposure_is_in_none_of_its_models():
    frame = pd.read_csv(DATA / "titanic.csv").assign(months=lambda x: 12 * x["age"])
    analysis = logreg.analyze(frame, "survived", ["sex", "age", "passengerClass", "months"])
    exposure = analysis.exposure("age")
    assert exposure.others == ("sex", "passengerClass")
    same(exposure.quartiles[RATIO].dropna(), R["titanic"]["quartiles"])
    assert risks(analysis.exposure("months")).isna().all()


def test_a_straight_line_that_separates_the_classes_is_not_said_to_bend():
    table = cohort(100)
    exposure = logreg.analyze(table.assign(y=1 * (table["dose"] > 0)), "y", ["dose"]).exposure(
        "dose"
    )
    assert exposure.spline.nonlinear is None


def test_risks_are_the_means_over_every_row_of_a_large_table():
    table = cohort(12_000)
    analysis = logreg.analyze(table, "y")
    scored = (analysis.model.predict(table.assign(treated=x)) for x in ("no", "yes"))
    expected = [rows["probability_1"].mean() for rows in scored]
    found = risks(analysis.exposure("treated"))[:2].to_numpy(float)
    np.testing.assert_allclose(found, expected, rtol=1e-9)


def test_each_class_has_its_own_curve():
    analysis = fit("women_labour", "partic", splines=["hincome"], exposure="hincome")
    for at, (_, rows) in enumerate(
        analysis.odds_ratios.query("column == 'hincome'").groupby("class")
    ):
        curve = analysis.exposure().dose_response(at)
        drawn = np.interp(rows["level"].astype(float), curve.x, curve.ratios[0])
        np.testing.assert_allclose(drawn, rows["odds_ratio"], rtol=0.03)


def test_row_counts_equal_the_expanded_table():
    table = cohort(120, n=np.arange(120) % 3 + 1)
    counted = logreg.analyze(table, "y", weights="n").exposure("dose")
    rows = table.loc[table.index.repeat(table["n"])].drop(columns="n")
    expanded = logreg.analyze(rows, "y").exposure("dose")
    for part in (lambda x: x.quartiles, lambda x: x.risks, lambda x: x.subgroups()):
        pd.testing.assert_frame_equal(part(counted), part(expanded), rtol=1e-5)


def test_imputed_quartiles_and_halves_follow_each_completed_set():
    """Rubin's estimate is the mean of those of the sets, each analysed as a complete table."""
    table = cohort(200)
    table.loc[::5, "dose"] = np.nan
    analysis = logreg.analyze(table, "y", missing="impute")
    cuts = analysis.exposure("dose").groups.cuts
    quartiles, halves = [], []
    for cases in analysis.fitted.sets():
        dose = cases.values["dose"]
        each = table.assign(dose=dose, half=np.where(dose < cuts[1], "a", "b"))
        lowest = {"dose": analysis.exposure("dose").groups.names[0]}
        banded = logreg.analyze(each, "y", ["dose"], bands={"dose": cuts}, reference=lowest)
        quartiles.append(banded.odds_ratios["odds_ratio"])
        crossed = logreg.analyze(each, "y", interactions=[("treated", "half")])
        halves.append(crossed.contrasts("treated")["shown"])
    same(analysis.exposure("dose").quartiles["odds_ratio"][1:4], np.exp(np.log(quartiles).mean(0)))
    same(analysis.subgroups("treated", "dose")["odds_ratio"], np.exp(np.log(halves).mean(0)))


@pytest.mark.parametrize(
    ("values", "groups"),
    [
        (np.arange(400) + 0.123456789, [100] * 4),
        ([0] * 320 + list(range(1, 81)), [320, 26, 27, 27]),
        ([0] * 220 + list(range(1, 181)), [220, 60, 60, 60]),
        (np.repeat(range(6), [80, 144, 88, 48, 24, 16]), [80, 144, 88, 88]),
        ([*range(80), *[99] * 320], [80, 320]),
        ([1] * 300 + [2] * 60 + [5] * 40, [300, 60, 40]),
        ([0] * 2 + [1] * 118 + [*range(2, 282)], [120, 93, 93, 94]),
        ([1] * 300 + [2] * 99 + [77], [300, 100]),
    ],
)
def test_ties_stay_together_and_no_group_is_tiny(values, groups):
    exposure = logreg.analyze(cohort(x=values), "y", ["x", "sex"]).exposure("x")
    table = exposure.quartiles.query("model == 1")
    assert list(table["rows"]) == groups
    assert table["p_trend"].notna().all() == (len(groups) > 2)
    assert exposure.groups.are_quartiles == (groups[0] in (80, 100, 120) and len(groups) == 4)


def test_inestimable_and_separated_subgroups_are_called_that():
    table = cohort(site=np.repeat(list("abcd"), 100))
    table.loc[table["site"] == "b", "y"] = 0
    table.loc[table["site"] == "c", "treated"] = "yes"
    table.loc[(table["site"] == "d") & (table["treated"] == "yes"), "y"] = 1
    found = logreg.analyze(table, "y", ["treated"]).subgroups("treated", ["site"])
    assert list(found["note"].fillna("")) == ["", "inestimable", "inestimable", "separated"]
    assert list(found["odds_ratio"].isna()) == [False, True, True, False]
    # Firth's fit of a saturated model adds a half to each cell.
    (a, b), (c, d) = pd.crosstab(table["treated"][:100], table["y"][:100]).to_numpy() + 0.5
    same(found["odds_ratio"][0], a * d / (b * c))


def test_the_only_subgroup_with_both_outcomes_has_its_own_estimate_and_no_test():
    table = cohort()
    table.loc[table["sex"] == "m", "y"] = 1
    found = logreg.analyze(table, "y", ["dose"], steps={"dose": 1}).subgroups("dose", "sex")
    women = logreg.analyze(table.query("sex == 'f'"), "y", ["dose"], steps={"dose": 1})
    same(found[RATIO][:1], women.odds_ratios[RATIO])
    assert found["p_interaction"].isna().all()


@pytest.mark.parametrize(
    ("exposure", "by", "cause"),
    [
        (None, "sex", "Name the exposure"),
        ("doze", "sex", "Did you mean “dose”"),
        ("sex", "treated", "not among the predictors"),
        ("dose", "sx", "no column “sx”"),
        ("dose", "y", "is the outcome"),
        ("dose", "dose", "the exposure"),
        ("dose", "patient id", "identifies individuals"),
        ("dose", "same", "does not divide"),
        ("dose", "ward", "25 subgroups"),
        ("dose", [], "Name the columns"),
    ],
)
def test_bad_input_names_its_cause(exposure, by, cause):
    ids, wards = [f"P{at}" for at in range(400)], [f"w{at % 25}" for at in range(400)]
    table = cohort(same=1, ward=wards, **{"patient id": ids})
    with pytest.raises(logreg.DataError, match=cause):
        logreg.analyze(table, "y", ["dose", "treated"]).subgroups(exposure, by)


def test_kept_results_follow_the_presentation():
    analysis = titanic()
    assert analysis.exposure().first == ("sex",)
    chosen = analysis.settings.but(adjust_first=["passengerClass"], steps={"age": 20})
    exposure = analysis.shown_with(chosen).exposure()
    assert exposure.models["adjusted_for"][1] == ("passengerClass",)
    same(exposure.models[RATIO][-1:], np.square(R["titanic"]["models"][-1:]))
    assert exposure.risks["risk"][0] < analysis.exposure().risks["risk"][0]


def test_age_and_sex_are_known_by_name():
    assert all(map(is_age, ["Age", "age_years", "AgeGroup", "Age at diagnosis", "年龄（岁）"]))
    assert all(map(is_sex, ["SEX", "is_male", "What is your gender?", "性别"]))
    others = ["car age", "wage", "age at first birth", "sex partners", "years", "group"]
    assert not any(is_age(name) or is_sex(name) for name in others)


def test_holm_keeps_what_r_does():
    """p.adjust(c(0.04, 0.01, 0.03, 0.016), "holm") is 0.06, 0.04, 0.06 and 0.048."""
    chance, kept = multiplicity({"a": 0.04, "b": 0.01, "c": 0.03, "d": 0.016}, 0.05)
    assert (round(chance, 4), kept) == (0.1855, ["b", "d"])
