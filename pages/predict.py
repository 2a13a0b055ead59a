"""Predict: what does the model say of one case, or of many rows?"""

from logreg.analysis.portable.parts import has_single_score
from logreg.messages import say
from logreg.ui import trust
from logreg.ui.navigation import link
from logreg.ui.predict import by_hand, elsewhere, many_rows, one_case, source
from logreg.ui.widgets import tab
from logreg.ui.workspace import workspace

TABS = {
    "one": (say("One case"), one_case.draw),
    "many": (say("Many rows"), many_rows.draw),
    "points": (say("Scorecard and nomogram"), by_hand.draw),
}

model = source.require_model(say("What does it predict?"))
if model.estimates.family.has_predictions:
    offered = TABS if has_single_score(model) else ("one", "many")
    TABS[tab({key: TABS[key][0] for key in offered}, "predict_tab")][1](model)
if not source.uses_saved():
    link("share", say("Share the result"))
    trust.late(workspace().analysis())
elif model.estimates.family.has_predictions:  # Share is about the model that is fitted here.
    elsewhere.draw(model, source.file_stem())
