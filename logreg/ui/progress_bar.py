"""Show what slow work is doing, and give Streamlit the chance to abandon it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logreg.messages import say
from logreg.progress import watched
from logreg.ui.escaping import markdown

QUIET_FOR, EVERY = 0.6, 0.2  # Seconds.

_slot: ContextVar[DeltaGenerator | None] = ContextVar("progress", default=None)


@contextmanager
def progress() -> Iterator[None]:
    """Each update is a point at which Streamlit stops a run that a newer one has replaced."""
    with st.bottom:
        slot = st.empty()
    started = time.monotonic()
    due, doing = started + QUIET_FOR, say("Working")

    def update(stage: str | None) -> None:
        nonlocal due, doing
        doing, now = stage or doing, time.monotonic()
        if now >= due:
            due = now + EVERY
            text = say("{stage}… {seconds:.0f} s", stage=doing, seconds=now - started)
            slot.info(markdown(text), icon="spinner")

    token = _slot.set(slot)
    try:
        with watched(update):
            yield
    finally:
        _slot.reset(token)
    slot.empty()


def stop() -> NoReturn:
    """End the page here. After `st.stop` alone nothing can be drawn, so the bar would stay."""
    if (slot := _slot.get()) is not None:
        slot.empty()
    st.stop()
