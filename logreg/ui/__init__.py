"""The app's shared parts. Only this package and the pages import Streamlit."""
