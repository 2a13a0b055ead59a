"""What the command line says of a selection too. It loads no charts."""

from logreg.analysis import Analysis
from logreg.analysis.selection import Predictive, Sparse
from logreg.messages import say
from logreg.wording import number

FLATTERS = say(
    "The p-values and intervals flatter, because the same {rows} chose the predictors. The figures "
    "on unseen {rows} do not: the choice was made again in each fold."
)


def penalty(analysis: Analysis) -> str | None:
    """Its name, to follow "with"; None for a plain L2 penalty, or for none."""
    if isinstance(fitted := analysis.fitted, Sparse):
        return say("an L1 penalty (λ = {l1})", l1=number(fitted.strength))
    return say("a tuned L2 penalty for each term") if isinstance(fitted, Predictive) else None
