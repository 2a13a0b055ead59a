import numpy as np
from synthetic import table

import logreg
from logreg.report.topics import methods


def test_what_was_done_to_a_source_travels_with_its_computed_column():
    frame = table().assign(V1=np.where(np.arange(300) < 9, 999, np.arange(300) % 60 + 20))
    step = {"name": "log V1", "operation": "log", "columns": ["V1"]}
    analysis = logreg.analyze(frame, "y", computed=[step], labels={"V1": "Age"})
    assert (analysis.rows_used, "V1" in analysis.predictors) == (291, False)
    (note,) = (note for note in analysis.table.notes if note.column == "V1")
    assert note.message in methods.wording(analysis)
    assert logreg.load_model(analysis.model.to_json().encode()).settings.labels["V1"].text == "Age"
    calculator = logreg.html_report(analysis).partition('<form id="calculator"')[2]
    assert "logarithm of “Age”" in calculator.partition("</form>")[0]
