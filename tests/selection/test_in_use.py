"""A model that chose for itself, once it is tested, printed and saved."""

import numpy as np
import pandas as pd
import pytest

import logreg
from logreg.analysis.contrasts import SHOWN
from logreg.analysis.portable.scorecard import Scorecard
from logreg.cli import main


@pytest.fixture(scope="module")
def loans():
    random = np.random.default_rng(0)
    age, branch = random.integers(20, 61, 400), random.choice(["Leeds", "York"], 400)
    is_bad = random.logistic(size=400) + (age - 40) / 8 > 0
    return pd.DataFrame({"age": age, "branch": branch, "bad": np.where(is_bad, "yes", "no")})


def test_a_new_level_shows_as_a_shift_though_it_is_scored_as_a_common_one(loans, tmp_path):
    logreg.analyze(loans, "bad", goal="predict").model.save(tmp_path / "model.json")
    later = loans.assign(branch=loans.branch.mask(loans.index < 100, "Online"))
    shift = logreg.load_model(tmp_path / "model.json").validate(later).shifts[0]
    assert shift[:4] == ("branch", "(other)", 0, 0.25)
    assert shift.has_shifted


def test_the_scorecard_has_no_band_where_there_were_no_rows(loans):
    model = logreg.analyze(loans, "bad", ["age"], goal="predict").model
    ((lines,), _), *_ = Scorecard.of(model).tables
    assert 20 < lines.cuts.min() < lines.cuts.max() <= 60


def test_the_command_line_keeps_a_projects_named_models(loans, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = logreg.Settings("bad", goal="predict", test={"share": 0.3})
    models = {"Lasso": settings.but(goal="explain", l1="1se")}
    logreg.Project(loans, settings, models).save("a.logreg")
    main(["fit", "a.logreg", "--project", "b.logreg", "--report", "b.html"])
    again = logreg.load_project("b.logreg")
    assert (again.settings, again.models) == (settings, models)
    assert ">Lasso<" in (tmp_path / "b.html").read_text()


def test_a_second_file_counts_in_the_verdict_for_as_long_as_it_is_there(loans):
    analysis = logreg.analyze(loans, "bad", goal="predict")
    older = analysis.tested_on(loans.assign(age=loans.age + 10))
    kinds = [{x.kind for x in each.findings} for each in (analysis, older, older.tested_on(None))]
    assert ["drifted" in x for x in kinds] == [False, True, False]


def test_compared_models_give_a_line_for_the_same_step(loans):
    rows = loans.assign(age=loans.age.mask(loans.index == 0, 900))  # Only Predict caps it.
    settings = logreg.Settings("bad", ["age"])
    models = {"Explain": settings, "Predict": settings.but(goal="predict")}
    comparison = logreg.compare_models(logreg.Table.from_frame(rows), models)
    plain, chosen = (x.iloc[0] for x in comparison.contrasts())
    alone = comparison.analyses[1]
    assert plain["step"] == chosen["step"] != alone.odds_ratios["step"][0]
    slope = alone.coefficients["estimate"].iloc[-1]
    assert chosen[SHOWN[0]] == pytest.approx(np.exp(slope * plain["step"]))
