import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from reference_values import R, public_table
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from synthetic import arrays, table

from logreg import LinearRegression


@pytest.mark.parametrize("rows", [50, 140_000])
def test_matches_statsmodels(rows):
    X, y = arrays(rows, classes=0)
    model, reference = LinearRegression().fit(X, y), sm.OLS(y, sm.add_constant(X)).fit()
    assert_allclose([model.intercept_, *model.coef_], reference.params, rtol=1e-8)
    assert_allclose(model.covariance_, reference.cov_params(), rtol=1e-6)
    assert model.score(X, y) == pytest.approx(reference.rsquared)


def test_longley():
    frame = public_table("longley").frame
    model = LinearRegression().fit(frame.drop(columns="Employed"), frame.Employed)
    *_, estimates, errors = zip(*R["longley"]["coefficients"], strict=True)
    assert_allclose([model.intercept_, *model.coef_], estimates, rtol=1e-10)
    assert_allclose(model.covariance_.diagonal() ** 0.5, errors, rtol=1e-8)


@pytest.mark.parametrize("l2", [0.1, 100.0])
@pytest.mark.parametrize("rows", [4, 200])
def test_ridge_with_weights_and_categories(l2, rows):
    frame = table("numeric", rows)
    y, weights = frame.pop("y"), np.linspace(0.5, 3, rows)
    reference = Ridge(l2).fit(pd.get_dummies(frame), y, weights)
    model = LinearRegression(l2).fit(frame, y, weights)
    assert_allclose([model.intercept_, *model.coef_], [reference.intercept_, *reference.coef_])


def test_in_cross_validation():
    X, y = arrays(classes=0)
    assert_allclose(cross_val_score(LinearRegression(2.0), X, y), cross_val_score(Ridge(2.0), X, y))
