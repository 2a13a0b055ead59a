"""A finding's two ends and its shape, against known truths and statsmodels; and how it reads."""

import re

import designs
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from public import public
from statsmodels.miscmodels.ordinal_model import OrderedModel
from synthetic import faulty, table

from logreg import analyze
from logreg.analysis.legs import legs
from logreg.analysis.trends import trend
from logreg.charts.paper import picture
from logreg.design.labels import voice
from logreg.messages import Label, spoken
from logreg.report.topics import effects, findings
from logreg.ui.samples import CHURN

# On the log-odds: each truth, its legs, and where the first of them ends.
SHAPES = {
    "jump": (lambda x: 2.0 * (x >= 65) - 1.5, ["level", "jump", "level"], 65),
    "drop": (lambda x: 1 - 2.0 * (x >= 35), ["level", "drop", "level"], 35),
    "late rise": (lambda x: np.maximum(x - 55, 0) / 8 - 1.5, ["level", "rise"], 55),
    "plateau": (lambda x: np.minimum(x - 40, 0) / 6 + 0.5, ["rise", "level"], 40),
    "U": (lambda x: ((x - 50) / 20) ** 2 - 1.2, ["fall", "rise"], 50),
    "peak": (lambda x: 1 - ((x - 45) / 20) ** 2, ["rise", "fall"], 45),
}


def simulated(truth, rows=5000, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(20, 80, rows).round(1)
    z = random.normal(size=rows) + (x - 50) / 40
    latent = truth(x) + 0.5 * z + random.logistic(size=rows)
    return pd.DataFrame({"x": x, "z": z, "latent": latent, "y": 1 * (latent > 0)})


def card(analysis, name):
    (found,) = findings.cards(analysis, [name]).items
    return found


def percents(text):
    return [int(x) for x in re.findall(r"(\d+)%", text)]


@pytest.fixture(scope="module")
def churn():
    return analyze(CHURN.table(), "churn", row_words=("customer", "customers"))


@pytest.mark.parametrize("splines", [[], ["x"]])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_planted_shape_is_found_where_it_is(shape, splines):
    truth, kinds, place = SHAPES[shape]
    found = trend(analyze(simulated(truth), "y", ["x", "z"], splines=splines).fitted, "x")
    assert [leg.kind for leg in found.legs] == kinds
    assert found.x[found.legs[0].end] == pytest.approx(place, abs=5)


@pytest.mark.parametrize("splines", [[], ["x"]])
def test_a_straight_truth_gets_no_shape(splines):
    """Though its chances curve, as they must near 0 and 1."""
    for seed in range(12):
        frame = simulated(lambda x: (x - 65) / 8, 1500, seed)
        found = trend(analyze(frame, "y", ["x", "z"], splines=splines).fitted, "x")
        assert found.is_clear
        assert not found.legs


@pytest.mark.parametrize("kind", ["numeric", "ordered", "imputed", "survey", "matched"])
def test_every_kind_of_study_can_show_a_jump(kind):
    frame, choices = simulated(lambda x: 3.0 * (x >= 50) - 1.5, 2000), {}
    if kind == "numeric":
        frame["y"] = frame.latent
    elif kind == "ordered":
        frame["y"], choices = np.searchsorted([-1, 1], frame.latent), {"order": [0, 1, 2]}
    elif kind == "imputed":
        frame.loc[::10, "z"], choices = np.nan, {"missing": "impute"}
    elif kind == "survey":
        frame["w"], choices = 1 + frame.index % 3, {"survey": {"weights": "w"}}
    else:
        frame["set"], choices = frame.index // 4, {"matched": "set"}
    analysis = analyze(frame, "y", ["x", "z"], **choices)
    assert re.search(r"to about (49|50|51), then jumps to", card(analysis, "x").text)


def test_churn_is_flat_up_to_three_calls_and_jumps_at_four(churn):
    name, frame = "number_customer_service_calls", churn.table.frame
    rest = " + ".join(x for x in churn.predictors if x != name)
    frame = frame.assign(y=1 * (frame.churn == "yes"), calls=frame[name])
    fit = smf.logit(f"y ~ {rest} + C(calls.clip(0, 6))", frame).fit(disp=False)
    expected = [100 * fit.predict(frame.assign(calls=x)).mean() for x in (3, 4)]
    found = card(churn, name)
    assert re.search(r"stays at \d+% as .* goes from 0 to 3, then jumps to \d+% at 4", found.text)
    # A rate for each number of calls is known to about 3 points at four calls.
    assert_allclose(percents(found.text)[:2], expected, atol=4)
    line = found.chart.figure.data[1]
    drawn = dict(zip(line.x, 100 * np.array(line.y), strict=True))
    assert_allclose([drawn[3], drawn[4]], percents(found.text)[:2], atol=0.5)
    assert picture(found.chart.figure, "png").startswith(b"\x89PNG")


def test_churn_reads_as_its_manager_would_want(churn):
    def said(text):
        return spoken(text, voice(churn.table, churn.settings))

    assert said(card(churn, "international_plan").text) == (
        "The chance of “churn” is higher for customers with “international_plan” than without: "
        "41% against 11%, other things equal."
    )
    use, figures = findings.usefulness(churn)
    scores = churn.validation.model
    y, chances = scores.entries.target, scores.values[1]
    hits = sum(y[fold][np.argsort(-chances[fold])[:100]].sum() for fold in scores.entries.folds)
    assert f"in {hits} of the 500 that" in use.text
    assert use.text.endswith("would find 71.")  # 707 of 5,000 left.
    assert [figure.term for figure in figures.items] == ["auc"]  # Guessing gets 86% too.
    (notice,) = findings.trust(churn)
    assert (notice.severity, notice.title) == ("warning", "A useful but simplified picture.")


def test_participation_peaks_in_mid_life_as_the_usual_quadratic_does():
    frame = public("AER", "SwissLabor")
    formula = "y ~ age + I(age**2) + income + education + youngkids + oldkids + foreign"
    slopes = smf.logit(formula, frame.assign(y=1 * (frame.participation == "yes"))).fit(disp=False)
    found = trend(analyze(frame, "participation").fitted, "age")
    assert [leg.kind for leg in found.legs] == ["rise", "fall"]
    top = -slopes.params["age"] / (2 * slopes.params["I(age ** 2)"])
    assert found.x[found.legs[0].end] == pytest.approx(top, abs=0.4)


def test_a_u_leads_though_it_has_no_slope():
    frame = simulated(SHAPES["U"][0]).assign(y=lambda x: 1 * (x.latent - 0.3 * x.z > 0))
    analysis = analyze(frame, "y", ["x", "z"])
    assert analysis.ranked == ["z", "x"]
    assert findings.leading(analysis) == ["x", "z"]


def test_the_ends_of_a_number_are_average_predictions_with_their_unit():
    frame = table(rows=600).assign(a=lambda x: 50 + 12 * x.a)
    analysis = analyze(frame, "y", labels={"a": Label("weight", "kg")}, steps={"a": 5})
    text = spoken(effects.sentences(analysis, ["a"])[0].text, voice(None, analysis.settings))
    ends = [float(x) for x in re.search(r"“weight” goes from (\d+) to (\d+) kg", text).groups()]
    assert_allclose(ends, frame.a.quantile([0.1, 0.9]), atol=1.5)
    fit = smf.logit("y ~ a + b + c + g", frame).fit(disp=False)
    assert percents(text) == [round(100 * fit.predict(frame.assign(a=x)).mean()) for x in ends]
    assert f"each 5 kg more, the odds ratio is {np.exp(5 * fit.params['a']):.2f}" in text


def test_an_ordered_outcome_is_told_from_its_middle_step_up():
    frame = designs.ratings()
    analysis = analyze(frame, "y", ["a", "b"], order=[1, 2, 3, 4, 5])
    found = trend(analysis.fitted, "a")
    fit = OrderedModel(frame.y, frame[["a", "b"]], distr="logit").fit(method="newton", disp=False)
    chances = [np.asarray(fit.predict(frame[["a", "b"]].assign(a=x))) for x in found.x]
    assert_allclose(found.means[0], [x[:, found.output :].sum(1).mean() for x in chances], 1e-4)
    assert f"“y = {found.output + 1}” or above" in card(analysis, "a").text


def test_the_furthest_apart_of_many_idle_levels_are_seldom_called_clear():
    clear = 0
    for seed in range(30):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame({"g": random.choice([*"ABCDEFGHIJKL"], 600), "y": np.arange(600) % 2})
        clear += "no clear link" not in card(analyze(frame, "y"), "g").text
    assert clear <= 4  # Of 30 tests at 5%, more than four pass once in sixty tries.


def test_a_number_in_step_with_another_gets_no_ends():
    analysis = analyze(public("modeldata", "mlc_churn").drop(columns="state"), "churn")
    assert not findings.cards(analysis, ["total_day_minutes", "total_day_charge"]).items
    assert "in step with" in effects.sentences(analysis, ["total_day_charge"])[0].text


def test_a_leak_is_loud_in_both_places():
    analysis = analyze(faulty(("leakage", "noisy copy"), 300, 0), "y")
    (notice,) = findings.trust(analysis)
    assert (notice.severity, notice.title) == ("problem", "Do not rely on this model yet.")
    assert "Expect far less in real use" in findings.usefulness(analysis)[0].text


def test_users_text_stays_text_on_a_card():
    frame = table().assign(g=lambda x: "<b>$" + x.g)
    written = card(analyze(frame, "y"), "g").chart.figure.data[1].text
    assert all(text.startswith("&lt;b&gt;&#36;") for text in written)


def test_a_short_last_stretch_at_the_usual_pace_is_not_level():
    x = np.arange(11.0)
    slows = np.interp(x, [0, 9, 10], [0, 90, 98])  # By 8 a step, after 10.
    stops = np.interp(x, [0, 9, 10], [0, 90, 91])
    assert legs(x, slows, lambda *_: True, kink=9) == ()
    assert [leg.kind for leg in legs(x, stops, lambda *_: True, kink=9)] == ["rise", "level"]


def test_a_number_is_not_moved_while_its_square_is_held_equal():
    draw = np.random.default_rng(0)
    x, z = draw.lognormal(size=600), draw.normal(size=600)
    frame = pd.DataFrame({"x": x, "square": x**2, "z": z, "y": x + z > 1 + draw.logistic(size=600)})
    analysis = analyze(frame, "y")
    assert findings.leading(analysis) == ["z"]
    assert "moves in step" in effects.sentences(analysis, ["x"])[0].text


def test_a_shape_that_only_traces_separated_sets_gives_way_to_the_line():
    analysis = analyze(public("AER", "TravelMode"), "choice", matched="individual")
    for card in findings.cards(analysis, ["wait", "travel"]).items:
        assert "falls as" in card.text
        assert "rises again" not in card.text
