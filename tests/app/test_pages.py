import io

import pandas as pd
import pytest
import streamlit as st

import logreg
from logreg.design.row_rules import Keep
from logreg.design.typed_values import cut_points
from logreg.report.blocks import Grid
from logreg.report.topics import coefficients
from logreg.ui.location import page_script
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
    for page in ("data", "train", "diagnostics", "compare"):
        labels = [x.label for x in app.go(page).at.tabs]
        [(key, names)] = app.tabs.items()
        for name, label in zip(names, labels, strict=True):
            assert not app.view(**{key: name}).at.error
            assert app.at.session_state[key] == label


def test_the_sentence_gives_the_two_rates(app):
    # 30 of 40, and 20 of 60.
    text = app.upload("ill.csv", TWO_BY_TWO).go("train").text
    assert "than without: 75% against 33%." in text
    assert "than without: 25% against 67%." in app.click("Model “no” instead").text


def test_a_refused_file_leaves_the_table_loaded(app):
    app.click("Titanic").upload("bad.csv", b"a,b\n1,2\n3,4\n5,6,7,8\n9,1\n")
    assert "line 4" in app.text.lower()
    assert "“titanic.csv” is still loaded" in app.text
    assert "1,046 of 1,309 passengers" in app.go("train").text


def test_choices_survive_a_page_switch_but_not_a_new_table(app):
    app.click("Titanic").go("diagnostics").view(diagnostics_tab="decisions").set("threshold", 0.3)
    for page in PAGES:
        app.go(page)
    assert "At a threshold of 30%" in app.go("diagnostics").text
    assert "at a threshold of 30%; always guessing" in app.go("train").text
    assert app.upload("ill.csv", TWO_BY_TWO).space.settings == logreg.Settings("ill")


def test_sliders_refit_nothing(app, monkeypatch):
    app.click("Titanic").go("compare").set("ridge", True).go("diagnostics").view(
        diagnostics_tab="decisions"
    )
    for name in (
        "logreg.models.families.classification.fit_logistic",
        "logreg.analysis.comparison.held_moments",
    ):
        monkeypatch.setattr(name, lambda *_, **__: pytest.fail("refitted"))
    assert "At a threshold of 20%" in app.set("threshold", 0.2).text
    assert app.go("compare").set("strength", 100.0).space.view["strength"] == 100


def test_settings_that_give_no_model_can_be_undone(app):
    app.click("Titanic").space.change(keep={"survived": Keep(["yes"])})
    assert "nothing to tell apart" in app.go("train").text
    assert "1,046 of 1,309 passengers" in app.click("Undo the last change").text


def test_a_leak_is_said_first_and_removed_in_one_click(app):
    rows = [f"{at % 7},{(at % 2) * (20 + at)},{'yes' if at % 2 else 'no'}" for at in range(120)]
    app.upload("leak.csv", "\n".join(["size,fee,left", *rows]).encode()).go("train")
    assert "“fee” gives “left” away" in app.at.error[0].value
    assert app.click("Leave out “fee”").space.analysis().predictors == ["size"]


def test_bands_merges_and_kept_rows_reach_the_model(app):
    app.click("Titanic").view(data_tab="prepare", action="bands")
    app.at.get_by_key("cuts-age").set_value("18, 50")
    app.click("Cut into bands").view(action="merge", prepared="class")
    app.at.get_by_key("merged-class").set_value(["1st", "2nd"])
    app.click("Merge").view(action="keep", prepared="sex")
    app.at.get_by_key("levels-sex").set_value(["female"])
    analysis = app.click("Keep these passengers").space.analysis()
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


def counts(header, cells):
    return "\n".join(
        [header, *(row for row, times in cells.items() for _ in range(times))]
    ).encode()


def test_several_levels_give_the_highest_and_the_lowest(app):
    # 10% of 200, 50% of 100 and 30% of 100.
    cells = {"A,yes": 20, "A,no": 180, "B,yes": 50, "B,no": 50, "C,yes": 30, "C,no": 70}
    assert (
        "The chance of “ill” is highest for rows whose “town” is “B”: 50%, against 10% for “A”."
    ) in app.upload("ill.csv", counts("town,ill", cells)).go("train").text


def test_of_several_classes_the_sentence_names_the_one_that_moves_most(app):
    # “red” goes from 40/200 to 60/100.
    cells = {"A,red": 40, "A,tan": 80, "A,blue": 80, "B,red": 60, "B,tan": 20, "B,blue": 20}
    text = app.upload("cars.csv", counts("town,colour", cells)).click("colour").go("train").text
    assert (
        "“colour = red” is higher for rows whose “town” is “B”: 60%, against 20% for “A”." in text
    )


def test_separation_is_explained_beside_the_odds_ratios(app):
    app.upload("ill.csv", counts("exposed,ill", {"yes,yes": 20, "yes,no": 20, "no,no": 50}))
    assert "differ from those of SPSS" in app.go("train").view(train_newton="table").text
    app.upload("ill.csv", TWO_BY_TWO)
    assert "SPSS" not in app.go("train").view(train_newton="table").text


def test_rows_with_gaps_are_scored_in_one_click(app):
    app.click("Titanic").go("predict").view(predict_tab="many")
    assert "1,046 of its 1,309 passengers got a prediction" in app.text
    assert (
        "1,309 of its 1,309 passengers got a prediction" in app.click("Fill in missing values").text
    )


def test_new_rows_can_be_read_another_way_until_the_next_file(app):
    app.upload("ill.csv", TWO_BY_TWO).go("predict")
    rows = b"name,ward\nname,exposed\nAnn,yes\nBo,no\n"
    app.view(predict_tab="many", origin="file", new_file=(rows, "new.csv"))
    assert "“exposed”" in app.set("new-header_row", 1).at.error[0].value
    assert "2 of its 2 rows got a prediction" in app.set("new-header_row", 2).text
    assert "3 of its 3 rows" in app.view(new_file=(b"exposed\nyes\nno\nno\n", "next.csv")).text


def test_a_link_opens_its_lesson(app):
    app.at.switch_page(str(page_script("learn"))).query_params["lesson"] = "curve"
    assert app.run().at.header[0].value == "Why not a straight line?"
    assert "Always guessing the commonest class gets" in app.text


def test_a_column_of_zeros_and_ones_shows_its_events_and_rows():
    frame = pd.read_csv(io.BytesIO(TWO_BY_TWO)).replace({"yes": 1, "no": 0})
    grid = next(x for x in coefficients.table(logreg.analyze(frame, "ill")) if isinstance(x, Grid))
    rows = [" ".join(map(str, row)) for row in grid.rows]
    assert any("30/40 (75.0) 6.00 (" in row for row in rows)


def test_several_classes_and_a_number(app):
    assert "Palmer Station" in app.click("Penguins").text
    assert "“Adelie”, “Chinstrap” or “Gentoo”" in app.go("train").text
    assert "Naming the likeliest" in app.go("diagnostics").view(diagnostics_tab="decisions").text
    assert "an impossible chance" in app.go("compare").text

    assert "linear regression on 333" in app.go("train").set("outcome", "body_mass_g").text
    figures = app.go("diagnostics").view(diagnostics_tab="residuals").at.metric
    assert "Typical error (RMSE)" in [figure.label for figure in figures]
    assert "linear regression with L2" in app.go("compare").text
    assert "the chance of “body mass = 4050 or more" in app.view(question="split").text


def test_a_curve_shows_the_class_that_its_sentence_names(app):
    cells = {"A,red": 40, "A,tan": 120, "A,blue": 80, "B,red": 60, "B,tan": 30, "B,blue": 20}
    app.upload("cars.csv", counts("town,colour", cells)).click("colour")
    assert "“colour = red” is higher" in app.go("train").view(train_newton="curves").text
    assert app.at.get_by_key("class town").value == "red"


def test_the_answers_and_the_settings_do_not_wait_for_the_checks(app, monkeypatch):
    def too_slow(_):
        st.stop()

    monkeypatch.setattr("logreg.analysis.checks.suite.checks", too_slow)
    text = app.upload("ill.csv", TWO_BY_TWO).go("train").text
    assert "75% against 33%" in text and "Predictors: 1 of 1" in text
    assert "How far to trust it" not in [heading.value for heading in app.at.subheader]
    assert "75% against 33%" in app.view(train_newton="curves").text
    assert app.go("predict").at.metric


def test_a_model_with_no_link_says_so_with_every_tab_and_moves_nothing(app):
    cells = {"A,yes": 30, "A,no": 30, "B,yes": 30, "B,no": 30}
    app.upload("ill.csv", counts("town,ill", cells)).go("train")
    for name, tab in (("train", "findings"), ("train", "table"), ("predict", "table")):
        page = app.go(name).view(train_newton=tab).at
        (problem,) = page.main.error
        (alarm,) = (x for x in page.error if x.value != problem.value)
        assert "Do not rely on this model yet" in problem.value and "guessing" in problem.value
        assert "Do not rely on this model yet" in alarm.value and "(#trust)" in alarm.value
        kinds = [element.type for element in page.main]
        assert kinds.index("tab_container") < kinds.index("error")


def test_the_exposure_has_the_first_card(app):
    app.click("Titanic").space.change(exposure="age")
    assert [x.value for x in app.go("train").at.subheader[:3]] == ["age", "sex", "ticket class"]


@pytest.mark.parametrize("page", ["train", "diagnostics"])
def test_a_refused_fit_leaves_no_progress_bar(app, monkeypatch, page):
    monkeypatch.setattr("logreg.ui.progress_bar.QUIET_FOR", 0)  # As after a while on a large table.
    app.upload("gaps.csv", b"x,outcome\n1,no\n2,no\n3,no\n4,yes\n")
    assert "needs two classes" in app.go(page).text
    assert not list(app.at.get("info")) and "Fitting the model" not in app.text


def test_the_lessons_follow_the_table_and_its_outcome(app):
    assert "“Adelie”, is set against the rest" in app.click("Penguins").go("learn").text
    for lesson, finding in {
        "curve": "The 0.5 rule",
        "cost": "for each unit of slope",
        "descent": "Newton’s method arrived",
        "boundary": "in their own class’s region",
        "odds_ratios": "Your model, as Train shows it",
        "new_rows": "The updated slope is",
    }.items():
        assert finding in app.view(lesson=lesson).text

    text = app.go("data").set("outcome", "body_mass_g").go("learn").text
    assert "middle value, at 4050" in text and "The model gave “4050 or more” a chance" in text
    assert "no odds ratios. So this is the example." in app.view(lesson="odds_ratios").text

    assert "that “survived” is “yes”" in app.go("data").click("Titanic").go("learn").text
    assert "This needs two number columns" in app.view(lesson="boundary").text
