"""Let a caller watch long work, or abandon it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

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
