"""Predict: what does the model say of one case, or of many rows?"""

from logreg.messages import say
from logreg.ui.navigation import link
from logreg.ui.predict import by_hand, elsewhere, many_rows, one_case, source
from logreg.ui.widgets import tab

TABS = {
    "one": (say("One case"), one_case.draw),
    "many": (say("Many rows"), many_rows.draw),
    "points": (say("Scorecard and nomogram"), by_hand.draw),
}

model = source.require_model(say("What does it predict?"))
if model.estimates.family.has_predictions:
    TABS[tab({key: title for key, (title, _) in TABS.items()}, "predict_tab")][1](model)
if not source.uses_saved():
    link("share", say("Share the result"))
elif model.estimates.family.has_predictions:  # Share is about the model that is fitted here.
    elsewhere.draw(model, source.file_stem())
