import json

import numpy as np
import pytest
from designs import frame
from reference_values import DATA

import logreg

R = json.loads((DATA / "selection_values.json").read_text())["backward"]  # From selection.R.
BIRTHS, RACE = frame("birth_weight"), {"categorical": ["race"]}
SCHOOLS = frame("schools").dropna()[["band", "ell", "meals", "mobility", "stype", "pw"]]
CASES = {
    "binary": (BIRTHS, "low", RACE),
    "interactions": (BIRTHS, "low", RACE | {"interactions": [("age", "ftv"), ("lwt", "smoke")]}),
    "numeric": (BIRTHS, "lwt", RACE),
    "classes": (frame("women_labour"), "partic", {}),
    "ordered": (
        SCHOOLS,
        "band",
        {"order": sorted(SCHOOLS.band.unique()), "predictors": list(SCHOOLS)[1:]},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_steps_are_those_of_step_aic(name):
    rows, outcome, choices = CASES[name]
    analysis = logreg.analyze(rows, outcome, backward=True, **choices)
    units, aics = zip(*analysis.fitted.steps, strict=True)
    assert [":".join(unit) for unit in units[1:]] == R[name]["dropped"]
    np.testing.assert_allclose(np.diff(aics), R[name]["changes"], atol=1e-3)
    assert analysis.statistics["aic"] == pytest.approx(aics[-1], abs=1e-3)
    assert not set(analysis.predictors) & set(R[name]["dropped"])


def test_it_says_that_its_p_values_flatter():
    report = logreg.html_report(logreg.analyze(BIRTHS, "low", backward=True))
    assert "p-values and intervals flatter" in report
    assert "Backward selection left it out" in report
