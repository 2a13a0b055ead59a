"""Show what slow work is doing, and give Streamlit the chance to abandon it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from logreg.progress import watched

QUIET_FOR, EVERY = 0.6, 0.2  # Seconds.


@contextmanager
def progress() -> Iterator[None]:
    """Each update is a point at which Streamlit stops a run that a newer one has replaced."""
    with st.bottom:
        slot = st.empty()
    started = time.monotonic()
    due, doing, shown = started + QUIET_FOR, "Working", False

    def update(stage: str | None) -> None:
        nonlocal due, doing, shown
        doing, now = stage or doing, time.monotonic()
        if now >= due:
            due, shown = now + EVERY, True
            slot.info(f"{doing}… {now - started:.0f} s", icon="spinner")

    with watched(update):
        yield
    if shown:
        slot.empty()
