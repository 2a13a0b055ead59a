"""The rules about rows: what each does, what it leaves alone, and its undo."""

import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from tables.table_files import grid_of, notes, read, saved, undone, values, workbook

from logreg.errors import DataError
from logreg.tables import ReadOptions, Table, read_pasted, read_table

HEAD = "id,name,age,crp,sex,ill"
NAMES = ["Ann Lee", "Bo Chan", "Cy Diaz", "Di Evans", "Ed Fox", "Flo Gray", "Gus Hill", "Hal Ito"]
AGES = [45, 62, 38, 71, 54, 29, 66, 50]
CRP = [5.0, 0.4, 7.6, 2.8, 1.9, 3.3, 14.4, 9.2]
ROWS = [
    f"C{i:03},{name},{age},{crp},{('female', 'male')[i % 2]},{('no', 'yes')[i % 3 == 0]}"
    for i, (name, age, crp) in enumerate(zip(NAMES, AGES, CRP, strict=True))
]


def lines(*rows):
    return "\n".join(rows) + "\n"


def aside(table):
    """The rows that were set aside, by their numbers."""
    rows = zip(*(column.to_pylist() for column in table.set_aside.columns), strict=True)
    return dict(zip(table.set_aside.row_numbers.tolist(), map(list, rows), strict=True))


def test_a_clean_table_has_nothing_to_ask_or_set_aside():
    table = read(lines(HEAD, *ROWS))
    assert (table.notes, table.questions, len(table.set_aside)) == ((), (), 0)
    assert table.weight_column is None


def test_the_table_keeps_its_source():
    text = lines(HEAD, *ROWS)
    assert read(text).source == text.encode()
    assert read_pasted(text).source == text
    assert Table.from_frame(pd.DataFrame({"x": [1, 2]})).source is None


def test_options_pass_through_json():
    options = ReadOptions(header_row=1, keep_spellings=("sex",), rules_off=("totals",))
    assert read(lines(HEAD, *ROWS), **json.loads(json.dumps(asdict(options)))).options == options
    with pytest.raises(DataError, match="no rule “total”"):
        read(lines(HEAD, *ROWS), rules_off=["total"])


def test_short_rows_end_in_empty_cells():
    table = read(lines(HEAD + ",comment", *ROWS[:7], ROWS[7] + ",call again"))
    assert values(table, "age") == AGES
    assert values(table, "comment") == [None] * 7 + ["call again"]
    (note,) = notes(table, "short_rows")
    assert "rows 2 to 8" in note.message
    assert list(aside(undone(table, note))) == [2, 3, 4, 5, 6, 7, 8]


@pytest.mark.parametrize("lost", ["5.0,", "female,", "45,"])
def test_a_short_row_whose_cells_have_shifted_is_refused(lost):
    full = [row + ",seen" for row in ROWS]
    with pytest.raises(DataError, match="Line 13 has 5 values"):
        read(lines(HEAD + ",comment", *full, *ROWS[1:4], ROWS[0].replace(lost, ""), *ROWS[4:]))


def test_a_name_with_a_comma_does_not_make_every_row_short():
    with pytest.raises(DataError, match="Line 2 has 6 values"):
        read(lines(HEAD.replace("crp", "crp, mg"), *ROWS))


def measurements(rows):
    rng = np.random.default_rng(rows)
    return pd.DataFrame(
        {
            "group": rng.choice(["a", "b"], rows),
            "age": rng.integers(18, 90, rows),
            "crp": rng.gamma(2, 2, rows).round(1),
            "ill": rng.integers(0, 2, rows),
        }
    )


@pytest.mark.parametrize("rows", [30, 6000])
@pytest.mark.parametrize("caption", ["Yhteensä", "", None])
@pytest.mark.parametrize(
    "statistics", [["sum"], ["mean"], ["std"], ["count"], ["sum", "mean", "min", "std", "count"]]
)
def test_summaries_are_known_by_their_arithmetic(rows, caption, statistics):
    frame = measurements(rows)
    foot = frame.iloc[:, 1:].agg(statistics).round(2)
    if caption is None:
        frame = frame.iloc[:, 1:]
    else:
        foot.insert(0, "group", [caption and f"{caption} {n}" for n in range(len(foot))])
    table = read(frame.to_csv(index=False) + foot.to_csv(index=False, header=False))
    assert values(table, "age") == frame["age"].tolist()
    assert len(table.set_aside) == len(statistics)
    assert len(undone(table, notes(table, "skipped_rows")[0])) == rows + len(statistics)


@pytest.mark.parametrize("rows", [5, 12, 40])
def test_rows_of_small_numbers_are_no_summaries(rows):
    rng = np.random.default_rng(0)
    for width in [1, 2, 3, 8] * 10:
        frame = pd.DataFrame(rng.integers(1, 6, (rows, width))).add_prefix("q")
        assert len(read(frame.to_csv(index_label="id"))) == rows


@pytest.mark.parametrize(
    "foot",
    [
        lambda frame: "\n" + frame.describe().round(2).to_csv(),
        lambda frame: "\n" + frame.groupby("group").mean().add_prefix("mean ").to_csv(),
        lambda frame: f"Anteil,,,{frame['ill'].mean():.1%}\n",
    ],
)
def test_statistics_pasted_under_the_table(foot):
    frame = measurements(60)
    assert values(read(frame.to_csv(index=False) + foot(frame)), "ill") == frame["ill"].tolist()


@pytest.mark.parametrize("label", ["Subtotal", "{} Total"])
@pytest.mark.parametrize("total_at", [None, 0, 99])
def test_subtotals_in_the_only_column_of_labels(label, total_at):
    frame = measurements(30).sort_values("group")

    def summed(name, rows):
        return ",".join([name, *rows.iloc[:, 1:].sum().round(1).astype(str)]) + "\n"

    parts = [
        rows.to_csv(index=False, header=False) + summed(label.format(name), rows)
        for name, rows in frame.groupby("group")
    ]
    if total_at is not None:
        parts.insert(total_at, summed("Grand Total", frame))
    table = read("group,age,crp,ill\n" + "".join(parts))
    assert values(table, "age") == frame["age"].tolist()
    assert len(table.set_aside) == len(parts)


@pytest.mark.parametrize("at", [[0], [0, 2], [3, 29]])
def test_a_level_that_is_named_like_a_total_stays(at):
    frame = measurements(30).assign(ill=[0, 1, 1] + [0] * 20 + [1] * 7)
    frame.loc[at, "group"] = "total hip"
    assert len(read(frame.to_csv(index=False))) == 30


def test_a_case_filled_with_means_is_no_summary():
    frame = measurements(40)
    age, crp = frame["age"].mean(), frame["crp"].mean()
    assert len(read(frame.to_csv(index=False) + f"a,{age},{crp},1\n")) == 41


@pytest.mark.parametrize("gap", [[], [""]])
@pytest.mark.parametrize("place", range(len(ROWS) + 1))
def test_a_case_with_words_for_numbers_stays_wherever_it_is(place, gap):
    table = read(lines(HEAD, *ROWS[:place], *gap, "C099,Kim Long,new,tbc,x,", *ROWS[place:]))
    assert values(table, "name") == [*NAMES[:place], "Kim Long", *NAMES[place:]]


@pytest.mark.parametrize("place", range(len(ROWS) + 1))
@pytest.mark.parametrize(
    "odd", ["Kim Long,new,tbc,,", "Kim Long,new,tbc,x,y", "Mary Ann Smith,,,,"]
)
@pytest.mark.parametrize("gap", [[], [""]])
def test_every_filled_row_is_data_or_set_aside(place, odd, gap):
    head, *rows = (row.partition(",")[2] for row in (HEAD, *ROWS))
    table = read(lines(head, *rows[:place], *gap * bool(place), odd, *rows[place:]))
    assert [age for age in values(table, "age") if age] == AGES
    assert len(table) + len(table.set_aside) == len(ROWS) + 1


def test_a_name_alone_in_the_last_row_is_a_case():
    head, *rows = (row.partition(",")[2] for row in (HEAD, *ROWS))
    assert values(read(lines(head, *rows, "Mary Ann Smith,,,,")), "name")[-1] == "Mary Ann Smith"


def test_rows_after_a_blank_row_go_on_if_they_fit():
    table = read(lines(HEAD, *ROWS[:5], "", "Code,Person,Years,Level,Gender,Sick", *ROWS[5:]))
    assert values(table, "age") == AGES
    assert list(aside(table)) == [8]
    assert values(undone(table, notes(table, "skipped_rows")[0]), "age") == AGES[:5]


@pytest.mark.parametrize("title", [[], ["Counts"]])
def test_rows_that_do_not_fit_are_another_table(title):
    other = ["sex,n,share", "female,4,0.5", "", "male,4,0.5,,,,,rounded"]
    table = read(lines(HEAD, *ROWS[:5], "", *title, *other, "", *ROWS[5:]))
    assert values(table, "age") == AGES
    assert list(aside(table).values())[-2:] == [
        ["female", "4", "0.5", "", "", ""],
        ["male", "4", "0.5", "", "", "rounded"],
    ]
    assert set(table.set_aside.reasons) == {"This row was skipped: a separate table or notes."}


def test_a_second_table_can_be_kept():
    table = read(lines(HEAD, *ROWS, "", "sex,n,share,,,", "female,4,0.5,,,", "male,4,0.5,,,"))
    assert len(table) == 8
    assert len(undone(table, notes(table, "skipped_rows")[0])) == 11


@pytest.mark.parametrize(
    "footnote", ["Source: wards 1, 2, 3, 4, 5, 6, 7 and 8", "Exported by Jo", "* estimated,,,,,"]
)
def test_footnotes_are_set_aside(footnote):
    table = read(lines(HEAD, *ROWS, footnote))
    assert (len(table), list(aside(table))) == (8, [10])


def test_a_workbook_sets_rows_aside_as_they_were_shown():
    rows = [["shop", "sales", "staff"], *([f"s{n % 2}", 10.5 * n, n] for n in range(1, 6))]
    table = read_table(saved(workbook(Data=[*rows, ["Total", 157.5, 15]])))
    assert aside(table) == {7: ["Total", "157.5", "15"]}


@pytest.mark.parametrize(("first", "last"), [('"big', 'screen 32"'), ('"', '"')])
@pytest.mark.parametrize("between", [0, 5])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_two_stray_quotes_swallow_no_rows(first, last, between, end):
    comments = ["fine", first, *["fine"] * between, last, *["fine"] * (5 - between)]
    rows = [f"{row},{comment}" for row, comment in zip(ROWS, comments, strict=True)]
    table = read(lines(HEAD + ",comment", *rows).replace("\n", end))
    assert values(table, "age") == AGES
    assert table.cells("comment").to_pylist() == comments
    (note,) = notes(table, "stray_quotes")
    assert f"lines 3 and {4 + between} " in note.message
    assert len(undone(table, note)) == 7 - between


def test_stray_quotes_hide_neither_the_separator_nor_a_long_row():
    rows = [f"{row},fine" for row in ROWS]
    rows[0], rows[5] = rows[0].replace("fine", '"fine'), rows[5] + '"'
    text = lines(HEAD + ",comment", *rows)
    assert values(read(text.replace(",", ";").replace(".", ",")), "crp") == CRP
    with pytest.raises(DataError, match="Line 3 has 8 values"):
        read(text.replace("no,fine", "no,fine, thanks"))


@pytest.mark.parametrize("address", ["Flat 2\n12, High St, Leeds", "1 Mill Rd,2\nLeeds,LS1,UK"])
def test_an_address_of_several_lines_is_one_cell(address):
    table = read(lines("id,n,address", "1,5,Hull", f'2,6,"{address}"', "3,7,York"))
    assert table.cells("address").to_pylist() == ["Hull", address, "York"]


@pytest.mark.parametrize(("separator", "tail"), [(",", ""), (",", ";;"), (";", ""), ("\t", "")])
def test_rows_in_quotes_are_split(separator, tail):
    rows = [row.replace(",", separator).replace("Bo Chan", '""Chan,Bo""') for row in (HEAD, *ROWS)]
    table = read(lines(*(f'"{row}"{tail}' for row in rows)))
    assert values(table, "age") == AGES
    assert values(table, "name")[1] == "Chan,Bo"
    assert undone(table, notes(table, "rows_in_quotes")[0]).columns == (rows[0],)


def test_rows_in_quotes_under_a_title():
    assert values(read(lines("Report", *(f'"{row}"' for row in (HEAD, *ROWS)))), "age") == AGES


def test_only_the_rows_that_held_quotes_may_be_in_quotes():
    wrapped = '"' + ROWS[1].replace("Bo Chan", '""Chan, Bo""') + '"'
    assert values(read(lines(HEAD, ROWS[0], wrapped, *ROWS[2:])), "age") == AGES


@pytest.mark.parametrize("cells", [["Lee, Ann", "Chan, Bo", "Fox, Ed"], ["a,b", "b,c", "a,c"]])
def test_one_quoted_column_is_not_split(cells):
    assert values(read(lines(*(f'"{cell}"' for cell in ["name", *cells]))), "name") == cells


def test_a_row_of_units():
    text = lines(HEAD, ",,(years),[mg/L],,", *ROWS)
    assert (grid_of(text).units, grid_of(text).labels) == ({2: "years", 3: "mg/L"}, {})
    table = read(text)
    assert list(aside(table)) == [2]
    assert len(undone(table, table.notes[0])) == 9


@pytest.mark.parametrize(
    "labels",
    [
        ["Case number", "Full name", "Age at entry", "CRP in serum", "Sex", "Fell ill"],
        ["Case", "Name", "Age", "Protein", "Sex", "Ill"],
    ],
)
def test_a_row_of_descriptions(labels):
    grid = grid_of(lines("V1,V2,V3,V4,V5,V6", ",".join(labels), *ROWS))
    assert (grid.header[0], list(grid.labels.values()), grid.units) == ("V1", labels, {})
    assert len(grid.row_numbers) == 8


@pytest.mark.parametrize("header_row", [None, 1])
def test_qualtrics(header_row):
    ids = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in (1, 2))
    text = lines(
        "Q1,Q2", 'Your view,"Would you\ncome again"', ids, *["Agree,Yes", "Disagree,No"] * 3
    )
    grid = grid_of(text, header_row=header_row)
    assert grid.header == ["Q1", "Q2"]
    assert grid.labels == {0: "Your view", 1: "Would you come again"}
    assert grid.row_numbers.tolist() == [4, 5, 6, 7, 8, 9]


def test_surveymonkey():
    head = ["Respondent ID,Your age?,Which pets?,,Happy?", ",Open-Ended Response,Cat,Dog,Response"]
    grid = grid_of(lines(*head, "101,34,Cat,,Yes", "102,51,Cat,Dog,No", "103,28,,Dog,Yes"))
    assert grid.header == ["Respondent ID", "Your age?", "Cat", "Dog", "Happy?"]
    assert grid.labels == {2: "Which pets? – Cat", 3: "Which pets? – Dog"}
    assert grid.row_numbers.tolist() == [3, 4, 5]
