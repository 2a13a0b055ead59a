import numpy as np
import pandas as pd
import pytest
from synthetic import table

from logreg import Settings, Table, analyze
from logreg.design.outcome_guess import guess_outcome
from logreg.design.roles import assign_roles

FRAME = table(rows=120)


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("PassengerId", np.arange(120) * 7, "left_out"),
        ("x", range(1, 121), "left_out"),
        ("age", range(120), "number"),
        ("year", range(1900, 2020), "number"),
        ("comment", [f"note {at}" for at in range(120)], "left_out"),
        ("when", pd.date_range("2020", periods=120), "left_out"),
        ("sparse", [1.5, None, None] * 40, "left_out"),
        ("patient", np.arange(120) // 4, "groups"),
        ("zip", [10115, 80331, 20095] * 40, "category"),
        ("store id", [1, 2, 3] * 40, "category"),
        ("band", ["0-3000", "3001-5000", "5001-8000", "8001-10000", "10001+"] * 24, "category"),
        ("band", ["10 000 - 19 999", "20 000 - 29 999", "30 000 - 39 999"] * 40, "category"),
        ("col", ["555-1234", "555-9876", "612-4410", "612-7781", "730-2205"] * 24, "groups"),
        ("col", ["+447700900123", "+447700900456", "+447700900789"] * 40, "left_out"),
        ("col", ["周一", "周二", "周三", "周四", "周五"] * 24, "category"),
        ("col", ["金卡", "白金卡", "银卡", "黄金卡", "白银卡"] * 24, "category"),
        ("col", ["周明", "王芳", "王建国", "李娜", "高伟"] * 24, "groups"),
        ("col", ["+34 612 345 678", "+34 655 102 938", "+34 699 887 001"] * 40, "left_out"),
        ("paid", np.arange(120) // 4, "number"),
    ],
)
def test_default_role(name, values, role):
    columns = assign_roles(Table.from_frame(FRAME.assign(**{name: values})), Settings("y"))
    assert columns[name].role == role


def test_labels_shaped_like_names_are_used_only_when_chosen():
    people = ["Zbigniew Wrzesniak", "Oluwaseun Adeyemi", "Thandiwe Dlamini", "Q. van Ommeren"]
    people += ["Ngata, Wiremu", "SIOBHAN O'FLYNN"]
    kinds = ["Heart Failure", "Atrial Fibrillation", "Sales Executive", "New York", "Rye Bread"]
    frame = FRAME.assign(col=people * 20, kind=np.repeat(kinds, 24))
    found = analyze(frame, "y")
    assert "kind" in found.predictors and "col" not in found.predictors
    assert "Adeyemi" not in found.model.to_json()
    assert "Adeyemi" in analyze(frame, "y", ["a", "col"]).model.to_json()


def test_under_the_name_survived_the_event_is_not_death():
    assert analyze(FRAME.assign(survived=["alive", "dead"] * 60), "survived").event == "alive"


def test_names_in_a_tiny_table_are_no_predictor():
    assert analyze(FRAME.head(8).assign(g=list("stuvwxyz")), "a", None).predictors == list("bcy")


@pytest.mark.parametrize(
    ("labels", "task", "event"),
    [
        (["oui", "oui", "non"], "binary", "oui"),
        ([10, 10, 2], "binary", "10"),
        ([0.5, 1.5, 1.5], "binary", "1.5"),
        (["stayed", "stayed", "quit"], "binary", "quit"),
        *(
            ([event, event, other], "binary", event)
            for event, other in (
                *(("positive", "negative"), ("阳性", "阴性"), ("+", "-"), ("Present", "Absent")),
                *(("HIV positive", "HIV negative"), ("ER+", "ER-"), ("Detected", "Not detected")),
                *(("smoker", "non-smoker"), ("复发", "未复发"), ("有转移", "无转移")),
                *(("malignant", "benign"), ("not normal", "normal"), ("病例组", "对照组")),
                ("dead", "alive"),
            )
        ),
        ([1, 2, 3], "multiclass", None),
        (list(range(12)), "numeric", None),
        ([0.5, 1.5, 2.5], "numeric", None),
    ],
)
def test_kind_of_model_and_event(labels, task, event):
    analysis = analyze(FRAME.assign(y=np.resize(labels, 120)), "y")
    assert (analysis.task, analysis.event) == (task, event)


@pytest.mark.parametrize(
    ("levels", "reference"),
    [(["yes", "yes", "no"], "no"), (["x", "z", "z"], "z"), (["z", "x", "w"], "w")],
)
def test_reference_level(levels, reference):
    assert analyze(FRAME.assign(g=levels * 40), "y").cases.variables["g"].reference == reference


@pytest.mark.parametrize(
    ("columns", "outcome"),
    [
        ({"id": range(120), "Survive": FRAME.y, "a": FRAME.a, "smoker": 1 - FRAME.y}, "Survive"),
        ({"low": FRAME.y, "a": FRAME.a, "smoker": 1 - FRAME.y, "b": FRAME.b}, "low"),
        ({"a": FRAME.a, "price": FRAME.b, "sex": ["f", "m"] * 60}, "price"),
        ({"a": FRAME.a, "kind": FRAME.g, "Freq": np.arange(120) % 17}, "kind"),
    ],
)
def test_guess_at_the_outcome(columns, outcome):
    assert guess_outcome(Table.from_frame(pd.DataFrame(columns))) == outcome
