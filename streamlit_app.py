"""The app's entry point: navigation only."""

import streamlit as st
from starlette.middleware import Middleware

from logreg.ui.navigation import run
from logreg.ui.uploads import InMemoryUploads

# With a callable, a link straight to a page goes through the navigation too.
app = st.App(run, middleware=[Middleware(InMemoryUploads)])
