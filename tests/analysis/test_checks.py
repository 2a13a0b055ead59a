import numpy as np
import pandas as pd
import pytest
from synthetic import FAULTS, SOUND, faulty, sound, table

from logreg import analyze


def alarms(analysis):
    return {finding.kind: finding for finding in analysis.findings if finding.severity != "note"}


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
