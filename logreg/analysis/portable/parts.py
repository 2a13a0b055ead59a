"""A linear predictor as a sum of parts that can each be looked up by hand."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from logreg.analysis.model import NO_CHANCES, Model
from logreg.design.encoding import Encoding
from logreg.design.variables import Category, Number, Variable
from logreg.errors import DataError
from logreg.messages import say

NO_SINGLE_SCORE = say(
    "With several unordered classes, each class has a score of its own, so there is no single "
    "scorecard or nomogram."
)


class Part(NamedTuple):
    """The terms of one predictor, or of two that interact."""

    variables: tuple[Variable, ...]
    encoding: Encoding
    coefficients: np.ndarray  # (encoding.width,), with 0 for the intercept.

    def on_grid(self, *axes: np.ndarray) -> np.ndarray:
        """What it adds, with an axis of numbers or level codes for each variable."""
        grids = np.meshgrid(*axes, indexing="ij")
        values = {x.column: grid.ravel() for x, grid in zip(self.variables, grids, strict=True)}
        return self.encoding.matrix(values).times(self.coefficients[None]).reshape(grids[0].shape)


def has_single_score(model: Model) -> bool:
    family = model.estimates.family
    return family.has_predictions and len(family.compared) == 1


def parts_of(model: Model) -> list[Part]:
    """A predictor's own terms go with its first interaction, which saves a table."""
    estimates, terms = model.estimates, model.encoding.terms
    if not has_single_score(model):
        raise DataError(NO_SINGLE_SCORE if estimates.family.has_predictions else NO_CHANCES)
    slopes = np.zeros(model.encoding.width)
    slopes[estimates.kept] = estimates.coefficients[0]
    slopes_by_term = np.split(slopes, np.cumsum([1, *(term.width for term in terms)]))[1:]
    homes = {name: pair for pair in reversed(model.encoding.pairs) for name in pair}
    members = defaultdict(list)
    for at, term in enumerate(terms):
        first, *others = term.columns
        members[term.columns if others else homes.get(first, term.columns)].append(at)
    return [
        Part(
            tuple(sorted((model.variables[name] for name in columns), key=_size, reverse=True)),
            Encoding(tuple(terms[at] for at in own)),
            np.concatenate([[0], *(slopes_by_term[at] for at in own)]),
        )
        for columns, own in members.items()
    ]


def _size(variable: Variable) -> float:
    """The larger of two runs down a table, or along a line."""
    if isinstance(variable, Category):
        return len(variable.levels)
    return 2 if variable.two_valued else np.inf


def span(variable: Number) -> tuple[float, float]:
    """The values over which the model has learned what the number does."""
    low, high = variable.limits or (variable.low, variable.high)
    return max(low, variable.low), min(high, variable.high)


def round_values(low: float, high: float, step: float) -> np.ndarray:
    """The multiples of `step`, without binary noise: 0.3, and not 0.30000000000000004."""
    counts = np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
    return np.array([float(f"{count * step:.14g}") for count in counts]) + 0.0
