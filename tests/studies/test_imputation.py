"""Multiple imputation: against R, against a known truth, and free of leaks."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from engines import in_sqlite
from scipy import stats
from scipy.special import expit
from synthetic import drawn, table

from logreg import (
    DataError,
    Settings,
    analyze,
    compare_models,
    excel_report,
    html_report,
    load_model,
    read_table,
)
from logreg.analysis.imputation import chain
from logreg.analysis.imputation.imputed import sets_needed
from logreg.analysis.inference.pooled import Pooled
from logreg.progress import watched
from logreg.report.topics import methods

DATA = Path(__file__).parents[1] / "data"

# mice 3.15, with m = 200 and its defaults: estimate, standard error, missing information.
MICE = {
    "npreg": (0.125784, 0.05263, 0.010),
    "glu": (0.037308, 0.00592, 0.011),
    "bp": (-0.007889, 0.01535, 0.073),
    "skin": (-0.004145, 0.02272, 0.404),
    "bmi": (0.088731, 0.03634, 0.218),
    "ped": (1.284081, 0.53479, 0.009),
    "age": (0.010861, 0.01602, 0.034),
}


@pytest.fixture(autouse=True)
def few_rounds(monkeypatch):
    """With one or two columns to impute, a chain settles at once."""
    monkeypatch.setattr(chain, "ROUNDS", 3)
    monkeypatch.setattr("logreg.analysis.validation.REPEATS", 1)


def with_gaps(frame, names="ag", share=0.2):
    random = np.random.default_rng(1)
    return frame.assign(**{x: frame[x].mask(random.random(len(frame)) < share) for x in names})


def test_rubins_rules_equal_those_of_r():
    thetas = np.array([[1.1, 0.8, 1.3, 0.95, 1.2], [-0.4, -0.1, -0.35, -0.6, -0.2]]).T
    within, both = np.array([[0.09, 0.02], [0.02, 0.05]]), np.eye(2)
    pooled = Pooled.of(thetas, within, 40)  # mice::pool.scalar, with n = 43 and k = 3.
    found, df = pooled.contrast(both), [14.3305609516, 9.5413357063]
    assert found.std_error**2 == pytest.approx([0.1374, 0.0944])
    assert pooled.df_of(both) == pytest.approx(df)
    assert pooled.missing_information(both) == pytest.approx([0.4205696988, 0.5548054274])
    assert found.ci_high == pytest.approx(stats.t.ppf(0.975, df, [1.07, -0.33], found.std_error))
    assert pooled.test(np.array([True, False])).p_value == pytest.approx(found.p_value[0])
    test = Pooled.of(thetas, within, 1e12).test(np.ones(2, bool))  # mitml's D1.
    assert test.statistic / 2 == pytest.approx(5.484459459)
    assert test.p_value == pytest.approx(stats.f.sf(5.484459459, 2, 18.92768595))


def test_a_public_table_agrees_with_mice():
    analysis = analyze(read_table(DATA / "pima.csv"), "type", missing="impute")
    estimates, errors, shares = np.transpose(list(MICE.values()))
    found = analysis.coefficients.set_index("column").loc[list(MICE)]
    # With a share of 0.4 and 20 sets, chance moves an estimate by 0.14 standard errors.
    assert np.abs((found.estimate - estimates) / errors).max() < 0.35
    assert found.std_error.to_numpy() == pytest.approx(errors, rel=0.12)
    pooled = analysis.imputation.pooled
    assert pooled.missing_information.to_numpy() == pytest.approx(shares, abs=0.15)


def risky(random, y, z):
    return random.random(len(y)) < expit(-1 + (y - y.mean()) / y.std() + z)


def test_intervals_cover_when_gaps_depend_on_the_outcome():
    pooled, complete, truth = [], [], np.array([0.7, -0.5, 0.8])
    for seed in range(40):
        random = np.random.default_rng(seed)
        z = random.normal(size=500)
        x, g = 0.5 * z + random.normal(size=500), drawn(random, z)
        y = drawn(random, truth @ [x, z, g])
        frame = pd.DataFrame({"x": x, "z": z, "g": np.array(["no", "yes"])[g], "y": y})
        gappy = "xg"[seed % 2]
        frame[gappy] = frame[gappy].mask(risky(random, y, z))
        for covered, missing in ((pooled, "impute"), (complete, "drop")):
            found = analyze(frame, "y", list("xzg"), missing=missing).coefficients[1:]
            covered.append((found.ci_low < truth) & (truth < found.ci_high))
    assert np.mean(pooled) > 0.89  # Three standard errors of a share of 120 trials.
    assert np.mean(complete, axis=0)[1] < 0.7


@pytest.mark.parametrize("shape", ["bend", "interaction", "levels"])
def test_a_bend_or_interaction_of_the_imputed_column_survives(shape, monkeypatch):
    monkeypatch.setattr(chain, "ROUNDS", 8)
    random = np.random.default_rng(0)
    x, z = random.normal(size=(2, 2000))
    x = (x > 0) * 2.0 if shape == "levels" else x
    eta = np.hypot(x, 1) * 2 if shape == "bend" else x * z
    frame = pd.DataFrame({"x": x, "z": z, "y": drawn(random, eta - eta.mean())})
    terms = {"splines": ["x"]} if shape == "bend" else {"interactions": [("x", "z")]}
    terms["categorical"] = ["x"] if shape == "levels" else []
    whole = analyze(frame, "y", reference={"x": "0"} if shape == "levels" else {}, **terms)
    gaps = frame.assign(x=frame.x.mask(risky(random, frame.y, z)))
    analysis = analyze(gaps, whole.settings, missing="impute")
    assert analysis.imputation.weighted == ["x"]
    found, wanted = (
        x.model.explain({"x": "2" if shape == "levels" else 1.5, "z": 1}) for x in (analysis, whole)
    )
    assert found.low[1] < wanted.estimate[1] < found.high[1]
    if shape != "bend":  # A regression on the outcome alone would lose a third of it.
        slopes = [x.coefficients.estimate.iloc[-1] for x in (analysis, whole)]
        assert slopes[0] == pytest.approx(slopes[1], rel=0.15)


def test_sets_grow_with_the_missing_information():
    assert [sets_needed(x) for x in (0.0, 0.3, 0.5, 0.99)] == [20, 20, 60, 100]
    stages = []
    with watched(stages.append):
        analysis = analyze(with_gaps(table("numeric"), "a", 0.8), "y", "a", missing="impute")
    n_sets = analysis.imputation.n_sets
    assert n_sets > 20 and f"Imputing set {n_sets} of {n_sets}" in stages
    assert "missing_information" in [finding.kind for finding in analysis.findings]


def test_sets_side_by_side_give_the_same_result_as_one_by_one(monkeypatch):
    rows = table()
    rows = rows.assign(a=rows.a.mask(rows.index % 7 == 0), g=rows.g.mask(rows.index % 9 == 0))
    monkeypatch.setattr(chain, "ROUNDS", 2)
    alone = analyze(rows, "y", missing="impute").coefficients
    monkeypatch.setattr(chain, "THREADED_CELLS", 0)
    monkeypatch.setattr("logreg.parallel.THREADS", 3)
    together = analyze(rows, "y", missing="impute").coefficients
    pd.testing.assert_frame_equal(together, alone, check_exact=True)


def test_one_click_keeps_the_rows_and_shows_the_complete_ones_beside_them():
    frame = with_gaps(table())
    dropped = analyze(frame, "y", reference={"g": "p"})
    (finding,) = (x for x in dropped.findings if x.kind == "missing_rows")
    analysis = analyze(frame, dropped.settings, **finding.remedies[0].changes)
    imputation = analysis.imputation
    assert analysis.rows_used == len(frame)
    assert imputation.counts == frame[["a", "g"]].isna().sum().to_dict()
    assert imputation.complete_rows == dropped.rows_used
    per_unit = imputation.complete.estimate / imputation.complete.step.fillna(1)
    assert per_unit.to_numpy() == pytest.approx(dropped.coefficients.estimate[1:])
    assert analyze(frame, analysis.settings).coefficients.equals(analysis.coefficients)

    # Nothing takes a set for real data.
    assert not {"aic", "bic", "deviance", "log_likelihood"} & set(analysis.statistics)
    assert np.isnan(analysis.log_likelihood)
    bins = analysis.observed("g")
    assert dict(zip(bins.x, bins.rows, strict=True)) == frame.g.value_counts().to_dict()
    sets = [
        analyze(frame.assign(**_columns(cases)), dropped.settings)
        for cases in analysis.fitted.sets()
    ]
    estimates, errors = (
        np.array([x.coefficients[name] for x in sets]) for name in ("estimate", "std_error")
    )
    total = np.mean(errors**2, axis=0) + (1 + 1 / len(sets)) * estimates.var(axis=0, ddof=1)
    assert analysis.coefficients.estimate.to_numpy() == pytest.approx(estimates.mean(axis=0))
    assert analysis.coefficients.std_error.to_numpy() == pytest.approx(total**0.5, rel=1e-4)
    effects = [x.effects.of("g")[0].estimate[1] for x in sets]
    assert analysis.effects.of("g")[0].estimate[1] == pytest.approx(np.mean(effects), abs=0.002)


def _columns(cases):
    return {"a": cases.values["a"], "g": np.array(cases.variables["g"].levels)[cases.values["g"]]}


def test_held_out_rows_neither_teach_nor_learn_from_their_outcome():
    frame, terms = with_gaps(table()), {"splines": ["a"], "interactions": [("b", "g")]}
    first = analyze(frame, "y", missing="impute", reference={"g": "p"}, **terms)
    split = first.validation.repeats[0][0]
    rows, probes = split.rows[::2], slice(1, None, 2)
    changed = frame.copy()
    changed.loc[split.rows, "y"] = 1 - frame.y
    changed.loc[rows, ["a", "b"]] += 3
    second = analyze(changed, first.settings)
    one, other = (x.fitted.held_out(split)[:, probes] for x in (first, second))
    assert frame.loc[split.rows[probes]].isna().any(axis=None)
    assert one == pytest.approx(other, abs=2e-3)  # Folds are fitted to 0.01 standard errors.


@pytest.mark.parametrize("task", ["binary", "multiclass", "ordered", "numeric"])
def test_a_saved_model_scores_a_gap_as_the_median_or_commonest_level(task):
    frame = with_gaps(table("multiclass" if task == "ordered" else task))
    order = list("ABC") if task == "ordered" else None
    analysis = analyze(frame, "y", missing="impute", order=order, interactions=[("g", "a")])
    saved = analysis.model.to_json()
    model = load_model(saved.encode())
    filled = frame.fillna({"a": frame.a.median(), "g": frame.g.mode()[0]})
    scored = model.predict(frame.drop(columns="y")).drop(columns="note")
    pd.testing.assert_frame_equal(scored, model.predict(filled).drop(columns="note"))
    numbers = scored.select_dtypes("number").to_numpy().T
    assert numbers == pytest.approx(analysis.fitted.predictions)
    assert {term["kind"] for term in json.loads(saved)["terms"]} == {"main", "interaction"}
    assert len(analysis.comparison.slopes("g")) == 2
    assert np.isfinite(analysis.unadjusted("a").p_value).all()


def test_a_column_of_the_subject_has_one_value_in_each():
    frame = table("numeric", 240).assign(patient=np.arange(240) // 4)
    frame["a"] = frame.groupby("patient").a.transform("first")
    truth = frame.a.copy()
    frame.loc[(frame.patient < 12) | (frame.index % 7 == 0), "a"] = np.nan
    analysis = analyze(frame, "y", groups="patient", missing="impute")
    for cases in analysis.fitted.sets():
        assert (np.ptp(cases.values["a"].reshape(-1, 4), axis=1) == 0).all()
        assert np.array_equal(cases.values["a"][48:], truth[48:])
    assert analysis.inference.df < 59
    assert "imputed once for each cluster" in methods.wording(analysis)
    with pytest.raises(DataError, match="“a” has one value for each subject"):
        analyze(frame, analysis.settings, splines=["a"])


def test_a_survey_has_design_based_variances_and_informs_the_imputation():
    random, frame = np.random.default_rng(0), table("numeric", 400)
    frame = frame.assign(psu=np.arange(400) // 10, region=np.arange(400) // 100)
    frame["weight"] = np.exp(frame.a / 2 + random.normal(0, 0.05, 400))
    survey = {"weights": "weight", "strata": "region", "clusters": "psu"}
    whole = analyze(frame, "y", list("abc"), survey=survey).coefficients
    analysis = analyze(with_gaps(frame, "a"), "y", list("abc"), survey=survey, missing="impute")
    # Here the weight all but tells the missing value, so next to nothing is lost.
    found = analysis.coefficients
    assert np.abs((found.estimate - whole.estimate) / whole.std_error).max() < 0.5
    assert found.std_error.to_numpy() == pytest.approx(whole.std_error, rel=0.15)
    assert 25 < analysis.inference.df < 36


@pytest.mark.parametrize(("task", "method"), [("binary", "firth"), ("multiclass", "penalized")])
def test_separation_gets_one_remedy_in_every_set(task, method):
    frame = table(task, 200)
    frame.loc[frame.g == "r", "y"] = frame.y.min()
    analysis = analyze(with_gaps(frame), "y", missing="impute")
    assert (analysis.method, analysis.separating) == (method, ["g"])
    assert analysis.coefficients.estimate.abs().max() < 8
    assert analysis.coefficients.p_value.notna().all() == (method == "firth")


def test_a_copy_of_a_column_with_gaps_is_left_out():
    frame = with_gaps(table(), "a")
    analysis = analyze(frame.assign(twice=2 * frame.a), "y", missing="impute")
    assert analysis.predictors == list("abcg")
    alone = analyze(frame, "y", missing="impute").coefficients
    assert analysis.coefficients.std_error.to_numpy() == pytest.approx(alone.std_error, rel=0.2)


def test_a_far_out_value_is_blamed_only_on_the_row_that_holds_it():
    frame = with_gaps(table(), "a", 0.4)
    far = frame.a.dropna().index[:3]
    frame.loc[far, "a"] = 1e4 + np.arange(3)
    findings = analyze(frame, "y", missing="impute").findings
    (finding,) = (x for x in findings if x.kind == "influential")
    assert finding.message.startswith("3 rows have values of “a” far beyond")


@pytest.mark.parametrize(
    ("choice", "name"),
    [
        ({"l2": 1.0}, "an L2 penalty"),
        ({"l1": "cv"}, "an L1 penalty"),
        ({"goal": "predict"}, "a model built for prediction"),
        ({"backward": True}, "backward selection"),
        ({"solver": "batch"}, "gradient descent"),
    ],
)
def test_refusals(choice, name):
    with pytest.raises(DataError, match=f"multiple imputation together with {name}"):
        analyze(with_gaps(table()), "y", missing="impute", **choice)


def test_too_few_values_are_refused_and_no_gap_changes_nothing():
    frame = table()
    with pytest.raises(DataError, match="“a” has a value in only 5"):
        analyze(frame.assign(a=frame.a[:5]), "y", list("ab"), missing="impute")
    analysis = analyze(frame, "y", missing="impute")
    assert analysis.imputation is None
    assert analysis.coefficients.equals(analyze(frame, "y").coefficients)


def test_named_models_compare_by_the_pooled_test_and_without_aic():
    larger = Settings("y", missing="impute")
    found = compare_models(
        with_gaps(table()), {"all": larger, "less": larger.but(predictors=list("abc"))}
    )
    assert found.summary.aic.isna().all()
    assert found.tests.p_value.item() == found.analyses[0].column_test("g").p_value


def test_sql_and_a_test_on_other_rows_read_gaps_as_predict_does():
    frame = with_gaps(table(rows=600))
    analysis = analyze(frame, "y", missing="impute", interactions=[("g", "a")], test={"share": 0.3})
    wanted = analysis.model.predict(frame)["probability_1"].to_numpy()
    assert np.asarray(in_sqlite(analysis.model.sql("sqlite"), frame)) == pytest.approx(wanted)
    assert len(analysis.test.rows) + analysis.rows_used == len(frame)


def test_the_reports_say_what_was_done():
    analysis = analyze(read_table(DATA / "titanic.csv"), "survived", missing="impute")
    report = html_report(analysis)
    for words in ("Imputed and complete rows compared", "1,046 rows with no gap", "(263)"):
        assert words in report
    assert "complete-case" not in methods.wording(analysis)
    assert excel_report(analysis).startswith(b"PK")


def test_close_relatives_with_few_gaps_are_drawn_from_each_other():
    """The first round draws `a` without `b`, so this rests on the few later visits."""
    random = np.random.default_rng(0)
    a = random.normal(size=600)
    rows = pd.DataFrame({"a": a, "b": a + 0.2 * random.normal(size=600), "y": np.arange(600) % 2})
    rows.loc[:19, "a"] = rows.loc[10:29, "b"] = np.nan
    sets = analyze(rows, "y", missing="impute").fitted.sets()
    gaps = np.array([(cases.values["b"] - cases.values["a"])[:30] for cases in sets])
    np.testing.assert_allclose(gaps.reshape(-1, 3, 10).std(axis=(0, 2)), 0.2, rtol=0.3)
