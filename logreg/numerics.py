"""The conditions that the solvers compute in: one BLAS thread, and no floating-point warnings."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

_active = ContextVar("numerics", default=False)


class _BlasLimit:
    """The limit is process-wide, so only the last of overlapping holders may lift it."""

    lock = threading.Lock()
    holders = 0
    limiter: Any = None


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401 - its BLAS must be loaded before the controller looks for it

    return ThreadpoolController().select(user_api="blas")


def _limit_blas() -> Any:
    """Limit BLAS to one thread, and return the limiter that can undo it."""
    limiter = _blas().limit(limits=1)
    # threadpoolctl ignores other threads until the one that set a limit has left a `with` block.
    # One over no library does that most cheaply.
    with _blas().select(user_api=[]).limit():
        return limiter


@contextmanager
def numerics() -> Iterator[None]:
    """Hold BLAS to one thread, and silence overflow: the solvers test their results instead."""
    with _BlasLimit.lock:
        if not _BlasLimit.holders:
            _BlasLimit.limiter = _limit_blas()
        _BlasLimit.holders += 1
    token = _active.set(True)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        _active.reset(token)
        with _BlasLimit.lock:
            _BlasLimit.holders -= 1
            if not _BlasLimit.holders:
                with _BlasLimit.limiter:  # Leaving it restores the limits that it found.
                    pass


def in_numerics() -> bool:
    return _active.get()


def join_numerics() -> None:
    """Give a worker thread, for the rest of its life, the conditions that its caller is in."""
    np.seterr(all="ignore")
    _limit_blas()  # With MKL or OpenMP, each thread has a limit of its own.
