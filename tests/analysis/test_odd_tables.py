"""Whatever the table, every part of an analysis is a finite number."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from synthetic import faulty

from logreg import analyze

X = np.random.default_rng(0).normal(size=24)
ODD = {
    "four rows": {"x": X[:4], "y": [0, 1, 0, 1]},
    "three numbers": {"x": X[:3], "y": X[3:6]},
    "a perfect line": {"x": X, "y": 2 * X + 1},
    "a perfect cut": {"x": X, "y": X > 0},
    "a copy": {"x": X > 0, "z": X, "y": X > 0},
    "categories only": {"g": list("abc") * 8, "h": list("uuvv") * 6, "y": list("PQRPQQ") * 4},
    "one far value": {"x": np.append(X[1:], 1e12), "y": [0, 1] * 12},
    "wide": {**{f"x{at}": np.roll(X, at)[:8] for at in range(12)}, "y": X[8:16] ** 2},
}


@pytest.mark.parametrize("name", ODD)
def test_nothing_shown_is_nan(name):
    analysis = analyze(pd.DataFrame(ODD[name]), "y")
    first = analysis.predictors[0]
    effect, curve = analysis.effects.of(first)[0], analysis.effects.curve(first)
    shown = [
        analysis.coefficients[["estimate", "std_error", "ci_low", "ci_high"]],
        analysis.unadjusted(first).estimate,
        [effect.low, effect.high],
        [curve.low, curve.high],
        analysis.model.explain({}).low,
        analysis.comparison.held_out_errors,
        list(analysis.column_tests.values()),
        *(list(x.values()) for x in (analysis.held_out, analysis.statistics, analysis.gvif)),
        *(list(check.evidence.values.values()) for check in analysis.checks if check.evidence),
    ]
    assert all(np.isfinite(np.asarray(part, float)).all() for part in shown)


@pytest.mark.parametrize("seed", [0, 2])
def test_an_amount_that_only_events_have(seed):
    """Firth's objective has several optima here, and rounding hides its last steps."""
    got = analyze(faulty(("leakage", "amount"), 1000, seed), "y").coefficients.iloc[-1]
    assert got.interval == "profile"
    assert 0 < got.ci_low < got.estimate < got.ci_high < np.inf


def test_a_sentence_covers_the_true_difference_in_small_tables():
    """Exactly, over all tables of 20 and 30 rows with true rates of 40% and 10%."""
    covered = total = 0.0
    for exposed, others in product(range(2, 15), range(9)):
        ill = np.concatenate([np.arange(20) < exposed, np.arange(30) < others])
        frame = pd.DataFrame({"x": ["yes"] * 20 + ["no"] * 30, "y": ill})
        (effect,) = analyze(frame, "y").effects.of("x")
        chance = binom.pmf(exposed, 20, 0.4) * binom.pmf(others, 30, 0.1)
        covered += chance * (effect.low[1] <= 0.3 <= effect.high[1])
        total += chance
    assert total > 0.99
    assert 0.92 < covered / total < 0.98


def test_columns_that_cancel_do_not_lead_a_firth_fit():
    draw = np.random.default_rng(0)
    strong, twin = draw.normal(size=(2, 600))
    frame = pd.DataFrame({"a": twin, "b": twin + draw.normal(0, 1e-3, 600), "strong": strong})
    frame["y"] = 1 * (0.7 * strong > draw.logistic(size=600))
    frame["site"] = np.where((frame["y"] == 0).cumsum().le(4) & (frame["y"] == 0), "rare", "usual")
    analysis = analyze(frame, "y")
    assert (analysis.method, analysis.ranked[0]) == ("firth", "strong")
