import numpy as np
import pandas as pd
import pytest
from public import public
from synthetic import FAULTS, SOUND, drawn, faulty, sound, table

from logreg import analyze


def alarms(analysis):
    return {
        finding.kind: finding
        for finding in analysis.findings
        if finding.severity != "note" or finding.is_waived
    }


def test_sound_models_seldom_raise_an_alarm():
    sizes = (400, 400, 400, 2000, 5000, 30_000)
    tables = (sound(kind, rows, seed) for kind in SOUND for seed, rows in enumerate(sizes))
    assert np.mean([bool(alarms(analyze(frame, "y"))) for frame in tables]) <= 0.1


@pytest.mark.parametrize("fault", FAULTS, ids=": ".join)
def test_a_planted_fault_is_found(fault):
    assert fault[0] in alarms(analyze(faulty(fault, 1000, seed=1), "y"))


@pytest.mark.parametrize(
    ("fault", "columns"),
    [
        (("leakage", "flipped copy"), {"z"}),
        (("separation", "level"), {"g"}),
        (("collinear", "near copy"), {"a", "z"}),
        (("nonlinear", "square"), {"c"}),
        (("interaction", "level"), {"a", "g"}),
        (("missing_rows", "a quarter"), {"a"}),
    ],
)
def test_a_finding_names_its_columns_and_its_remedy_works(fault, columns):
    analysis = analyze(faulty(fault, 2000, seed=1), "y")
    finding = alarms(analysis)[fault[0]]
    assert set(finding.columns) == columns
    remedied = analyze(analysis.table, analysis.settings.but(**finding.remedies[0].changes))
    assert fault[0] not in alarms(remedied)


@pytest.mark.parametrize("rows", [1000, 50_000])
def test_rows_that_hide_each_other_are_named_only_in_private(rows):
    analysis = analyze(faulty(("influential", "a code for missing"), rows, seed=0), "y")
    finding = alarms(analysis)["influential"]
    named = {int(word.strip(",.")) for word in finding.private.split() if word[0].isdigit()}
    assert named == set(analysis.table.row_numbers[:3])
    assert finding.message.startswith("3 rows")


def test_notes_on_what_was_left_out():
    frame = table().assign(twice=lambda x: 2 * x.a, same=1, id=range(300), stars=[1, 2, 3] * 100)
    analysis = analyze(frame, "y")
    notes = {x.kind: x.columns for x in analysis.findings if x.severity == "note"}
    assert notes == {
        "redundant": ("twice",),
        "constant": ("same",),
        "identifier": ("id",),
        "maybe_category": ("stars",),
    }
    assert analysis.predictors == ["a", "b", "c", "g", "stars"]


def test_a_tallied_table_is_offered_its_row_counts():
    frame = pd.DataFrame({"g": list("ppqq"), "y": [0, 1, 0, 1], "Freq": [30, 10, 15, 20]})
    analysis = analyze(frame, "y")
    changes = alarms(analysis)["maybe_counts"].remedies[0].changes
    counted = analyze(frame, analysis.settings.but(**changes))
    assert counted.coefficients.odds_ratio[1] == pytest.approx(30 * 20 / (10 * 15))


def remedied(analysis, finding, which=0):
    return analyze(analysis.table, analysis.settings.but(**finding.remedies[which].changes))


@pytest.mark.parametrize("task", ["binary", "multiclass", "numeric"])
@pytest.mark.parametrize(
    ("rows", "far"), [(20, 123_456_789), (700, 5555), (1400, 424_242), (40, -3000), (60, 1e15)]
)
def test_a_cluster_of_far_values_is_found_whatever_its_size(task, rows, far):
    clean = table(task, 2000).assign(a=lambda x: (50 + 10 * x.a).round())
    analysis = analyze(clean.assign(a=clean.a.mask(clean.index < rows, far)), "y")
    finding = analysis.findings[0]
    assert (finding.kind, finding.severity, finding.columns) == ("influential", "problem", ("a",))
    assert finding.message.startswith(f"{rows:,} rows")
    expected = analyze(clean[rows:], "y").odds_ratios
    pd.testing.assert_frame_equal(remedied(analysis, finding).odds_ratios, expected)


def test_leaving_out_far_values_says_so_if_it_costs_the_filled_rows():
    frame = table().assign(a=lambda x: x.a.mask(x.index < 3, 123_456).mask(x.index >= 260))
    analysis = analyze(frame, "y", missing="fill")
    finding = alarms(analysis)["influential"]
    assert "all 43 rows" in finding.remedies[0].label
    assert remedied(analysis, finding).rows_used == 300 - 43


def test_far_values_in_a_numeric_outcome():
    frame = table("numeric", 1000).assign(y=lambda x: x.y.mask(x.index < 150, 4242.0))
    assert analyze(frame, "y").findings[0].columns == ("y",)


def test_repeated_measures_under_a_name_that_gives_no_hint():
    analysis = analyze(public("datasets", "ChickWeight"), "weight")
    finding = alarms(analysis)["repeated_rows"]
    assert finding.columns == ("Chick",)
    grouped = remedied(analysis, finding)
    assert (grouped.cases.study.groups, grouped.predictors) == ("Chick", ["Time", "Diet"])


def birds_in_pens(varies_by):
    """Four pens of 20 to a flock. The feed differs between pens, and the breed between flocks."""
    random, pen = np.random.default_rng(0), np.arange(2400) // 20
    birds = pd.DataFrame({"pen": pen, "flock": pen // 4 * 7, "feed": np.array([*"pqrs"])[pen % 4]})
    chance = random.normal(0, 1.2, 840)[birds[varies_by]]
    return birds.assign(breed=birds.flock % 2, y=drawn(random, chance)).drop(columns="pen")


@pytest.mark.parametrize("varies_by", ["flock", "pen"])
def test_rows_of_trials_are_alike_only_beyond_their_overdispersion(varies_by):
    pens = birds_in_pens(varies_by).groupby(["flock", "breed", "feed"]).y.agg(y="sum", n="size")
    found = alarms(analyze(pens.reset_index(), "y", ["breed", "feed"], trials="n"))
    assert "overdispersed" in found and ("repeated_rows" in found) == (varies_by == "flock")


@pytest.mark.parametrize(("predictor", "said"), [("breed", "too small"), ("feed", "hardly widen")])
def test_rows_with_counts_are_as_alike_as_in_the_expanded_table(predictor, said):
    birds = birds_in_pens("flock")
    counted, expanded = (
        next(x.answer for x in analysis.checks if x.kind == "repeated_rows")
        for analysis in (
            analyze(
                birds.value_counts(sort=False).reset_index(), "y", [predictor], weights="count"
            ),
            analyze(birds.assign(bird=birds.index), "y", [predictor]),
        )
    )
    assert counted == expanded and said in counted


def test_a_table_sorted_by_a_number_that_bends_has_no_subjects():
    frame = faulty(("nonlinear", "square"), 5000, seed=0).assign(c=lambda x: (10 * x.c).round())
    assert "repeated_rows" not in alarms(analyze(frame.sort_values("c"), "y"))


@pytest.mark.parametrize("as_amount", [False, True])
@pytest.mark.parametrize(("task", "label"), [("binary", 1), ("multiclass", "B")])
def test_a_column_that_marks_most_of_one_class_is_a_leak(task, label, as_amount):
    frame, random = table(task, 1000), np.random.default_rng(5)
    marked = (frame.y == label) & (random.random(1000) < 0.7)
    stamp = marked * random.exponential(size=1000) if as_amount else marked.map(str)
    analysis = analyze(frame.assign(stamp=stamp), "y")
    finding = alarms(analysis)["leakage"]
    assert (finding.columns, finding.severity) == (("stamp",), "problem")
    assert f"“y” is “{label}”" in finding.message


def test_a_strong_predictor_can_be_vouched_for():
    analysis = analyze(public("MASS", "biopsy"), "class")
    while finding := alarms(analysis).get("leakage"):
        assert "known beforehand" in finding.remedies[-1].label
        analysis = remedied(analysis, finding, -1)
    assert analysis.predictors == [f"V{at}" for at in range(1, 10)]
    assert all(finding.severity != "problem" for finding in analysis.findings)


def test_separation_names_the_level_and_merges_it():
    analysis = analyze(faulty(("separation", "level"), 1000, seed=1), "y")
    finding, rows = alarms(analysis)["separation"], (analysis.table.frame.g == "s").sum()
    assert f"In the {rows} rows where “g” is “s”, “y” is never “1”." in finding.message
    merged = remedied(analysis, finding)
    assert (merged.method, merged.rows_used, "g" in merged.predictors) == ("mle", 1000, True)


@pytest.mark.parametrize("stray", [7, 12345, -50])
def test_far_values_in_a_yes_or_no_are_named_and_can_be_left_out(stray):
    frame = table(rows=1000)
    frame = frame.assign(smoker=(frame.a > frame.a.median()).astype(int)).drop(columns="a")
    frame.loc[:29, "smoker"] = stray
    analysis = analyze(frame, "y")
    (found,) = (x for x in analysis.findings if x.kind == "influential")
    assert found.message.startswith("30 rows have values of “smoker” far beyond the rest")
    assert analyze(frame, analysis.settings.but(**found.remedies[0].changes)).rows_used == 970


def test_a_row_that_alone_settles_a_coefficient_is_not_influential():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=300), "rare": np.arange(300) == 7}).astype(float)
    frame["y"] = frame["x"] > random.logistic(size=300)
    analysis = analyze(frame, "y")
    assert analysis.method == "firth" and analysis.influence.leverage[7] == pytest.approx(1)
    assert analysis.influence.cooks_distance[7] == 0
    assert "influential" not in {finding.kind for finding in analysis.findings}
