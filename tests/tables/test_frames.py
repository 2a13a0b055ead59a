import datetime
import decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from tables.table_files import notes, read, same_numbers, spelled, values

from logreg import DataError
from logreg.tables import Table


@pytest.mark.parametrize(
    ("cells", "kind", "labels"),
    [
        ([1.0, np.nan], "number", ["1", None]),
        (pd.array([1, None], "Int64"), "number", ["1", None]),
        (pd.array([1, None], pd.ArrowDtype(pa.int8())), "number", ["1", None]),
        (np.array([1, 2], ">i4"), "number", ["1", "2"]),
        (pd.arrays.SparseArray([0, 1]), "number", ["0", "1"]),
        ([decimal.Decimal("1.10"), None], "number", ["1.1", None]),
        ([1.286, "2,5"], "number", ["1.286", "2.5"]),
        (["$1,200.50", "n/a"], "number", ["1200.5", None]),
        ([2**60, 2**60 + 1], "category", [str(2**60), str(2**60 + 1)]),
        ([True, False], "category", ["True", "False"]),
        (pd.array([True, None], "boolean"), "category", ["True", None]),
        ([1.0, "a", "A ", "a", pd.NA], "category", ["1", "a", "a", "a", None]),
        (pd.Categorical([2.0, 1.0, None], [3.0, 2.0, 1.0]), "category", ["2", "1", None]),
        ([datetime.date(2024, 1, 2), None], "date", ["2024-01-02", None]),
        (pd.to_datetime(["2024-01-02"]).tz_localize("CET"), "date", ["2024-01-02"]),
        ([None, None], "empty", [None, None]),
        (pd.Series([], dtype="str"), "empty", []),
    ],
)
def test_any_dtype(cells, kind, labels):
    table = Table.from_frame(pd.DataFrame({"x": cells}))
    assert table.kinds["x"] == kind
    assert spelled(table.labels("x")) == labels


def test_odd_names_and_index_and_empty_rows_and_infinity():
    frame = pd.DataFrame([[1, 2, np.inf], [None] * 3], index=["r", "r"], columns=[0, "a", "a"])
    before = frame.copy()
    table = Table.from_frame(frame)
    pd.testing.assert_frame_equal(frame, before)
    assert table.columns == ("0", "a", "a (2)")
    assert table.frame.index.equals(pd.RangeIndex(2))
    assert values(table, "a (2)") == [None, None]
    assert "infinite" in notes(table, "unreadable")[0].message


def test_later_changes_to_the_frame_do_not_reach_the_table():
    numbers = np.array([1.0, 2.0])
    table = Table.from_frame(pd.DataFrame({"x": numbers}, copy=False))
    numbers[0] = 9
    same_numbers(table.numbers("x"), [1, 2])


def test_an_ordered_categorical_keeps_its_order():
    size = pd.Categorical(["large", "small"], ["small", "medium", "large"], ordered=True)
    table = Table.from_frame(pd.DataFrame({"size": size, "plain": size.as_unordered()}))
    assert (table.labels("size").levels, table.is_ordered("size")) == (("small", "large"), True)
    assert (table.labels("plain").levels, table.is_ordered("plain")) == (("large", "small"), False)


def test_a_tables_own_frame_reads_back_the_same():
    rows = [f"00{i % 3};{i},50 €;id{i};{'aAb'[i % 3]};{i % 9 + 1}.1.2024;" for i in range(30)]
    table = read("zip;sum;id;plan;day;none\n" + "\n".join(rows), keep_spellings=["plan"])
    again = Table.from_frame(table.frame)
    assert list(again.kinds.values()) == ["category", "number", "text", "category", "date", "empty"]
    for column in table.columns:
        assert spelled(again.labels(column)) == spelled(table.labels(column))
        same_numbers(again.numbers(column), table.numbers(column))


def test_codes_are_missing_as_in_a_file():
    frame = pd.DataFrame({"age": [*range(18, 80), 999, -99]})
    assert values(Table.from_frame(frame), "age")[-3:] == [79, None, None]
    kept = Table.from_frame(frame, cell_rules={None: {"codes": "off"}})
    assert values(kept, "age")[-3:] == [79, 999, -99]


def test_extended_precision_is_read_as_numbers():
    table = Table.from_frame(pd.DataFrame({"x": np.array([0.5, 2], np.longdouble)}))
    assert table.numbers("x").tolist() == [0.5, 2]


@pytest.mark.parametrize(("name", "cell"), [("caf\udce9", "a"), ("x", "caf\udce9")])
def test_wrongly_decoded_text_is_named(name, cell):
    frame = pd.DataFrame([[cell]], columns=pd.Index([name], dtype=object), dtype=object)
    with pytest.raises(DataError, match=r"caf.*wrong encoding"):
        Table.from_frame(frame)
