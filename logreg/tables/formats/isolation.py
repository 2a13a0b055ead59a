"""Run a native reader in a process of its own, with a bound on its memory.

A damaged file can crash calamine or ReadStat, or make them take all memory, and that would end
the app for every visitor.
"""

import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import Any

import psutil

from logreg.tables import limits

_SCRIPT = Path(__file__).with_name("native.py")
_SECONDS_BETWEEN_LOOKS = 0.02


class ReaderError(Exception):
    """The reader failed. The argument is the library's own message, if it gave one."""


class ReaderMemoryError(ReaderError):
    """The reader needed more memory than a file of this size can."""


def run_isolated(function: str, size: int, *arguments: Any) -> Any:
    """Call a function of native.py on a file that unpacks to `size` bytes."""
    pipe = subprocess.PIPE
    command = [sys.executable, "-P", str(_SCRIPT)]
    with psutil.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        done, stopped = Event(), Event()
        Thread(target=_watch, args=(process, limits.reader_memory(size), done, stopped)).start()
        try:
            output, errors = process.communicate(pickle.dumps((sys.path, function, arguments)))
        finally:
            done.set()
    # Rust writes this before it aborts.
    if stopped.is_set() or b"memory allocation of" in errors:
        raise ReaderMemoryError
    if process.returncode:
        raise ReaderError
    # The pickle is our own script's, and holds the file's content only as plain values.
    result = pickle.loads(output)
    if isinstance(result, ImportError):
        raise result
    if isinstance(result, MemoryError) or (
        isinstance(result, Exception) and "Cell limit exceeded" in str(result)  # calamine's own
    ):
        raise ReaderMemoryError
    if isinstance(result, Exception):
        raise ReaderError(*result.args)
    return result


def _watch(process: psutil.Popen, most: int, done: Event, stopped: Event) -> None:
    """The system's own limits on a process's memory work only on Linux."""
    with suppress(psutil.Error):
        while not done.wait(_SECONDS_BETWEEN_LOOKS):
            # On Windows, a virtual environment's Python only launches the real one.
            family = [*(process.children() if psutil.WINDOWS else ()), process]
            if sum(member.memory_info().rss for member in family) > most:
                stopped.set()
                for member in family:
                    member.kill()
