"""Take an uploaded file out of Streamlit's hands, so that a workspace holds the only copy."""

import asyncio
from collections.abc import Callable
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from logreg.ui.escaping import markdown

TAKEN_WITHIN = 600  # Seconds.

_withdrawals: dict[str, Callable[[], object]] = {}  # By the file's id.


def uploads_taken(key: str) -> int:
    return st.session_state.get(f"{key}-turn", 0)


def uploader(label: str, key: str, take: Callable[[bytes, str], object], **options: Any) -> None:
    """Hands a file's content and name to `take`, and then is empty again.

    It takes any type of file, so that the reader, not a red chip, says what is wrong with one.
    It uses no callback: if a later run cut one short, the file would never be read.
    """
    turn = uploads_taken(key)
    if upload := st.file_uploader(markdown(label), key=f"{key}-{turn}", **options):
        take(upload.getvalue(), upload.name)
        _withdrawals.pop(upload.file_id, lambda: None)()
        st.session_state[f"{key}-turn"] = turn + 1
        st.rerun()


class InMemoryUploads:
    """Middleware that keeps uploads off the disk, and lets `uploader` withdraw them.

    Streamlit keeps a file until the session ends, or the browser deletes what it PUT. So the
    same request is kept ready, as a DELETE.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        MultiPartParser.spool_max_size = 0  # No limit; past one, Starlette uses a temporary file.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "PUT":
            file_id, loop = scope["path"].rpartition("/")[2], asyncio.get_running_loop()
            delete = {**scope, "method": "DELETE"}

            async def withdraw() -> None:
                await self.app(delete, _no_body, _no_reply)

            _withdrawals[file_id] = lambda: asyncio.run_coroutine_threadsafe(withdraw(), loop)
            try:
                await self.app(scope, receive, send)
            finally:
                loop.call_later(TAKEN_WITHIN, _withdrawals.pop, file_id, None)
        else:
            await self.app(scope, receive, send)


async def _no_body() -> Message:
    return {"type": "http.request"}


async def _no_reply(_: Message) -> None:
    pass
