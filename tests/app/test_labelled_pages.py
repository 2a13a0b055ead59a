"""The pages speak in labels, from a table or from a saved model alone."""

import numpy as np
import pandas as pd

import logreg
from logreg.messages import Label

LABELS = {"V1": Label("Plan", codes={"c": "Gold"}), "V5": Label("Weight", "kg")}


def test_a_saved_model_speaks_and_ranks_with_no_table(app):
    frame = pd.DataFrame({"V5": np.arange(90) % 31 + 0.5, "V1": np.resize([*"abc"], 90)})
    model = logreg.analyze(frame, "V1", labels=LABELS, row_words=("member", "members")).model
    app.go("predict").at.file_uploader[0].set_value(
        ("m.json", model.to_json().encode(), "text/json")
    )
    assert "It predicts “Plan” from “Weight”, and learned from 90 members." in app.run().text
    assert app.at.text_input[0].label == "Weight (kg)"
    app.view(predict_tab="many", origin="pasted", new_cells="V5\n3\n20", which_rows="top")
    assert app.at.get_by_key("ranking").options == ["a", "b", "Gold"]
    assert "Only 2 members can be listed." in app.text


def test_questions_and_the_receipt_use_labels(app):
    rows = "".join(f"{age},{age % 2}\n" for age in [*range(20, 70), 99, 99, -99])
    app.upload("survey.csv", f"V5,ill\n{rows}".encode())
    app.space.use(logreg.Settings("ill", labels={"V5": Label("Age")}))
    assert "“Age” has 99 in 2 cells" in app.view(data_tab="receipt").text
    assert "In “Age”, a code for no answer" in app.text
