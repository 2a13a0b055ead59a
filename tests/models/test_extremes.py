"""A code such as 999999999 among ordinary numbers, in a row that a sample may miss."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn import linear_model
from synthetic import table

from logreg import DataError, LinearRegression, LogisticRegression, analyze
from logreg.errors import ConvergenceWarning
from logreg.models.extremes import far_out_column
from logreg.models.families.ordinal import CumulativeLogit
from logreg.models.matrix import Matrix

COLUMNS = ["a", "b", "c"]
sizes = pytest.mark.parametrize("rows", [300, 21_000])


def with_code(rows, code, outcome, columns="a"):
    frame = table(rows=rows).drop(columns="g")
    frame.loc[7, [*columns, "y"]] = *[code] * len(columns), outcome
    return frame


def reference(frame, columns):
    return sm.Logit(frame.y, sm.add_constant(frame[columns])).fit(disp=0)


def both_fits(frame):
    model, analysis = LogisticRegression().fit(frame[COLUMNS], frame.y), analyze(frame, "y")
    assert model.method_ == analysis.method == "mle"
    return np.append(model.intercept_, model.coef_), analysis.coefficients["estimate"].to_numpy()


@sizes
@pytest.mark.parametrize("code", [1e9, 1e16, 1e30])
def test_a_far_row_that_agrees_is_certain_and_changes_nothing(rows, code):
    frame = with_code(rows, code, 1)
    for estimates in both_fits(frame):
        assert_allclose(estimates, reference(frame.drop(7), COLUMNS).params, atol=1e-6)


@sizes
@pytest.mark.parametrize("code", [1e9, 1e16, 1e30])
def test_a_far_row_that_disagrees_flattens_its_column(rows, code):
    frame = with_code(rows, code, 0)
    expected = np.insert(reference(frame.drop(7), ["b", "c"]).params.to_numpy(), 1, 0)
    for estimates in both_fits(frame):
        assert_allclose(estimates, expected, atol=1e-5)


@pytest.mark.parametrize("code", [1e60, -1e150])
@pytest.mark.parametrize("outcome", [0, 1])
@pytest.mark.parametrize("l2", [0, 1])
def test_an_absurd_number_on_either_side(code, outcome, l2):
    frame = with_code(300, code, outcome)
    columns = COLUMNS if (code > 0) == outcome else ["b", "c"]
    rest = frame.drop(7)
    peer = linear_model.LogisticRegression(C=1 / (l2 or 1e-12), solver="newton-cholesky", tol=1e-10)
    model = LogisticRegression(l2).fit(frame[COLUMNS], frame.y)
    expected = peer.fit(rest[columns], rest.y).decision_function(rest[columns])
    assert_allclose(model.decision_function(rest[COLUMNS]), expected, atol=1e-5)


def test_a_descent_that_a_far_row_holds_up_is_no_answer():
    frame = with_code(300, 1e16, 1)
    with pytest.warns(ConvergenceWarning, match="short of the best fit"):
        LogisticRegression(solver="batch", max_iter=200).fit(frame[COLUMNS], frame.y)


def _best_with_rising_a(frame, others):
    free = reference(frame, ["a", *others])
    return (free if free.params["a"] > 0 else reference(frame, others)).llf


def test_a_refit_is_not_held_up_by_a_far_row():
    """The row only forbids a falling slope of a."""
    random = np.random.default_rng(4)
    frame = pd.DataFrame(random.normal(size=(300, 3)), columns=COLUMNS)
    frame["y"] = 1 * (frame.b + frame.c > random.logistic(size=300))
    frame.loc[7, ["a", "y"]] = 1e12, 1
    whole, rest = (_best_with_rising_a(frame.drop(7), others) for others in (["b", "c"], ["c"]))
    assert analyze(frame, "y").column_test("b").statistic == pytest.approx(2 * (whole - rest))


@pytest.mark.parametrize("outcome", [0, 1, 2])
def test_with_three_classes_it_is_fitted_exactly_or_named(outcome):
    frame = table().drop(columns="g").assign(y=lambda own: own.y * (1 + own.index % 2))
    frame.loc[7, ["a", "y"]] = -1e30, outcome
    if outcome:
        with pytest.raises(DataError, match="a few numbers in “a”"):
            analyze(frame, "y")
    else:
        expected = sm.MNLogit(frame.y.drop(7), sm.add_constant(frame.drop(7)[COLUMNS])).fit(disp=0)
        assert analyze(frame, "y").log_likelihood == pytest.approx(expected.llf)


def test_far_rows_of_two_classes_tie_their_slopes():
    frame = table().drop(columns="g").assign(y=lambda own: own.y * (1 + own.index % 2))
    frame.loc[[7, 8], ["a", "y"]] = [[1e8, 1], [1e8, 2]]
    slopes = analyze(frame, "y").coefficients.query("column == 'a'")["estimate"]
    assert slopes.min() > 0.1
    assert np.ptp(slopes) < 1e-7


def test_an_ordered_outcome_pays_in_full_for_a_far_row_on_the_wrong_side():
    objective = CumulativeLogit(Matrix([np.array([[1e9]])], 1), np.array([0]), equations=2)
    assert objective.evaluate(np.array([1.0, 2.0, -1.0])).loss == pytest.approx(2e9 + 1)


@sizes
@pytest.mark.parametrize("weight", [0, 1])
def test_a_zero_among_timestamps(rows, weight):
    frame = table(rows=rows)
    X, weights = frame[COLUMNS].to_numpy() + np.array([1e9, 0, 0]), np.ones(rows)
    X[0, 0], frame.loc[0, "y"], weights[0] = 0, 0, weight
    model = LogisticRegression().fit(X, frame.y, weights)
    assert_allclose(model.coef_[0], reference(frame[1:], COLUMNS).params[1:], atol=1e-6)


def test_columns_that_share_a_far_row_are_not_dropped_as_copies():
    frame = with_code(300, 987_654_321, 1, "ac")
    with pytest.raises(DataError, match="so large, in “c”"):
        analyze(frame, "y")
    for kind in (LogisticRegression, LinearRegression):
        with pytest.raises(DataError, match="so large, in 'c'"):
            kind().fit(frame[COLUMNS], frame.y)
    copied = with_code(300, 987_654_321, 1).assign(c=lambda own: 2 * own.a)
    assert analyze(copied, "y").predictors == ["a", "b"]


@pytest.mark.filterwarnings("ignore::logreg.errors.SeparationWarning")
@pytest.mark.parametrize("value", [np.nan, np.inf, 1e200])
@pytest.mark.parametrize("separated", [False, True])
@pytest.mark.parametrize("l2", [0, 1])
def test_an_unusable_number_in_a_large_table(value, separated, l2):
    frame = with_code(21_000, value, 0)
    levels = np.where(frame.index % 50 < 1 - frame.y * separated, "rare", "usual")
    with pytest.raises(DataError, match="NaN, infinity"):
        LogisticRegression(l2).fit(frame[COLUMNS].assign(g=levels), frame.y)


@pytest.mark.parametrize(
    "frame", [pd.DataFrame(), pd.DataFrame({"y": [], "x": []}), pd.DataFrame(index=range(4))]
)
def test_an_empty_table(frame):
    with pytest.raises(DataError, match="no rows or no columns"):
        analyze(frame, "y")


def test_scoring_no_rows():
    frame = table().assign(h=np.resize(list("uvwxyz"), 300))
    model = analyze(frame, "y").model
    assert model.predict(frame[:0]).shape == (0, model.predict(frame[:1]).shape[1])


def test_a_part_of_a_matrix_is_judged_by_its_own_rows_and_columns():
    matrix = Matrix([with_code(300, 1e9, 1)[["b", "a"]].to_numpy().T], 300)
    assert far_out_column(matrix) == 2
    assert far_out_column(matrix.select(np.array([0, 2]))) == 1
    assert far_out_column(matrix.select(np.array([0, 1]))) is None
    assert far_out_column(matrix.take(np.arange(8, 300))) is None
