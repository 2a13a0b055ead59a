import io
import zipfile

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from plotly.offline import get_plotlyjs
from public import public
from synthetic import table

import logreg
from logreg import DataError, analyze


def finding(analysis, kind):
    return next((x for x in analysis.findings if x.kind == kind), None)


def remedied(analysis, kind):
    return analyze(
        analysis.table, analysis.settings.but(**finding(analysis, kind).remedies[0].changes)
    )


@pytest.mark.parametrize("order", [["country", "city"], ["city", "country"]])
def test_the_coarser_of_nested_categories_is_left_out(order):
    cities = {"London": ("UK", 21), "Leeds": ("UK", 21), "Lyon": ("FR", 17), "Paris": ("FR", 61)}
    rows = [(land, city, at < n) for city, (land, n) in cities.items() for at in range(100)]
    frame = pd.DataFrame(rows, columns=["country", "city", "y"])[[*order, "y"]]
    analysis = analyze(frame, "y", reference={"city": "London"})
    changes = {x.end: x.estimate[1] for x in analysis.effects.of("city")}
    assert changes == pytest.approx({"Leeds": 0, "Lyon": -0.04, "Paris": 0.4}, abs=1e-6)
    assert finding(analysis, "duplicate_rows") is None
    assert remedied(analysis, "redundant").predictors == ["country"]


@pytest.mark.parametrize("arms", [("control", "drug"), (0, 1)])
def test_clinics_within_arms_become_the_cluster(arms):
    clinic = np.arange(300) % 12
    frame = table().assign(clinic=[f"c{x}" for x in clinic], arm=np.array(arms)[clinic % 2])
    analysis = analyze(frame, "y")
    assert analysis.predictors == [*"abcg", "arm"]
    fit = smf.logit("y ~ a + b + c + g + arm", frame).fit(
        disp=False, cov_type="cluster", cov_kwds={"groups": clinic, "use_correction": False}
    )
    error = analysis.coefficients.set_index("column").loc["arm", "std_error"]
    assert error == pytest.approx(fit.bse.filter(like="arm").item() * (12 / 11) ** 0.5, rel=1e-5)
    swapped = remedied(analysis, "repeated_rows")
    assert (swapped.predictors, swapped.cases.groups) == ([*"abcg", "clinic"], None)


def test_gaps_never_cost_over_half_of_the_rows_unasked():
    random, frame = np.random.default_rng(0), table(rows=1000)
    for name, share in (("a", 0.45), ("b", 0.3), ("c", 0.1)):
        frame[name] = frame[name].mask(random.random(1000) < share)
    analysis = analyze(frame, "y")
    assert analysis.predictors == list("bcg")
    assert analysis.rows_used == len(frame.dropna(subset=["b", "c"]))
    assert remedied(analysis, "costly_gaps").rows_used == 1000
    assert analyze(frame, "y", list("abcg")).rows_used == len(frame.dropna())


@pytest.mark.parametrize("missing", ["drop", "fill"])
def test_gaps_that_give_the_outcome_away(missing):
    analysis = analyze(public("wooldridge", "mroz"), "inlf", missing=missing)
    assert analysis.rows_used == 753
    assert finding(analysis, "telling_gaps").columns == ("wage", "lwage")


@pytest.mark.parametrize("task", ["binary", "numeric"])
def test_a_level_of_one_case_goes_with_its_row_and_changes_nothing(task):
    frame = table(task)
    frame.loc[[3, 4], "g"] = ["once", "only"]
    analysis = analyze(frame, "y")
    family = sm.families.Binomial() if task == "binary" else sm.families.Gaussian()
    fit = smf.glm("y ~ a + b + c + g", frame, family=family).fit()
    assert analysis.rows_used == 298
    assert_allclose(analysis.coefficients["estimate"][1:4], fit.params[list("abc")], rtol=1e-6)
    assert analyze(frame.assign(n=2), "y", weights="n").rows_used == 300


def test_a_cut_outside_the_range_gives_the_range():
    with pytest.raises(DataError, match=r"runs from 0 to 299 .* Choose a value above 0"):
        analyze(table().assign(y=np.arange(300.0)), "y", bands={"y": [500]})


def test_rows_pasted_twice_stay_until_they_are_dropped():
    frame = table().round(1)
    analysis = analyze(pd.concat([frame, frame.head(100)]), "y")
    assert analysis.rows_used == 400
    assert finding(analysis, "duplicate_rows").message.startswith("100 of 400 rows")
    dropped = remedied(analysis, "duplicate_rows")
    said_independent = [
        next(check.applies for check in x.checks if check.kind == "repeated_rows")
        for x in (analysis, dropped)
    ]
    assert said_independent == [False, True]
    pd.testing.assert_frame_equal(dropped.coefficients, analyze(frame, "y").coefficients)


def test_a_block_pasted_twice_is_found_in_a_narrow_table():
    random = np.random.default_rng(0)
    sizes = {"age": 60, "weight": 100, "ward": 3, "y": 2}
    frame = pd.DataFrame({name: random.integers(size, size=600) for name, size in sizes.items()})
    assert finding(analyze(frame, "y"), "duplicate_rows") is None
    assert finding(analyze(pd.concat([frame, frame[100:180]]), "y"), "duplicate_rows")


@pytest.mark.parametrize(
    ("package", "name", "outcome"),
    [("carData", "Arrests", "released"), ("AER", "SmokeBan", "smoker"), ("boot", "nodal", "r")],
)
def test_rows_that_repeat_by_nature_raise_no_alarm(package, name, outcome):
    frame = public(package, name)
    assert frame.duplicated().sum() > 10
    assert finding(analyze(frame, outcome), "duplicate_rows") is None


def test_an_identifier_whose_repeats_hold_a_tenth_of_the_rows_is_the_subject():
    for repeats, subject in ((15, "id"), (14, None)):
        frame = table().assign(id=[*range(300 - repeats), *range(repeats)])
        assert analyze(frame, "y").cases.study.groups == subject


LETTERS = [a + b for a in "bcdfgh" for b in "aeiou"]
MARKED = {
    "Name": [f"Zq{x} Qzx" for x in LETTERS],
    "customer_name": [f"qzx{x}" for x in LETTERS],
    "Surname": [f"Qzx{x}" for x in LETTERS],
    "who": [f"{given} Qzx{x}" for given in ("Anna", "Peter") for x in LETTERS[:9]],
    "seen by": [f"Dr. Qzx{x}" for x in LETTERS[:4]],
    "reach": [f"qzx.{x}@example.org" for x in LETTERS],
    "call": [f"+44 7700 9001{at:02}" for at in range(20)],
    "phone": [7700900100 + at for at in range(20)],
    "patient id": [f"qzx{at}" for at in range(6)],
    "客户": [surname + "马克" for surname in "王李张刘陈杨黄赵"],
    "Pt name": [f"Zq{x} Qzx" for x in LETTERS[:8]],
    "Patientenname": [f"Qzx{x}" for x in LETTERS[:8]],
    "What is your name? (optional)": [f"Zq{x} Qzx" for x in LETTERS[:8]],
    "Nombre completo": [f"Zq{x} Qzx" for x in LETTERS[:8]],
    "Surgeon": [f"Qzx{x}" for x in LETTERS[:5]],
    "Assigned to": [f"Zq{x} Qzx" for x in LETTERS[:4]],
    "with": ["Dr Qzxa", "Dr Qzxe"],
    "GP": ["Anna Qzxa", "Peter Qzxe"],
    "lead": ["J. Smith", "Patel R", "A. B. Qzxa", "Garcia M"],
    "Home address": [f"{at} Qzx Road" for at in range(1, 20)],
    "contact": [7700900100 + at for at in range(20)],
    "remark": ["none"] * 150 + ["late"] * 147 + [f"Qzx{x} has a rash" for x in "abc"],
}


def reports(analysis):
    book = zipfile.ZipFile(io.BytesIO(logreg.excel_report(analysis)))
    parts = [book.read(part).decode() for part in book.namelist()]
    return logreg.html_report(analysis).replace(get_plotlyjs(), "") + "".join(parts)


def assert_names_nobody(analysis):
    text = reports(analysis) + analysis.model.to_json() + logreg.python_script(analysis)
    assert not any(x in text.casefold() for x in ("qzx", "7700 9", "77009001", "马克"))


@pytest.mark.parametrize("header", MARKED)
def test_no_shared_file_names_anybody(header):
    assert_names_nobody(analyze(table().assign(**{header: np.resize(MARKED[header], 300)}), "y"))


def test_a_level_of_one_subject_goes_with_that_subjects_rows():
    frame = table().assign(patient=np.arange(300) // 5)
    frame.loc[frame.patient == 7, "g"] = "Qzx has a rash"
    analysis = analyze(frame, "y")
    without = analyze(frame[frame.patient != 7], "y")
    pd.testing.assert_frame_equal(analysis.coefficients, without.coefficients)
    assert "only one subject has" in finding(analysis, "lone_level").message
    assert_names_nobody(analysis)


def test_a_label_for_each_subject_is_a_predictor_only_if_chosen():
    patient = np.arange(300) // 10
    frame = table("numeric").assign(patient=patient, known_as=np.char.add("qzx", LETTERS)[patient])
    assert_names_nobody(analyze(frame, "y"))
    assert analyze(frame, "y", ["a", "known_as"]).rows_used == 300


def test_reports_do_not_quote_a_merged_level_of_one_row():
    frame = table()
    frame.loc[[3, 4, 5], "g"] = ["Qzx has a rash", "late", "late"]
    text = reports(analyze(frame, "y", merge={"g": {"Qzx has a rash": "other", "late": "other"}}))
    assert "“late” became “other”. 1 rare level became “other”." in text
    assert "Qzx" not in text


def test_reports_do_not_quote_a_merged_level_of_one_subject():
    frame = table().assign(patient=np.arange(300) // 4)
    frame.loc[:3, "g"] = "Qzx has a rash"
    analysis = analyze(frame, "y", groups="patient", merge={"g": {"Qzx has a rash": "p"}})
    assert "Qzx" not in reports(analysis)


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("clinic name", ["North Side", "Old Town", "St Mary"]),
        ("state", ["New York", "Virginia", "North Dakota", "Georgia", "Ohio"]),
        ("email", ["yes", "no"]),
        ("contact", ["Cellular", "Telephone", "Unknown"]),
        ("address", ["urban", "rural", "suburban"]),
        ("school", ["Wilson High", "Adams Elementary", "John Muir College"]),
        ("father", ["Managerial", "Professional", "Skilled", "Supervisory", "Unskilled"]),
        ("seen by", ["Nurse", "Doctor", "Cardiologist", "Midwife", "Dietician"]),
        ("income", ["10000-19999", "20000-29999", "30000-39999"]),
        ("season", ["2019-2020", "2020-2021", "2021-2022"]),
        ("城市", ["北京", "上海", "广州", "深圳", "金华", "成都"]),
    ],
)
def test_columns_that_only_look_like_people_are_predictors(header, values):
    assert header in analyze(table().assign(**{header: np.resize(values, 300)}), "y").predictors
