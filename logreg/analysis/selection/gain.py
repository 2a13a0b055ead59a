"""What a model gained by choosing for itself, on rows that it had not seen."""

from typing import NamedTuple

import numpy as np

from logreg.analysis.scores import Estimate, Scores
from logreg.analysis.selection.predictive import Predictive
from logreg.analysis.validation import Validation
from logreg.errors import DataError
from logreg.memo import once
from logreg.messages import say
from logreg.models.fitting import MOST_FIRTH
from logreg.numerics import numerics
from logreg.progress import checkpoint


class Gain(NamedTuple):
    """Shares of the error of guessing that are explained: its log loss, or its squared error."""

    chosen: Estimate
    plain: float | None  # Of straight lines with no penalty, if those can be fitted.
    difference: Estimate | None


@once
@numerics()
def gain(validation: Validation) -> Gain:
    fitted = validation.fitted
    assert isinstance(fitted, Predictive)
    measure = "mse" if fitted.family.is_linear else "log_loss"
    guessing = validation.baseline.value(measure)

    def saved(before: Scores, after: Scores) -> Estimate:
        return Estimate(*(x / guessing for x in before.minus(after, measure)))

    chosen = saved(validation.baseline, validation.model)
    if fitted.fit.objective.size > MOST_FIRTH:  # The plain model would take far longer than this.
        return Gain(chosen, None, None)
    checkpoint(say("Comparing with a plain model on the same folds"))
    try:
        plain = fitted.plain()
        predictions = [plain.held_out(x) for splits in validation.repeats for x in splits]
    except DataError:
        return Gain(chosen, None, None)
    difference = saved(Scores(validation.entries, np.hstack(predictions)), validation.model)
    return Gain(chosen, chosen.value - difference.value, difference)
