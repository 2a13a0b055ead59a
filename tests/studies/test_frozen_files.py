"""Files that a release has saved must go on meaning what R says of their tables."""

import json

import numpy as np
from designs import R, figures, frame
from numpy.testing import assert_allclose
from reference_values import DATA
from scipy.special import expit

import logreg


def test_a_version_3_model():
    model, rows = logreg.load_model(DATA / "model_v3.json"), frame("schools")
    *slopes, first_cut, _ = np.array(R["schools"]["ordered"])[:, 0]
    expected = expit(first_cut - rows[["ell", "mobility"]] / 10 @ slopes)
    assert_allclose(model.predict(rows)["probability_1"], expected, atol=1e-4)
    assert model.estimates.inference.df == R["schools"]["df"]
    assert model.validate(rows)["rows"] == len(rows)


def test_a_version_2_project():
    project = logreg.load_project(DATA / "version-2.logreg")
    analysis = logreg.analyze(project.table, project.settings)
    assert_allclose(figures(analysis.coefficients), np.array(R["wine"]["table"])[4:, :2], 1e-5)
    assert (project.models["Tested"].goal, project.models["Tested"].test.share) == ("predict", 0.3)


def test_an_old_project_keeps_the_event_that_was_its_default():
    # Exposed: 40 positive and 10 negative. Others: 30 and 20.
    project = logreg.load_project(DATA / "version-3-positive.logreg")
    for opened in (project, logreg.load_project(project.to_bytes())):
        analysis = logreg.analyze(opened.table, opened.settings)
        assert_allclose(analysis.odds_ratios["odds_ratio"], (10 / 40) / (20 / 30))
        assert [x.event for x in opened.models.values()] == ["negative", "positive"]


def test_an_old_model_restores_the_event_that_was_its_default():
    model = logreg.load_model(DATA / "model_v3_positive.json")
    table = logreg.load_project(DATA / "version-4.logreg").table
    assert logreg.analyze(table, model.settings).event == model.classes[1] == "negative"
    assert_allclose(model.predict(table)["probability_negative"].iloc[[0, -1]], [0.2, 0.4], 1e-6)


def test_a_version_4_project():
    project = logreg.load_project(DATA / "version-4.logreg")
    analysis = logreg.analyze(project.table, project.settings)
    assert (project.settings.event, analysis.event) == (None, "positive")
    assert_allclose(analysis.odds_ratios["odds_ratio"], (40 / 10) / (30 / 20))


def test_a_version_3_project():
    project = logreg.load_project(DATA / "version-3.logreg")
    settings = project.settings
    models = logreg.analyze(project.table, settings).exposure().models
    expected = json.loads((DATA / "exposure_values.json").read_text())["births"]["models"]
    assert_allclose(models[["odds_ratio", "ci_low", "ci_high"]], expected, 1e-5)
    assert (settings.title, settings.author) == ("Smoking and birth weight", "A. Writer")
    assert (settings.describe_by, settings.describe_with) == ("smoke", "smd")
    assert (settings.steps, settings.subgroups) == ({"age": "sd", "lwt": 10}, ("race",))
