import datetime
import io
import struct

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from tables.table_files import grid_of, notes, same_numbers, spelled, undone, values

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


@pytest.fixture
def written(tmp_path):
    def write(kind, columns, **more):
        getattr(pyreadstat, f"write_{kind}")(pd.DataFrame(columns), tmp_path / "file", **more)
        return (tmp_path / "file").read_bytes()

    return write


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_variable_labels(written, kind):
    data = written(kind, {"v1": [1.0, 2], "v2": [3.0, 4]}, column_labels=[None, "Größe in cm"])
    assert grid_of(data).labels == {1: "Größe in cm"}


def test_the_weight_variable_is_found_behind_long_text(written):
    columns = {"note": ["x" * 20, "y"], "age": [30.0, 999], "wt": [2.0, 3], "y": [0.0, 1]}
    data = written("sav", columns, column_labels={"age": "Years"}, missing_ranges={"age": [999]})
    assert read_table(data).weight_column is None
    # Twenty characters take three variable records, so the weight's is the fifth.
    table = read_table(data[:76] + struct.pack("<i", 5) + data[80:])
    assert table.weight_column == "wt"
    assert undone(table, notes(table, "file_weight")[0]).weight_column is None


def test_spss_dates_and_durations(written):
    seconds = (datetime.date(2024, 2, 29) - datetime.date(1582, 10, 14)).total_seconds()
    columns = {"seen": [seconds, 6e12], "stay": [90_000.0, 1800]}
    table = read_table(written("sav", columns, variable_format={"seen": "MOYR8", "stay": "TIME8"}))
    assert spelled(table.labels("seen")) == ["2024-02-29", None]
    assert "row 2" in notes(table, "unreadable")[0].message
    assert values(table, "stay") == [25, 0.5]
    assert table.cells("stay").to_pylist() == ["25:00:00", "00:30:00"]


def test_stata_dates_in_every_unit(written):
    expected = {
        "%tdnn/dd/CCYY": (366, "1961-01-01"),
        "%-dD_m_Y": (-1, "1959-12-31"),
        "%tcDDmonCCYY_HH:MM": (90_000_000, "1960-01-02 01:00:00"),
        "%tw": (53, "1961-01-08"),
        "%tmCCYY": (14, "1961-03-01"),
        "%tq": (-1, "1959-10-01"),
        "%th": (3, "1961-07-01"),
    }
    formats = {f"d{n}": display for n, display in enumerate(expected)}
    columns = {name: [expected[display][0], np.nan] for name, display in formats.items()}
    table = read_table(written("dta", columns, variable_format=formats))
    for name, display in formats.items():
        assert spelled(table.labels(name)) == [expected[display][1], None]
    assert values(undone(table, notes(table, "dates")[0]), "d0") == [366, None]


def test_single_precision_and_labelled_integers_with_a_gap():
    out = io.BytesIO()
    frame = pd.DataFrame(
        {"dose": np.float32([0.1, 0.2, 123456792]), "health": pd.array([0, None, 2], "Int8")}
    )
    frame.to_stata(out, write_index=False, value_labels={"health": {0: "Poor", 2: "Good"}})
    same_numbers(read_table(out).numbers("health"), [0, np.nan, 2])
    for data in (out, frame.to_parquet()):
        assert values(read_table(data), "dose") == [0.1, 0.2, 123456792]


@pytest.mark.parametrize("encoding", [None, "gbk", "Chinese, simplified (GBK)"])
def test_the_encoding_of_an_old_stata_file(encoding):
    out = io.BytesIO()
    frame = pd.DataFrame({"sex": [0, 1], "city": ["CCCC", "DDDD"]})
    frame.to_stata(
        out, write_index=False, version=117, value_labels={"sex": {0: "AAAA", 1: "BBBB"}}
    )
    data = out.getvalue()
    for letter, word in zip("ABCD", ["男性", "女性", "北京", "上海"], strict=True):
        data = data.replace(letter.encode() * 4, word.encode("gbk"))
    table = read_table(data, encoding=encoding)
    assert (values(table, "sex"), values(table, "city")) == (["男性", "女性"], ["北京", "上海"])


def test_an_spss_file_that_states_the_wrong_encoding(written):
    data = written("sav", {"town": ["MXnchen", "Bonn"]}).replace(b"MXn", b"M\xfcn")
    with pytest.raises(DataError, match="choose its encoding"):
        read_table(data)
    assert values(read_table(data, encoding="cp1252"), "town") == ["München", "Bonn"]


def test_parquet_types_that_are_stored_as_integers():
    frame = pd.DataFrame(
        {
            "clinic": pd.Categorical([205, 101, None]),
            "month": pd.PeriodIndex(["2020-01", None, "2021-12"], freq="M"),
            "stay": pd.to_timedelta(["25h", "30min", None]),
            "start": [datetime.time(8, 15), None, datetime.time(0)],
        }
    )
    table = read_table(frame.to_parquet())
    assert (table.kinds["clinic"], values(table, "clinic")) == ("category", ["205", "101", None])
    assert values(table, "month") == [pd.Timestamp("2020-01-01"), None, pd.Timestamp("2021-12-01")]
    assert values(table, "stay") == [25, 0.5, None]
    assert values(table, "start") == [8.25, None, 0]
    assert values(Table.from_frame(frame), "stay") == [25, 0.5, None]


def test_parquet_int96_times():
    out = io.BytesIO()
    ends = pa.table({"end": [datetime.datetime(9999, 12, 31)]})
    pq.write_table(ends, out, use_deprecated_int96_timestamps=True, store_schema=False)
    assert spelled(read_table(out).labels("end")) == ["9999-12-31"]
