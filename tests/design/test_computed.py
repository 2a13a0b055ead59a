"""Computed columns: their values, their roles, and their way through files and new rows."""

import math
import runpy
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import logreg
from logreg import DataError, Keep, Settings
from logreg.design import editing
from logreg.design.carrying import carry, respelled
from logreg.design.computed import prepared
from logreg.design.formulas import Computed
from logreg.design.inclusion import column_roles
from logreg.design.replay import excluded_rows, with_filter_recipes

LOG = Computed("log crp", "log", ["crp"])
STAY = Computed("stay", "days", ["admitted", "discharged"])
MONTH = Computed("month", "month", ["admitted"])
SCORE = Computed("score", "sum", ["q1", "q2"])


def pasted(*lines, **options):
    return logreg.read_pasted("\n".join(lines), **options)


def computed(table, operation, *columns):
    settings = Settings(table.columns[0], computed=[Computed("new", operation, columns)])
    return prepared(table, settings)


@pytest.fixture(scope="module")
def frame():
    rng, rows = np.random.default_rng(3), 300
    admitted = [date(2023, 1, 1) + timedelta(int(days)) for days in rng.integers(0, 700, rows)]
    crp, stay = rng.lognormal(1, 1, rows).round(2) + 0.01, rng.integers(1, 30, rows)
    return pd.DataFrame(
        {
            "admitted": admitted,
            "discharged": [x + timedelta(int(n)) for x, n in zip(admitted, stay, strict=True)],
            "crp": crp.round(2),
            "q1": rng.integers(1, 40, rows),
            "q2": rng.integers(1, 40, rows),
            "died": (rng.random(rows) < 1 / (1 + np.exp(1 - np.log(crp)))).astype(int),
        }
    ).astype({"admitted": "M8[us]", "discharged": "M8[us]"})


@pytest.fixture(scope="module")
def table(frame):
    text = frame.to_csv(index=False, date_format="%m/%d/%Y")
    return logreg.read_table(text.encode(), name="ward.csv")


@pytest.mark.parametrize(
    ("operation", "columns", "expected"),
    [
        ("log", "a", [math.log(0.3), None, None, math.log(4)]),
        ("log1p", "a", [math.log(1.3), 0, None, math.log(5)]),
        ("ratio", "ba", [1 / 3, None, None, None]),
        ("difference", "ab", [0.2, -2, None, None]),
        ("sum", "abc", [1.4, 6, None, None]),
        ("mean", "abc", [1.4 / 3, 2, 2, None]),
    ],
)
def test_each_operation_gives_its_value_or_none(operation, columns, expected):
    table = pasted("a,b,c,d", "0.3,0.1,1,x", "0,2,4,y", ",1,3,x", "4,,,y")
    found = computed(table, operation, *columns).numbers("new")
    np.testing.assert_allclose(found, np.array(expected, float), rtol=1e-12)


def test_a_difference_is_the_decimal_that_people_expect():
    table = pasted("a,b", "0.3,0.1", "100.3,100.1", "1.1,0.9")
    assert computed(table, "difference", "a", "b").numbers("new").tolist() == [0.2] * 3


def test_dates_count_in_calendar_days():
    table = pasted("a,b", "2024-02-28 23:00,2024-03-01 01:00", "1969-12-31 10:00,1969-12-31 09:00")
    assert computed(table, "days", "a", "b").numbers("new").tolist() == [2, 0]
    assert computed(table, "year", "a").numbers("new").tolist() == [2024, 1969]
    assert computed(table, "month", "a").numbers("new").tolist() == [2, 12]


def test_rows_without_a_value_are_counted_by_cause():
    table = pasted("a,b", "0,x", "-1,y", ",x", "4,y", "5,x")
    message = computed(table, "log", "a").notes[-1].message
    assert "2 rows get no value, because “a” is 0 or less" in message
    assert "1 row gets no value, because of a gap" in message


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (("CRP", "log", ["crp"]), "already a column"),
        (("x", "log", ["crq"]), "no column “crq”"),
        (("x", "log", ["admitted"]), "holds no numbers"),
        (("x", "year", ["crp"]), "holds no dates"),
        (("x", "ratio", ["crp"]), "from 2 columns"),
        (("x", "ratio", ["crp", "crp"]), "twice"),
        (("x", "crp * 2", ["crp"]), "no operation"),
    ],
)
def test_an_impossible_step_is_refused_with_its_cause(table, step, cause):
    with pytest.raises(DataError, match=cause):
        logreg.analyze(table, "died", computed=[Computed(*step)])


def test_an_item_that_was_refused_is_no_amount(tmp_path):
    rng, names = np.random.default_rng(0), {1: "low", 2: "middle", 3: "high", 9: "Refused"}
    items = pd.DataFrame(rng.choice([1.0, 2, 3, 9], (200, 2)), columns=["q1", "q2"])
    rows, path = items.assign(y=rng.integers(0, 2, 200)), tmp_path / "survey.sav"
    pyreadstat.write_sav(rows, path, variable_value_labels={"q1": names, "q2": names})
    table = logreg.read_table(path)
    analysis = logreg.analyze(table, "y", ["score"], computed=[SCORE])
    expected = items.replace(9, np.nan).sum(axis=1, skipna=False)
    np.testing.assert_array_equal(analysis.cases.table.numbers("score"), expected)
    for new_rows in (table, items, items.replace(names)):
        unscored = analysis.model.predict(new_rows)["predicted"].isna()
        assert unscored.tolist() == expected.isna().tolist()


def test_different_units_are_not_added():
    with pytest.raises(DataError, match="same unit"):
        computed(pasted("a (kg),b (lb)", "1,2", "3,5"), "sum", "a (kg)", "b (lb)")


def test_nothing_is_computed_from_an_identifier(frame):
    rows = frame.assign(**{"patient id": np.arange(300) + 7001})
    with pytest.raises(DataError, match="identifies individuals"):
        logreg.analyze(rows, "died", computed=[Computed("x", "log", ["patient id"])])


def test_a_fit_equals_one_on_columns_computed_by_hand(table, frame):
    by_hand = pd.DataFrame(
        {
            "died": frame["died"],
            "log crp": np.log(frame["crp"]),
            "stay": (frame["discharged"] - frame["admitted"]).dt.days,
            "score": frame["q1"] + frame["q2"],
        }
    )
    analysis = logreg.analyze(table, "died", computed=[LOG, STAY, SCORE])
    expected = logreg.analyze(by_hand, "died")
    pd.testing.assert_frame_equal(analysis.coefficients, expected.coefficients)
    pd.testing.assert_frame_equal(analysis.model.predict(table), expected.model.predict(by_hand))


def test_what_shares_a_source_with_the_outcome_is_left_out(table):
    steps = [SCORE, Computed("per crp", "ratio", ["q1", "crp"])]
    assert editing.predictors(table, Settings("score", computed=steps)) == ["crp", "died"]
    assert editing.predictors(table, Settings("crp", computed=[LOG])) == ["q1", "q2", "died"]
    chosen = Settings("died", ["q1", "crp", "score"], computed=steps)
    assert editing.with_outcome(table, chosen, "score").predictors == ("crp", "died")


def test_a_month_is_a_category(table):
    assert column_roles(table, Settings("died", computed=[MONTH]))["month"].role == "category"


def test_a_step_takes_the_place_of_its_source_and_gives_it_back(table):
    added = editing.with_computed(table, Settings("died", ["q1", "crp"]), LOG)
    assert added.predictors == ("q1", "log crp")
    with pytest.raises(DataError, match="already computed, as “log crp”"):
        editing.with_computed(table, added, Computed("again", "log", ["crp"]))
    banded = editing.with_bands(added, "log crp", [1])
    assert editing.without_computed(table, banded, "log crp") == Settings("died", ["q1", "crp"])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"outcome": "score"}, "is the outcome"),
        ({"keep": {"score": Keep(low=3)}}, "Undo that step first"),
        ({"computed": [SCORE, Computed("x", "log", ["score"])]}, "needed to compute “x”"),
    ],
)
def test_a_step_that_is_needed_stays(table, changes, cause):
    with pytest.raises(DataError, match=cause):
        editing.without_computed(table, Settings("died", computed=[SCORE]).but(**changes), "score")


def test_a_saved_model_reads_each_new_row_as_in_training(table):
    analysis = logreg.analyze(
        table, "died", ["log crp", "stay", "month"], computed=[LOG, STAY, MONTH]
    )
    model = logreg.load_model(analysis.model.to_json().encode())
    direct = model.predict(pd.DataFrame({"log crp": [math.log(2.5)], "stay": [3], "month": [3]}))
    header, row = "crp;admitted;discharged", "2,5;03/04/2024;03/07/2024"
    for others in ([], ["1,5;25/04/2024;26/04/2024"] * 5):  # These put the day first.
        scored = model.predict(pasted(header, row, *others))
        assert scored["probability_1"][0] == pytest.approx(direct["probability_1"][0])
    assert "could be another date" in scored["note"][0]
    told = pasted(header, "2,5;04/03/2024;07/03/2024", cell_rules={None: {"dates": "day_first"}})
    assert model.predict(told)["probability_1"][0] == pytest.approx(direct["probability_1"][0])
    note = model.predict(pasted(header, "0;03/04/2024;03/07/2024", row))["note"][0]
    assert note.startswith("Not scored: log crp cannot be computed from “crp”.")
    with pytest.raises(DataError, match="lack “discharged”"):
        model.predict(pasted("crp;admitted", "2;03/04/2024"))


def test_a_source_keeps_its_unit_and_its_missing_codes(frame):
    weights = [f"{x + 50} kg" for x in frame["q1"]]
    table = logreg.Table.from_frame(frame.assign(weight=weights), missing_codes={"crp": [500]})
    step = Computed("x", "ratio", ["crp", "weight"])
    model = logreg.analyze(table, "died", ["x"], computed=[step]).model
    scored = model.predict(pasted("crp,weight", "2,70 kg", "2,154 lb", "500,70 kg"))
    assert scored["predicted"].notna().tolist() == [True, False, False]
    assert scored["note"][1] == "Not scored: weight is in lb, but the model needs kg."


def test_a_computed_outcome_in_bands_is_judged_on_new_rows(table, frame):
    settings = Settings("stay", ["crp"], computed=[STAY], bands={"stay": [10]})
    analysis = logreg.analyze(table, settings)
    long_stays = (frame["discharged"] - frame["admitted"]).dt.days >= 10
    assert analysis.cases.target.tolist() == long_stays.tolist()
    assert analysis.model.validate(table).scores is not None


def test_saved_filters_read_new_rows_as_in_training(table):
    keep = {"admitted": Keep(since="2024-03-01"), "score": Keep(low=10)}
    settings = with_filter_recipes(table, Settings("died", computed=[SCORE], keep=keep))
    saved = Settings(**settings.changes())
    rows = pasted("admitted,q1,q2", "03/01/2024,5,5", "02/12/2024,5,5", "25/03/2024,5,4")
    assert excluded_rows(rows, saved).tolist() == [False, True, True]


def test_a_saved_filter_knows_the_training_spellings(frame):
    table = logreg.Table.from_frame(frame.assign(smoker=["yes", "yes", "Y", "no", "no"] * 60))
    settings = with_filter_recipes(table, Settings("died", keep={"smoker": Keep(["yes"])}))
    assert excluded_rows(pasted("smoker,x", "Y,1", "N,2"), settings).tolist() == [False, True]


def test_a_project_and_a_script_repeat_the_steps(table, tmp_path, monkeypatch):
    keep = {"admitted": Keep(until=date(2024, 6, 30))}
    settings = Settings("died", computed=[LOG, STAY], bands={"stay": [10]}, keep=keep)
    analysis = logreg.analyze(table, settings)
    logreg.Project(table, settings).save(tmp_path / "ward.logreg")
    assert logreg.load_project(tmp_path / "ward.logreg").settings == settings
    (tmp_path / "script.py").write_text(logreg.python_script(analysis), encoding="utf-8")
    monkeypatch.setattr("sys.argv", ["script.py", str(tmp_path / "ward.logreg")])
    again = runpy.run_path(str(tmp_path / "script.py"))["analysis"]
    pd.testing.assert_frame_equal(again.coefficients, analysis.coefficients)


def test_a_new_version_keeps_the_steps_that_still_apply(table, frame):
    settings = Settings(
        "died",
        ["log crp", "stay"],
        computed=[LOG, STAY],
        bands={"stay": [10]},
        keep={"admitted": Keep(since="2023-06-01")},
        row_words=("patient", "patients"),
    )
    assert carry(settings, table) == carry(settings, prepared(table, settings)) == (settings, ())
    carried = carry(settings, logreg.Table.from_frame(frame.drop(columns="discharged")))
    assert carried.settings == settings.but(predictors=["log crp"], computed=[LOG], bands={})
    assert "“stay” is no longer computed. There is no column “discharged”" in carried.dropped[0]


def test_steps_follow_a_column_into_another_spelling():
    old, new = pasted("year,y", "2024-01-02,1"), pasted("Jahr,y", "2024-01-02,1")
    settings = Settings("y", computed=[Computed("x", "year", ["year"])], reference={"x": "2024"})
    expected = settings.but(computed=[Computed("x", "year", ["Jahr"])])
    assert respelled(settings, old, new) == expected


@pytest.mark.parametrize("century", [1900, 2000])
def test_a_saved_model_keeps_the_century_of_its_training_rows(century):
    rows = [f"13/03/{30 + at},13/03/25,{at % 3 % 2}" for at in range(39)]
    choice = {"admitted": {"century": "earlier" if century == 1900 else "later"}}
    table = pasted("admitted,discharged,died", *rows, cell_rules=choice)
    analysis = logreg.analyze(table, "died", ["stay"], computed=[STAY])
    model = logreg.load_model(analysis.model.to_json().encode())
    days = (date(2025, 3, 13) - date(century + 55, 3, 13)).days
    direct = model.predict(pd.DataFrame({"stay": [days]}))
    scored = model.predict(pasted("admitted,discharged", "13/03/55,13/03/25"))
    assert scored["probability_1"][0] == pytest.approx(direct["probability_1"][0], rel=1e-9)
