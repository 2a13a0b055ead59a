import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score
from synthetic import table

from logreg import DataError, Settings, Table, analyze, load_model
from logreg.design import editing

FRAME = table()


@pytest.fixture(scope="module")
def model():
    return analyze(FRAME, "y").model


def test_each_row_stays_with_the_reason(model):
    rows = (
        FRAME.head(5)
        .set_axis(list("vwxyz"))
        .assign(a=[0, np.nan, 0, 50, 0], g=["p", "p", "s", "q", None])
    )
    scored = model.predict(rows)
    assert scored.index.tolist() == list("vwxyz")
    assert scored.probability_1.isna().tolist() == [False, True, True, False, True]
    assert scored.predicted.isna().equals(scored.probability_1.isna())
    reasons = ["a is missing", "never saw “s” in g", "outside the training range", "g is missing"]
    assert all(x in note for x, note in zip(reasons, scored.note.iloc[1:], strict=True))


def test_columns_and_levels_are_found_whatever_their_case(model):
    rows = FRAME.assign(g=FRAME.g.str.upper()).rename(columns=str.upper).iloc[:, ::-1]
    assert model.predict(rows).equals(model.predict(FRAME))


def test_a_missing_column_is_named(model):
    with pytest.raises(DataError, match="lack “b”"):
        model.predict(FRAME.drop(columns="b"))


def test_judging_rows_that_have_the_outcome(model):
    rows = table(seed=1)
    expected = roc_auc_score(rows.y, model.predict(rows).probability_1)
    assert model.validate(Table.from_frame(rows)).scores.value("auc") == pytest.approx(expected)
    with pytest.raises(DataError):
        model.validate(Table.from_frame(rows.drop(columns="y")))


def test_judging_rows_that_lack_a_class():
    model, rows = (
        analyze(table("multiclass"), "y").model,
        table("multiclass", seed=1).query("y != 'B'"),
    )
    scored, scores = model.predict(rows), model.validate(Table.from_frame(rows)).scores
    expected = np.mean([roc_auc_score(rows.y == x, scored[f"probability_{x}"]) for x in "AC"])
    value, low, high = scores.estimate("auc")
    assert low < value == pytest.approx(expected) and value < high


@pytest.mark.parametrize("case", [{"a": "ten"}, {"a": np.nan}, {"a": None}, {"g": "s"}, {"z": 1}])
def test_a_bad_case(model, case):
    with pytest.raises(DataError, match=f"“{next(iter(case))}”"):
        model.explain(case)


def test_bands_merges_and_kept_rows_equal_editing_the_table():
    choices = {"bands": {"a": [-0.5, 0.5]}, "merge": {"g": {"r": "q"}}, "keep": {"b": {"high": 1}}}
    edited = FRAME.assign(a=np.digitize(FRAME.a, [-0.5, 0.5]), g=FRAME.g.replace("r", "q"))
    expected = analyze(edited[edited.b <= 1], "y", categorical=["a"]).model.predict(edited)
    scored = analyze(FRAME, "y", **choices).model.predict(FRAME)
    assert_allclose(scored.probability_1, expected.probability_1)
    assert scored.note.str.contains("b is at most 1").equals(FRAME.b > 1)


def test_an_outcome_split_at_a_cut_off():
    frame = table("numeric")
    split, edited = (
        analyze(frame, "y", bands={"y": [0]}),
        analyze(frame.assign(y=frame.y >= 0), "y"),
    )
    assert split.event == "0 or more"
    pd.testing.assert_series_equal(split.coefficients.estimate, edited.coefficients.estimate)


def test_a_row_with_two_gaps_is_refused_once():
    rows = pd.DataFrame({"a": np.arange(40) % 7, "g": ["p", "q"] * 20, "y": [0, 0, 1, 1] * 10})
    model = analyze(rows, "y").model
    (note,) = model.predict(pd.DataFrame({"a": [None], "g": [None]}))["note"]
    assert note == "Not scored: a is missing or not a number; g is missing."


def test_a_merged_label_of_one_case_reaches_no_saved_model():
    jobs = ["clerk"] * 20 + ["cook"] * 17 + ["pilot"] * 2 + ["mayor of Ely"]
    table = Table.from_frame(pd.DataFrame({"job": jobs, "y": [0, 1] * 20}))
    chosen, settings = ["mayor of Ely", "pilot"], Settings("y")
    label = editing.merged_name(table, settings, "job", chosen)
    assert label == "pilot or other"
    model = analyze(table, editing.with_merge(settings, "job", chosen, label)).model
    assert "Ely" not in model.to_json() + model.sql("sqlite")
    # One of the three merged rows is a 0.
    assert model.predict(table)["probability_1"][37:].tolist() == pytest.approx([2 / 3] * 3)
    saved = load_model(model.to_json().encode()).predict(table)["probability_1"]
    assert saved[37:].tolist() == pytest.approx([2 / 3, 2 / 3, np.nan], nan_ok=True)
