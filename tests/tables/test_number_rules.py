import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from tables.cell_columns import AGES, SCALE, answered, as_csv, column, undone
from tables.table_files import notes, saved, values, workbook

from logreg.errors import DataError
from logreg.tables import ReadOptions, Table, read_table

LEVELS = [round(1 + at / 4, 2) for at in range(40)]  # From 1 to 10.75.


@pytest.mark.parametrize(
    ("others", "codes"),
    [
        (AGES, [999]),
        (AGES, [999999999, 999999999]),
        (AGES, [-99, -9, 998, 999]),
        (AGES, [-9, -8]),
        (AGES, [888, 888]),
        (SCALE, [77, 88, 97, 98, 99]),
        (LEVELS, [99.9]),
        ([0, 1] * 10, [99]),
    ],
)
def test_customary_codes_are_missing(others, codes):
    table = column([*others, *codes])
    assert values(table, "x") == [*others, *[None] * len(codes)]
    assert not table.questions
    assert str(codes[0]) not in notes(table, "customary_codes")[0].message
    assert values(undone(table, "customary_codes"), "x") == [*others, *codes]
    stored = read_table(saved(workbook(Data=[["x", "k"], *([x, "k"] for x in [*others, *codes])])))
    assert values(stored, "x") == values(table, "x")


@pytest.mark.parametrize(
    "cells",
    [
        [*AGES, 99, 99, 99, 120],
        [*range(100)],
        [*range(-30, 30), -9, -9, -9],
        [*range(-1200, 50, 50), -999],
        [*range(1, 10)] * 3,
        [*AGES, 500, 500],
        [-1, 0, 1] * 5,
        [99] * 5,
    ],
)
def test_values_that_only_look_like_codes(cells):
    table = column(cells)
    assert values(table, "x") == cells
    assert not table.questions


@pytest.mark.parametrize(
    ("others", "codes"),
    [
        (AGES, [99] * 4),
        (SCALE, [99] * 20),
        (SCALE, [9, 9]),
        (SCALE, [8, 9, 9]),
        (AGES, [-1, -1]),
        (SCALE, [88]),
        ([0, 19, 49, 199] * 9, [999] * 3),
        ([4.99, 9.99, 19.99] * 9, [99.99] * 3),
        ([*range(-10, 30)], [-999]),
    ],
)
def test_a_possible_code_is_asked_about(others, codes):
    table = column([*others, *codes])
    missing, real = answered(table, "possible_code")
    assert values(table, "x") == values(real, "x") == [*others, *codes]
    assert values(missing, "x") == [*others, *[None] * len(codes)]


def test_a_sure_code_stays_missing_whatever_is_said_of_a_possible_one():
    for table in answered(column([*AGES, -1, -1, -99]), "possible_code"):
        assert values(table, "x")[-1] is None


def test_declared_codes_for_a_column_or_the_whole_table():
    content = as_csv(a=[1, 5, "5.0", 2], b=["p", "5", "Refused", "q"], c=[5, 6, 7, "refused"])
    table = read_table(content, missing_codes=[5, "refused"])
    assert [values(table, name) for name in "abc"] == [
        [1, None, None, 2],
        ["p", None, None, "q"],
        [None, 6, 7, None],
    ]
    assert table.cells("a").to_pylist() == ["1", "5", "5.0", "2"]
    kept = read_table(content, **asdict(notes(table, "declared_codes")[0].undo))
    assert (values(kept, "a"), values(kept, "c")[0]) == ([1, 5, 5, 2], None)
    frame = pd.DataFrame(
        {"a": [1, 5], "b": [5.0, 2], "c": pd.Categorical(["u", "v"], ordered=True)}
    )
    table = Table.from_frame(frame, missing_codes={"a": 5, "c": ["v"], "z": [1]})
    assert [values(table, name) for name in "abc"] == [[1, None], [5, 2], ["u", None]]
    assert "“z”" in notes(table, "unused_choice")[0].message


def test_options_survive_json_and_bad_ones_are_named():
    options = ReadOptions(missing_codes={"a": [9.0]}, cell_rules={None: {"ticks": "off"}})
    assert options.missing_codes == (("a", "9"),)
    assert ReadOptions(**json.loads(json.dumps(asdict(options)))) == options
    for bad, word in [
        ({"a": {"tick": "off"}}, "tick"),
        ({"a": {"ticks": "no"}}, "no"),
        (["a"], "form"),
    ]:
        with pytest.raises(DataError, match=word):
            ReadOptions(cell_rules=bad)


@pytest.fixture
def labelled(tmp_path):
    def labelled(cells, labels):
        frame = pd.DataFrame({"x": np.array(cells, float), "k": "k"})
        pyreadstat.write_dta(frame, tmp_path / "x.dta", variable_value_labels={"x": labels})
        return read_table(tmp_path / "x.dta")

    return labelled


@pytest.mark.parametrize(
    ("others", "labels", "codes"),
    [
        (AGES, {98: "Keine Angabe"}, [98]),
        (AGES, {-3: "不详"}, [-3]),
        (SCALE, {1: "nie", 5: "immer", 9: "weiß nicht", 99: "verweigert"}, [9, 99]),
        ([0, *AGES], {0: "No missing teeth"}, []),
        ([*range(1, 10)], {1: "gar nicht", 9: "sehr"}, []),
        ([*AGES, 97], {97: "97 or older"}, []),
    ],
)
def test_labelled_codes(labelled, others, labels, codes):
    table = labelled([*others, *codes], labels)
    assert values(table, "x") == [*others, *[None] * len(codes)]
    assert not table.questions
    if codes:
        assert undone(table, "labelled_codes").numbers("x").tolist() == [*others, *codes]


def test_another_labelled_outlier_is_asked_about(labelled):
    missing, real = answered(labelled([*AGES, 150], {150: "sonstige"}), "possible_code")
    assert (values(missing, "x")[-1], values(real, "x")[-1]) == (None, 150)


def test_names_for_codes_and_the_level_that_is_one(labelled):
    table = labelled([1, 0, 0], {0: "Abstained", 1: "Voted"})
    assert table.code_names("x") == {"0": "Abstained", "1": "Voted"}
    assert table.level_coded_one("x") == "Voted"
    assert labelled([1, 2, 2], {1: "male", 2: "female"}).level_coded_one("x") is None


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("<1.0", 0.5),
        ("< 0,5", 0.25),
        ("≤1", 0.5),
        ("<=1 mg/L", 0.5),
        ("less than 1", 0.5),
        (">12", 12),
        ("≥ 12", 12),
        ("12+", 12),
        ("12 or more", 12),
    ],
)
def test_limits(cell, number):
    table = column([*LEVELS, *[cell] * 4])
    assert values(table, "x") == [*LEVELS, *[number] * 4]
    assert not (table.questions or notes(table, "unreadable") or notes(table, "many_limits"))
    assert values(undone(table, "limits"), "x")[-1] is None


def test_many_limits_give_a_warning_and_bands_stay_labels():
    table = column([*LEVELS, *["<1"] * 60])
    assert values(table, "x")[-1] == 0.5
    assert notes(table, "many_limits")
    assert column(["<18", "18-64", "65+"] * 9).kinds["x"] == "category"
    assert values(column([*range(40), "99+", "99+"]), "x")[-1] == 99


def test_a_lower_limit_that_is_not_small_stays_and_is_asked_about():
    table = column([*range(1950, 2000), "<1950"])
    assert values(table, "x")[-1] == 1950
    assert [values(x, "x")[-1] for x in answered(table, "lower_limit")] == [1950, 975, None]


def test_a_forgotten_percent_sign():
    table = column([*(f"{n}%" for n in range(11, 60)), "10", "0.25", "1", "88", "999"])
    assert values(table, "x")[-5:] == [0.1, 0.25, 0.01, 0.88, None]
    assert values(undone(table, "percent"), "x")[-5] == 10
    assert values(column(["0.2%", "0.4%", "0.3"]), "x") == [0.002, 0.004, 0.003]
    points = column([10, 11, "12.5%", 13])
    assert (values(points, "x"), points.unit("x")) == ([10, 11, 12.5, 13], "%")


@pytest.mark.parametrize(
    ("separator", "cell", "number", "strays"),
    [
        (",", "5.068", 5.068, 1),
        (",", "5.068", 5.068, 4),
        ("\t", "5.068", 5.068, 2),
        (",", "12,500", 12500, 2),
        (";", "5,068", 5.068, 1),
        (";", "12.500", 12500, 1),
    ],
)
def test_a_stray_mark_changes_no_other_cell(separator, cell, number, strays):
    stray = "3.25" if separator == ";" else "3,25"
    table = column([*[cell] * 30, *[stray] * strays], separator)
    assert values(table, "x") == [*[number] * 30, *[3.25] * strays]
    assert values(undone(table, "stray_marks"), "x")[-strays - 1 :] == [number, *[None] * strays]


def test_a_stray_mark_changes_no_other_column():
    table = read_table(as_csv("\t", a=[*range(29), "3,5"], b=["5.068"] * 30))
    assert (values(table, "a")[-1], values(table, "b")[0]) == (3.5, 5.068)


@pytest.mark.parametrize(
    ("name", "cells", "label", "unit"),
    [
        ("weight (kg)", [70, 80], "weight", "kg"),
        ("Weight [lbs]", [70, 80], "Weight", "lb"),
        ("weight", ["70kg", "80 Kg"], "weight", "kg"),
        ("price", ["$7", "8 USD"], "price", "$"),
        ("age (at entry)", [70, 80], "age (at entry)", ""),
        ("share (%)", ["7%", "8%"], "share", ""),
        ("age (in years)", [70, 80, 60, 50, 40, "3 months"], "age", "years"),
    ],
)
def test_labels_and_units(name, cells, label, unit):
    table = column(cells, name=name)
    assert (table.kinds[name], table.label(name), table.unit(name)) == ("number", label, unit)
    assert 3 not in values(table, name)


def test_a_possible_weight_is_asked_about():
    tally = read_table(as_csv(sex=[*"ffmm"], ill=[*"ynyn"], Freq=[10, 30, 25, 15]))
    roles = [
        (x.weight_column, x.survey_weight) for x in (tally, *answered(tally, "possible_weight"))
    ]
    assert roles == [(None, None), ("Freq", None), (None, "Freq"), (None, None)]
    for name in ("Sampling weight", "weight"):
        survey, _ = answered(column([0.5, 1.25, 1.25], name=name), "possible_weight")
        assert survey.survey_weight == name
    assert not read_table(as_csv(age=AGES, weight=[x + 40 for x in AGES])).questions


def test_day_or_month_is_asked_only_where_both_fit():
    day, month = answered(column(["01/01/2024", "01/02/2024"]), "day_or_month")
    assert [values(table, "x")[1].month for table in (day, month)] == [2, 1]
    assert not column(["01/02/2024", "13/02/2024"]).questions


def test_a_chinese_column_shows_no_english_unit():
    table = read_table("年龄(岁),时间(min),费用,age (yrs)\n1,2,3元,4\n5,6,7元,8\n".encode())
    assert [*map(table.shown_unit, table.columns)] == ["岁", "min", "元", "years"]


def test_words_for_no_value_among_measurements_are_missing():
    table = column([*AGES[:30], *["未查", "不详", "未测", "/", "Not done"] * 4, "oops"])
    assert np.array_equal(table.numbers("x"), [*AGES[:30], *[np.nan] * 21], equal_nan=True)
    notes = {note.kind: note.message for note in table.notes}
    assert "20 cells marked" in notes["missing_markers"] and "1 cell could" in notes["unreadable"]


@pytest.mark.parametrize("name", ["subject", "Patient no.", "famID", "site_id", "住院号", "paid"])
def test_an_identifier_with_a_letter_is_no_slip_among_numbers(name):
    table = column([*range(100, 130), "207a", "207b"] * 3, name=name)
    assert len(table.labels(name).levels) == (30 if name == "paid" else 32)
