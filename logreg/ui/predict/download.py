"""A download that holds what was typed just before the click.

Streamlit's own button serves the file of the last run, but a value typed without Enter arrives only
with the click. So a plain button asks for the file, and the run that follows builds and sends it.
"""

from collections.abc import Callable
from time import monotonic_ns

import streamlit as st

from logreg.errors import DataError
from logreg.messages import say
from logreg.ui.escaping import markdown

# The button may be drawn a moment after the script that presses it.
_PRESS = """<script>(function press(tries) {
  const button = document.querySelector(".st-key-%s button");
  if (button) button.click(); else if (tries) setTimeout(press, 50, tries - 1);
})(200)</script>"""


def send(build: Callable[[], bytes], file_name: str) -> None:
    """Build a file, and have the browser save it."""
    try:
        with st.spinner(markdown(say("Building the file…")), show_time=True):
            content = build()
    except DataError as error:
        st.error(markdown(str(error)), icon=":material/error:")
        return
    key = f"file-{monotonic_ns()}"  # A script runs again only if its text is new.
    st.download_button(
        markdown(say("Nothing arrived? Save it from here")),
        content,
        file_name,
        key=key,
        on_click="ignore",
        type="tertiary",
    )
    st.html(_PRESS % key, unsafe_allow_javascript=True)
