"""Filters on dates, bands by quantile, typed values, and edits that keep the other choices."""

import numpy as np
import pandas as pd
import pytest

import logreg
from logreg import DataError, Keep, Settings
from logreg.design import editing, tallies
from logreg.design.inclusion import column_roles
from logreg.design.typed_values import cut_points, typed_day, typed_number


def column_of(values, **others):
    return logreg.Table.from_frame(pd.DataFrame({"x": values, **others}))


def test_a_period_includes_the_whole_of_both_days():
    days = ["2024-01-31 23:59", "2024-02-01 00:00", "2024-02-29 18:30", "2024-03-01 00:00", None]
    settings = Settings("x", keep={"x": Keep(since="2024-02-01", until="2024-02-29")})
    kept = tallies.remaining(column_of(pd.to_datetime(days)), settings)[-1]
    assert kept.tolist() == [False, True, True, False, False]


def test_a_second_period_narrows_the_first():
    first = editing.with_keep(Settings("y"), "x", Keep(since="2024-02-01"))
    both = editing.with_keep(first, "x", Keep(since="2023-01-01", until="2024-05-01"))
    assert both.keep["x"] == Keep(since="2024-02-01", until="2024-05-01")
    with pytest.raises(DataError, match="Undo the first step"):
        editing.with_keep(first, "x", Keep(until="2024-01-01"))


def test_quantile_bands_are_those_of_pandas():
    values = np.random.default_rng(0).normal(size=200)
    cuts = tallies.quantile_cuts(column_of(values), "x", 4)
    bands = np.searchsorted(cuts, values, side="right")
    assert bands.tolist() == pd.qcut(values, 4, labels=False).tolist()


def test_quantile_cuts_are_round_and_keep_ties_together():
    assert tallies.quantile_cuts(column_of([1.5, 8.25, 13.75, 20.5]), "x", 2) == (10,)
    assert tallies.quantile_cuts(column_of([0] * 12 + [1, 2, 3, 4]), "x", 4) == (1,)


def test_quantile_cuts_follow_row_counts_and_filters():
    table = column_of([1, 2, 3, 4, 5], n=[3, 1, 1, 1, 50], y=list("ababa"))
    settings = Settings("y", weights="n", keep={"x": Keep(high=4)})
    assert tallies.quantile_cuts(table, "x", 2, settings) == (2,)


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        ("99,50", ",", 99.5),
        ("99,50", ".", 99.5),
        ("99,50", None, 99.5),
        ("99.5", ",", 99.5),
        ("1.500", ",", 1500),
        ("1.500", ".", 1.5),
        ("1,500", ",", 1.5),
        ("1,500", ".", 1500),
        ("1.234,5", ",", 1234.5),
        (" −2 ", ".", -2),
        (" ", ".", None),
    ],
)
def test_a_typed_number_follows_the_tables_mark(text, mark, number):
    assert typed_number(text, mark) == number


@pytest.mark.parametrize("text", ["1,500", "ten", "1,2,3", "nan", "inf"])
def test_an_unclear_number_is_refused(text):
    with pytest.raises(DataError, match=r"unclear|not a number"):
        typed_number(text, None)


def test_cuts_follow_a_decimal_comma():
    assert cut_points("18,5 25, 1.000", ",") == [18.5, 25, 1000]
    with pytest.raises(DataError, match="unclear"):
        cut_points("1 000", ",")


@pytest.mark.parametrize(
    ("cell", "text", "day"),
    [
        ("25/03/2024", "1/2/2024", "2024-02-01"),
        ("03/25/2024", "1/2/2024", "2024-01-02"),
        ("2024-03-25", "1.2.2024", "2024-02-01"),
        ("03/25/2024", "2024-02-01", "2024-02-01"),
        ("03/25/2024", "2023", "2023-12-31"),
    ],
)
def test_a_typed_date_follows_the_columns_order(cell, text, day):
    assert typed_day(text, column_of([cell] * 3), "x", is_end=True) == day


@pytest.mark.parametrize("text", ["1/2/2024", "2024-02", "31.02.2024", "soon"])
def test_an_unclear_date_is_refused(text):
    with pytest.raises(DataError, match="2024-01-31"):
        typed_day(text, column_of(["2024-03-25"] * 3), "x", is_end=True)


@pytest.fixture(scope="module")
def trial():
    """Twelve villages, each wholly in one arm."""
    rng, village = np.random.default_rng(1), np.arange(240) % 12
    return column_of(
        rng.normal(size=240),
        z=rng.normal(size=240),
        village=[f"v{number}" for number in village],
        arm=np.where(village < 6, "nets", "control"),
        ill=rng.integers(0, 2, 240),
    )


@pytest.mark.parametrize("keep", [{}, {"village": Keep([f"v{x}" for x in range(1, 12)])}])
def test_editing_a_role_keeps_the_cluster_that_nesting_chose(trial, keep):
    settings = Settings("ill", keep=keep)
    assert editing.predictors(trial, settings) == ["x", "z", "arm"]
    edited = editing.with_role(trial, settings, "z", "left_out")
    assert editing.predictors(trial, edited) == ["x", "arm"]
    assert logreg.analyze(trial, edited).cases.study.groups == "village"


def test_the_cluster_can_itself_be_left_out(trial):
    edited = editing.with_role(trial, Settings("ill"), "village", "left_out")
    assert column_roles(trial, edited)["village"].role == "left_out"


def test_a_new_outcome_keeps_what_describes_the_table(trial):
    about_table = {
        "labels": {"x": "Height"},
        "row_words": ("child", "children"),
        "computed": [{"name": "gap", "operation": "difference", "columns": ["x", "z"]}],
        "drop_duplicates": True,
        "known_beforehand": ["z"],
    }
    settings = Settings("ill", l2=1, **about_table)
    assert editing.with_outcome(trial, settings, "arm") == Settings("arm", **about_table)
    resumed = editing.with_outcome(trial, settings, "arm", earlier=Settings("arm", l2=2))
    assert resumed == Settings("arm", l2=2, **about_table)
