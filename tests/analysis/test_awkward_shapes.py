"""Wide, mostly empty and many-levelled tables take short cuts, which must change no figure."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import expit, softmax
from scipy.stats import chi2

from logreg import analyze
from logreg.models.algebra import independent
from logreg.models.information import information_of
from logreg.models.matrix import Factor, Matrix, Scaled
from logreg.numerics import numerics


def firth_loss(theta, X, y):
    """With its gradient, as Heinze and Schemper (2002) write them."""
    p = expit(eta := X @ theta)
    information = X.T * (p * (1 - p)) @ X
    hat = np.sum(X @ np.linalg.pinv(information, hermitian=True) * X, axis=1) * p * (1 - p)
    loss = np.sum(np.logaddexp(0, eta) - y * eta) - np.linalg.slogdet(information)[1] / 2
    return loss, X.T @ (p - y + hat * (p - 0.5))


def profile_statistic(X, y, best, at, value, starts):
    def loss(rest):
        found, gradient = firth_loss(np.insert(rest, at, value), X, y)
        return found, np.delete(gradient, at)

    least = min(minimize(loss, np.delete(x, at), jac=True, tol=1e-5).fun for x in starts)
    return 2 * (least - firth_loss(best, X, y)[0])


def test_profiles_among_many_levels_invert_the_penalised_test():
    random = np.random.default_rng(0)
    codes, x = np.arange(280) % 35, random.normal(size=280)
    y = 1 * (x - 1 > random.logistic(size=280)) * (codes != 7)
    frame = pd.DataFrame({"x": x, "g": [f"p{code:02}" for code in codes], "y": y})
    table = analyze(frame, "y", ["x", "g"]).coefficients
    X = np.column_stack([np.ones(280), x, *(frame["g"] == level for level in table["level"][2:])])
    best, at = table["estimate"].to_numpy(), int(np.argmax(table["level"] == "p07"))
    assert_allclose(firth_loss(best, X, y)[1], 0, atol=1e-5)
    row = table.iloc[at]
    assert row["interval"] == "profile"
    expected = {row["ci_low"]: 0.05, row["ci_high"]: 0.05, 0.0: row["p_value"]}
    for value, p_value in expected.items():
        statistic = profile_statistic(X, y, best, at, value, [best])
        assert statistic == pytest.approx(chi2.isf(p_value, 1), abs=2e-4)


def test_a_profile_with_several_optima_follows_the_best():
    """Along one path of refits the upper limit is 4.7, where a better refit is not rejected."""
    random = np.random.default_rng(1)
    n, k = random.choice([12, 25, 60, 200]), random.integers(1, 5)
    x, codes = random.normal(size=(n, k)), random.integers(random.integers(2, 6), size=n)
    eta = x @ random.normal(0, random.choice([1, 5, 50]), k) + random.normal(0, 3, 6)[codes]
    y = 1 * (eta > random.logistic(size=n))
    frame = pd.DataFrame(x).add_prefix("x").assign(g=[f"l{code}" for code in codes], y=y)
    table = analyze(frame, "y").coefficients
    X = np.column_stack([np.ones(n), x, *(frame["g"] == x for x in table["level"][k + 1 :])])
    best = table["estimate"].to_numpy()
    starts = [best * factor for factor in (1, 2, 4)]
    statistic = profile_statistic(X, y, best, 1, table["ci_high"][1], starts)
    assert statistic == pytest.approx(chi2.isf(0.05, 1), abs=1e-3)


@pytest.mark.parametrize("seed", [16, 24])
def test_a_limit_is_sought_where_other_rows_hold_the_leverage(seed):
    """The optimum that leads on from the estimate, or from a steeper fit, gives half the limit."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(24, 3))
    frame = pd.DataFrame(x).add_prefix("x").assign(y=(y := 1 * (x[:, 0] > 0)))
    analysis, X = analyze(frame, "y"), np.column_stack([np.ones(24), x])
    table = analysis.coefficients
    best, starts = table["estimate"].to_numpy(), random.normal(0, 4, (12, 4))
    statistic = profile_statistic(X, y, best, 1, table["ci_high"][1], starts)
    assert statistic == pytest.approx(chi2.isf(0.05, 1), abs=1e-3)
    assert analysis.column_test("x0").p_value == table["p_value"][1]
    assert_allclose(analyze(frame[::-1], "y").coefficients["ci_high"], table["ci_high"], rtol=1e-4)


def test_eliminating_a_category_gives_the_same_information():
    random = np.random.default_rng(0)
    small, large, two = (Factor(np.arange(300) % count, count) for count in (7, 41, 2))
    matrix = Matrix([small, large, random.normal(size=(2, 300)), two], 300)
    matrix = matrix.select(np.delete(np.arange(53), [3, 9, 52]))
    X, weights, others = matrix.dense(), random.random(300), random.random(300)
    extra = X * others @ X.T
    found, expected = information_of(matrix, extra, matrix)(weights), X * weights @ X.T + extra
    assert found.root.shape == (10, 10)
    assert found.log_determinant() == pytest.approx(np.linalg.slogdet(expected)[1])
    assert_allclose(found.solve(X[:, 0]), np.linalg.solve(expected, X[:, 0]))
    assert_allclose(found.spread(), np.sum(X * np.linalg.solve(expected, X), axis=0))


def test_mostly_zero_numbers_keep_their_centres_and_scales():
    random = np.random.default_rng(0)
    values = random.poisson(0.02, (45, 3000)) * 1.0
    values[::9] += random.normal(size=(5, 3000))
    codes, rare = random.integers(9, size=3000), 1 * (random.random(3000) < 0.01)
    parts = [Scaled(x[None], x.mean(), x.std()) for x in values]
    matrix = Matrix([*parts[:20], Factor(codes, 9), Factor(rare, 2), *parts[20:]], 3000)
    z = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
    X = np.vstack([np.ones(3000), z[:20], np.eye(9)[codes].T, np.eye(2)[rare].T, z[20:]])
    kept, weights = np.delete(np.arange(len(X)), [1, 2, 21, 30]), random.random(3000)
    matrix, X = matrix.select(kept), X[kept]
    theta = random.normal(size=(2, len(X)))
    for found, expected in (
        (matrix.dense(), X),
        (matrix.take(np.arange(50)).dense(), X[:, :50]),
        (matrix.times(theta), theta @ X),
        (matrix.sums(weights[None])[0], X @ weights),
        (matrix.gram(weights), X * weights @ X.T),
        (matrix.quadratic(theta.T @ theta), np.sum((theta @ X) ** 2, axis=0)),
        (matrix.units()[1:], np.where(matrix.is_level, 1, X.var(axis=1))[1:]),
    ):
        assert_allclose(found, expected, atol=1e-8)


def test_dependent_columns_are_found_among_many():
    X = np.random.default_rng(0).normal(size=(150, 200))
    X[[63, 64, 149]] = X[0] - X[5], X[1] + X[62], X[130] + X[2]
    assert independent(X @ X.T).tolist() == np.delete(np.arange(150), [63, 64, 149]).tolist()


@pytest.mark.parametrize("classes", [2, 3])
def test_many_likelihood_ratio_tests_at_once_equal_separate_refits(classes):
    random = np.random.default_rng(0)
    x = random.normal(size=(600, 22))
    scores = x[:, :1] * np.arange(classes) * 2 + x @ random.normal(0, 0.1, (22, classes))
    y = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    analysis = analyze(pd.DataFrame(x).add_prefix("x").assign(y=np.array([*"abc"])[y]), "y")
    masks = [analysis.fitted.parameters_of([name]) for name in analysis.predictors]
    with numerics():
        tests = analysis.inference.tests(masks)

    def log_likelihood(columns):
        return sm.MNLogit(y, sm.add_constant(columns)).fit(disp=False).llf

    for at in (0, 1, 21):  # The first is too strong to share the full fit's Hessian.
        expected = 2 * (log_likelihood(x) - log_likelihood(np.delete(x, at, axis=1)))
        assert tests[at].statistic == pytest.approx(expected, abs=1e-7)


def test_the_effects_of_many_classes_follow_the_delta_method():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(500, 2)), random.integers(9, size=500)
    frame = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": np.array([*"abcdefghi"])[y]})
    analysis = analyze(frame, "y")
    (effect,), X = analysis.effects.of("a"), sm.add_constant(x)
    fit = sm.MNLogit(frame["y"].map(analysis.classes.index).to_numpy(), X).fit(disp=False)

    def change(theta):
        table = np.column_stack([np.zeros(3), theta.reshape(8, 3).T])
        after = X + np.array([0, effect.step, 0])
        return np.mean(softmax(after @ table, axis=1) - softmax(X @ table, axis=1), axis=0)

    theta = fit.params.T.ravel()
    slopes = np.array([change(theta + h) - change(theta - h) for h in 1e-5 * np.eye(24)]) / 2e-5
    errors = np.sqrt(np.diag(slopes.T @ fit.cov_params() @ slopes))
    assert_allclose(effect.estimate, change(theta), atol=1e-7)
    assert_allclose(effect.high - effect.estimate, 1.959964 * errors, rtol=1e-5)
