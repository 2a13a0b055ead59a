import io
import re
import zipfile

import designs
import docx
import numpy as np
import pytest
import statsmodels.formula.api as smf
from docx.oxml.ns import qn
from docx.shared import Mm
from sklearn.metrics import roc_auc_score

import logreg
from logreg.cli import main
from logreg.report.blocks import Compound, Grid
from logreg.report.exports.word.layout import laid_out
from logreg.report.exports.word.writing import document
from logreg.report.parts import PARTS

PREDICTORS = ["age", "dose", "town"]
WORDS_AND_TABLES = ["methods", "results", "flow", "table1", "odds_ratios"]
INTERVAL = re.compile(r"−?[\d.,]+ \(−?[\d.,]+ to −?[\d.,]+\)")


def opened(content):
    return docx.Document(io.BytesIO(content))


def paper(analysis, *parts, language=None):
    return opened(logreg.word_report(analysis, language, parts or None))


def styled(file, *styles):
    return [x.text.replace("\xa0", " ") for x in file.paragraphs if x.style.name in styles]


def prose(file):
    return " ".join(styled(file, "Body Text"))


def rows(table):
    return [[cell.text.replace("\n", " ") for cell in row.cells] for row in table.rows]


def three_line(file):
    return [table for table in file.tables if table.style.name == "Three-Line Table"]


def markup(content):
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        return "".join(package.read(x).decode() for x in package.namelist() if x[-3:] != "png")


@pytest.fixture(scope="module")
def ill(people):
    return logreg.analyze(people, "ill", PREDICTORS, reference={"town": "Ash"}, author="A. Writer")


@pytest.fixture(scope="module")
def whole(ill):
    asked = ill.settings.but(exposure="dose", subgroups=["town"], title="Who falls ill?")
    return logreg.word_report(ill.shown_with(asked), parts=PARTS)


def test_the_table_and_the_text_give_the_odds_ratios_of_statsmodels(people, ill):
    def spelled(formula, term, step=1):
        fit = smf.logit(f"I(1 * (ill == 'yes')) ~ {formula}", people).fit(disp=False)
        figures = np.exp(step * np.array([fit.params[term], *fit.conf_int().loc[term]]))
        return "{:.2f} ({:.2f} to {:.2f})".format(*figures)

    file = paper(ill, "results", "odds_ratios")
    table = {row[0]: row for row in rows(file.tables[0])}
    adjusted = spelled("age + dose + town", "town[T.Elm]")
    assert table["Elm"][2::2] == [spelled("town", "town[T.Elm]"), adjusted]
    assert f"{adjusted} for town (Elm vs Ash)" in prose(file)
    assert f"{spelled('age + dose + town', 'age', 10)} per 10 units of age" in prose(file)
    assert "no clear association with dose:" in prose(file)  # It has no true effect.


def test_the_test_sets_auc_is_that_of_scikit_learn(people):
    early, late = people[:200], people[200:]
    fit = smf.logit("I(1 * (ill == 'yes')) ~ age", early).fit(disp=False)
    auc = roc_auc_score(late["ill"], fit.predict(late))
    file = paper(logreg.analyze(early, "ill", ["age"]).tested_on(late), "results", "performance")
    assert rows(file.tables[0])[1][-1].startswith(f"{auc:.3f} (")
    assert f"In the second file, the AUC (95% CI) was {auc:.3f} (" in prose(file)


@pytest.mark.parametrize(
    ("table", "outcome", "choices"),
    [
        ("wine", "rating", {"order": list("12345")}),
        ("schools", "stype", {"predictors": ["meals", "score"]}),
        ("infertility", "case", {"matched": "stratum", "predictors": ["spontaneous", "induced"]}),
        ("menarche", "Menarche", {"trials": "Total"}),
        ("schools", "met", {"survey": designs.SURVEY, "predictors": ["ell", "stype"]}),
        ("schools", "score", {"predictors": ["ell", "meals"], "l2": 1.0}),
    ],
)
def test_in_each_kind_of_study_the_text_quotes_the_tables(table, outcome, choices):
    file = paper(logreg.analyze(designs.frame(table), outcome, **choices), *WORDS_AND_TABLES)
    cells = {cell for table in file.tables for row in rows(table) for cell in row}
    quoted = INTERVAL.findall(prose(file))
    assert quoted
    assert set(quoted) <= cells


def test_each_table_and_figure_is_numbered_in_order_and_cited(whole):
    file = opened(whole)
    captions = [x.partition("\u2002")[0] for x in styled(file, "Table Caption", "Caption")]
    cited = list(dict.fromkeys(re.findall(r"(?:Table|Figure) \d+", prose(file))))
    for kind in ("Table", "Figure"):
        numbered = [x for x in captions if x.startswith(kind)]
        assert numbered == [f"{kind} {n}" for n in range(1, len(numbered) + 1)]
        assert numbered == [x for x in cited if x.startswith(kind)]
    assert "Characteristics" in styled(file, "Table Caption")[0]
    targets = re.findall(r" REF (\w+)", markup(whole))
    assert set(targets) == set(file.element.xpath("//w:bookmarkStart/@w:name"))
    described = file.element.xpath("//wp:docPr/@descr")
    assert len(described) == len(file.inline_shapes) == 5
    assert all(described)
    assert max(shape.width for shape in file.inline_shapes) <= Mm(160)


def test_tables_repeat_their_header_and_keep_each_row_whole(whole):
    for table in three_line(opened(whole)):
        assert table.rows[0]._tr.trPr.find(qn("w:tblHeader")) is not None
        assert all(row._tr.trPr.find(qn("w:cantSplit")) is not None for row in table.rows)
    first = three_line(opened(whole))[0]
    levels = [
        x.cells[0] for x in first.rows if x.cells[0].paragraphs[0].style.name == "Table Level"
    ]
    assert [cell.text for cell in levels] == ["Ash", "Elm", "Oak"]


def test_the_properties_are_the_users(whole):
    properties = opened(whole).core_properties
    assert (properties.title, properties.author) == ("Who falls ill?", "A. Writer")
    assert "python-docx" not in markup(whole)


def test_methods_describes_only_the_parts_that_are_there(ill, whole):
    for words in ("Welch's t test", "each predictor alone", "cross-validation", "standardisation"):
        assert words in prose(opened(whole))
        assert words not in prose(paper(ill, "methods"))
    assert f"logreg {logreg.__version__}" in prose(paper(ill, "methods"))


def test_the_guideline_suits_the_purpose_and_asks_for_what_was_left_out(people, ill):
    def items(file):
        return [row[0] for row in rows(file.tables[-1])]

    assert "14a, 14b" in items(paper(ill, "checklist"))
    assert "14a, 14b" not in items(paper(ill, "checklist", "table1"))
    predicting = logreg.analyze(people, "ill", ["age"], goal="predict")
    assert "TRIPOD+AI" in styled(paper(predicting, "checklist"), "Heading 1")[0]


def test_a_problem_is_told_whatever_the_parts(people):
    analysis = logreg.analyze(people.assign(sick=people["ill"]), "ill", ["age", "sick"])
    problems = [x.message for x in analysis.findings if x.severity == "problem"]
    notes = " ".join(styled(paper(analysis, "flow"), "Note to Author"))
    assert problems
    assert all(problem in notes for problem in problems)


@pytest.mark.parametrize(("parts", "cause"), [(["tabel1"], "no part “tabel1”"), ([], "at least")])
def test_bad_parts_are_refused(ill, parts, cause):
    with pytest.raises(logreg.DataError, match=cause):
        logreg.word_report(ill, parts=parts)


@pytest.mark.parametrize(
    ("stale", "cause"),
    [
        ({"describe_by": "town"}, "cannot be divided by “town”"),
        ({"described": ["age", "email"]}, "cannot describe “email”"),
        ({"exposure": "town"}, "“town” is not among the predictors"),
        ({"exposure": "age", "subgroups": ["town"]}, "no subgroups by “town”"),
    ],
)
def test_a_choice_that_the_rows_rule_out_is_noted_and_costs_no_file(people, stale, cause):
    frame = people.assign(email=[f"p{at}@example.org" for at in range(len(people))])
    analysis = logreg.analyze(frame, "ill", ["age"], keep={"town": {"levels": ["Ash"]}}, **stale)
    file = paper(analysis, "table1", "exposure")
    assert "age, mean (SD)" in [row[0] for row in rows(file.tables[0])]
    assert cause in " ".join(styled(file, "Note to Author"))


def test_three_models_stand_upright_and_matched_sets_count_their_controls():
    frame = designs.frame("infertility").rename(columns={"spontaneous": "spontaneous abortions"})
    analysis = logreg.analyze(
        frame, "case", ["spontaneous abortions", "induced"], matched="stratum",
        categorical=["induced"], row_words=("participant", "participants"),
    )  # fmt: skip
    table = {row[0]: row[1] for row in rows(paper(analysis, "odds_ratios").tables[0])}
    controls, cases = frame[frame.induced == 1].case.value_counts().sort_index()
    assert table["Predictor"].startswith("Cases/") and table["1"] == f"{cases}/{controls}"
    header = ["Exposure", "Events/participants", *["OR (95% CI)", "p"] * 3]
    cells = map(Compound, ["1,173/2,388", *["1.52 (1.10 to 2.09)", "< 0.001"] * 3])
    grid = Grid("Models", header, [["Spontaneous abortions, per 2 units", *cells]], indented=[0])
    assert not next(laid_out(grid)).is_turned


def test_only_a_name_that_would_run_into_the_sentence_is_quoted(people):
    analysis = logreg.analyze(people, "ill", ["age", "dose"], labels={"dose": "How much, in all?"})
    assert "were age and “How much, in all?”." in prose(paper(analysis, "methods"))


def test_no_private_value_is_written(people):
    frame = people[[*PREDICTORS, "ill"]].astype({"dose": object})
    frame["patient_id"] = [f"SECRET-P{at // 20}" for at in range(len(frame))]
    frame.loc[5, "dose"], frame.loc[9, "town"] = "SECRET cell", "SECRET town"
    table = logreg.read_table(frame.to_csv(index=False).encode())
    analysis = logreg.analyze(table, "ill")
    assert "SECRET" not in markup(logreg.word_report(analysis, parts=[*WORDS_AND_TABLES, "checks"]))
    with pytest.raises(logreg.DataError, match="patient_id"):
        logreg.word_report(logreg.analyze(table, "ill", ["age", "patient_id"]))


def test_users_text_stays_text(people):
    levels = ["</w:t><w:b/>&amp;", '{ INCLUDETEXT "x" }', "{{ 7 * 7 }} Table 1", "长" * 300]
    frame = people[["ill"]].assign(kind=np.resize(levels, len(people)))
    words = {"title": "a\x00b\x1bc\ud800d" + "e" * 300, "author": "<x>", "note": "one\r\ntwo"}
    content = logreg.word_report(logreg.analyze(frame, "ill", **words), parts=WORDS_AND_TABLES)
    file = opened(content)
    assert set(levels) <= {row[0] for row in rows(three_line(file)[0])}
    assert styled(file, "Title") == ["a b c d" + "e" * 300]
    assert styled(file, "Body Text")[0] == "one\ntwo"
    assert set(re.findall(r"<w:instrText[^>]*> (\w+)", markup(content))) == {"SEQ", "REF", "PAGE"}


@pytest.mark.parametrize(("count", "turned", "pieces"), [(4, 0, 1), (9, 1, 1), (20, 1, 2)])
def test_a_wide_table_fits_its_page(count, turned, pieces):
    names = [f"c{at}" for at in range(count)]
    cells = ["a label", *[Compound("1.52 (1.10 to 2.09)")] * count]
    grid = Grid("Wide", ["", *names], [cells], spans=[("", 1), ("all", count)])
    file = opened(document("Title", "", [grid]))
    room = max(x.page_width - x.left_margin - x.right_margin for x in file.sections)
    assert sum(x.page_width > x.page_height for x in file.sections) == turned
    assert len(file.tables) == pieces
    assert all(sum(column.width for column in x.columns) <= room for x in file.tables)
    assert [name for table in file.tables for name in rows(table)[1][1:]] == names


def test_the_command_writes_it_in_the_language_asked_for(people, tmp_path, capsys):
    people.to_csv(source := tmp_path / "people.csv", index=False)
    fit = ["fit", str(source), "--outcome", "ill", "--predictors", "age", "--language", "zh"]
    assert main([*fit, "--word", str(tmp_path / "a.docx"), "--parts", "methods"]) == 0
    content = (tmp_path / "a.docx").read_bytes()
    assert styled(opened(content), "Heading 1")[0].endswith("方法")
    assert 'w:eastAsia="zh-CN"' in markup(content)
    assert re.search("[一-鿿]", capsys.readouterr().err)
    assert main([*fit, "--parts", "methods"]) == 2
    assert "--word" in capsys.readouterr().err
