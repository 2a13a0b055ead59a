"""Every tab's workspace, kept in memory apart from Streamlit's sessions, within a budget."""

import ctypes
import gc
import os
import secrets
import sys
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar

from logreg.tables import Table
from logreg.tables.arrays import release_memory

KEEP_HOURS = float(os.environ.get("LOGREG_KEEP_HOURS", "24"))
MEMORY_MB = float(os.environ.get("LOGREG_MEMORY_MB", "4096"))
REST_AFTER, CLOSED_REST_AFTER, TIDY_EVERY = 3600, 120, 20  # Seconds.
BYTES_A_CELL = 40  # A typed table with one analysis of it, roughly.


class Storable(Protocol):
    @property
    def empty(self) -> bool: ...
    def contents(self) -> list[object]: ...
    def copy(self) -> Self: ...
    def rest(self) -> None: ...
    def forget(self) -> None: ...


Space = TypeVar("Space", bound=Storable)


def new_token() -> str:
    return secrets.token_hex(16)


@dataclass
class _Entry(Generic[Space]):
    space: Space
    used: float
    connections: int = 0


class Store(Generic[Space]):
    def __init__(
        self,
        make: Callable[[], Space],
        keep_for: float = KEEP_HOURS * 3600,
        budget: float = MEMORY_MB * 2**20,
        clock: Callable[[], float] = time.time,  # Unlike the monotonic one, it runs during sleep.
    ) -> None:
        self._make, self._keep_for, self._budget, self._clock = make, keep_for, budget, clock
        self._entries: dict[str, _Entry[Space]] = {}
        self._lock = threading.RLock()
        self._freed = False  # Something was let go since memory was last given back.
        self._tidier = threading.Thread(target=self._keep_tidy, name="logreg-store", daemon=True)

    def get(self, token: str) -> Space:
        """An unknown token gets an empty workspace."""
        with self._lock:
            if token not in self._entries:
                self._entries[token] = _Entry(self._make(), self._clock())
            self._entries[token].used = self._clock()
            return self._entries[token].space

    def claim(self, token: str) -> str:
        """The token for a tab that comes with this one. A duplicated tab gets a copy's."""
        with self._lock:
            entry = self._entries.get(token)
            if entry is None or not entry.connections:
                return token
            self._entries[copy := new_token()] = _Entry(entry.space.copy(), self._clock())
            return copy

    def connect(self, token: str) -> None:
        with self._lock:
            self.get(token)
            self._entries[token].connections += 1
            if self._tidier.ident is None:
                self._tidier.start()

    def disconnect(self, token: str) -> None:
        with self._lock:
            self.get(token)
            self._entries[token].connections -= 1
            self._freed = True

    def forget(self, token: str) -> None:
        with self._lock:
            entry = self._entries[token]
            entry.space.forget()  # Streamlit's widgets may still hold the workspace itself.
            if not entry.connections:
                del self._entries[token]
            self._freed = True

    def tidy(self) -> None:
        """Free what is idle, and then what is over the budget: results first, the work last."""
        with self._lock:
            for token, entry in list(self._entries.items()):
                idle, closed = self._clock() - entry.used, not entry.connections
                if closed and idle > (CLOSED_REST_AFTER if entry.space.empty else self._keep_for):
                    self.forget(token)
                elif idle > (CLOSED_REST_AFTER if closed else REST_AFTER):
                    self._rest(entry.space)
            self._meet_budget()

    def _meet_budget(self) -> None:
        """Closed tabs go before open ones, the longest unused first. The last used is spared."""
        entries = self._entries
        working = sorted(
            (x for x in entries if _size([entries[x].space.contents()])), key=self._age
        )
        others = sorted(working[:-1], key=lambda token: entries[token].connections > 0)
        for token in others:
            if self._size(entries) > self._budget:
                self._rest(entries[token].space)
        # Nobody loses work to make room for another's results, which will be freed in their turn.
        for at, token in enumerate(others):
            if self._size(others[at:]) > self._budget:
                self.forget(token)

    def _age(self, token: str) -> float:
        return self._entries[token].used

    def _size(self, tokens: Iterable[str]) -> int:
        return _size([self._entries[token].space.contents() for token in tokens])

    def _rest(self, space: Space) -> None:
        before = _size(space.contents())
        space.rest()
        self._freed |= _size(space.contents()) < before

    def _keep_tidy(self) -> None:
        while True:
            time.sleep(TIDY_EVERY)
            self.tidy()
            if self._freed:
                self._freed = False
                _give_back()


def _size(things: Iterable[object]) -> int:
    """Roughly, in bytes, of the files and tables among these things. Each counts once."""
    sizes, waiting = {}, list(things)
    while waiting:
        match thing := waiting.pop():
            case bytes() | str():
                sizes[id(thing)] = len(thing)
            case Table():
                sizes[id(thing)] = len(thing) * len(thing.columns) * BYTES_A_CELL
            case dict():
                waiting += thing.copy().values()
            case list() | tuple():
                waiting += thing
    return sum(sizes.values())


def _give_back() -> None:
    gc.collect()  # Streamlit frees an ended session's uploads and downloads when it is collected.
    release_memory()
    # The C library keeps what threads have freed, unless it is asked. Only glibc can be.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
