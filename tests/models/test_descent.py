from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from reference_values import R, public_table
from scipy.special import expit
from sklearn import linear_model
from synthetic import arrays, table

import logreg
from logreg import DataError, LinearRegression, LogisticRegression
from logreg.errors import ConvergenceWarning

stops_early = pytest.mark.filterwarnings("ignore::logreg.errors.ConvergenceWarning")


def theta_of(model):
    return np.append(model.intercept_, model.coef_)


def standardised(classes):
    X, y = arrays(200, classes)
    return (X - X.mean(axis=0)) / X.std(axis=0), y


def textbook(X, y, logistic, l2, rate, stop, tolerance):
    rows, theta, m = sm.add_constant(X), np.zeros(4), len(y)

    def cost(theta):
        eta = rows @ theta
        losses = np.logaddexp(0, eta) - y * eta if logistic else (eta - y) ** 2 / 2
        return losses.mean() + l2 * theta[1:] @ theta[1:] / (2 * m)

    costs = [cost(theta)]
    while True:
        fitted = expit(rows @ theta) if logistic else rows @ theta
        step = rate * (rows.T @ (fitted - y) + l2 * theta * [0, 1, 1, 1]) / m
        theta = theta - step
        costs.append(cost(theta))
        if (abs(costs[-2] - costs[-1]) if stop == "cost" else np.abs(step).max()) < tolerance:
            return theta, costs


@stops_early
@pytest.mark.parametrize("kind", [LogisticRegression, LinearRegression])
@pytest.mark.parametrize("stop", ["cost", "step"])
@pytest.mark.parametrize("l2", [0.0, 5.0])
def test_batch_descent_is_the_textbook_loop(kind, stop, l2):
    logistic = kind is LogisticRegression
    X, y = standardised(2 * logistic)
    model = kind(l2, solver="batch", learning_rate=0.3, tol=1e-6, stop=stop, scale=False).fit(X, y)
    theta, costs = textbook(X, y, logistic, l2, 0.3, stop, 1e-6)
    assert_allclose(theta_of(model), theta, rtol=1e-9)
    assert_allclose(model.cost_history_, costs, rtol=1e-9)


def row_by_row(X, y, order, rate):
    rows, theta = sm.add_constant(X), np.zeros(4)
    for at in order:
        theta -= rate * (expit(rows[at] @ theta) - y[at]) * rows[at]
    return theta


@stops_early
def test_per_row_descent_is_the_textbook_loop():
    (X, y), random = standardised(2), np.random.default_rng(0)
    model = LogisticRegression(solver="per_row", learning_rate=0.05, max_iter=3, scale=False)
    order = np.concatenate([random.permutation(len(y)) for _ in range(3)])
    assert_allclose(theta_of(model.fit(X, y)), row_by_row(X, y, order, 0.05), rtol=1e-9)


@stops_early
@pytest.mark.parametrize("stop", ["cost", "step"])
def test_per_row_descent_stops_by_either_rule(stop):
    X, y = standardised(2)
    options = {"solver": "per_row", "learning_rate": 0.002, "scale": False}
    tolerance = {"cost": 1e-3, "step": 0.02}[stop]
    passes = LogisticRegression(**options, tol=tolerance, stop=stop).fit(X, y).n_iter_
    last = [LogisticRegression(**options, max_iter=passes - back).fit(X, y) for back in (2, 1, 0)]
    watched = [theta_of(x) if stop == "step" else x.cost_history_[-1:] for x in last]
    earlier, final = np.abs(np.diff(watched, axis=0)).max(axis=1)
    assert final < tolerance <= earlier


@pytest.mark.parametrize(("solver", "within"), [("batch", 1e-3), ("per_row", 0.1)])
@pytest.mark.parametrize("name", ["birth_weight", "credit_default", "titanic", "women_labour"])
@pytest.mark.parametrize("l2", [0.0, 3.0])
def test_defaults_reach_newtons_answer(solver, within, name, l2):
    X = public_table(name).frame.dropna()
    y = X.pop(R[name]["analyze"]["outcome"])
    best, model = (LogisticRegression(l2, solver=own).fit(X, y) for own in ("newton", solver))
    gaps = np.column_stack([model.intercept_ - best.intercept_, model.coef_ - best.coef_]).ravel()
    assert (np.abs(gaps) <= within * best.covariance_.diagonal() ** 0.5).all()


def test_linear_descent_crosses_longleys_valley():
    frame = public_table("longley").frame
    model = LinearRegression(solver="batch").fit(frame.drop(columns="Employed"), frame.Employed)
    *_, estimates, errors = zip(*R["longley"]["coefficients"], strict=True)
    assert_allclose((theta_of(model) - estimates) / errors, 0, atol=1e-3)


def test_an_unfinished_or_diverging_run_says_so():
    X, y = arrays()
    with pytest.warns(ConvergenceWarning, match="standard errors short"):
        assert not LogisticRegression(solver="batch", max_iter=1).fit(X, y).converged_
    with pytest.raises(DataError, match="diverged"):
        LinearRegression(solver="batch", learning_rate=0.01, scale=False).fit(X, y)


def test_partial_fit_at_a_fixed_step_is_the_textbook_loop():
    X, y = standardised(2)
    model = LogisticRegression(learning_rate=0.05, scale=False)
    for rows in np.split(np.arange(len(y)), [1, 2, 50]):
        model.partial_fit(X[rows], y[rows], classes=[0, 1])
    assert_allclose(theta_of(model), row_by_row(X, y, range(len(y)), 0.05), rtol=1e-9)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("fitted_first", [0, 500])
@pytest.mark.parametrize("batch", [1, 500])
def test_partial_fit_stays_close_to_a_refit(classes, fitted_first, batch):
    X, y = arrays(3000, classes)
    model = LogisticRegression()
    if fitted_first:
        model.fit(X[:fitted_first], y[:fitted_first])
    for rows in np.split(np.arange(fitted_first, len(y)), batch * np.arange(1, 5)):
        model.partial_fit(X[rows], y[rows], classes=range(classes))
    refit = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky").fit(X, y)
    assert np.abs(model.predict_proba(X) - refit.predict_proba(X)).mean() < 0.015


def test_per_row_descent_arrives_on_the_penguins():
    penguins = logreg.read_table(Path(logreg.__file__).with_name("samples") / "penguins.csv")
    exact, by_row = (
        logreg.analyze(penguins, "species", solver=x).coefficients for x in ("newton", "per_row")
    )
    assert ((by_row.estimate - exact.estimate).abs() < 0.1 * exact.std_error).all()


def test_advice_names_only_what_is_set():
    with pytest.raises(logreg.DataError, match="To get there, allow more steps or use the default"):
        logreg.analyze(table(), "y", solver="batch", descent={"max_steps": 1})
