"""Whether one model is a special case of another on the same rows, and the test between them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import null_space

from logreg.analysis.fitted import Fitted
from logreg.analysis.inference.likelihood_ratio import LikelihoodRatio
from logreg.analysis.inference.wald import Inference, Sandwich, Test
from logreg.models.algebra import Cholesky
from logreg.models.matrix import Matrix
from logreg.progress import checkpoint

UNEXPLAINED = 1e-10  # Of a column's sum of squares: up to this, the other design spans it.
ROUNDING = 1e-7
CHUNK_CELLS = 2**21


class NestedTest(NamedTuple):
    name: str
    statistic: float  # χ², or F.
    df: int
    p_value: float


def is_testable(fitted: Fitted) -> bool:
    """No test holds after a penalty or filled-in values, nor for terms that the outcome chose."""
    settings = fitted.settings
    is_selected = settings.l1 or settings.backward or settings.goal == "predict"
    return not is_selected and fitted.inference.has_p_values


def is_maximum_likelihood(fitted: Fitted) -> bool:
    """Of independent rows, with given terms. Only then do its deviance and AIC compare."""
    return is_testable(fitted) and type(fitted.inference) in (LikelihoodRatio, Inference)


def embedding(smaller: Matrix, larger: Matrix) -> np.ndarray | None:
    """B, (larger.width, smaller.width), such that X_smaller = X_larger B; if there is one."""
    cross, size = np.zeros((larger.width, smaller.width)), CHUNK_CELLS // smaller.width
    for rows in np.split(np.arange(smaller.rows), range(size, smaller.rows, size)):
        cross += larger.take(rows).sums(smaller.take(rows).dense()).T
    mapping, squares = Cholesky(larger.gram()).solve(cross), smaller.gram().diagonal()
    is_spanned = squares - (cross * mapping).sum(axis=0) <= UNEXPLAINED * squares
    return mapping if is_spanned.all() else None


def nested_test(smaller: Fitted, larger: Fitted) -> NestedTest | None:
    """Of what `larger` adds, if its design spans that of `smaller` and a test is valid."""
    added = len(larger.fit.run.theta) - len(smaller.fit.run.theta)
    if added <= 0 or not (is_testable(smaller) and is_testable(larger)):
        return None
    checkpoint()
    mapping = embedding(smaller.fit.objective.matrix, larger.fit.objective.matrix)
    test = None if mapping is None else _test(smaller, larger, mapping, added)
    if test is None or np.isnan(test.p_value):
        return None
    inference = larger.inference
    return NestedTest(inference.test_name, inference.reported(test), test.df, test.p_value)


def _test(smaller: Fitted, larger: Fitted, mapping: np.ndarray, added: int) -> Test | None:
    inference, index = larger.inference, larger.estimates.index
    if type(inference) is type(smaller.inference) is LikelihoodRatio:
        return Test.of(2 * (smaller.loss - larger.loss), added)
    unused = (np.abs(mapping).max(axis=1) < ROUNDING)[index.columns]
    if unused.sum() == added:
        return inference.test(unused)
    if type(inference) not in (Inference, Sandwich):
        return None
    # Coefficients are tied rather than dropped, as when levels are merged.
    ties = index.in_equations(null_space(mapping.T).T, len(larger.family.compared))
    tied = replace(
        inference, theta=ties @ inference.theta, covariance=ties @ inference.covariance @ ties.T
    )
    return tied.test(np.ones(len(ties), bool))
