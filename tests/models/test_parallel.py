import threading
from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info

from logreg.models.parallel import numerics


def blas_threads():
    return {own["num_threads"] for own in threadpool_info() if own["user_api"] == "blas"}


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
