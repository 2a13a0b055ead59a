import pandas as pd
import pyreadstat
import pytest
from tables.cell_columns import column, undone
from tables.table_files import values

from logreg import Settings, read_table
from logreg.design.non_answers import without_non_answers


@pytest.mark.parametrize(
    ("classes", "gaps"),
    [
        (["yes", "no"], ["unknown"]),
        (["died", "alive"], ["Don't know", "refused"]),
        (["ja", "nein"], ["9"]),
        ([0, 1], [9]),
        ([1, 2], [8, 9, -1]),
    ],
)
def test_a_few_non_answers_are_no_third_class(classes, gaps):
    table = without_non_answers(column([*classes * 15, *gaps]), Settings("x"))
    assert values(table, "x") == [*classes * 15, *[None] * len(gaps)]
    kept = undone(table, "outcome_non_answers")
    assert without_non_answers(kept, Settings("x")) is kept


@pytest.mark.parametrize(
    ("cells", "settings"),
    [
        (["yes", "no", "unknown"] * 9, {}),
        (["yes", "no"] * 9 + ["maybe"], {}),
        (["a", "b", "c"] * 9 + ["unknown"], {}),
        (["mild", "severe"] * 9 + ["none"], {}),
        ([3, 6] * 9 + [9], {}),
        ([0, 1] * 9 + [-1], {}),
        ([0, 1] * 9 + [9], {"numerical": ["x"]}),
        (["yes", "no"] * 9 + ["unknown"], {"merge": {"x": {"unknown": "no"}}}),
        (["yes", "no"] * 9 + ["unknown"], {"outcome": "k"}),
    ],
)
def test_what_stays_a_class_or_a_level(cells, settings):
    table = column(cells)
    assert without_non_answers(table, Settings(**{"outcome": "x"} | settings)) is table


def test_a_labelled_code_counts_in_any_language(tmp_path):
    labels = {"x": {0: "ei", 1: "kyllä", 9: "en osaa sanoa"}}
    frame = pd.DataFrame({"x": [0.0, 1] * 9 + [9], "k": "k"})
    pyreadstat.write_dta(frame, tmp_path / "x.dta", variable_value_labels=labels)
    table = without_non_answers(read_table(tmp_path / "x.dta"), Settings("x"))
    assert (table.labels("x").levels, table.level_coded_one("x")) == (("ei", "kyllä"), "kyllä")
