"""What is said of one exposure agrees with its figures, and gives no one away."""

import re

import numpy as np
import pandas as pd
import pytest
from reference_values import DATA
from scipy.special import expit

import logreg
from logreg.charts import paper
from logreg.cli import main
from logreg.report.blocks import Chart, Details, Grid, Notice, Text
from logreg.report.topics import exposure


def opened(blocks):
    for block in blocks:
        yield from opened(block.build()) if isinstance(block, Details) else [block]


def words(blocks):
    def of(block):
        if isinstance(block, Chart):
            return block.title + block.caption + block.figure.to_json()
        return " ".join(map(str, vars(block).values()))

    return " ".join(map(of, opened(blocks)))


def cohort(slope=1.0, bend=0.0, in_men=0.0, rows=600, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "dose": random.normal(size=rows),
            "age": random.integers(20, 80, rows),
            "sex": random.choice(["f", "m"], rows),
            "site": random.choice(["north", "south"], rows),
        }
    )
    dose = table["dose"]
    risk = expit(dose * (slope + in_men * (table["sex"] == "m")) + bend * (dose**2 - 1))
    return table.assign(y=(random.random(rows) < risk).astype(int))


def test_the_table_prints_the_figures_of_r_and_names_each_adjustment():
    """The values are those of tests/data/exposure.R."""
    analysis = logreg.analyze(pd.read_csv(DATA / "titanic.csv"), "survived", exposure="age")
    (grid,) = exposure.adjustment(analysis, 1)
    cells = [list(map(str, row)) for row in grid.rows]
    assert [name for name, _ in grid.spans] == ["", "Model 1", "Model 2", "Model 3"]
    assert cells[0][::2] == [
        *("age, per 10 units", "0.92 (0.85 to 1.01)", "0.96 (0.87 to 1.06)", "0.71 (0.63 to 0.80)")
    ]
    assert cells[5][:2] + cells[5][6:7] == ["Q4: 39 or more", "104/265", "0.31 (0.19 to 0.52)"]
    assert cells[6][3::2] == ["0.248", "0.781", "< 0.001"]
    assert "for sex. Model 3 is further adjusted for passengerClass." in grid.caption
    (risks,) = exposure.risks(analysis, 1)
    shown = ["40.8%", "35.7%", "−5.1 (−6.8 to −3.4)", "0.88 (0.83 to 0.92)", cells[0][6]]
    assert list(map(str, risks.rows[0][1:])) == shown
    results = exposure.results(analysis)
    assert [type(block) for block in results] == [Text, Grid] * 2 + [Text, Chart] * 2
    assert all(figure in results[0].text for figure in cells[0][2::2])
    assert all(paper.picture(chart.figure, "svg") for chart in results[5::2])


@pytest.mark.parametrize(
    ("slope", "bend", "in_men"), [(1, 0, 0), (0, 0, 0), (0, 1, 0), (0.2, 0, 1.5)]
)
def test_the_verdicts_are_those_of_the_model_that_made_the_rows(slope, bend, in_men):
    analysis = logreg.analyze(cohort(slope, bend, in_men, seed=1), "y", exposure="dose")
    page, written = words(exposure.overview(analysis)), words(exposure.results(analysis))
    assert ("is clearly linked" in page) == bool(slope)
    assert ("its link bends" in page) == ("curve departed" in written) == bool(bend)
    assert ("differs by sex" in page) == ("of interaction with sex" in written) == bool(in_men)
    assert ("stays below 0.05 for sex" in page) == bool(in_men)
    assert "With 2 tests of interaction" in page and "9.8%" in page


@pytest.mark.parametrize(
    ("name", "choices", "said", "unsaid"),
    [
        ("infertility", {"outcome": "case", "matched": "stratum"}, "need a cohort", "Risk ratio"),
        ("wine", {"outcome": "rating", "order": list("12345")}, "no single event", "Risk ratio"),
        ("women_labour", {"outcome": "partic"}, "parttime rather than", "Model 2"),
        ("pima", {"outcome": "glu"}, "Difference (95% CI)", "dds ratio"),
        ("menarche", {"outcome": "Menarche", "trials": "Total"}, "3,918 trials", "Model 1"),
        ("endometrial", {"outcome": "HG"}, "† Separated", "quartiles"),
        ("pima", {"outcome": "type", "missing": "fill"}, "no test", "clearly"),
    ],
)
def test_each_kind_of_study_has_the_parts_that_have_a_meaning(name, choices, said, unsaid):
    analysis = logreg.analyze(pd.read_csv(DATA / f"{name}.csv"), **choices)
    analysis = analysis.shown_with(analysis.settings.but(exposure=analysis.predictors[0]))
    text, methods = words(exposure.overview(analysis)), " ".join(exposure.methods(analysis))
    assert said in text and unsaid not in text and not re.search(r"\bnan\b", text)
    assert ("standardisation" in methods) == ("standardisation" in text)
    assert ("spline" in methods) == ("spline" in text)


def test_a_curve_that_cannot_be_fitted_does_not_cost_the_answer():
    table = cohort(rows=200)
    table.loc[0, "dose"] = 1e7
    analysis = logreg.analyze(table, "y", ["dose", "age"], exposure="dose")
    assert "cannot be fitted" in words(exposure.dose_response(analysis, 1))
    assert exposure.answer(analysis, 1)[0].text.startswith("With age held equal, “dose”")


def test_no_private_or_lone_level_is_shown():
    table = cohort(rows=200)
    table["surgeon name"] = np.tile(["Anna Meyer", "John Smith"], 100)
    table["job"] = ["astronaut", *np.tile(["clerk", "cook"], 100)[1:]]
    choices = {"exposure": "dose", "subgroups": ["surgeon name", "job"]}
    analysis = logreg.analyze(table, "y", ["dose"], **choices)
    text = words(exposure.overview(analysis) + exposure.results(analysis))
    assert "clerk" in text and "1 row is in no subgroup" in text and "identifies" in text
    assert "astronaut" not in text and "Meyer" not in text
    # A model for prediction keeps the row of a lone level.
    pooled = logreg.analyze(table, "y", ["dose", "job"], goal="predict", exposure="job")
    assert "astronaut" not in words(exposure.overview(pooled))


def test_without_a_usable_exposure_there_is_at_most_a_note(tmp_path, capsys):
    analysis = logreg.analyze(cohort(), "y", ["age"])
    assert exposure.overview(analysis) == []
    stray = analysis.shown_with(analysis.settings.but(exposure="dose"))
    assert [type(block) for block in exposure.overview(stray)] == [Notice]
    assert exposure.results(stray) == exposure.overview(stray)
    assert not list(exposure.methods(stray))
    cohort().to_csv(path := tmp_path / "rows.csv", index=False)
    main(["fit", str(path), "--outcome", "y", "--predictors", "age", "--exposure", "dose"])
    assert "“dose” is not among the predictors" in capsys.readouterr().err
    main(["fit", str(path), "--outcome", "y", "--exposure", "dose"])
    assert re.search(r"Model 3.*p for trend.*Risk ratio.*north", capsys.readouterr().out, re.S)
