"""How a table is reduced to the lessons' rows."""

import numpy as np
import pandas as pd
import pytest

from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.lessons.rows import from_table
from logreg.tables import Table


def reduced(choices=None, **columns):
    return from_table(Table.from_frame(pd.DataFrame(columns)), Settings("y", **choices or {}))


def noise(count, seed=0):
    return np.random.default_rng(seed).normal(size=count)


def pairs(rows, classes):
    names = np.array(classes.names)[classes.codes]
    return sorted(zip(rows.columns["x"], names, strict=True))


def test_a_small_table_is_used_whole_with_its_most_telling_column_first():
    x = noise(80)
    y = np.where(x + noise(80, 1) > 0, "yes", "no")
    rows = reduced(idle=noise(80, 2), x=x, y=y)
    assert list(rows.columns) == ["x", "idle"]
    assert pairs(rows, rows.two) == sorted(zip(x, y, strict=True))
    assert (rows.two.names, rows.three) == (("no", "yes"), None)
    assert rows.about == "Your table’s 80 usable rows."


def test_a_sample_is_repeatable_and_keeps_the_classes_shares():
    columns = {"x": noise(4000), "y": np.arange(4000) % 4 // 3}
    rows = reduced(**columns)
    assert np.bincount(rows.two.codes).tolist() == [300, 100]
    assert np.array_equal(rows.columns["x"], reduced(**columns).columns["x"])
    assert rows.about == "A fixed random sample of 400 of your table’s 4,000 usable rows."


def test_a_rare_class_survives_sampling_and_the_reader_is_told():
    rows = reduced(x=noise(20_000), y=(np.arange(20_000) < 12).astype(int))
    assert rows.two.codes.sum() == 12
    assert "more than its share" in rows.about


def test_row_counts_give_the_expanded_table():
    x, y, n = [0.5, 1.5, 2.5] * 2, ["no"] * 3 + ["yes"] * 3, [9, 5, 2, 1, 6, 8]
    rows = reduced({"weights": "n"}, x=x, y=y, n=n)
    assert pairs(rows, rows.two) == sorted(zip(np.repeat(x, n), np.repeat(y, n), strict=True))


def test_many_classes_become_the_commonest_and_the_rest():
    rows = reduced(x=noise(100), y=np.repeat(list("abcd"), [10, 40, 30, 20]))
    assert rows.two.names == ("not b", "b")
    assert np.bincount(rows.two.codes).tolist() == [60, 40]
    assert rows.three.names == ("b", "c", "all others")
    assert np.bincount(rows.three.codes).tolist() == [40, 30, 30]


def test_a_number_is_split_at_its_median():
    rows = reduced(x=noise(101), y=np.arange(101) / 4)
    assert rows.two.names == ("under 12.5", "12.5 or more")
    assert np.bincount(rows.two.codes).tolist() == [50, 51]
    assert np.bincount(rows.three.codes).tolist() == [33, 34, 34]


def test_a_mostly_zero_number_is_split_above_zero():
    rows = reduced(x=noise(100), y=np.append(np.zeros(80), np.arange(20) + 0.5))
    assert np.bincount(rows.two.codes).tolist() == [80, 20]
    assert rows.three is None


def test_filled_in_gaps_get_the_median():
    x = np.append(np.arange(39) / 2, np.nan)
    rows = reduced({"missing": "fill"}, x=x, y=np.arange(40) % 2)
    assert sorted(rows.columns["x"]) == sorted([*x[:-1], 9.5])


def test_a_separating_column_is_named_and_left_out():
    rows = reduced(x=noise(60), tell=noise(60, 1), y=(noise(60, 1) > 0).astype(int))
    assert list(rows.columns) == ["x"]
    assert "“tell”" in rows.about


@pytest.mark.parametrize(
    ("x", "reason"),
    [(list("abc") * 10, "no number column"), (noise(10), "fewer than 20")],
)
def test_an_unsuitable_table_is_refused_with_the_reason(x, reason):
    with pytest.raises(DataError, match=reason):
        reduced(x=x, y=np.arange(len(x)) % 2)


def test_ordered_classes_are_joined_only_with_their_neighbours():
    order = ["never", "rarely", "often", "always"]
    rows = reduced({"order": order}, x=noise(100), y=np.repeat(order, [35, 10, 20, 35]))
    assert rows.two.names == ("never to rarely", "often to always")
    assert np.bincount(rows.two.codes).tolist() == [45, 55]
    assert rows.three.names == ("never", "rarely to often", "always")
    assert np.bincount(rows.three.codes).tolist() == [35, 30, 35]


def test_a_surveys_rows_count_once_each_and_the_reader_is_told():
    x, y = noise(80), np.resize(["no", "yes"], 80)
    rows = reduced({"survey": {"weights": "w"}}, x=x, y=y, w=np.exp(noise(80, 1)))
    assert pairs(rows, rows.two) == sorted(zip(x, y, strict=True))
    assert "not the population" in rows.about


def test_each_trial_is_a_row():
    rows = reduced({"trials": "n"}, x=[0.5, 1.5, 2.5], y=[1, 6, 8], n=[10, 11, 10])
    assert np.bincount(rows.two.codes).tolist() == [16, 15]
    assert "Each trial" in rows.about


def test_a_matched_study_is_refused_with_the_reason():
    with pytest.raises(DataError, match="matched study"):
        reduced({"matched": "pair"}, x=noise(60), y=np.arange(60) % 2, pair=np.arange(60) // 2)
