import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score
from synthetic import table

from logreg import DataError, Table, analyze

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
