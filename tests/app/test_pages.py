import pytest

import logreg
from logreg.design.settings import Keep
from logreg.ui.data.preparing import cut_points
from logreg.ui.navigation import PAGES

TWO_BY_TWO = (
    b"exposed,ill\n" + b"yes,yes\n" * 30 + b"yes,no\n" * 10 + b"no,yes\n" * 20 + b"no,no\n" * 40
)


@pytest.mark.parametrize("page", ["train", "diagnostics", "compare", "share"])
def test_a_page_with_no_table_says_what_to_do(app, page):
    assert "Upload a file, or try a sample" in app.go(page).text


@pytest.mark.parametrize(
    ("sample", "outcome"),
    [("Titanic", "survived"), ("Penguins", "species"), ("Penguins", "body_mass_g")],
)
def test_every_tab_of_every_page_draws(app, sample, outcome):
    app.click(sample).set("outcome", outcome)
    app.space.view["ridge"] = True
    keys = {
        "data": "data_tab",
        "train": "train_newton",
        "diagnostics": "diagnostics_tab",
        "compare": "compare_tab",
    }
    for page, key in keys.items():
        for label in [tab.label for tab in app.go(page).at.tabs]:
            assert not app.view(**{key: label}).at.error
            assert app.at.session_state[key] == label


def test_the_sentence_gives_the_difference_of_the_two_rates(app):
    # 30/40 − 20/60 is 41.7 points, with a standard error of √(.75·.25/40 + .333·.667/60) = 9.2.
    text = app.upload("ill.csv", TWO_BY_TWO).go("train").text
    assert "“ill = yes” is 42 points higher for “yes” than for “no” (24 to 60)" in text
    assert "“ill = no” is 42 points lower" in app.click("Model “no” instead").text


def test_a_refused_file_leaves_the_table_loaded(app):
    app.click("Titanic").upload("bad.csv", b"a,b\n1,2\n3,4\n5,6,7,8\n9,1\n")
    assert "line 4" in app.text.lower()
    assert "“titanic.csv” is still loaded" in app.text
    assert "1,046 of 1,309 rows" in app.go("train").text


def test_choices_survive_a_page_switch_but_not_a_new_table(app):
    app.click("Titanic").go("diagnostics").view(diagnostics_tab="Threshold").set("threshold", 0.3)
    for page in PAGES:
        app.go(page)
    assert "At a threshold of 30%" in app.go("diagnostics").text
    assert app.upload("ill.csv", TWO_BY_TWO).space.settings == logreg.Settings("ill")


def test_sliders_refit_nothing(app, monkeypatch):
    app.click("Titanic").go("compare").set("ridge", True).go("diagnostics").view(
        diagnostics_tab="Threshold"
    )
    for name in (
        "logreg.analysis.estimation.fit_logistic",
        "logreg.analysis.comparison.held_moments",
    ):
        monkeypatch.setattr(name, lambda *_, **__: pytest.fail("refitted"))
    assert "At a threshold of 20%" in app.set("threshold", 0.2).text
    assert app.go("compare").set("strength", "100").space.view["strength"] == "100"


def test_settings_that_give_no_model_can_be_undone(app):
    app.click("Titanic").space.change(keep={"survived": Keep(["yes"])})
    assert "nothing to tell apart" in app.go("train").text
    assert "1,046 of 1,309 rows" in app.click("Undo the last change").text


def test_a_leak_is_said_first_and_removed_in_one_click(app):
    rows = [f"{at % 7},{(at % 2) * (20 + at)},{'yes' if at % 2 else 'no'}" for at in range(120)]
    app.upload("leak.csv", "\n".join(["size,fee,left", *rows]).encode()).go("train")
    assert "“fee” gives “left” away" in app.at.error[0].value
    assert app.click("Leave out “fee”").space.analysis().predictors == ["size"]


def test_bands_merges_and_kept_rows_reach_the_model(app):
    app.click("Titanic").view(data_tab="Prepare", action="Cut a number into bands")
    app.at.get_by_key("cuts-age").set_value("18, 50")
    app.click("Cut into bands").view(action="Merge levels", prepared="class")
    app.at.get_by_key("merged-class").set_value(["1st", "2nd"])
    app.click("Merge").view(action="Keep some rows", prepared="sex")
    app.at.get_by_key("levels-sex").set_value(["female"])
    analysis = app.click("Keep these rows").space.analysis()
    frame = app.space.table.frame.dropna()
    assert analysis.rows_used == (frame["sex"] == "female").sum()
    assert set(analysis.coefficients["level"].dropna()) == {"under 18", "50 or more", "3rd"}


@pytest.mark.parametrize(
    ("typed", "cuts"),
    [("18 40", [18, 40]), ("18, 40.5,", [18, 40.5]), ("18,5; −2", [18.5, -2]), ("1e3", [1000])],
)
def test_cut_points_as_people_type_them(typed, cuts):
    assert cut_points(typed) == cuts


@pytest.mark.parametrize("typed", ["1,000", "18,40", "1,000; 2,000", "ten", ""])
def test_unclear_cut_points_are_refused(typed):
    with pytest.raises(logreg.DataError):
        cut_points(typed)
