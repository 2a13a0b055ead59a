import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import scipy.linalg  # noqa: F401 - loads its BLAS before the threads are counted
from threadpoolctl import threadpool_info

from logreg import LogisticRegression, analyze, parallel
from logreg.numerics import numerics
from logreg.parallel import each, meanwhile
from logreg.progress import watched


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_overlapping_limits_hold_until_the_last_thread_leaves():
    inside, may_leave = threading.Event(), threading.Event()

    def visitor():
        with numerics():
            inside.set()
            may_leave.wait()
            return blas_threads()

    before = blas_threads()
    with ThreadPoolExecutor(1) as pool:
        with numerics():
            seen = pool.submit(visitor)
            inside.wait()
        may_leave.set()
        assert seen.result() == {1}
        assert blas_threads() == before
        assert pool.submit(visitor).result() == {1}
    assert blas_threads() == before


def test_results_come_in_order_and_the_threads_end():
    with numerics():
        seen = list(each(lambda x: (x, threading.current_thread()), range(20), max_threads=4))
    assert [item for item, _ in seen] == list(range(20))
    workers = {thread for _, thread in seen} - {threading.current_thread()}
    assert not any(worker.is_alive() for worker in workers)


def test_workers_are_silent_about_overflow_only_if_their_caller_is():
    with numerics():
        assert list(each(np.exp, [1e3, 1e3])) == [np.inf, np.inf]
    with pytest.raises(RuntimeWarning, match="overflow"):
        list(each(np.exp, [1e3, 1e3]))


def test_work_ahead_runs_beside_its_block_and_may_fail(monkeypatch):
    monkeypatch.setattr(parallel, "THREADS", 2)
    started, done = threading.Event(), []
    with meanwhile(np.inf, lambda: 1 / 0, started.set, lambda: done.append("large")):
        assert started.wait(60)
    with meanwhile(10, lambda: done.append("small")):
        pass
    assert done == ["large"]


def test_waiting_for_work_ahead_can_be_abandoned(monkeypatch):
    def abandon(stage):
        raise InterruptedError

    monkeypatch.setattr(parallel, "THREADS", 2)
    may_end, done = threading.Event(), []
    jobs = (lambda: done.append(may_end.wait(60)), lambda: done.append("never"))
    with pytest.raises(InterruptedError), watched(abandon), meanwhile(np.inf, *jobs):
        pass
    assert not done
    may_end.set()


def test_working_ahead_changes_no_check(monkeypatch):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(2000, 3)), columns=["a", "b", "c"])
    frame["y"] = frame["a"] ** 2 + frame["b"] * frame["c"] > random.logistic(1, size=2000)
    alone = analyze(frame, "y").checks
    assert {"nonlinear", "interaction"} <= {check.kind for check in alone if check.finding}
    monkeypatch.setattr(parallel, "THREADS", 2)
    monkeypatch.setattr(parallel, "MIN_ROWS", 0)
    assert repr(analyze(frame, "y").checks) == repr(alone)


def test_a_fit_is_the_same_to_the_last_bit_on_any_number_of_cores(monkeypatch):
    random = np.random.default_rng(0)
    X = random.normal(size=(70_000, 16))
    y = X[:, 0] > random.logistic(size=len(X))
    fits = set()
    for threads in (1, 2):
        monkeypatch.setattr(parallel, "THREADS", threads)
        model = LogisticRegression().fit(X, y)
        fits.add(model.coef_.tobytes() + model.covariance_.tobytes())
    assert len(fits) == 1
