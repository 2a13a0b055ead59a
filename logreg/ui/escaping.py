"""The one place where users' text is made safe for Streamlit's Markdown.

Charts have `charts.theme.literal`, and HTML has Jinja's autoescape.
"""

import re

from logreg.messages import spoken

# Only what Markdown acts on, because a screen reader is given a label with its backslashes.
_MARKUP = re.compile(r"[\\`*{}\[\]<>#|~$&]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|^[-+]")
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)]( |$))")
# Streamlit turns these into links, arrows, icons and emoji after it has undone the backslashes.
_REWRITTEN = re.compile(
    r"(?<=:)(?=//|[\w+/-]+:)|(?<=www)(?=\.)|(?<=\w)(?=@)|(?<=[<>~-])(?=[=>-])", re.I
)
_WORD_JOINER = "\u2060"


def markdown(text: str) -> str:
    """Markdown that shows `text` as it was typed, on one line."""
    unbroken = _REWRITTEN.sub(_WORD_JOINER, " ".join(spoken(text).split()))
    return _LIST_NUMBER.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", unbroken))


def bold(text: str) -> str:
    return f"**{markdown(text)}**"
