"""A new cell is scored as the value that it means, alone and in any batch."""

import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose
from reference_values import DATA
from tables.cell_columns import AGES, SCALE, as_csv, column

from logreg import Table, analyze, load_model, read_table

LEVELS = [1 + at / 4 for at in range(40)]
INCOMES = list(range(900, 6000, 100))


def trained(cells, separator=",", name="x", **settings):
    """The saved model of a table whose outcome loosely follows its rows."""
    cells = [cell for cell in cells for _ in range(6)]
    rises = np.linspace(-1, 1, len(cells)) + np.random.default_rng(0).logistic(size=len(cells))
    content = as_csv(separator, **{name: cells, "y": (rises > 0).astype(int)})
    model = analyze(read_table(content), "y", [name], **settings).model
    return load_model(model.to_json().encode())


def chances(model, rows):
    return model.predict(rows)["probability_1"].to_numpy()


def meant(model, values):
    """Through `explain`, which reads no cells."""
    (name,) = model.variables
    return [np.nan if x is None else model.explain({name: x}).estimate[1] for x in values]


@pytest.mark.parametrize(
    ("training", "new"),
    [
        ([*AGES, 999], {"999": None, "40": 40, "-99": -99, "999.0": None}),
        (SCALE, {**{str(x): x for x in range(1, 6)}, "99": 99, "<1": None}),
        ([*LEVELS, "<1.0", ">12"], {"<1.0": 0.5, "<2": 1, "<9": 9, "15+": 15, "3": 3}),
        ([f"{x}%" for x in AGES], {"10": 0.1, "11%": 0.11, "0.5": 0.5, "90": 0.9}),
        (AGES, {"20%": 20, "30": 30}),
        ([x / 100 for x in AGES], {"20%": 0.2, "0.3": 0.3}),
        ([f"{x} kg" for x in AGES], {"70 Kg": 70, "154 lb": None, "132 lb": None, "60": 60}),
        ([f"${x}" for x in AGES], {"€20": None, "30 USD": 30, "CA$40": 40}),
        (LEVELS, {"1.286": 1.286, "3,25": 3.25, "2,500": 2.5, "4,5": 4.5}),
        (INCOMES, {"1,286": 1286, "3,5": 3.5, "950": 950}),
        (["x", ""] * 9, {"": "no", "✓": "yes", "X": "yes", "no": "no", "n/a": None, "?x": None}),
        (["yes", "no"] * 9, {"Y": "yes", "FALSE": "no", "1": None, "": None}),
        (["yes", "no", "1", "0"] * 9, {"1": "yes", "0": "no"}),
        (["M", "F"] * 9, {"male": "M", "mujer": "F", "f": "F"}),
        (["1", "2", "3", "1,3"] * 9, {"1,3": "1,3", "3, 1": "1,3", "2": "2", "1,2": None}),
        (["NA", "EU"] * 9, {"NA": "NA", "eu": "EU", "n/a": None}),
    ],
)
def test_each_cell_is_read_as_in_training(training, new):
    model, cells = trained(training), list(new)
    expected = meant(model, new.values())
    assert_allclose(chances(model, column(cells)), expected)
    assert_allclose(chances(model, pd.DataFrame({"x": cells})), expected)
    assert_allclose([chances(model, column([cell]))[0] for cell in cells], expected)


def test_the_new_rows_own_codes_and_ticks_are_not_inferred():
    model = trained(AGES)
    batch = [*AGES, 999]
    for rows in (column(batch), pd.DataFrame({"x": batch})):
        assert_allclose(chances(model, rows)[-1], meant(model, [999]))
    model = trained(["yes", "no"] * 9)
    assert np.isnan(chances(model, column(["yes", "", "yes"]))).tolist() == [False, True, False]
    assert np.isnan(chances(trained(AGES), column([30, 40], missing_codes=[40]))[1])


@pytest.mark.parametrize(
    ("training", "settings"),
    [
        ([*AGES, 999, "80+"], {"missing": "fill"}),
        ([*AGES, 999, "80+"], {"bands": {"x": [40]}}),
        ([*SCALE, 99], {"categorical": ["x"], "missing": "fill"}),
        ([f"{x}%" for x in SCALE] + ["3"], {"categorical": ["x"]}),
        (["x", ""] * 9, {}),
        (["yes", "no"] * 9 + ["-"], {"missing": "fill"}),
        (["Y", "yes", "N", "no", "unknown"] * 3, {"merge": {"x": {"unknown": "no"}}}),
        (["01/02/2024", "02/13/2024"] * 9, {"categorical": ["x"]}),
    ],
)
def test_cells_score_as_the_values_that_they_were_read_as(training, settings):
    model, table = trained(training, **settings), column(training)
    expected = chances(model, table.frame)
    assert not np.isnan(expected[0])
    assert_allclose(chances(model, table), expected)
    assert_allclose([chances(model, column([x]))[0] for x in training[-2:]], expected[-2:])


def test_a_number_that_fits_both_marks_is_read_to_suit_the_training_rows():
    frame = pd.DataFrame({"x": INCOMES, "y": [at % 3 == 0 for at in range(len(INCOMES))]})
    model = analyze(frame.astype(int), "y").model
    for rows in (column(["5.200"], ";"), column(["5.200"], "\t"), pd.DataFrame({"x": ["5.200"]})):
        assert_allclose(chances(model, rows), meant(model, [5200]))
    for rows in (column(["5.200"], ","), column(["5.200"], ";", decimal=".")):
        assert_allclose(chances(model, rows), meant(model, [5.2]))
    small = trained(LEVELS)
    assert_allclose(chances(small, column(["5.200"], ";")), meant(small, [5.2]))


def test_another_unit_is_never_scored_nor_filled_in():
    for model in (
        trained([f"{x} kg" for x in AGES], missing="fill"),
        trained([f"{x} kg" for x in AGES], bands={"x": [40]}, missing="fill"),
    ):
        under_header = read_table(b"x,k\n(lb),\n154,a\n132,b\n170,a\n")
        for rows in (column(["154 lb"]), under_header):
            scored = model.predict(rows)
            assert scored["predicted"].isna().all()
            assert scored["note"][0] == "Not scored: x is in lb, but the model needs kg."
    mixed = read_table(b"x,k\n(lb),\n154,a\n60 kg,b\n170,a\n132,b\n")
    assert np.isnan(chances(model, mixed)).tolist() == [True, False, True, True]
    model = trained(AGES, name="x (kg)")
    assert np.isnan(chances(model, column(["154 lb"], name="x (kg)"))).all()
    assert "is in lb" in trained(AGES).predict(column(["54 lb"]))["note"][0]


def test_codes_and_their_labels_stand_for_each_other(tmp_path):
    def stata(frame, labels):
        pyreadstat.write_dta(frame.astype(float), tmp_path / "x.dta", variable_value_labels=labels)
        return read_table(tmp_path / "x.dta")

    frame = pd.DataFrame({"x": [1, 2] * 20, "y": [1, 0, 1, 1, 0, 0, 1, 0] * 5})
    labels = {"x": {1: "town", 2: "country"}}
    model = analyze(stata(frame, labels), "y").model
    for rows in (column([1, 2]), column(["town", "country"]), stata(frame[:2], labels)):
        assert_allclose(chances(model, rows), [0.75, 0.25])
    renumbered = stata(frame[:2], {"x": {1: "country", 2: "suburb"}})
    assert_allclose(chances(model, renumbered), [0.25, np.nan])
    coded = analyze(frame, "y", categorical=["x"]).model
    assert_allclose(chances(coded, stata(frame[:2], labels)), [0.75, 0.25])
    teeth = {"x": {0: "No missing teeth", 4: "4 missing", 98: "Keine Angabe"}}
    model = analyze(stata(frame.assign(x=np.arange(40) % 7), teeth), "y").model
    new = stata(pd.DataFrame({"x": [0, 4, 98]}), teeth)
    assert_allclose(chances(model, new), meant(model, [0, 4, None]))


def test_an_answer_is_replayed_but_a_dropped_level_leaves_no_trace():
    frame = pd.DataFrame(
        {
            "x": ["north", "south"] * 20 + ["nroth", "Kim", "Kmi"],
            "y": [1, 0, 1, 1, 0, 0, 1, 0] * 5 + [None] * 3,
        }
    )
    table = Table.from_frame(frame, same_labels={"x": {"nroth": "north", "Kmi": "Kim"}})
    saved = analyze(table, "y").model.to_json()
    assert "Kim" not in saved
    assert_allclose(chances(load_model(io.StringIO(saved)), column(["Nroth"])), [0.75])


def test_a_version_1_model_applies_no_later_rule():
    model = load_model(DATA / "model_v1.json")
    a = [*["0.5", "1.5"] * 10, "999", "<1", "1.286"]
    rows = pd.DataFrame({"a": a, "b": 1, "c": 0, "g": "p"})
    numbers = rows.assign(a=pd.to_numeric(rows["a"], errors="coerce"))
    scored = model.predict(read_table(rows.to_csv(sep=";", index=False).encode()))
    assert_allclose(scored["probability_1"], chances(model, numbers))
    assert "outside" in scored["note"][20] and "filled" in scored["note"][21]
