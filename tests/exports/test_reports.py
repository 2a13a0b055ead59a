import html
import io
import re
import runpy
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import logreg
from logreg.report import blocks
from logreg.report.exports import document
from logreg.report.exports.privacy import shareable
from logreg.report.topics import methods

PREDICTORS = ["age", "dose", "town"]
AWKWARD = ["<b>x</b>", "</script>", "=1+1", "$a$", "*a*", 'it\'s "so" \\']


def visible(report):
    return html.unescape(re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", report, flags=re.S))


def cells(workbook):
    book = openpyxl.load_workbook(io.BytesIO(workbook))
    return [cell for sheet in book for row in sheet for cell in row if cell.value is not None]


def every_export(analysis):
    with zipfile.ZipFile(io.BytesIO(logreg.excel_report(analysis))) as book:
        workbook = "".join(book.read(part).decode() for part in book.namelist())
    script, model = logreg.python_script(analysis), analysis.model.to_json()
    return [logreg.html_report(analysis), workbook, script, model]


@pytest.mark.parametrize("outcome", ["ill", "kind", "cost"])
def test_no_export_holds_a_private_value(people, outcome):
    frame = people[[*PREDICTORS, outcome]].astype({"dose": object})
    frame["patient_id"] = [f"SECRET-P{at // 3}" for at in range(len(frame))]
    frame["comment"] = [f"SECRET remark number {at}" for at in range(len(frame))]
    frame["order_id"] = 918273000 + 7 * np.arange(len(frame))
    frame.loc[5, "dose"] = "SECRET cell"
    if outcome == "kind":
        frame.loc[9, "kind"] = "SECRET class"
    table = logreg.read_table(b"SECRET title\n\n" + frame.to_csv(index=False).encode())
    analysis = logreg.analyze(table, outcome)
    assert analysis.cases.study.groups == "patient_id"
    assert sum("SECRET" in note.detail for note in table.notes) == 2
    for export in every_export(analysis):
        assert "SECRET" not in export
        assert "918273" not in export


def test_private_blocks_and_remedies_are_taken_out_at_any_depth():
    secret, public = blocks.Grid("secret", [], [], private=True), blocks.Grid("public", [], [])
    notice = blocks.Notice("note", "said", remedies=("remedy",), private_text="secret")
    nested = [blocks.Row([secret, public]), blocks.Chart(None, "", private=True), notice]
    (details,) = shareable([secret, blocks.Details("more", lambda: nested)])
    assert details.build() == [public, blocks.Notice("note", "said")]


@pytest.mark.parametrize("export", ["html_report", "excel_report", "python_script"])
def test_an_identifier_among_the_predictors_is_refused(people, export):
    frame = people.assign(patient_id=[f"P{at // 20}" for at in range(len(people))])
    analysis = logreg.analyze(frame, "ill", ["age", "patient_id"])
    with pytest.raises(logreg.DataError, match="patient_id"):
        getattr(logreg, export)(analysis)


@pytest.fixture(scope="module")
def awkward(people):
    levels = np.resize(AWKWARD, len(people))
    frame = people[["age", "dose", "ill"]].assign(**{"*a*": levels})
    return logreg.analyze(frame.rename(columns={"age": "</script>", "dose": "=1+1"}), "ill")


def test_names_are_text_in_the_report(awkward):
    report = logreg.html_report(awkward)
    assert all(name in visible(report) for name in AWKWARD)
    assert "<b>x" not in report
    assert report.count("</script>") == len(re.findall(r"^<script|(?<=>)<script", report, re.M))


def test_names_are_text_in_the_workbook(awkward):
    written = cells(logreg.excel_report(awkward))
    assert set(AWKWARD) <= {cell.value for cell in written}
    assert {cell.data_type for cell in written} == {"s", "n"}


def test_the_workbook_holds_unrounded_odds_ratios(people):
    fit = smf.logit("I(1 * (ill == 'yes')) ~ age + dose", people).fit(disp=False)
    workbook = logreg.excel_report(logreg.analyze(people, "ill", ["age", "dose"]))
    numbers = np.array([cell.value for cell in cells(workbook) if cell.data_type == "n"])
    for expected in np.exp(
        10 * np.array([fit.params["age"], *fit.conf_int().loc["age"]])
    ):  # Per 10.
        assert np.isclose(numbers, expected, rtol=1e-7, atol=0).any()


def test_the_report_states_every_finding(people):
    frame = people.assign(copy=people["age"], flat=1, dose=people["dose"].where(people.index > 60))
    analysis = logreg.analyze(frame.drop(columns=["kind", "cost"]), "ill")
    text = visible(logreg.html_report(analysis))
    assert {"redundant", "constant", "missing_rows"} <= {own.kind for own in analysis.findings}
    assert all(finding.message in text for finding in analysis.findings)


@pytest.mark.parametrize("note_length", [0, 200_000])
def test_a_huge_model_degrades_with_a_sentence_and_stays_small(note_length):
    random, labels = np.random.default_rng(0), [f"{at} {'长' * 700}" for at in range(330)]
    frame = pd.DataFrame({"shop": np.resize(labels, 2000), "cost": random.normal(size=2000)})
    report = logreg.html_report(logreg.analyze(frame, "cost", ["shop"], note="长" * note_length))
    assert len(report.encode()) < 6_000_000
    assert document.NO_CALCULATOR in visible(report)
    assert "We modelled cost by linear regression." in visible(report)


def test_the_script_repeats_the_analysis(people, tmp_path, monkeypatch):
    name = 'it\'s "town" {0}'
    frame = people.rename(columns={"town": name})
    frame.to_csv(tmp_path / "it's.csv", index=False, sep=";", decimal=",")
    analysis = logreg.analyze(
        logreg.read_table(tmp_path / "it's.csv", decimal=","),
        "ill",
        ["age", "dose", name],
        event="no",
        keep={"age": logreg.Keep(low=np.float64(25), high=np.inf)},
        merge={name: {"Ash": "Oak"}},
        bands={"dose": [4, 6]},
        splines=["age"],
        interactions=[("dose", name)],
        l2=0.5,
        threshold=0.3,
    )
    (tmp_path / "repeat.py").write_text(logreg.python_script(analysis), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["repeat.py"])
    again = runpy.run_path("repeat.py")["analysis"]
    pd.testing.assert_frame_equal(again.coefficients, analysis.coefficients)
    assert dict(again.held_out) == dict(analysis.held_out)
    assert again.table.options.decimal == ","


def test_the_methods_paragraph_says_what_was_done(people):
    frame = people.assign(dose=people["dose"].where(people.index >= 30))
    text = methods.wording(logreg.analyze(frame, "ill", PREDICTORS, reference={"town": "Oak"}))
    events = (frame["ill"][30:] == "yes").sum()
    assert "town (reference “Oak”)" in text
    assert "excluded 30 of 300 rows (10%)" in text
    assert f"270 rows, with {events} events" in text
    assert "estimated by maximum likelihood" in text

    frame.loc[frame["town"] == "Ash", "ill"] = "no"
    text = methods.wording(logreg.analyze(frame, "ill", PREDICTORS))
    assert "separated by town" in text
    assert "Firth" in text
    assert "profile likelihood" in text


def test_the_comparison_with_l2_is_in_plain_sight(people):
    analysis = logreg.analyze(people, outcome="ill", predictors=PREDICTORS)
    text = visible(logreg.html_report(analysis))
    assert "Logistic minus linear with L2" in text
    assert "Logistic minus plain linear" in text


def test_a_merged_label_of_one_case_is_in_no_script_or_scoring_workbook():
    cells = "job,y\n" + "clerk,0\nclerk,1\ncook,0\ncook,1\n" * 9 + "mayor of Ely,1\n"
    merge = {"job": {"mayor of Ely": "cook"}}
    analysis = logreg.analyze(logreg.read_table(cells.encode()), "y", merge=merge)
    book = zipfile.ZipFile(io.BytesIO(logreg.scoring_workbook(analysis.model)))
    assert not any(b"of Ely" in book.read(name) for name in book.namelist())
    script = logreg.python_script(analysis)
    assert "of Ely" not in script and "load_project(path).settings.merge" in script
