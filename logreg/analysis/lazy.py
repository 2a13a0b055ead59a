"""Memoised parts of an analysis, computed under `numerics`."""

from logreg import memo
from logreg.numerics import numerics


def once(method: memo.Function) -> memo.Function:
    return memo.once(numerics()(method))


def latest(method: memo.Function) -> memo.Function:
    return memo.latest(numerics()(method))
