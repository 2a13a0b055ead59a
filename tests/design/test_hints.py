"""Designs that a table hints at, and the names of survey weights."""

import numpy as np
import pandas as pd
import pytest

import logreg
from logreg import Settings
from logreg.design.hints import design_hints
from logreg.design.roles import assign_roles
from logreg.tables import Table

DRAW = np.random.default_rng(0)
SURVEY, BODY = DRAW.lognormal(6, 0.7, 120), DRAW.normal(75, 12, 120)


def table_of(**columns):
    draw = np.random.default_rng(1)
    usual = {"x": draw.normal(size=120), "y": draw.integers(0, 2, 120)}
    return Table.from_frame(pd.DataFrame(usual | columns))


def hints(table, **choices):
    settings = Settings("y", **choices)
    return [
        (x.role, x.column) for x in design_hints(table, settings, assign_roles(table, settings))
    ]


def test_a_plain_weight_is_told_by_the_table():
    def is_asked(weight, **others):
        table = Table.from_frame(pd.DataFrame({"weight": weight, "age": age, **others}))
        return [x.kind for x in table.questions] == ["possible_weight"]

    draw = np.random.default_rng(0)
    age, region = draw.integers(18, 80, 600), draw.integers(4, size=600)
    adults, animals = draw.normal(75, 15, 600).round(1), draw.lognormal(3, 0.7, 600).round(1)
    assert is_asked(draw.choice(draw.lognormal(8, 0.7, 40).round(2), 600))
    assert is_asked(np.array([15.1, 20.4, 44.2, 60])[region], area=np.array([*"abcd"])[region])
    assert is_asked(np.array([90, 100, 110, 120])[region], stratum=region)
    assert is_asked(animals, psu=region)
    assert not is_asked(animals) and not is_asked(adults, stratum=region)
    assert not is_asked((np.round(animals * 2.2) * 0.45359237).round(2))  # Weighed in pounds.
    assert not is_asked(
        np.repeat(adults[:20], 30), patient=np.repeat([*"abcdefghijklmnopqrst"], 30)
    )


def test_survey_weights_are_no_predictors_and_body_weights_are():
    surveys = (
        "WTMEC2YR WTSAF2YR _LLCPWT WTFA_A PERWT ASECWT PWGTP wtssps anweight W_FSTUWT TOTWGT v005 "
        "PERWT19F ANALWT_C commonweight final_weight weight_W45 pw weight repwt12 权重"
    )
    table = table_of(**dict.fromkeys(surveys.split(), SURVEY))
    assert logreg.analyze(table, "y").predictors == ["x"]
    bodies = ("Weight", "wt", "final weight", "base_wt", "Postwt", "repwt", "birthwt", "pw")
    converted = {"weight": (BODY * 2.2).round() * 0.45359237}
    assert not table_of(**dict.fromkeys(bodies, BODY.round(1)), **converted).questions


def test_strata_and_clusters_are_asked_about_only_in_a_survey():
    table = table_of(w=SURVEY, SDMVSTRA=np.arange(120) % 5, psu=np.arange(120) % 4)
    assert hints(table) == []
    assert hints(table, survey={"weights": "w"}) == [("strata", "SDMVSTRA"), ("clusters", "psu")]
    assert hints(table, survey={"weights": "w", "strata": "SDMVSTRA"}) == [("clusters", "psu")]


@pytest.mark.parametrize("size", [2, 4])
@pytest.mark.parametrize("spell", [int, "set {}".format])
def test_one_case_in_every_set_is_a_finding_with_a_remedy(size, spell):
    rows = np.arange(120)
    table = table_of(y=(rows % size == 0) * 1, k=[spell(x) for x in rows // size])
    (finding,) = (x for x in logreg.analyze(table, "y").findings if x.kind == "possible_sets")
    assert f"{120 // size} groups of “k” has exactly 1 case" in finding.message
    assert not logreg.analyze(table, "y", **finding.remedies[0].changes).has_predictions


def test_sets_that_chance_could_give_are_not_asked_about():
    assert hints(table_of(family=np.arange(120) // 3)) == []
    # Eight pairs split evenly in 2⁸ of the 12,870 ways to choose 8 cases of 16.
    pairs = pd.DataFrame({"y": [0, 1] * 8, "k": np.arange(16) // 2})
    assert hints(Table.from_frame(pairs)) == []


def test_trials_need_the_name_and_the_bound():
    n = 5 + np.arange(120) % 9
    events = np.arange(120) % 6
    assert hints(table_of(y=events, n_tested=n)) == [("trials", "n_tested")]
    assert hints(table_of(y=events, total_cholesterol=n, age=n)) == []
    assert hints(table_of(y=events + 3, n=n)) == []
    assert hints(table_of(n=n)) == []
