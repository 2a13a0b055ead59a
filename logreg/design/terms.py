"""Terms: each maps one or two columns to a block of the design matrix.

The design holds standardised numbers and a 0/1 column for every level. Readers want a number in
its own units and a level against the reference, so each design column also states what it is as
a sum of those reported columns.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from logreg.design.variables import MISSING, Category, Number, Variable, quantiles
from logreg.models.matrix import Factor, Part, Scaled

Values = Mapping[str, np.ndarray]

FAR = 8  # Standard deviations from zero. A column centred further out loses digits in its squares.
KNOT_SHARES = (0.05, 0.35, 0.65, 0.95)


class Key(NamedTuple):
    """A reported coefficient."""

    column: str
    level: str | None = None


INTERCEPT = Key("(intercept)")


class Slot(NamedTuple):
    """A column of the design."""

    key: Key
    equals: dict[Key, float]
    is_reference: bool = False


def _slots(variable: Variable) -> list[Slot]:
    if isinstance(variable, Number):
        key = Key(variable.column)
        return [Slot(key, {INTERCEPT: -variable.centre / variable.scale, key: 1 / variable.scale})]
    return _level_slots(variable.column, variable.levels, variable.reference)


def _level_slots(column: str, levels: tuple[str, ...], reference: str) -> list[Slot]:
    rest = {INTERCEPT: 1.0} | {Key(column, level): -1.0 for level in levels if level != reference}
    return [
        Slot(key, rest, True) if key.level == reference else Slot(key, {key: 1.0})
        for key in (Key(column, level) for level in levels)
    ]


@dataclass(frozen=True)
class Main:
    """A number as a straight line, or a category's levels."""

    variable: Variable

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.variable.column,)

    def part(self, values: Values) -> Part:
        variable, own = self.variable, values[self.variable.column]
        if not isinstance(variable, Number):
            return Factor(own, len(variable.levels))
        far = abs(variable.centre) > FAR * variable.scale
        return Scaled(variable.filled(own)[None], variable.centre, variable.scale, far)

    def slots(self) -> list[Slot]:
        return _slots(self.variable)


@dataclass(frozen=True)
class Bend:
    """What a natural cubic spline adds to the straight line. Knots are in standardised units."""

    variable: Number
    knots: tuple[float, ...]

    @classmethod
    def learn(cls, variable: Number, values: np.ndarray, weights: np.ndarray | None) -> "Bend":
        """With fewer than three distinct values there is nothing to bend, and no columns."""
        knots = np.unique(quantiles(values, KNOT_SHARES, weights))
        if len(knots) < 3:  # Most rows share a value: spread the knots over the distinct ones.
            knots = np.unique(quantiles(np.unique(values), KNOT_SHARES, None))
        return cls(variable, tuple(variable.standardised(knots).tolist()))

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.variable.column,)

    def part(self, values: Values) -> Part:
        return natural_spline(self.variable.standardised(values[self.variable.column]), self.knots)

    def slots(self) -> list[Slot]:
        keys = [Key(self.variable.column, f"(bend {at})") for at in range(1, len(self.knots) - 1)]
        return [Slot(key, {key: 1.0}) for key in keys]


def natural_spline(x: np.ndarray, knots: tuple[float, ...]) -> np.ndarray:
    """The restricted cubic basis: zero below the first knot, and straight above the last."""
    if len(knots) < 3:
        return np.empty((0, len(x)))
    at = np.array(knots)[:, None]
    past = np.maximum(x - at, 0)
    cubes = past * past * past
    rises = (cubes[:-1] - cubes[-1]) / (at[-1] - at[:-1])
    return (rises[:-1] - rises[-1]) / (knots[-1] - knots[0])


@dataclass(frozen=True)
class Gap:
    """Whether a number was missing, and so filled in."""

    variable: Number

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.variable.column,)

    def part(self, values: Values) -> Part:
        return Factor(np.isnan(values[self.variable.column]).view(np.int8), 2)

    def slots(self) -> list[Slot]:
        return _level_slots(self.variable.column, ("(present)", MISSING), "(present)")


@dataclass(frozen=True)
class Interaction:
    """Each design column of `first` times each of `second`."""

    first: Variable
    second: Variable

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.first.column, self.second.column)

    def part(self, values: Values) -> Part:
        first, second = self.first, self.second
        if isinstance(first, Category) and isinstance(second, Category):
            cells = values[first.column].astype(np.int32) * width(second) + values[second.column]
            return Factor(cells, width(first) * width(second))
        left, right = (_written_out(own, values[own.column]) for own in (first, second))
        return (left[:, None] * right).reshape(-1, left.shape[1])

    def slots(self) -> list[Slot]:
        return [
            Slot(
                _crossed(one.key, other.key),
                {
                    _crossed(left, right): a * b
                    for (left, a), (right, b) in product(one.equals.items(), other.equals.items())
                },
                one.is_reference or other.is_reference,
            )
            for one, other in product(_slots(self.first), _slots(self.second))
        ]


def _written_out(variable: Variable, values: np.ndarray) -> np.ndarray:
    if isinstance(variable, Number):
        return variable.standardised(values)[None]
    return values == np.arange(len(variable.levels))[:, None]


def _crossed(one: Key, other: Key) -> Key:
    if INTERCEPT in (one, other):
        return other if one == INTERCEPT else one
    levels = [level for level in (one.level, other.level) if level is not None]
    return Key(f"{one.column} × {other.column}", " × ".join(levels) if levels else None)


def width(variable: Variable) -> int:
    return len(variable.levels) if isinstance(variable, Category) else 1


Term = Main | Bend | Gap | Interaction
