"""Predict and Share, for what only some models have."""

import io

import numpy as np
import pandas as pd

import logreg


def opened(app, **choices):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=90).round(2), "set": np.arange(90) // 3})
    frame = frame.assign(ill=np.resize([1, 0, 0], 90), kind=random.choice(["a", "b", "c"], 90))
    model = logreg.analyze(frame, predictors=["x"], **choices).model
    app.go("predict").at.file_uploader[-1].set_value(("m.json", model.to_json().encode(), "text"))
    return app.run()


def test_a_matched_model_says_why_it_predicts_nothing(app):
    assert "no chances to predict" in opened(app, outcome="ill", matched="set").text
    assert not app.tabs


def test_only_a_single_score_makes_a_scorecard(app):
    assert opened(app, outcome="kind").view(predict_tab="points").tabs == {
        "predict_tab": ["one", "many"]
    }
    opened(app, outcome="kind", order=["a", "b", "c"])
    assert "double the odds of a higher “kind”" in app.text
    assert "read its points" in app.view(points_form="nomogram").text


def test_the_scoring_workbook_is_in_the_language_of_the_files(app, monkeypatch):
    sent = []
    monkeypatch.setattr("logreg.ui.predict.elsewhere.send", lambda build, _: sent.append(build()))
    monkeypatch.setattr("logreg.report.exports.live_workbook.USUAL_ROWS", 20)
    app.click("Titanic").go("share").view(files_language="zh")
    app.at.session_state["elsewhere"] = True
    app.run().at.session_state["elsewhere"] = True
    app.click("Download the scoring workbook")
    assert pd.ExcelFile(io.BytesIO(sent[0]), "calamine").sheet_names[0] == "预测"
