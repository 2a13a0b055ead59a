"""The journal's table, its steps, and the SPSS layout."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from reference_values import DATA

import logreg
from logreg import analyze
from logreg.analysis.hosmer_lemeshow import group_starts
from logreg.design.labels import voice
from logreg.messages import spoken
from logreg.report.blocks import Details, Grid, Num
from logreg.report.topics import estimate_cells, odds_ratios, spss

R = json.loads((DATA / "odds_table_values.json").read_text())
FIGURES = ["odds_ratio", "ci_low", "ci_high", "p_value"]
CHOICES = {
    "birth_weight": {
        "outcome": "low",
        "predictors": ["age", "lwt", "race", "smoke"],
        "categorical": ["race"],
        "steps": {"age": 5, "lwt": "sd"},
    },
    "titanic": {
        "outcome": "survived",
        "reference": {"sex": "female", "passengerClass": "1st"},
        "steps": {"age": "sd"},
    },
}
CATEGORY = {"birth_weight": "race", "titanic": "passengerClass"}


def rows_of(name):
    return pd.read_csv(DATA / f"{name}.csv")


def fitted(name, rows=None, **changes):
    return analyze(rows_of(name) if rows is None else rows, **CHOICES.get(name, {}) | changes)


def grids(blocks):
    opened = (block.build()[0] if isinstance(block, Details) else block for block in blocks)
    return [block for block in opened if isinstance(block, Grid)]


def texts(analysis):
    """The first journal's table, as its reader sees it."""
    grid = grids(odds_ratios.journal(analysis))[0]
    said = voice(analysis.table, analysis.settings)
    return [[spoken(str(cell), said) for cell in row] for row in grid.rows], grid


def numbers(row):
    return [cell.value for cell in row if isinstance(cell, Num)]


@pytest.mark.parametrize("name", R)
def test_the_journals_figures_are_those_of_r(name):
    analysis = fitted(name)
    assert_allclose(analysis.odds_ratios[FIGURES], R[name]["adjusted"], rtol=1e-5)
    assert_allclose(analysis.unadjusted_odds_ratios[FIGURES], R[name]["unadjusted"], rtol=1e-5)
    printed = [row[2:] for row in texts(analysis)[0] if row[3]]
    for row, *models in zip(printed, R[name]["unadjusted"], R[name]["adjusted"], strict=True):
        expected = [
            ["{:.2f} ({:.2f} to {:.2f})".format(*ratios), "< 0.001" if p < 0.001 else f"{p:.3f}"]
            for *ratios, p in models
        ]
        assert [row[:2], row[2:]] == expected


@pytest.mark.parametrize("name", R)
def test_the_spss_layout_is_that_of_r(name):
    terms, summary, groups = grids(spss.layout(analysis := fitted(name)))
    *slopes, constant = (row for row in map(numbers, terms.rows) if len(row) == 8)
    assert_allclose([constant, *slopes], R[name]["terms"], rtol=1e-5)
    (overall,) = (row for row in terms.rows if row[0] == CATEGORY[name])
    assert_allclose(numbers(overall), R[name]["category"], rtol=1e-5)
    *measures, omnibus, hosmer_lemeshow = map(numbers, summary.rows)
    assert_allclose(np.ravel(measures), R[name]["summary"], rtol=1e-7)
    assert_allclose(omnibus, R[name]["omnibus"], rtol=1e-5)
    assert_allclose(hosmer_lemeshow, R[name]["hosmer_lemeshow"], rtol=1e-5)
    totals = np.sum([numbers(row) for row in groups.rows], axis=0)
    assert_allclose(totals, [*np.repeat(analysis.cases.class_counts, 2), analysis.rows_used])


@pytest.mark.parametrize("name", R)
def test_a_category_in_an_interaction_is_tested_where_the_number_is_zero(name):
    terms = grids(spss.layout(fitted(name, interactions=[("age", CATEGORY[name])])))[0]
    (overall,) = (row for row in terms.rows if row[0] == CATEGORY[name])
    assert_allclose(numbers(overall), R[name]["category_in_interaction"], rtol=1e-5)


def test_the_summary_is_the_one_that_spss_prints():
    """As UCLA's textbook examples show it, for table 2.2 of Hosmer and Lemeshow (2000)."""
    analysis = fitted("birth_weight", predictors=["age", "lwt", "race", "ftv"], steps={})
    rows = [list(map(str, row[1:])) for row in grids(spss.layout(analysis))[1].rows]
    assert [row[0] for row in rows[:3]] == ["222.573", "0.062", "0.087"]
    assert rows[3] == ["12.099", "5", "0.033"]


def test_a_pooled_category_has_the_test_of_its_predictor():
    analysis = fitted("titanic", rows_of("titanic")[::5], missing="impute")
    (overall,) = (x for x in grids(spss.layout(analysis))[0].rows if x[0] == "passengerClass")
    test = analysis.column_test("passengerClass")  # D1, which is checked against mice.
    assert_allclose(numbers(overall), [test.statistic / 2, 2, test.p_value])


@pytest.mark.parametrize(
    ("sizes", "starts"),
    [
        ([1] * 189, list(range(0, 189, 19))),
        ([1] * 24, list(range(0, 20, 2))),  # Never more than ten.
        ([6, 8, 6, 10, 66, 4], [0, 2, 3, 4]),  # Half of 8 fits beside 6, and half of 10 does not.
        ([1, 1], [0, 1]),
    ],
)
def test_ties_stay_in_one_group(sizes, starts):
    assert group_starts(np.array(sizes, float)) == starts


def test_row_counts_give_the_tables_of_the_rows_that_they_stand_for():
    rows = rows_of("titanic").dropna()
    counted = rows.value_counts().rename("n").reset_index()
    whole, short = fitted("titanic", rows), fitted("titanic", counted, weights="n")
    assert sorted(texts(short)[0]) == sorted(texts(whole)[0])
    assert_allclose(short.hosmer_lemeshow.test, R["titanic"]["hosmer_lemeshow"], rtol=1e-5)


def test_levels_stand_under_their_label_with_their_counts():
    rows, grid = texts(fitted("titanic", labels={"age": {"text": "Age", "unit": "years"}}))
    ship = rows_of("titanic").dropna()
    counts = pd.crosstab(ship.sex, ship.survived).loc["female"]
    tally = f"{counts['yes']}/{counts.sum()} ({100 * counts['yes'] / counts.sum():.1f})"
    assert rows[:2] == [["sex", *[""] * 5], ["female", tally, *["1 (reference)", ""] * 2]]
    assert rows[3][0] == f"Age, per SD ({ship.age.std():.1f} years)"
    assert sorted(grid.indented) == [1, 2, 5, 6, 7]
    assert [name for name, _ in grid.spans] == ["", "", "Unadjusted", "Adjusted"]
    assert list(grid.minor) == [1, 2, 3]  # A phone keeps the labels and the adjusted figures.
    events = (ship.survived == "yes").sum()
    for fact in (f"N = {len(ship):,} rows; {events} with", "sex, age and passengerClass", "Wald"):
        assert fact in grid.caption


def test_a_step_changes_no_fit_and_leaves_nothing_stale():
    first = fitted("titanic", steps={"age": 1})
    before = first.odds_ratios, first.unadjusted_odds_ratios
    second = first.shown_with(first.settings.but(steps={"age": 25, "sex": 3}))
    assert second.fitted is first.fitted
    assert (first.step("age"), second.step("age"), second.step("sex")) == (1, 25, None)
    for old, new in zip(before, (second.odds_ratios, second.unadjusted_odds_ratios), strict=True):
        power = np.where(old["column"] == "age", 25, 1)
        assert_allclose(new[FIGURES[:3]], old[FIGURES[:3]].pow(power, axis=0))
        assert_allclose(new["p_value"], old["p_value"])
    assert texts(second)[0][3][0] == "age, per 25 units"
    assert texts(first)[0][3][0] == "age, per unit"


def test_the_sd_is_of_recorded_values():
    ship = rows_of("titanic")
    assert fitted("titanic", ship, missing="fill").step("age") == pytest.approx(ship.age.std())


KINDS = {
    "bend": ("titanic", {"splines": ["age"]}, "compared with its median"),
    "interaction": ("titanic", {"interactions": [("sex", "age")]}, "interaction sex × age"),
    "filled": ("titanic", {"missing": "fill", "interactions": [("sex", "age")]}, "filled in"),
    "penalised": ("titanic", {"l2": 2}, "unpenalised"),
    "separated": ("endometrial", {"outcome": "HG"}, "separation by NV"),
    "classes": ("women_labour", {"outcome": "partic"}, "N = 263 rows."),
    "numeric": ("titanic", {"outcome": "age", "steps": {}}, "least squares"),
    "ordered": ("wine", {"outcome": "rating", "order": list("12345")}, "N = 72 rows."),
    "matched": (
        "infertility",
        {"outcome": "case", "predictors": ["induced", "spontaneous"], "matched": "stratum"},
        "83 matched sets",
    ),
    "trials": ("menarche", {"outcome": "Menarche", "trials": "Total"}, "3,918 trials"),
    "overdispersed": (
        "menarche",
        {"outcome": "Menarche", "trials": "Total", "overdispersed": True},
        "robust to overdispersion",
    ),
    "survey": (
        "schools",
        {"outcome": "met", "predictors": ["ell", "stype"], "survey": {"weights": "pw"}},
        "Counts are not weighted",
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_study_prints_each_comparison_once(kind):
    name, changes, note = KINDS[kind]
    analysis = fitted(name, **changes)
    tables = grids(odds_ratios.journal(analysis))
    at = max(at for at, heading in enumerate(tables[0].header) if "95% CI" in heading)
    cells = [str(row[at]).replace("−", "-").replace(",", "") for x in tables for row in x.rows]
    found = [re.fullmatch(r"(.+) \((.+) to (.+)\)", cell) for cell in cells]
    printed = sorted([float(x) for x in match.groups()] for match in found if match)
    expected = sorted(analysis.contrasts()[["shown", "shown_low", "shown_high"]].values.tolist())
    assert_allclose(printed, expected, atol=0.05 if kind == "numeric" else 0.005)
    assert note in tables[0].caption

    layout = grids(spss.layout(analysis))
    terms = [row[1] for grid in layout[: len(tables)] for row in grid.rows]
    assert sorted(numbers(terms)) == sorted(analysis.coefficients["estimate"])
    assert (analysis.hosmer_lemeshow is not None) == (kind in ("bend", "interaction", "trials"))


@pytest.mark.parametrize(
    ("figures", "are_ratios", "printed"),
    [
        ([(1.52, 1.1, 2.094)], True, ["1.52 (1.10 to 2.09)"]),
        (
            [(12, 8, 17), (2, 1, 4), (0.9921, 0.9843, 1.0006)],
            True,
            ["12.00 (8.00 to 17.00)", "2.000 (1.000 to 4.000)", "0.992 (0.984 to 1.001)"],
        ),
        (
            [(0.0124, 0.0021, 0.07), (2, 1, 4), (1234.092, 95.5, 20500.4)],
            True,
            ["0.012 (0.002 to 0.070)", "2.00 (1.00 to 4.00)", "1,234.09 (95.50 to 20,500.40)"],
        ),
        (
            [(2, 1, 4), (1.000021, 1.000011, 1.000031)],
            True,
            ["2.00 (1.00 to 4.00)", "1.000021 (1.000011 to 1.000031)"],
        ),
        ([(0.3, 1e-9, 1e9)], True, ["0.30 (< 0.01 to > 1,000,000)"]),
        ([(np.nan,) * 3], True, ["cannot be estimated"]),
        ([(-90, -130, -50), (2, 0.5, 3.5)], False, ["−90.0 (−130.0 to −50.0)", "2.0 (0.5 to 3.5)"]),
    ],
)
def test_a_column_shares_its_decimals(figures, are_ratios, printed):
    rows = [dict(zip(("shown", "shown_low", "shown_high"), x, strict=True)) for x in figures]
    assert list(map(str, estimate_cells.intervals(rows, are_ratios))) == printed


def test_the_workbook_has_both_odds_ratios_as_numbers():
    book = io.BytesIO(logreg.excel_report(fitted("birth_weight")))
    sheet = pd.read_excel(book, "As numbers", header=2, engine="calamine")
    for model in ("Adjusted", "Unadjusted"):
        figures = sheet[sheet["Model"] == model].iloc[:, -4:]
        assert_allclose(figures, R["birth_weight"][model.lower()], rtol=1e-5)


def test_a_model_for_prediction_has_one_row_for_each_comparison():
    analysis = fitted("titanic", goal="predict", interactions=[("sex", "passengerClass")])
    rows, grid = texts(analysis)
    ratios = analysis.odds_ratios.query("column == 'sex'")
    assert len(ratios) > 1
    assert "passengerClass = 3rd" in ratios["given"].iloc[0]  # The commonest.
    assert rows[2][-1].startswith(f"{ratios['odds_ratio'].iloc[0]:.2f} (")
    assert not any("where" in row[0] for row in rows)
    assert "typical values" in grid.caption
