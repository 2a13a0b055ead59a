"""The command line on each kind of study."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import logreg
from logreg.cli import main

HOUSING = str(files("logreg") / "samples" / "housing.csv")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    draw, rows = np.random.default_rng(0), np.arange(120)
    columns = {"x": draw.normal(size=120), "w": draw.uniform(1, 3, 120), "area": rows % 4}
    columns |= {"k": rows // 3, "case": rows % 3 == 0, "n": 9 + rows % 5, "hits": rows % 7}
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(columns).to_csv("a.csv", index=False)

    def run(words, *more):
        return main([*words.split(), *more]), *capsys.readouterr()

    return run


def test_an_order_is_offered_and_its_cutpoints_are_printed(run):
    assert "Use the order: --order low medium high" in run("fit --outcome satisfaction", HOUSING)[2]
    options = ["--reference", "type of home", "tower block"]
    for name in ("influence on management", "contact with neighbours"):
        options += ["--reference", name, "little"]
    out = run("fit --order low medium high --outcome satisfaction", HOUSING, *options)[1]
    cuts = [line.split()[2:4] for line in out.splitlines()[-2:]]
    # From R: MASS::polr(Sat ~ Infl + Type + Cont, housing, weights = Freq).
    expected = np.array([[-0.4961, 0.1248], [0.6907, 0.1255]])
    assert np.array(cuts, float) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("words", "choices"),
    [
        (
            "--outcome case --survey-weights W --strata area --clusters k",
            {"survey": {"weights": "w", "strata": "area", "clusters": "k"}},
        ),
        ("--outcome case --matched K", {"matched": "k"}),
        ("--outcome hits --trials n --overdispersed", {"trials": "n", "overdispersed": True}),
    ],
)
def test_a_design_is_saved_in_a_project_and_dropped_again(run, words, choices):
    plain = logreg.Settings(words.split()[1], ["x"])
    assert run(f"fit a.csv {words} --predictors x --project a.logreg")[0] == 0
    assert logreg.load_project("a.logreg").settings == plain.but(**choices)
    assert run(f"fit a.logreg --no-{next(iter(choices))} --project b.logreg")[0] == 0
    assert logreg.load_project("b.logreg").settings == plain


def test_refusals_name_the_cause(run):
    assert "--matched k" in run("fit a.csv --outcome case --predictors x")[2]
    assert run("fit a.csv --outcome case --predictors x --matched k --model m.json")[0] == 0
    for words, cause in (
        ("predict m.json a.csv", "no chances to predict"),
        ("fit a.csv --outcome case --overdispersed", "needs --trials"),
        ("fit a.csv --outcome case --strata k --clusters k", "two roles"),
        ("fit a.csv --outcome case --matched k --strata area", "matched sets together with"),
    ):
        status, out, err = run(words)
        assert (status, out) == (2, "")
        assert cause in err
    outputs = "--workbook a.xlsx --scoring-workbook b.xlsx"
    assert run(f"fit a.csv --outcome case --predictors x --matched k {outputs}")[0] == 2
    assert not Path("a.xlsx").exists()
