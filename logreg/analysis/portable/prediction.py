"""From each predictor's value to the design and the prediction: the twin of design/terms.py.

A value is a number, which is unknown for a gap, or the position of a level.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from logreg.analysis.estimates import Estimates
from logreg.analysis.portable.expressions import (
    Call,
    Expression,
    Lookup,
    Node,
    Step,
    clipped,
    otherwise,
    total,
    when,
)
from logreg.design.encoding import Encoding
from logreg.design.replay import TOO_FAR
from logreg.design.terms import Bend, Gap, Interaction, Main, Term
from logreg.design.variables import Category, Number

# PostgreSQL raises an error where a float would overflow, and also where it would round to zero.
CERTAIN = 300.0  # Log-odds. The chance is then within 1e-130 of its end.
NEGLIGIBLE = 1e-30  # In standard deviations.


class Columns(NamedTuple):
    """`width` columns of the design: the one at `position` holds `height`, and the rest 0."""

    height: Expression = 1
    position: Node | None = None  # A single column needs none.
    width: int = 1

    def crossed(self, other: "Columns") -> "Columns":
        position = self.position or other.position
        if self.position and other.position:
            position = self.position * other.width + other.position
        return Columns(self.height * other.height, position, self.width * other.width)

    def times(self, coefficients: np.ndarray) -> Expression:
        if self.position is None:
            return float(coefficients[0]) * self.height
        return Lookup(self.position, dict(enumerate(coefficients.tolist()))) * self.height


class Design:
    """One row of the design matrix, without its intercept."""

    def __init__(self, encoding: Encoding, values: Mapping[str, Node]) -> None:
        self.values, self.entered = values, dict(values)  # Known if the row can be scored.
        self._main: dict[str, Columns] = {}
        for name, variable in encoding.variables.items():
            if isinstance(variable, Category):
                self._main[name] = Columns(1, values[name], len(variable.levels))
            else:
                self.entered[name] = _standardised(variable, values[name])
                self._main[name] = Columns(self.entered[name])
        self.columns = [columns for term in encoding.terms for columns in self._of(term)]

    def _of(self, term: Term) -> list[Columns]:
        name = term.columns[0]
        match term:
            case Main():
                return [self._main[name]]
            case Bend():
                return [Columns(x) for x in _spline(name, self.entered[name], term.knots)]
            case Gap():
                return [Columns(1, Step("gap", name, otherwise(0 * self.values[name], 1)), 2)]
            case Interaction():
                return [self._main[name].crossed(self._main[term.columns[1]])]
        raise NotImplementedError(term)

    def times(self, coefficients: np.ndarray, role: str) -> Step:
        """With a coefficient for the intercept and each column. Zeros pass on an unknown too."""
        ends = np.cumsum([1, *(columns.width for columns in self.columns)])
        parts = map(Columns.times, self.columns, np.split(coefficients, ends)[1:])
        return total([float(coefficients[0]), *parts], role)


def _standardised(variable: Number, value: Node) -> Step:
    """Unknown for a gap that nothing fills, and for a number that is far too large."""
    name, centre, scale = variable.column, variable.centre, variable.scale
    if variable.fill is not None:
        value = Step("filled", name, otherwise(value, variable.fill))
    limited = value
    if variable.limits is not None:
        limited = Step("limited", name, clipped(value, *variable.limits))
    z = when(abs(limited - centre) < NEGLIGIBLE * scale, 0.0, (limited - centre) / scale)
    return Step("z", name, when(abs(value - centre) <= TOO_FAR * scale, z))


def _spline(name: str, z: Node, knots: tuple[float, ...]) -> list[Node]:
    """In the very operations of `natural_spline`: far out, the cubes cancel but for rounding."""
    cubes = [Step("cube", name, when(z < k, 0.0, (z - k) * (z - k) * (z - k))) for k in knots]
    rises = [(x - cubes[-1]) / (knots[-1] - k) for x, k in zip(cubes, knots[:-1], strict=False)]
    return [Step("bend", name, (x - rises[-1]) / (knots[-1] - knots[0])) for x in rises[:-1]]


def predictions(estimates: Estimates, design: Design) -> list[Node]:
    """Each class's chance, or the predicted number."""
    table = np.zeros((len(estimates.coefficients), estimates.encoding.width))
    table[:, estimates.kept] = estimates.coefficients
    if estimates.family.name == "gaussian":
        return [design.times(table[0], "prediction")]
    if estimates.family.name == "ordinal":
        return _between_cuts(design.times(np.append(0, table[0, 1:]), "score"), table[:, 0])
    etas = [design.times(coefficients, "log_odds") for coefficients in table]
    if len(etas) == 1:
        return [_expit(0 - etas[0]), _expit(etas[0])]
    every: list[Expression] = [0, *etas]
    against = ([_exp(other - own) for other in every if other is not own] for own in every)
    return [1.0 / (1.0 + total(odds, "odds_against")) for odds in against]


def _exp(power: Expression) -> Node:
    assert isinstance(power, Node)
    return Call("exp", clipped(power, -CERTAIN, CERTAIN))


def _expit(log_odds: Node) -> Node:
    return 1.0 / (1.0 + 1.0 / _exp(log_odds))


def _between_cuts(score: Node, intercepts: np.ndarray) -> list[Node]:
    """As products, which keep their digits where a difference of two chances would not."""
    above = [_expit(score + x) for x in intercepts.tolist()]
    below = [_expit(-x - score) for x in intercepts.tolist()]
    gaps = (-np.expm1(np.diff(intercepts))).tolist()
    middle = [a * b * gap for a, b, gap in zip(above, below[1:], gaps, strict=False)]
    return [below[0], *middle, above[-1]]
