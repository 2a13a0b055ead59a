from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from tables.table_files import notes, read, same_numbers, spelled, values

from logreg.errors import DataError
from logreg.tables import NO_WORDS, YES_WORDS, fold_label, read_table


def column(cells, **options):
    """A table whose column x has these cells."""
    return read(
        "x\tk\n" + "".join(f"{cell}\tk{i % 2}\n" for i, cell in enumerate(cells)), **options
    )


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.5", "-2", "+3e2", ".5", " 7 "], [1.5, -2, 300, 0.5, 7]),
        (["1,286", "0,435"], [1.286, 0.435]),
        (["1,286", "12,345.5"], [1286, 12345.5]),
        (["1.286", "1.234.567"], [1286, 1234567]),
        (["1\u00a0234,5", "2\u202f000"], [1234.5, 2000]),
        (["1'234.5", "1’000"], [1234.5, 1000]),
        (["12,34,567.5", "1,00,000"], [1234567.5, 100000]),
        (["43.5%", "-7 %", "0.2"], [0.435, -0.07, 0.2]),
        ([" $1,598.92 ", "-$5", "$-6", " $(7.50)", "($8)"], [1598.92, -5, -6, -7.5, -8]),
        (["1.234,50 €", "-3 €", " -   € "], [1234.5, -3, 0]),
        ([" $-   ", " -   ", "-", "$2"], [0, 0, None, 2]),
        (["R$ 1,50", "R$ 2,00"], [1.5, 2]),
        (["5-", "−6", "１２"], [-5, -6, 12]),
        (["12 kg", "13.5 kg"], [12, 13.5]),
        (["1", "NA", "?", ".", "#N/A", "#DIV/0!", "null", "NaN", ""], [1] + [None] * 8),
        (["1", "inf", "-Infinity"], [1, None, None]),
    ],
)
def test_number_formats(cells, expected):
    table = column(cells)
    assert table.kinds["x"] == "number"
    assert values(table, "x") == expected
    assert table.cells("x").to_pylist() == cells
    assert not notes(table, "ambiguous_number")


@pytest.mark.parametrize(
    "cells",
    [
        ["00123", "10001"],
        ["01", "02", "11"],
        ["12345678901234567890", "12345678901234567891"],
        ["+447700900123", "+4915123456789"],
        ["18-24", "25-34"],
        ["$5", "€6", "£7"],
        ["10²", "10³"],
        ["0", "1", "2", "1"] * 5 + ["3+"] * 3,
        ["TRUE", "FALSE"],
        ["None", "无", "NA", "-"],
    ],
)
def test_labels_that_resemble_numbers_or_markers_stay_as_written(cells):
    table = column(cells)
    assert table.kinds["x"] == "category"
    assert spelled(table.labels("x")) == cells


def test_a_few_slips_leave_a_column_of_numbers():
    table = column([*(f"{n}.5" for n in range(20)), "about 7", "3,5"])
    assert values(table, "x")[-3:] == [19.5, None, 3.5]
    assert "row 22" in notes(table, "unreadable")[0].message
    assert values(column([*range(10, 60), "05"]), "x")[-1] == 5


def test_one_late_cell_settles_the_mark_for_the_whole_column():
    table = column([*(f"1,{n}" for n in range(100, 999)), "0,5"])
    assert (table.decimal("x"), table.numbers("x")[0]) == (",", 1.1)


def test_an_ambiguous_column_says_so_and_can_be_read_the_other_way():
    table = column(["1,286", "12"])
    assert "point" in notes(table, "ambiguous_number")[0].message
    same_numbers(table.numbers("x"), [1286, 12])
    same_numbers(table.numbers("x", ","), [1.286, 12])
    chosen = column(["1,286", "12"], decimal=",")
    same_numbers(chosen.numbers("x", "."), [1.286, 12])
    assert not notes(chosen, "ambiguous_number")


def test_the_rest_of_the_file_outweighs_a_saved_mark():
    table = read("x\ty\n1,286\t0,5\n")
    same_numbers(table.numbers("x", "."), [1.286])
    same_numbers(table.numbers("y", "."), [0.5])
    same_numbers(read("x,y\n1.286,a\n").numbers("x", ","), [1.286])


def test_na_is_missing_only_where_the_file_uses_it_so():
    text = "x,region,left\n{},NA,yes\n2,EU,NA\n3,n/a,no\n"
    assert values(read(text.format(1)), "region") == ["NA", "EU", None]
    assert values(read(text.format(1)), "left") == ["yes", None, "no"]
    table = read(text.format("NA"))
    assert values(table, "region") == [None, "EU", None]
    assert spelled(table.labels("region", known=["NA", "EU"])) == ["NA", "EU", None]


def test_spellings_merge_under_the_commonest_and_can_be_kept():
    cells = ["Basic", "basic ", "basic", "ＢＡＳＩＣ", "pro", " "]
    table = column(cells)
    assert values(table, "x") == ["basic"] * 4 + ["pro", None]
    assert "“Basic” → “basic”" in notes(table, "merged_labels")[0].detail
    assert values(column(cells, keep_spellings=["x"]), "x") == [*cells[:5], None]
    assert column(["AA", "Aa", "aa"]).labels("x").levels == ("AA", "Aa", "aa")


def test_levels_do_not_depend_on_row_order():
    cells = ["b", "10", "a", "2", "B", "c"]
    assert column(cells).labels("x").levels == ("2", "10", "B", "a", "c")
    assert column(cells[::-1]).labels("x").levels == ("2", "10", "B", "a", "c")


def test_numbers_as_labels_and_labels_as_numbers():
    labels = column(["10", "1.0", "1", "", "2.50", "0.00001", "1e12"]).labels("x")
    assert labels.levels == ("1e-05", "1", "2.5", "10", "1000000000000")
    assert labels.codes.tolist() == [3, 1, 1, -1, 2, 0, 4]
    same_numbers(column(["007", "a", "b", "1,5"]).numbers("x"), [7, np.nan, np.nan, 1.5])


def test_known_levels_decide_the_spelling():
    assert spelled(column(["YES", "maybe"]).labels("x", ["yes", "no"])) == ["yes", "maybe"]
    assert spelled(column(["1", "12"]).labels("x", ["01", "12"])) == ["01", "12"]
    assert spelled(column(["a", "A", "a", "b"]).labels("x", ["a", "A"])) == ["a", "A", "a", "b"]
    assert spelled(column([*"01201", "3+"]).labels("x", [*"012", "3+"]))[-1] == "3+"


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["2024-02-01", "2024-03-13 14:30"], "dates"),
        (["2024-02-01T01:00:00+01:00", "2024-03-13T14:30:00Z"], "dates"),
        (["01/02/2024", "13/03/2024 14:30"], "dates"),
        (["2/1/24", "3/13/24 2:30 PM"], "dates"),
        (["1 Feb 2024", "13 Mar 2024 14:30:00"], "dates"),
        (["01.02.2024", "NA"], "ambiguous_date"),
    ],
)
def test_dates(cells, note):
    table = column(cells)
    second = None if cells[1] == "NA" else pd.Timestamp(2024, 3, 13, 14, 30)
    assert values(table, "x") == [pd.Timestamp(2024, 2, 1), second]
    assert table.labels("x").levels[0] == "2024-02-01"
    assert notes(table, note)


@pytest.mark.parametrize(
    "years",
    [[1930, 1956, 1972, 2005], [1941, 1955, 1968, 1960], [2024, 2029, 2035, 2055]],
    ids=["births", "old people's births", "ends of loans"],
)
def test_years_of_two_digits_lie_near_each_other_and_are_asked_about(years):
    table = column([f"13/03/{year % 100:02}" for year in years])
    assert [day.year for day in values(table, "x")] == years
    (question,) = table.questions
    other = read_table(table.source, **asdict(question.answers[1].options))
    swapped = [3900 + 2 * (x % 100) - x if 30 <= x % 100 <= 68 else x for x in years]
    assert [day.year for day in values(other, "x")] == swapped
    assert not other.questions


def test_years_that_every_convention_agrees_on_need_no_question():
    assert not column(["13/03/72", "14/05/99", "25/12/29"]).questions


def test_identifiers_are_text_and_never_merged():
    cells = [f"{letter}{n}" for n in range(30) for letter in "aA"]
    table = column([*cells, "N/A"])
    assert table.kinds["x"] == "text"
    assert values(table, "x") == spelled(table.labels("x")) == [*cells, None]


def test_the_table_cannot_be_changed():
    table = column(["1", "2"])
    frame = table.frame
    frame.loc[0, "x"] = 9
    frame.loc[0, "k"] = "k1"
    assert (values(table, "x"), values(table, "k")) == ([1, 2], ["k0", "k1"])
    assert np.shares_memory(table.numbers("x"), table.frame["x"].to_numpy())
    with pytest.raises(ValueError, match="read-only"):
        table.numbers("x")[0] = 9
    with pytest.raises(DataError, match="no column “z”"):
        table.numbers("z")


def test_yes_and_no_words():
    assert {fold_label(word) for word in (" Yes", "SI\u0301", "是", "Да")} <= YES_WORDS
    assert not YES_WORDS & NO_WORDS


def test_a_closing_full_stop_makes_no_new_level():
    table = read_table(b"x,plan\n1,pro\n2,pro.\n3,Pro\n4,pro\n5,v1\n6,v1.\n")
    assert table.frame["plan"].tolist() == ["pro", "pro", "pro", "pro", "v1", "v1."]


def test_large_gains_beside_losses_are_no_phone_numbers():
    assert values(column(["+2500000000", "+1200000000", "-5"]), "x") == [2.5e9, 1.2e9, -5]
