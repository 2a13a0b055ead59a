"""Tie a session to its browser tab's workspace, whatever became of the last connection."""

import re
from pathlib import Path

import streamlit as st

from logreg.messages import paragraph, say, say_count
from logreg.ui.escaping import markdown
from logreg.ui.store import KEEP_HOURS, new_token
from logreg.ui.workspace import STORE, TOKEN, workspace

SCRIPT = Path(__file__).with_name("tab.js").read_text("utf-8")
EXPIRED = paragraph(
    say("This tab's workspace has expired, and its table and choices are gone."),
    say_count(
        "That happens when the app is restarted, when it runs short of memory, or after {count} "
        "hour without a connection.",
        "That happens when the app is restarted, when it runs short of memory, or after {count} "
        "hours without a connection.",
        KEEP_HOURS,
    ),
    say("Load the table again, or a project saved from the Share page."),
)


def attach() -> None:
    """Stops the page until the tab has said which workspace belongs to it."""
    if st.context.url is None:  # No browser.
        return
    with st.container(key="tab"):
        if TOKEN not in st.session_state:
            _ask()
        token = st.session_state[TOKEN]
        _connection(token)
        _exchange({"token": token, "state": _state()})
        _rerun_on_reconnecting()
    with st.container(key="expired"):
        if workspace().empty and workspace().view.get("expired"):
            st.warning(markdown(EXPIRED), icon=":material/history:")


def forget() -> None:
    STORE.forget(st.session_state[TOKEN])
    workspace().view["forgotten"] = True


def _state() -> str:
    """The tab compares it with the last one, since an expired workspace leaves no trace here."""
    if not workspace().empty:
        return "working"
    return "forgotten" if workspace().view.get("forgotten") else "empty"


def _exchange(data: dict[str, str] | None) -> object:
    """Tell the tab about its workspace, and return the token that the tab holds."""
    component = st.components.v2.component("logreg_tab", js=SCRIPT)
    answer = component(
        key="tab-token",
        data=data,
        on_token_change=lambda: None,
        on_expired_change=lambda: workspace().view.update(expired=True),
    )
    return answer.get("token")


def _ask() -> None:
    if (token := _exchange(None)) is None:
        st.stop()
    sound = isinstance(token, str) and re.fullmatch("[0-9a-f]{32}", token)
    st.session_state[TOKEN] = STORE.claim(str(token)) if sound else new_token()
    st.rerun()


@st.cache_resource(scope="session", show_spinner=False, on_release=STORE.disconnect)
def _connection(token: str) -> str:
    """Streamlit releases a session's cache when its connection ends."""
    STORE.connect(token)
    return token


@st.fragment(run_every="6h")
def _rerun_on_reconnecting() -> None:
    """A browser that reconnects runs the page again only if a fragment is on a timer.

    Without that run, the new session would know none of the buttons on the screen.
    """
