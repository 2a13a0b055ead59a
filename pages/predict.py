"""Predict: what does the model say of one case, or of many rows?"""

from logreg.ui.navigation import link
from logreg.ui.predict import many_rows, one_case, source
from logreg.ui.widgets import tab

model = source.require_model("What does it predict?")
views = {"One case": one_case.draw, "Many rows": many_rows.draw}
views[tab(list(views), "predict_tab")](model)
if not source.uses_saved():
    link("share", "Share the result")
