"""A family that the package has never heard of gets the whole analysis from one class."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.special import ndtr, ndtri
from scipy.stats import norm
from synthetic import table

from logreg import analyze
from logreg.models.families.classification import Classification
from logreg.models.objectives import Likelihood, RowWise, Softmax


def information(raw):
    return norm.pdf(raw) ** 2 / (ndtr(raw) * ndtr(-raw))


class ProbitLoss(Likelihood, RowWise):
    def intercepts_only(self):
        return ndtri(np.average(self.target, weights=self.weights)) * np.eye(self.size)[0]

    def residuals(self, eta, target):
        sign = 2.0 * target - 1
        return -sign * norm.pdf(eta) / ndtr(sign * eta)

    def as_softmax(self):
        return Softmax(self.matrix, self.target, self.weights).as_softmax()

    def _fit(self, eta, target, weights):
        losses = -norm.logcdf((2.0 * target - 1) * eta[0])
        return (
            np.sum(losses * (1 if weights is None else weights)),
            eta,
            self.residuals(eta, target),
        )

    def _hessian(self, block, fitted, weights):
        return block.gram(information(fitted[0]) * (1 if weights is None else weights))


class Probit(Classification):
    checks, has_odds_ratios = ("miscalibrated",), False

    def objective(self, matrix, y, weights, sets):
        return ProbitLoss(matrix, y, weights)

    def predict(self, raw_prediction):
        return ndtr(np.vstack([-raw_prediction, raw_prediction]))

    def jacobian(self, predictions):
        return np.array([-1, 1])[:, None, None] * norm.pdf(ndtri(predictions[1]))

    def curvature(self, predictions):
        return information(ndtri(predictions[1]))[None, None]


def test_a_probit_model_needs_only_its_family(monkeypatch):
    monkeypatch.setattr("logreg.design.cases.family_for", lambda n, *_: Probit(n))
    frame = table(rows=2000)
    analysis = analyze(frame, "y")
    fit = smf.probit("y ~ a + b + c + g", frame).fit(disp=False)
    got = analysis.coefficients["estimate"]
    assert_allclose(got, fit.params[["Intercept", *"abc", "g[T.q]", "g[T.r]"]], atol=1e-6)
    smaller = smf.probit("y ~ a + b + c", frame).fit(disp=False)
    assert analysis.column_tests["g",].statistic == pytest.approx(2 * (fit.llf - smaller.llf))
    change = fit.predict(frame.assign(g="q")) - fit.predict(frame.assign(g="p"))
    assert analysis.effects.of("g")[0].estimate[1] == pytest.approx(change.mean(), rel=1e-5)
    assert_allclose(analysis.model.predict(frame)["probability_1"], fit.predict(), atol=1e-6)
    assert analysis.statistics["aic"] == pytest.approx(fit.aic)
    assert 0.7 < analysis.held_out["auc"] < analysis.in_sample["auc"]
    assert [x.kind for x in analysis.findings if x.severity != "note"] == []
