"""Run independent pieces of work on a few threads."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from math import inf
from typing import TypeVar

from logreg.numerics import in_numerics, join_numerics, numerics
from logreg.progress import checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")

MIN_ROWS = 50_000  # Work on fewer rows is done before threads would have started.
MOST_THREADS = 8
THREADS = min(os.cpu_count() or 1, MOST_THREADS)

_worker = threading.local()


def each(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    rows: float = inf,
    max_threads: int | None = None,
) -> Iterator[Result]:
    """Map lazily and in order, so that sums are the same on any number of cores.

    `rows` is the size of an item. With `max_threads`, or outside `numerics`, the threads end with
    the last result: Arrow keeps a thread's freed memory for as long as the thread lives.
    """
    checkpoint()
    threads = min(len(items), THREADS, max_threads or THREADS)
    if threads < 2 or rows < MIN_ROWS or hasattr(_worker, "started"):
        yield from map(work, items)
    elif in_numerics() and max_threads is None:
        yield from _solver_pool().map(work, items)
    else:
        with ThreadPoolExecutor(threads, "logreg", _start_worker, (in_numerics(),)) as pool:
            yield from pool.map(work, items)


@contextmanager
def meanwhile(rows: float, *jobs: Callable[[], object]) -> Iterator[None]:
    """Work ahead on results that are kept, on the cores that the `with` block leaves idle.

    The jobs need not run, or succeed: whoever asks for such a result later would compute it.
    """
    if THREADS < 2 or rows < MIN_ROWS or hasattr(_worker, "started"):
        yield
        return
    pool = ThreadPoolExecutor(THREADS - 1, "logreg", _start_worker, (False,))
    try:
        futures = [pool.submit(numerics()(job)) for job in jobs]
        yield
        while wait(futures, timeout=0.05).not_done:
            checkpoint()
    finally:  # Abandoned work does not wait for a job that has begun.
        pool.shutdown(wait=False, cancel_futures=True)


def _start_worker(with_numerics: bool) -> None:
    _worker.started = True
    if with_numerics:
        join_numerics()


@cache
def _solver_pool() -> ThreadPoolExecutor:
    """It lasts, because a fit makes many short passes, and new threads would slow each."""
    return ThreadPoolExecutor(THREADS, "logreg", _start_worker, (True,))


if hasattr(os, "register_at_fork"):  # A forked child inherits the pool without its threads.
    os.register_at_fork(after_in_child=_solver_pool.cache_clear)
