"""The app's entry point: navigation only."""

import streamlit as st

from logreg.ui.navigation import run

# With a callable, a link straight to a page goes through the navigation too.
app = st.App(run)
