import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from tables.table_files import notes, same_numbers, values

from logreg.errors import DataError
from logreg.tables import Table, limits, read_table

SURVEY = pd.DataFrame(
    {
        "age": [30.0, 999, 41, 52, 998],
        "size": [3.0, 1, 2, 9, 1],
        "mood": [1.0, 2, 3, 4, 5],
        "town": ["Köln", "Bonn", "", "Bonn", "Köln"],
    }
)
LABELS = {
    "age": {998: "Refused"},
    "size": {1: "small", 2: "medium", 3: "large", 4: "unused", 9: "not asked"},
    "mood": {1: "low", 5: "high"},
}


@pytest.fixture
def spss(tmp_path):
    pyreadstat.write_sav(
        SURVEY,
        tmp_path / "survey.sav",
        variable_value_labels=LABELS,
        missing_ranges={"age": [999], "size": [{"lo": 7, "hi": 9}]},
        variable_measure={"size": "ordinal"},
    )
    return (tmp_path / "survey.sav").read_bytes()


@pytest.fixture
def stata():
    out = io.BytesIO()
    SURVEY.to_stata(out, write_index=False, value_labels=LABELS)
    return out.getvalue()


@pytest.fixture
def parquet():
    return SURVEY.set_axis([9, 7, 5, 4, 0]).to_parquet()


def test_spss_labels_missing_codes_and_order(spss):
    table = read_table(spss)
    assert values(table, "age") == [30, None, 41, 52, None]
    assert table.cells("age").to_pylist() == SURVEY["age"].tolist()
    assert "(row 2)" in notes(table, "missing_codes")[0].message
    assert any("(row 5)" in note.message for note in table.notes)
    assert values(table, "size") == ["large", "small", "medium", None, "small"]
    assert table.labels("size").levels == ("small", "medium", "large")
    assert table.cells("size").to_pylist() == ["large", "small", "medium", "not asked", "small"]
    assert table.is_ordered("size")
    same_numbers(table.numbers("size"), [3, 1, 2, np.nan, 1])
    assert values(table, "mood") == [1, 2, 3, 4, 5]
    assert values(table, "town") == ["Köln", "Bonn", None, "Bonn", "Köln"]


def test_stata_labels_keep_their_order_through_the_frame(stata):
    table = read_table(stata)
    for each in (table, Table.from_frame(table.frame)):
        assert each.labels("size").levels == ("small", "medium", "large", "not asked")
        assert not each.is_ordered("size")


def test_parquet(parquet):
    table = read_table(parquet)
    assert table.columns == tuple(SURVEY.columns)
    assert values(table, "town") == ["Köln", "Bonn", None, "Bonn", "Köln"]
    size = pd.Categorical(["l", "s"], ["s", "l"], ordered=True)
    frame = pd.DataFrame({"size": size, "list": [[1], []], "n": pd.array([1, None], "Int64")})
    table = read_table(frame.to_parquet())
    assert table.labels("size").levels == ("s", "l")
    assert values(table, "n") == [1, None]


@pytest.mark.parametrize("program", ["spss", "stata", "parquet"])
def test_cut_off_and_oversized_files_are_refused(program, request, monkeypatch):
    data = request.getfixturevalue(program)
    with pytest.raises(DataError, match="cut off"):
        read_table(data[: len(data) * 2 // 3])
    monkeypatch.setattr(limits, "MAX_ROWS", 4)
    with pytest.raises(DataError, match="limit of 4 rows"):
        read_table(data)


@pytest.mark.parametrize("damage", ["labelled number marked as text", "empty name"])
def test_damage_that_pyreadstat_does_not_report(spss, damage):
    if damage == "empty name":
        damaged = spss.replace(b"TOWN=town", b"TOWN=\0own")
    else:  # The first variable's type follows the header of 176 bytes and a record code.
        damaged = spss[:180] + b"\xd8" + spss[181:]
    with pytest.raises(DataError, match="damaged"):
        read_table(damaged, name="survey.sav")
