import pandas as pd
import pytest
from tables.cell_columns import answered, column, undone
from tables.table_files import notes, values

from logreg.tables import Table


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Y", "Y", "yes", "TRUE", "yes", "N", "no"], ["yes"] * 5 + ["no"] * 2),
        (["M", "male", "F", "Female", "U"], ["male", "male", "Female", "Female", "U"]),
        (["M", "mujer", "H", "hombre"], ["mujer", "mujer", "hombre", "hombre"]),
        (["ja", "J", "nein", "n", "unbekannt"], ["ja", "ja", "nein", "nein", "unbekannt"]),
        (["pos", "positive", "positive", "neg"], ["positive"] * 3 + ["neg"]),
        (["1", "0"] * 10 + ["yes", "no"], ["yes", "no"] * 11),
    ],
)
def test_synonyms_are_one_level(cells, expected):
    table = column(cells)
    assert (
        values(table, "x") == values(Table.from_frame(pd.DataFrame({"x": cells})), "x") == expected
    )
    assert values(undone(table, "synonyms"), "x") == cells


@pytest.mark.parametrize(
    "cells",
    [
        ["A", "Absent", "B"],
        ["N", "S", "E", "W", "no"],
        ["S", "M", "L", "XL", "men"],
        ["N", "no", "never", "yes"],
        ["F", "N", "T", "Y"],
        ["ja", "da", "no", "sv"],
        ["1", "2", "yes", "no"],
        ["M", "F", "yes", "no"],
    ],
)
def test_labels_that_only_look_like_synonyms(cells):
    assert values(column(cells * 3), "x") == cells * 3


@pytest.mark.parametrize(
    "ticks", [["x", "X"], ["✓", "✔"], ["yes", "Y"], ["是", "是"], ["Asthma"] * 2]
)
def test_a_tick_or_a_blank_is_yes_or_no(ticks):
    table = column([*ticks, "", " ", "n/a"], name="asthma")
    assert values(table, "asthma") == ["yes", "yes", "no", "no", None]
    assert values(undone(table, "ticks"), "asthma")[2:] == [None] * 3
    frame = pd.DataFrame({"asthma": [*ticks, None]})
    assert values(Table.from_frame(frame), "asthma") == ["yes", "yes", "no"]


@pytest.mark.parametrize("cells", [["yes", "no", ""], ["X", "Y", ""], ["no", "no", ""], ["x", "x"]])
def test_columns_that_only_look_like_ticks(cells):
    table = column(cells)
    assert values(table, "x") == [cell or None for cell in cells]
    assert not table.questions


@pytest.mark.parametrize("value", [1, "done"])
def test_another_single_value_is_asked_about(value):
    table = column([value, "", value])
    ticks, gaps = answered(table, "possible_tick")
    assert values(ticks, "x") == ["yes", "no", "yes"]
    assert values(table, "x") == values(gaps, "x") == [value, None, value]


def test_ticked_boxes_are_a_category():
    cells = ["1", "2", "1,3", "3,1", "2,3", ""] * 3
    table = column(cells, beside="0.5")
    assert values(table, "x") == ["1", "2", "1,3", "1,3", "2,3", None] * 3
    assert values(undone(table, "boxes"), "x")[2] == 1.3
    assert column([*cells, "3"]).kinds["x"] == "category"
    assert values(column([*cells, "1, 2, 3"], ";"), "x")[-1] == "1,2,3"


@pytest.mark.parametrize(
    ("cells", "separator", "beside"),
    [
        (["1,3", "1", "2", "3"] * 3, ";", None),
        (["1,3", "1", "2", "3"] * 3, ",", "0,5"),
        (["1,3", "1", "2,5", "2"] * 3, ",", None),
        (["1,3", "1", "2,0", "3,3"] * 3, ",", "0.5"),
        (["1,3", *"123" * 5], ",", "0.5"),
    ],
)
def test_decimals_that_only_look_like_boxes(cells, separator, beside):
    assert values(column(cells, separator, beside=beside), "x")[0] == 1.3


@pytest.mark.parametrize(
    ("level", "slip"),
    [
        ("Female", "Femal"),
        ("Female", "Feamle"),
        ("male", "mael"),
        ("New York", "NewYork"),
        ("Köln", "Koln"),
    ],
)
def test_a_near_match_is_asked_about(level, slip):
    table = column([slip, *[level, "other"] * 6])
    merged, apart = answered(table, "similar_labels")
    assert [values(x, "x")[0] for x in (table, merged, apart)] == [slip, level, slip]
    assert notes(merged, "same_labels")
    assert values(undone(merged, "same_labels"), "x")[0] == slip


@pytest.mark.parametrize(
    "pair",
    [
        ("Type A", "Type B"),
        ("stage II", "stage III"),
        ("Iran", "Iraq"),
        ("Gambia", "Zambia"),
        ("A+", "A-"),
        ("group1", "group2"),
        ("female", "male"),
    ],
)
def test_labels_that_plainly_differ_are_not_asked_about(pair):
    assert not column([pair[0]] * 12 + [pair[1]]).questions


@pytest.mark.parametrize("form", ["%Y-%m", "%Y/%m", "%m/%Y", "%b %Y", "%B %Y", "%Y年%m月"])
def test_months_are_dates_whose_labels_stay_as_written(form):
    months = pd.date_range("2024-11", periods=4, freq="MS")
    cells = list(months.strftime(form))
    table = column([*cells, "不详"])
    assert list(table.frame["x"].dropna()) == list(months)
    assert table.labels("x").levels == tuple(cells)
    assert undone(table, "dates").kinds["x"] == "category"


@pytest.mark.parametrize(
    "cells", [["2009-10", "2011-12"], ["2024-11", "2024-37"], ["2000-1", "2000-2"], ["1001-01"]]
)
def test_seasons_weeks_and_codes_are_no_months(cells):
    assert column(cells * 3).kinds["x"] == "category"


def test_genotypes_stay_apart_beside_other_labels():
    table = column(["AA", "Aa", "aa", "failed", "failed", "Failed"])
    assert values(table, "x") == ["AA", "Aa", "aa", *["failed"] * 3]
