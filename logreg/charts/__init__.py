"""Results as plotly figures, in one theme. A chart draws what it is given and computes nothing."""
