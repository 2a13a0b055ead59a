"""Run blocks of work on a small thread pool, and let a caller watch or abandon the work."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import numpy as np
import scipy.linalg  # noqa: F401 - its BLAS must be loaded before the controller looks for it
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_worker = threading.local()
_watcher: ContextVar[Callable[[str | None], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watched(watcher: Callable[[str | None], None]) -> Iterator[None]:
    """Call `watcher` between passes over the rows, with the name of a stage when one begins.

    An exception that it raises abandons the work.
    """
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint(stage: str | None = None) -> None:
    if watcher := _watcher.get():
        watcher(stage)


class _BlasLimit:
    """The limit is process-wide, so only the last of overlapping holders may lift it."""

    lock = threading.Lock()
    holders = 0
    limiter: Any = None


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _limited() -> Any:
    """Limit BLAS to one thread, and return the limiter that can undo it."""
    limiter = _blas().limit(limits=1)
    # threadpoolctl ignores other threads until the one that set a limit has left a `with` block.
    with _blas().limit():
        return limiter


@contextmanager
def numerics() -> Iterator[None]:
    """Hold BLAS to one thread, and silence overflow: the solvers test their results instead."""
    with _BlasLimit.lock:
        if not _BlasLimit.holders:
            _BlasLimit.limiter = _limited()
        _BlasLimit.holders += 1
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        with _BlasLimit.lock:
            _BlasLimit.holders -= 1
            if not _BlasLimit.holders:
                with _BlasLimit.limiter:  # Leaving it restores the limits that it found.
                    pass


def _enlist() -> None:
    _worker.enlisted = True
    _limited()  # With MKL or OpenMP, each thread has a limit of its own.


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "logreg", initializer=_enlist)


if hasattr(os, "register_at_fork"):  # A forked child inherits the pool without its threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)


def each(
    work: Callable[[Item], Result], items: Sequence[Item], rows: float = np.inf
) -> Iterable[Result]:
    """Map in order, so that sums are the same on any number of cores.

    Items of few `rows` are not worth a thread, and a worker must not wait for other workers.
    """
    checkpoint()
    if len(items) < 2 or rows < 50_000 or hasattr(_worker, "enlisted"):
        return map(work, items)
    return _pool().map(np.errstate(all="ignore")(work), items)


def together(rows: float, *jobs: Callable[[], object]) -> None:
    """Run independent jobs side by side: each sorts, say, which keeps only one core busy."""
    list(each(lambda job: job(), jobs, rows))
