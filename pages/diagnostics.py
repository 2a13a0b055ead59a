import streamlit as st

st.title("diagnostics")
