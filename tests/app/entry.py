"""The entry script for AppTest, which cannot run an `st.App`."""

import streamlit as st

from logreg.ui.navigation import run
from logreg.ui.workspace import workspace

st.session_state["space"] = workspace()
run()
