import sys

import pytest


@pytest.fixture(autouse=True)
def a_new_visitor():
    """Every AppTest has the same session id, and so would inherit the last one's workspace."""
    if streamlit := sys.modules.get("streamlit"):
        streamlit.cache_resource.clear()
