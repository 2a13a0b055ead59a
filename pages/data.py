import streamlit as st

from logreg.tables import read_table
from logreg.ui.samples import SAMPLES
from logreg.ui.workspace import workspace

st.title("Data")
for sample in SAMPLES:
    if st.button(sample.label):
        workspace().load(read_table(sample.content(), name=sample.file), sample.content())
