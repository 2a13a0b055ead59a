"""Predict: what does the model say of one case, or of many rows?"""

from logreg.messages import say
from logreg.ui.navigation import link
from logreg.ui.predict import many_rows, one_case, source
from logreg.ui.widgets import tab

model = source.require_model(say("What does it predict?"))
if tab({"one": say("One case"), "many": say("Many rows")}, "predict_tab") == "one":
    one_case.draw(model)
else:
    many_rows.draw(model)
if not source.uses_saved():
    link("share", say("Share the result"))
