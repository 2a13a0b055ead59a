"""The Prepare tab, as an analyst with a German file uses it."""

import pytest

from logreg import Keep
from logreg.design.formulas import Computed

ROWS = [
    f"{at % 28 + 1:02}.{at // 28 + 1:02}.2024;{at * 5},50;{at % 2};{'ja' if at % 3 else 'nein'}"
    for at in range(56)
]


@pytest.fixture
def prepare(app):
    app.upload("kunden.csv", "\n".join(["Beginn;Umsatz;Neu;Kauf", *ROWS]).encode())
    app.space.change(outcome="Kauf")
    return app.view(data_tab="prepare")


def fill(app, button, fields):
    for key, value in fields.items():
        app.at.get_by_key(key).set_value(value)
    return app.click(button)


def test_filters_are_typed_as_the_file_is_written(prepare):
    fill(prepare.view(prepared="Umsatz"), "Keep these", {"From-Umsatz": "99,50"})
    assert prepare.space.settings.keep == {"Umsatz": Keep(low=99.5)}
    assert "36 of 56 rows remain" in prepare.text
    fill(prepare.view(prepared="Beginn"), "Keep these", {"To-Beginn": "01.02.2024"})
    assert "9 of 36 rows remain" in prepare.text
    fill(prepare.view(prepared="Neu"), "Keep these", {"levels-Neu": ["1"]})
    assert "4 of 9 rows remain" in prepare.text


def test_a_refused_step_keeps_what_was_typed(prepare):
    fill(prepare.view(prepared="Umsatz"), "Keep these", {"From-Umsatz": "1.000"})
    assert "No row would remain where “Umsatz” is at least 1000" in prepare.text
    assert prepare.at.get_by_key("From-Umsatz").value == "1.000"
    assert not prepare.space.settings.keep


def test_a_computed_column_is_cut_into_quartiles_and_undone(prepare):
    fill(prepare.view(action="compute"), "Add the column", {"source-log-0": "Umsatz"})
    assert prepare.space.settings.computed == (Computed("log of Umsatz", "log", ["Umsatz"]),)
    prepare.view(action="bands", prepared="log of Umsatz", way_to_cut="quantiles")
    assert prepare.click("Cut into bands").text.count("(14 rows)") == 4
    prepare.at.get_by_key("undo-step-computed-log of Umsatz").click()
    settings = prepare.run().space.settings
    assert (settings.computed, settings.bands) == ((), {})
