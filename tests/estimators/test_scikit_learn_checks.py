import pickle
import subprocess
import sys

import pytest
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import check_estimator

from logreg import DataError, LinearRegression, LogisticRegression


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", [LogisticRegression, LinearRegression])
@pytest.mark.parametrize("l2", [0.0, 0.01])
def test_check_estimator(kind, l2):
    results = check_estimator(kind(l2), on_fail=None)
    assert len(results) > 50
    assert {x["check_name"]: x["exception"] for x in results if x["status"] == "failed"} == {}


def test_the_not_fitted_error_is_ours_and_scikit_learns_even_from_another_process():
    with pytest.raises(NotFittedError) as caught:
        LinearRegression().predict([[1.0]])
    copy = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(copy, DataError)
    assert isinstance(copy, NotFittedError)


def test_the_estimators_do_not_import_scikit_learn():
    program = """
import sys, logreg
model = logreg.LinearRegression()
try:
    model.predict([[1]])
except logreg.DataError:
    model.fit([[1], [2], [4]], [[1], [2], [3]]).predict([[1]])
assert model.converged_ and "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-W", "ignore", "-c", program], check=True)
