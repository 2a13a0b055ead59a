"""X as a sparse matrix, an array or a DataFrame."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import linear_model
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from synthetic import arrays, drawn

from logreg import DataError, LinearRegression, LogisticRegression, SeparationWarning

both = pytest.mark.parametrize("kind", [LogisticRegression, LinearRegression])


def mostly_zeros(rows, columns=30, density=0.1):
    random = np.random.default_rng(0)
    X = sparse.random_array((rows, columns), density=density, format="csr", rng=random)
    return X, drawn(random, X @ random.normal(size=columns))


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("rows", [500, 20_000])
@pytest.mark.parametrize("l2", [0.0, 2.0])
def test_a_one_hot_pipeline_matches_scikit_learn(rows, l2):
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"g": random.integers(12, size=rows), "h": random.integers(9, size=rows)})
    frame["x"] = random.normal(size=rows)
    y = drawn(random, frame.x + frame.g / 10 - frame.h / 8)

    def fitted(model, drop=None):
        encoder = (OneHotEncoder(drop=drop), ["g", "h"])
        columns = make_column_transformer(encoder, remainder="passthrough", sparse_threshold=1)
        return make_pipeline(columns, model).fit(frame, y)

    peer = linear_model.LogisticRegression(
        C=1 / l2 if l2 else np.inf, solver="newton-cholesky", tol=1e-12
    )
    ours, theirs = fitted(LogisticRegression(l2)), fitted(peer, None if l2 else "first")
    assert sparse.issparse(ours[0].transform(frame))
    assert_allclose(ours.predict_proba(frame), theirs.predict_proba(frame), atol=1e-6)


@pytest.mark.parametrize(
    ("kind", "peer"), [(LogisticRegression, sm.Logit), (LinearRegression, sm.OLS)]
)
def test_sparse_columns_beside_a_timestamp_match_statsmodels(kind, peer):
    X, y = mostly_zeros(8000)
    seconds = np.random.default_rng(1).normal(0, 50, (8000, 1)).round()
    model = kind().fit(sparse.hstack([X[:, :5], seconds + 1.7e9, X[:, 5:]]), y)
    dense = np.insert(X.toarray(), [5], seconds, axis=1)
    reference = peer(y, sm.add_constant(dense)).fit(disp=0)
    assert_allclose(model.coef_.ravel(), reference.params[1:], rtol=1e-5, atol=1e-8)
    assert_allclose(model.covariance_[1:, 1:], reference.cov_params()[1:, 1:], rtol=1e-3, atol=1e-8)


@pytest.mark.parametrize("options", [{}, {"solver": "batch"}])
def test_weighted_classes_and_updates_are_as_for_the_dense_array(options):
    X, y = mostly_zeros(6000)
    y, weights = y + (np.arange(6000) % 3 == 0), np.arange(6000) % 4
    ours, dense = (
        LogisticRegression(**options).fit(table, y, weights).partial_fit(table[:20], y[:20])
        for table in (X, X.toarray())
    )
    assert_allclose(ours.coef_, dense.coef_, atol=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_separation_gets_the_same_remedy_as_in_the_dense_array(classes):
    X, y = mostly_zeros(6000)
    y = np.where(np.arange(6000) % 5 == 0, classes - 1, y)
    y[X[:, 3].toarray() > 0] = 1
    with pytest.warns(SeparationWarning):
        ours, dense = (LogisticRegression().fit(table, y) for table in (X, X.toarray()))
    assert ours.method_ == dense.method_ != "mle"
    assert_allclose(ours.coef_, dense.coef_, rtol=1e-5, atol=1e-6)


@both
def test_a_large_sparse_matrix_is_neither_made_dense_nor_changed(kind):
    X, y = mostly_zeros(300_000, 300, 0.01)
    before = X.copy()
    assert peak_bytes(lambda: kind().fit(X, y).predict(X)) < 0.15 * 8 * np.prod(X.shape)
    assert_array_equal(X.data, before.data)


@both
def test_a_large_array_is_not_copied(kind):
    X, y = arrays(200_000)
    X = np.hstack([X, np.random.default_rng(1).normal(size=(len(X), 17))])
    assert peak_bytes(lambda: kind().fit(X, y)) < 0.8 * X.nbytes


@both
def test_a_model_of_numbers_predicts_from_any_container(kind):
    X, y = mostly_zeros(300, 4, 0.2)
    containers = [X, sparse.coo_matrix(X), X.toarray(), pd.DataFrame(X.toarray())]
    expected = kind().fit(X.toarray(), y)._linear_predictors(X.toarray())
    for model in (kind().fit(table, y) for table in containers):
        for table in containers:
            assert_allclose(model._linear_predictors(table), expected, atol=1e-9)


@both
@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_sparse_matrix_with_an_unusable_number(kind, l2, value):
    X, y = mostly_zeros(20_000)
    model = kind(l2).fit(X, y)
    X.data[777] = value
    for call in (lambda: kind(l2).fit(X, y), lambda: model.predict(X)):
        with pytest.raises(DataError, match="NaN, infinity"):
            call()


def test_too_wide_a_sparse_matrix_is_refused():
    with pytest.raises(DataError, match="the limit is 2,500"):
        LogisticRegression().fit(sparse.csr_array((100, 2**20)), np.arange(100) % 2)
