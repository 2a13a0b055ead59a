"""The solvers' shortcuts, against the plain formulas."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from logreg.models.firth import Firth
from logreg.models.matrix import Factor, Matrix
from logreg.models.newton import Curvature
from logreg.models.objectives import Softmax


def test_curvature_makes_the_bfgs_update():
    random = np.random.default_rng(0)
    guess, truth = (x @ x.T for x in random.normal(size=(2, 6, 9)))
    curvature, inverse, gradient = Curvature(guess), np.linalg.inv(guess), random.normal(size=6)
    for step in random.normal(size=(8, 6)):
        curvature.learn(step, change := truth @ step)
        curvature.learn(step, -change)  # Negative curvature is passed over.
        turn = np.eye(6) - np.outer(step, change) / (step @ change)
        inverse = turn @ inverse @ turn.T + np.outer(step, step) / (step @ change)
        assert_allclose(curvature.solve(gradient), inverse @ gradient, rtol=1e-9)


@pytest.mark.parametrize("steepness", [0, 0.3, 5])
@pytest.mark.parametrize("levels", [6, 40])
def test_a_ceiling_refuses_just_the_firth_losses_above_it(steepness, levels):
    random = np.random.default_rng(0)
    x, y, counts = random.normal(size=200), random.integers(2, size=200), random.uniform(1, 9, 200)
    matrix = Matrix([x[None], Factor(np.arange(200) % levels, levels)], 200)
    matrix = matrix.select(np.arange(matrix.width - 1))
    X, theta = matrix.dense(), steepness * random.normal(size=matrix.width)
    eta = theta @ X
    information = X * counts / (2 + 2 * np.cosh(eta)) @ X.T
    loss = counts @ (np.logaddexp(0, eta) - y * eta) - np.linalg.slogdet(information)[1] / 2
    firth = Firth(Softmax(matrix, y, counts))
    assert firth.at(theta, loss + 1e-6).loss == pytest.approx(loss)
    assert firth.at(theta, loss - 1e-6).loss == np.inf


@pytest.mark.parametrize("rows", [40, 3000, 30_000])  # More rows cross more categories.
def test_products_with_categories_equal_those_of_their_written_out_columns(rows):
    random, levels = np.random.default_rng(0), (5, 7, 130, 6, 9)
    x, codes = random.normal(size=(3, rows)), [random.integers(n, size=rows) for n in levels]
    matrix = Matrix([x, *map(Factor, codes, levels)], rows)
    X = np.vstack([np.ones(rows), x, *map(np.equal.outer, map(np.arange, levels), codes)])
    theta, values = random.normal(size=(2, len(X))), random.random((2, rows))
    for found, expected in (
        (matrix.take(np.arange(30)).dense(), X[:, :30]),
        (matrix.times(theta), theta @ X),
        (matrix.sums(values), values @ X.T),
        (matrix.gram(values[0]), X * values[0] @ X.T),
        (matrix.gram(), X @ X.T),
        (matrix.quadratic(theta.T @ theta), np.sum((theta @ X) ** 2, axis=0)),
    ):
        assert_allclose(found, expected, atol=1e-8)
