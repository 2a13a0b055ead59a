import numpy as np
import pandas as pd
import pytest

from logreg import Table
from logreg.design.outcome_guess import evident_outcome, guess_outcome, likely_outcomes

DRAW = np.random.default_rng(0)
CELLS = {
    "flag": lambda: DRAW.choice(["yes", "no"], 120),
    "number": lambda: DRAW.normal(size=120),
    "levels": lambda: DRAW.choice(["a", "b", "c"], 120),
    "serial": lambda: np.arange(120),
}


def table(**kinds):
    return Table.from_frame(pd.DataFrame({name: CELLS[kind]() for name, kind in kinds.items()}))


@pytest.mark.parametrize(
    ("columns", "outcome"),
    [
        ({"Died": "flag", "dose": "number", "smoker": "flag"}, "Died"),
        ({"exposed": "flag", "ill": "flag"}, "ill"),
        ({"sex": "flag", "dose": "number", "weight": "number", "ill": "flag"}, "ill"),
        ({"smoker": "flag", "plan": "levels", "has_churned": "flag"}, "has_churned"),
        ({"died": "flag", "dose": "number", "relapse": "flag"}, None),
        ({"smoker": "flag", "dose": "number", "drinker": "flag"}, None),
        ({"heart disease": "flag", "dose": "number", "stroke": "flag"}, None),
        ({"price": "number", "x": "number", "y": "number", "z": "number"}, None),
        ({"dose": "number", "male": "flag"}, None),
        ({"only": "number"}, None),
    ],
)
def test_an_outcome_is_evident_only_without_a_rival(columns, outcome):
    assert evident_outcome(table(**columns)) == outcome


def test_identifiers_are_not_offered_and_what_is_given_comes_last():
    offered = likely_outcomes(table(dose="number", ill="flag", sex="flag", id="serial"))
    assert offered == ["ill", "dose", "sex"]
    assert guess_outcome(table(id="serial")) == "id"
