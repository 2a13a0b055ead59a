"""Run independent pieces of work on a few threads."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import inf
from typing import TypeVar

from logreg.numerics import in_numerics, join_numerics
from logreg.progress import checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")

MIN_ROWS = 50_000  # Work on fewer rows is done before threads would have started.

_worker = threading.local()


def each(
    work: Callable[[Item], Result], items: Sequence[Item], rows: float = inf, max_threads: int = 8
) -> Iterator[Result]:
    """Map lazily and in order, so that sums are the same on any number of cores.

    `rows` is the size of an item. The threads end with the last result, because Arrow keeps a
    thread's freed memory for as long as the thread lives.
    """
    checkpoint()
    threads = min(len(items), os.cpu_count() or 1, max_threads)
    if threads < 2 or rows < MIN_ROWS or hasattr(_worker, "started"):
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads, "logreg", _start_worker, (in_numerics(),)) as pool:
        yield from pool.map(work, items)


def together(rows: float, *jobs: Callable[[], object]) -> None:
    """Run independent jobs side by side, where each keeps only one core busy."""
    list(each(lambda job: job(), jobs, rows))


def _start_worker(with_numerics: bool) -> None:
    _worker.started = True
    if with_numerics:
        join_numerics()
