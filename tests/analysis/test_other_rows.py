"""A test on other rows.

R's values are from R 4.2: glm and lm with confint.default and confint, pROC 1.18's ci.auc, and
survey 4.1's svyglm on a subset of the whole design, with confint(ddf = degf(design)).
"""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from judged import SURVEY, older_women, ordered, prose, surveyed, titled, trials
from numpy.testing import assert_allclose
from public import public
from reference_values import DATA
from sklearn.metrics import roc_auc_score
from synthetic import drawn, signal, sound, table

import logreg
from logreg import DataError, Settings, Table, analyze
from logreg.cli import main
from logreg.design.carrying import carry
from logreg.report.topics import methods, performance, preparation

JUNE = {"column": "day", "since": "2024-06-01"}


def loans(rows=900, seed=0):
    days = np.datetime64("2024-01-01") + np.arange(rows) * 182 // rows
    return table(rows=rows, seed=seed).assign(day=days)


def with_intervals(found, *names):
    return [[found[name], *found.interval(name)] for name in names]


def line(found):
    return with_intervals(found, "calibration_slope", "calibration_intercept")


def test_a_saved_model_on_a_second_file_equals_r():
    saved = analyze(public("MASS", "Pima.tr"), "type").model.to_json().encode()
    found = logreg.load_model(saved).validate(public("MASS", "Pima.te"))
    assert_allclose(with_intervals(found, "auc"), [[0.8658822561, 0.8263554215, 0.9054090908]])
    figures = [found[name] for name in ("rows", "brier", "expected", "observed")]
    assert_allclose(figures, [332, 0.1393105940, 0.3372665731, 0.3283132530])
    expected = [[0.9533819, 0.7376120, 1.1691518], [-0.0646080, -0.3545392, 0.2253233]]
    assert_allclose(line(found), expected, atol=1e-6)


def test_a_number_is_calibrated_as_in_r():
    model = analyze(public("MASS", "Pima.tr"), "glu", ["bmi", "age"]).model
    expected = [[0.8584909, 0.6013232, 1.1156586], [-4.8154663, -7.9177791, -1.7131534]]
    assert_allclose(line(model.validate(public("MASS", "Pima.te"))), expected, atol=1e-6)


def test_a_surveys_test_rows_are_a_subgroup_of_its_design_as_in_r():
    expected = [[0.6401122, 0.3832199, 0.8970045], [1.1081801, 0.6696716, 1.5466887]]
    assert_allclose(line(older_women()), expected, atol=1e-6)


def test_outcomes_that_the_predictions_separate_have_no_slope():
    model, rows = analyze(table(), "y").model, table(seed=1)
    found = model.validate(rows.assign(y=1 * (model.predict(rows).probability_1 > 0.5)))
    assert found["auc"] == 1 and np.isnan(found["calibration_slope"])
    assert "cannot be estimated" in logreg.html_report(
        analyze(table(), "y").tested_on(rows.assign(y=found.scores.entries.target))
    )


def test_nothing_is_learned_from_the_test_rows():
    frame = loans().assign(a=lambda x: x.a.mask(x.index % 9 == 0))
    late, choices = frame.day >= "2024-06-01", {"missing": "fill", "splines": ["b"], "l2": 2}
    analysis, early = (
        analyze(frame, "y", test=JUNE, **choices),
        analyze(frame[~late], "y", **choices),
    )
    scored = analysis.model.predict(frame)
    assert scored.equals(early.model.predict(frame))  # The notes too.
    assert analysis.test["auc"] == pytest.approx(
        roc_auc_score(frame.y[late], scored.probability_1[late])
    )


def test_the_test_rows_are_accounted_for_and_kept_in_every_file(tmp_path, capsys):
    frame = loans().assign(a=lambda x: x.a.mask(x.index % 50 == 0))
    frame.to_csv(path := tmp_path / "loans.csv", index=False)
    analysis = analyze(logreg.read_table(path), "y", test=JUNE, keep={"c": {"low": -2}})
    late = ((frame.day >= "2024-06-01") & (frame.c >= -2)).sum()
    flow = titled(preparation.overview(analysis), "From the file to the analysis")
    steps = {name: n.value for name, n in flow.rows}
    assert steps["Set aside for the test"] == late
    total, excluded, *reasons, used = steps.values()
    assert total == len(frame) and total - used == excluded == sum(reasons)
    assert len(analysis.test.rows) + sum(x.rows for x in analysis.test.losses) == late
    assert f"“day” is on or after 2024-06-01 ({late}) as a test set" in methods.wording(analysis)

    logreg.Project(analysis.table, analysis.settings).save(project := tmp_path / "loans.logreg")
    assert logreg.load_project(project).settings == analysis.settings
    assert (
        logreg.load_model(analysis.model.to_json().encode()).settings.test == analysis.settings.test
    )
    script = logreg.python_script(analysis).replace("sys.argv", repr(["", str(path)]))
    exec(script, {})
    assert f"Test rows: {analysis.test}" in capsys.readouterr().out
    assert carry(analysis.settings, Table.from_frame(table())).settings.test is None


def test_a_random_share_is_seeded_and_stratified_whatever_the_predictors():
    frame = table(rows=1000)
    rows = [
        analyze(frame, "y", predictors, test={"share": 0.3, "seed": seed}).test.rows
        for predictors, seed in ((None, 0), (["a"], 0), (None, 1))
    ]
    assert np.array_equal(rows[0], rows[1]) and not np.array_equal(rows[0], rows[2])
    assert len(rows[0]) == 300 and abs(frame.y[rows[0]].sum() - 0.3 * frame.y.sum()) <= 1


def test_a_random_share_keeps_subjects_and_clusters_whole():
    at = np.arange(400)
    nested = table(rows=400).assign(
        site=[f"s{x}" for x in at // 20], arm=np.where(at < 200, "u", "v")
    )
    for frame, unit, choices in (
        (sound("grouped", 400, 0), ["patient"], {}),
        (surveyed(table()), ["stratum", "unit"], {"survey": SURVEY}),
        (nested, ["site"], {}),
    ):
        analysis = analyze(frame, "y", test={"share": 0.3}, **choices)
        sides = frame.assign(tested=frame.index.isin(analysis.test.rows)).groupby(unit).tested
        assert sides.nunique().max() == 1 and sides.any().mean() == pytest.approx(0.3, abs=0.04)


def test_subjects_on_both_sides_are_counted():
    frame = sound("grouped", 400, 0).assign(visit=np.arange(400) % 4)
    analysis = analyze(frame, "y", test={"column": "visit", "low": 3})
    assert "visit" not in analysis.predictors
    assert "100 tested rows belong to subjects" in prose(performance.tests(analysis))


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"test": {}}, "Say which rows"),
        ({"test": {"column": "g"}}, "Say which rows"),
        ({"test": JUNE | {"share": 0.3}}, "Say which rows"),
        ({"test": {"share": 30}}, "between 0 and 1"),
        ({"test": 0.3}, "wrong form"),
        ({"test": JUNE | {"column": "a"}}, "“a” holds no dates"),
        ({"test": JUNE | {"column": "dya"}}, "no column “dya”"),
        ({"test": JUNE | {"since": "2030-01-01"}}, "none to test on"),
        ({"test": JUNE | {"since": "2020-01-01"}}, "none to learn from"),
        ({"test": {"column": "y", "levels": [1]}}, "by the outcome"),
        ({"test": {"column": "n", "levels": [1]}, "groups": "n"}, "identifies individuals"),
        ({"test": {"share": 0.3}, "weights": "n"}, "row counts"),
        ({"test": JUNE, "matched": "n"}, "matched study"),
    ],
)
def test_a_test_that_cannot_be_made_is_refused(choices, cause):
    with pytest.raises(DataError, match=cause):
        analyze(loans(120).assign(n=np.arange(120) // 4 + 1), "y", **choices)


def test_rows_that_cannot_be_tested_are_counted_and_never_quoted():
    analysis, rows = analyze(table(), "y"), table(seed=1)
    rows.loc[:1, "y"], rows.loc[1:4, "a"] = np.nan, np.nan
    rows.loc[10:13, "g"], rows.loc[20:24, "g"] = "Mrs Secret", None
    tested = analysis.tested_on(rows)
    expected = [("outcome", "y", 2), ("missing", "a", 3), ("unseen", "g", 4), ("missing", "g", 5)]
    assert tested.other_test.losses == expected
    report, book = logreg.html_report(tested), logreg.excel_report(tested)
    assert "14 more rows could not be tested" in report and "Secret" not in report
    cells = [x for row in openpyxl.load_workbook(io.BytesIO(book))["Test"].values for x in row]
    assert pytest.approx(tested.other_test["calibration_slope"]) in cells
    assert performance.tests(analysis) == []
    for unfit, cause in ((rows[10:14], "never saw"), (rows[rows.y == 1], "the same in all")):
        with pytest.raises(DataError, match=cause):
            analysis.model.validate(unfit)


@pytest.mark.parametrize(
    ("shift", "scale", "said", "unsaid"),
    [
        (-0.8, 1, "too high", "too low"),
        (0.8, 1, "too low", "too high"),
        (0, 0.4, "too extreme", "too timid"),
        (0, 2.5, "too timid", "too extreme"),
    ],
)
def test_the_verdict_names_the_fault_that_was_planted(shift, scale, said, unsaid):
    model, rows = analyze(table(rows=5000), "y").model, table(rows=600, seed=2)
    rows["y"] = drawn(np.random.default_rng(0), scale * (signal(rows) - 0.3) + shift)
    text = performance.on_new_rows(model, Table.from_frame(rows))[0].text
    expected = model.predict(rows).probability_1.mean()
    assert f"in {expected:.1%} of the rows, and that happened in {rows.y.mean():.1%}" in text
    assert said in text and unsaid not in text


def test_a_lower_score_that_may_be_chance_gets_no_plain_yes():
    analysis, seen = analyze(table(rows=2000), "y"), set()
    for seed in range(1, 9):
        tested = analysis.tested_on(table(rows=80, seed=seed))
        is_lower = tested.other_test["auc"] < analysis.held_out["auc"] - 0.03
        assert not (is_lower and tested.checks[-1].answer.startswith("Yes."))
        seen.add(tested.checks[-1].answer.partition(".")[0])
    assert {"Yes", "Yes, as far as these rows can tell"} <= seen


def test_fresh_rows_seldom_raise_an_alarm():
    """Two tests at 5% each should speak of about 4 in 40 tables."""
    model = analyze(table(rows=5000), "y").model
    fresh = (Table.from_frame(table(rows=200, seed=seed)) for seed in range(1, 41))
    assert sum("too " in performance.on_new_rows(model, rows)[0].text for rows in fresh) <= 8


def test_shifts_in_level_spread_and_mix_are_found_and_chance_is_not():
    frame = table(rows=2000)
    model = logreg.load_model(analyze(frame, "y").model.to_json().encode())
    rows = table(rows=600, seed=1).assign(a=lambda x: x.a + 0.6, b=lambda x: 2 * x.b)
    rows["g"] = rows.g.mask(rows.index < 200, "r")
    shifts = {shift.column: shift for shift in model.validate(rows).shifts}
    assert {name for name, shift in shifts.items() if shift.has_shifted} == {"a", "b", "g"}
    assert_allclose(shifts["a"][2:4], [frame.a.mean(), rows.a.mean()])
    old, new = (x.g.value_counts(normalize=True) for x in (frame, rows))
    assert shifts["g"].level == "r"
    assert shifts["g"].psi == pytest.approx(((new - old) * np.log(new / old)).sum())
    fresh = [x for seed in range(1, 21) for x in model.validate(table(rows=60, seed=seed)).shifts]
    assert sum(shift.has_shifted for shift in fresh) <= 3


@pytest.mark.parametrize(
    "choices", [{"missing": "fill"}, {"missing": "impute"}, {"goal": "predict"}]
)
def test_the_training_rows_themselves_have_not_shifted(choices):
    frame = table(rows=150).assign(g=lambda x: x.g.mask(x.index % 7 == 0))
    model = analyze(frame, "y", ["a", "g"], **choices).model
    assert_allclose([shift.psi for shift in model.validate(frame).shifts], [0, 0], atol=1e-12)


def test_an_older_model_is_tested_without_shifts():
    model = logreg.load_model(DATA / "model_v2.json")
    rows = logreg.read_table(DATA / "titanic.csv")
    assert "shifts in its predictors cannot be shown" in prose(performance.on_new_rows(model, rows))


@pytest.mark.parametrize(
    ("frame", "choices", "headline"),
    [
        (table("multiclass"), {}, "AUC"),
        (table("numeric"), {}, "R²"),
        (ordered(), {"order": range(4)}, "concordance"),
        (trials(), {"trials": "n", "overdispersed": True}, "AUC"),
        (surveyed(table("numeric")), {"survey": SURVEY}, "R²"),
    ],
)
def test_each_kind_of_outcome_has_its_own_headline(frame, choices, headline):
    analysis = analyze(frame, "y", test={"share": 0.3}, **choices)
    value = next(iter(analysis.test.values()))
    assert f"{headline} is {value:.2f}" in prose(performance.tests(analysis))


def test_a_second_file_without_the_weights_says_so():
    analysis = analyze(surveyed(table()), "y", survey={"weights": "w"}, predictors=["a"])
    assert "lack “w”" in prose(performance.tests(analysis.tested_on(table(seed=1))))


def test_the_command_line_tests_too(tmp_path, capsys):
    first, second, model = (str(tmp_path / name) for name in ("a.csv", "b.csv", "model.json"))
    loans().to_csv(first, index=False)
    loans(200, 1).to_csv(second, index=False)
    options = ["--test-since", "DAY", "2024-06-01", "--test-file", second, "--model", model]
    main(["fit", first, "--outcome", "y", *options])
    analysis = analyze(pd.read_csv(first, parse_dates=["day"]), Settings("y", test=JUNE))
    aside, other = (
        f"AUC: {x['auc']:.3f}" for x in (analysis.test, analysis.model.validate(loans(200, 1)))
    )
    told = capsys.readouterr().err
    assert aside in told and other in told
    main(["predict", model, second])
    assert other in capsys.readouterr().err
