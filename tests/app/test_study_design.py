"""Orders and designs on the Data page, and the settings that have to follow them."""

import random
import struct
from contextlib import suppress

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import logreg
from logreg import DataError, Settings
from logreg.design import editing, orders
from logreg.design.carrying import carry, respelled
from logreg.design.cases import select_cases
from logreg.design.row_rules import Keep
from logreg.design.settings import Survey
from logreg.design.study_editing import checked, conflict, with_order
from logreg.ui.data.column_editor import ROLES
from logreg.ui.workspace import Workspace

SCALE = ("never", "rarely", "often", "always")


def frame():
    draw, rows = np.random.default_rng(0), np.arange(120)
    return pd.DataFrame(
        {
            "x": draw.normal(size=120).round(2),
            "w": draw.uniform(1, 3, 120).round(2),
            "area": draw.choice([*"abc"], 120),
            "k": rows // 3,
            "case": (rows % 3 == 0) * 1,
            "n": draw.integers(5, 20, 120),
            "hits": draw.integers(0, 5, 120),
            "response": draw.choice([*SCALE, "Don't know"], 120),
        }
    )


def csv(data):
    return data.to_csv(index=False).encode()


def yes(app):
    next(button for button in app.at.button if button.label == "Yes").click()
    return app.run()


def test_an_order_is_preset_and_can_be_changed(app):
    app.upload("a.csv", csv(frame()))
    assert "From low to high: never < rarely < often < always" in app.text
    assert "no place in the order" in app.text
    assert app.click("Reverse").space.settings.order == SCALE[::-1]
    app.at.multiselect[0].set_value(["rarely", "never", "often"])
    assert app.click("Use this order").space.analysis().classes == ("rarely", "never", "often")
    assert set(app.space.settings.off_scale) == {"always", "Don't know"}
    assert not app.space.settings.keep  # A filter would outlive this outcome.
    assert len(app.click("No order").space.analysis().classes) == 5
    app.space.use(editing.with_merge(app.space.settings, "response", SCALE[:2], "seldom"))
    assert app.space.settings.order is None
    assert app.run().click("Use their order").space.settings.order == ("seldom", *SCALE[2:])
    assert len(app.space.analysis().classes) == 3


def test_sets_and_trials_are_asked_about(app):
    app.upload("a.csv", csv(frame())).set("outcome", "hits")
    assert "“hits” counts events out of “n”." in yes(app).text
    assert app.space.analysis().cases.count == frame()["n"].sum()
    assert "exactly 1 case" in app.set("outcome", "case").text
    assert "exactly 1 case" not in app.click("No").text
    assert yes(app.click("Undo")).space.settings.matched == "k"
    assert "matched in the sets" not in app.set("design-sets", "").text
    assert app.space.analysis().has_predictions


def test_spss_comes_weighted_and_ordered(app, tmp_path):
    data = frame()[["w", "x", "hits"]].rename(columns={"hits": "outcome"}).astype(float)
    metals = dict(enumerate(["tin", "iron", "bronze", "silver", "gold"]))
    pyreadstat.write_sav(
        data,
        path := tmp_path / "a.sav",
        variable_value_labels={"outcome": metals},
        variable_measure={"outcome": "ordinal"},
    )
    content = path.read_bytes()  # The header says which variable is the weight.
    app.upload("a.sav", content[:76] + struct.pack("<i", 1) + content[80:])
    assert "A survey, with weights in “w”." in app.text
    cases = app.space.analysis().cases
    assert cases.classes == tuple(metals.values())
    assert cases.class_shares == pytest.approx(data.groupby("outcome")["w"].sum() / data["w"].sum())
    assert "A survey" not in app.set("design-survey_weights", "").text
    assert (app.space.analysis().cases.weights, app.space.analysis().predictors) == (None, ["x"])


def test_a_new_version_keeps_what_still_applies():
    settings = Settings("response", order=SCALE, survey=Survey("w", "area"))
    assert carry(settings, logreg.read_table(csv(frame()))) == (
        settings.but(off_scale=["Don't know"]),
        (),
    )
    changed = frame().drop(columns="area").replace({"response": {"often": "blue"}})
    carried, dropped = carry(settings, logreg.read_table(csv(changed)))
    assert (carried, len(dropped)) == (Settings("response", survey=Survey("w")), 2)


def test_another_encoding_respells_the_order_and_the_survey():
    content = csv(pd.DataFrame({"größe": [1, 2, 3], "y": ["früh", "mittel", "spät"]}))
    old, new = (logreg.read_table(content, encoding=x) for x in ("cp1252", "utf-8"))
    settings = Settings("y", order=old.labels("y").levels, survey=Survey(old.columns[0]))
    expected = Settings("y", order=("früh", "mittel", "spät"), survey=Survey("größe"))
    assert respelled(settings, old, new) == expected


def edited(space, draw):
    table, settings = space.loaded()
    name, outcome = draw.choice(table.columns), settings.outcome
    classes = orders.classes(table, settings)
    some = draw.sample(classes, min(len(classes), draw.choice([2, 3, 4])))
    edits = [
        lambda: space.with_outcome(settings, draw.choice(table.columns[4:])),
        lambda: editing.with_kind(settings, outcome, draw.choice(["number", "category"])),
        lambda: editing.without_keep(settings, outcome),
        *[lambda: editing.with_role(table, settings, name, draw.choice(list(ROLES)[1:]))] * 4,
    ]
    if table.kinds[outcome] == "number":
        edits.append(lambda: editing.with_bands(settings, outcome, draw.choice([(), (1, 3)])))
    if len(classes) > 2 and not settings.matched:
        edits.append(lambda: checked(table, with_order(table, settings, draw.choice([some, None]))))
        edits.append(lambda: editing.with_merge(settings, outcome, some[:2], "+".join(some[:2])))
        levels = draw.sample(table.labels(outcome).levels, 3)
        edits.append(lambda: editing.with_keep(settings, outcome, Keep(levels)))
    for label in set(settings.merge.get(outcome, {}).values()):
        edits.append(lambda label=label: editing.without_merge(settings, outcome, label))
    return draw.choice(edits)()


@pytest.mark.parametrize("seed", range(4))
def test_no_edits_leave_the_settings_at_odds(seed):
    draw, space = random.Random(seed), Workspace()
    space.load(table := logreg.read_table(csv(frame())))
    for _ in range(100):
        with suppress(DataError):  # A refusal changes nothing.
            space.use(edited(space, draw))
        settings, fault = space.settings, ""
        assert conflict(table, settings) is None
        try:
            select_cases(table, settings)
        except DataError as error:
            fault = str(error)
        assert not any(x in fault for x in ("order lacks", "single event", "No usable")), settings
