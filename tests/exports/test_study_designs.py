"""Every export, for ordered outcomes, surveys, matched sets and trials."""

import io
import runpy
import sys

import numpy as np
import pandas as pd
import pytest

import logreg
from logreg.analysis.model import NO_CHANCES
from logreg.report.topics import case

DESIGNS = {
    "ordered": {"outcome": "kind", "order": ["c", "b", "a"]},
    "survey": {"outcome": "ill", "survey": {"weights": "w", "strata": "town", "clusters": "set"}},
    "matched": {"outcome": "ill", "matched": "set"},
    "trials": {"outcome": "hits", "trials": "shots", "overdispersed": True},
}


@pytest.fixture(scope="module")
def frame(people):
    random, rows = np.random.default_rng(0), len(people)
    shots = random.integers(5, 20, rows)
    hits = random.binomial(shots, people["age"] / 100)
    weights = random.uniform(1, 9, rows).round(2)
    return people.assign(w=weights, set=np.arange(rows) // 5, shots=shots, hits=hits)


def analysed(frame, design):
    return logreg.analyze(frame, predictors=["age", "dose"], **DESIGNS[design])


@pytest.mark.parametrize("design", DESIGNS)
def test_each_design_is_exported_whole(frame, design, tmp_path, monkeypatch):
    frame.to_csv(tmp_path / "rows.csv", index=False)
    analysis = analysed(logreg.read_table(tmp_path / "rows.csv"), design)
    (tmp_path / "again.py").write_text(logreg.python_script(analysis), encoding="utf-8")
    monkeypatch.setattr(sys, "argv", ["again.py", str(tmp_path / "rows.csv")])
    again = runpy.run_path(str(tmp_path / "again.py"))["analysis"]
    assert again.settings == analysis.settings

    report = logreg.html_report(analysis)
    for part in ('<form id="calculator"', "Points for each value"):
        assert (part in report) == (design != "matched")
    assert (NO_CHANCES in report) == (design == "matched")
    assert "Coefficients" in pd.read_excel(
        io.BytesIO(logreg.excel_report(analysis)), None, engine="openpyxl"
    )

    saved = logreg.load_model(analysis.model.to_json().encode())
    if design == "matched":
        with pytest.raises(logreg.DataError, match="matched study"):
            saved.predict(frame)
    else:
        pd.testing.assert_frame_equal(saved.predict(frame), analysis.model.predict(frame))
        assert saved.explain({}).low == pytest.approx(analysis.model.explain({}).low)


def test_ordered_classes_keep_their_order_and_add_up_from_the_top(frame):
    model = analysed(frame, "ordered").model
    rows = case.answer(model, {"age": 30, "dose": 5})[0].rows
    assert [row[0] for row in rows] == ["c", "b", "a"]
    chances = [row[1].value for row in rows]
    assert [row[3].value for row in rows] == pytest.approx([1, 1 - chances[0], chances[2]])
    # Age goes with "c", the lowest class here, so youth pushes up.
    chart = case.reasons(model, {"age": 30, "dose": model.variables["dose"].typical})[0]
    assert chart.figure.data[0].x[0] > 0


def test_rows_of_trials_get_their_expected_events(frame):
    model = analysed(frame, "trials").model
    # With an intercept, maximum likelihood expects just as many events as there were.
    assert model.predict(frame)["expected_events"].sum() == pytest.approx(frame["hits"].sum())
    assert "expected_events" not in model.predict(frame.drop(columns="shots"))
