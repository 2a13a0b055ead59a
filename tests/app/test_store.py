"""How long workspaces are kept, and within how much memory."""

import gc
import tracemalloc
import weakref

import numpy as np
import pandas as pd
import pytest

import logreg
from logreg.ui.footprint import footprint, total
from logreg.ui.store import Store
from logreg.ui.workspace import Workspace

HOUR, FILE_BYTES = 3600, 12_000


class Clock:
    now = 0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


def work(store, token, clock):
    """Returns a weak reference to the table."""
    clock.now += 1
    table = logreg.read_table(b"xxxx,y\n" + b"1,a\n2,b\n1,b\n" * (FILE_BYTES // 12))
    store.get(token).load(table, logreg.Settings("y", threshold=0.3))
    return weakref.ref(table)


def test_idleness_frees_the_table_but_not_the_work(clock):
    store = Store(Workspace, keep_for=24 * HOUR, clock=clock)
    table = work(store, "a", clock)
    store.get("a").kept("choices", (), dict)["noted"] = True
    store.get("a").kept("result", (), table)
    clock.now += 23 * HOUR
    store.tidy()
    assert table() is None
    assert store.get("a").kept("choices", (), dict) == {"noted": True}
    table, settings = store.get("a").loaded()
    assert (len(table), settings.threshold) == (3000, 0.3)


def test_a_workspace_expires_only_after_its_tab_has_left(clock):
    store = Store(Workspace, keep_for=24 * HOUR, clock=clock)
    work(store, "a", clock)
    store.connect("a")
    clock.now += 100 * HOUR
    store.tidy()
    store.disconnect("a")
    space = store.get("a")
    for hours, empty in ((23, False), (2, True)):
        clock.now += hours * HOUR
        store.tidy()
        assert space.empty == empty


@pytest.mark.parametrize(("files", "left"), [(3.5, "abcd"), (2.5, "acd"), (0.5, "d")])
def test_over_the_budget_results_go_first_then_closed_tabs(clock, files, left):
    store = Store(Workspace, budget=files * FILE_BYTES, clock=clock)
    store.connect("a")
    tables = [work(store, token, clock) for token in "abcd"]
    store.tidy()
    assert [table() is not None for table in tables] == [False, False, False, True]
    assert "".join(token for token in "abcd" if not store.get(token).empty) == left


def analysed(space):
    """A small table whose results, for 150 levels, are far larger than its cells."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"g": np.arange(2100) % 150, "y": random.integers(2, size=2100)})
    table = logreg.read_table(frame.assign(g="p" + frame["g"].astype(str)).to_csv().encode())
    space.load(table, logreg.Settings("y", predictors=("g",), l2=1))
    space.analysis().comparison.scores(0.0)
    return weakref.ref(space.analysis().fitted)


def test_results_count_as_the_memory_that_they_take():
    analysed(Workspace())  # What a first use leaves in the process is not the workspace's.
    tracemalloc.start()
    try:
        analysed(space := Workspace())
        gc.collect()
        taken = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert total([footprint(space.contents())]) == pytest.approx(taken, rel=0.2)


def test_large_results_of_small_tables_are_freed_to_meet_the_budget(clock):
    store, fits = Store(Workspace, budget=2**20, clock=clock), []
    for token in "ab":
        clock.now += 1
        fits.append(analysed(store.get(token)))
    store.tidy()
    gc.collect()
    assert [fit() is not None for fit in fits] == [False, True]
    assert not store.get("a").empty


def test_the_cells_of_a_data_frame_count_once():
    frame = pd.DataFrame({"x": range(100_000)}, dtype=float).assign(
        g=lambda x: x["x"].astype("str")
    )
    held = frame.memory_usage(deep=True).sum()
    assert total([footprint([frame])]) == pytest.approx(held, rel=0.02)
