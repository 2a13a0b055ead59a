"""All of it together: from a row's cells to its predictions."""

from typing import NamedTuple

from logreg.analysis.model import NO_CHANCES, Model
from logreg.analysis.portable.cells import Cells
from logreg.analysis.portable.expressions import Node, Step, total
from logreg.analysis.portable.prediction import Design, predictions
from logreg.errors import DataError


class Scoring(NamedTuple):
    inputs: dict[str, Step]  # The cell of each column that a row must have.
    values: dict[str, Node]  # Each predictor's number, unknown for a gap, or its level's position.
    needs: dict[str, list[Node]]  # For each predictor, what must be known for there to be a score.
    predictions: list[Node]  # Each class's chance, or the predicted number.

    @classmethod
    def of(cls, model: Model) -> "Scoring":
        estimates = model.estimates
        if not estimates.family.has_predictions:
            raise DataError(NO_CHANCES)
        cells = Cells(model.shareable().variables)
        design = Design(estimates.encoding, cells.values)
        outputs = predictions(estimates, design)
        if legible := dict.fromkeys(x for each in cells.legible.values() for x in each):
            zero = total(legible, "legible")
            outputs = [output + zero for output in outputs]
        needs = {name: [design.entered[name], *each] for name, each in cells.legible.items()}
        return cls(cells.inputs, cells.values, needs, outputs)
