"""Terms: each maps one or two columns to a block of the design matrix.

The design holds standardised numbers and a 0/1 column for every level. Readers want a number in
its own units and a level against the reference, so each design column also states what it is as
a sum of those reported columns.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from scipy import sparse

from logreg.design.variables import MISSING, Category, Number, Variable, quantiles
from logreg.messages import column, say
from logreg.models.matrix import Factor, Part, Scaled, Sparse

Values = Mapping[str, np.ndarray]  # For each column, its numbers or level codes, (rows,).
Variables = Mapping[str, Variable]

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
    equals: dict[Key, float]  # The column, as a weighted sum of reported ones.
    is_reference: bool = False


def _slots(variable: Variable) -> list[Slot]:
    if isinstance(variable, Number):
        key = Key(variable.column)
        return [Slot(key, {INTERCEPT: -variable.centre / variable.scale, key: 1 / variable.scale})]
    return _level_slots(variable.column, variable.levels, variable.reference)


def _level_slots(name: str, levels: tuple[str, ...], reference: str) -> list[Slot]:
    keys = [Key(name, level) for level in levels]
    rest = {INTERCEPT: 1.0} | {key: -1.0 for key in keys if key.level != reference}
    return [
        Slot(key, rest, is_reference=True) if key.level == reference else Slot(key, {key: 1.0})
        for key in keys
    ]


def _width(variable: Variable) -> int:
    return len(variable.levels) if isinstance(variable, Category) else 1


class Term(ABC):
    kind: ClassVar[str]  # Its name in a model file.

    @property
    @abstractmethod
    def columns(self) -> tuple[str, ...]:
        """The columns of the data that it reads."""

    @abstractmethod
    def part(self, values: Values) -> Part:
        """Its columns of the design, for these rows."""

    @abstractmethod
    def slots(self) -> list[Slot]:
        """One for each of its columns of the design."""

    @property
    def width(self) -> int:
        return len(self.slots())

    def references(self) -> list[int]:
        """Which of its columns are for reference levels."""
        return [index for index, slot in enumerate(self.slots()) if slot.is_reference]

    @property
    def label(self) -> str:
        return column(self.columns[0])

    def relearned(self, variables: Variables, values: Values, weights: np.ndarray) -> Self:
        """On these variables, and with whatever else it learns taken from the weighted rows."""
        return self.from_plain(self.to_plain(), variables)

    def to_plain(self) -> dict[str, Any]:
        """As JSON types. It names its variables, which are saved apart."""
        return {"kind": self.kind, "columns": self.columns}

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any], variables: Variables) -> Self:
        return cls(*(variables[name] for name in plain["columns"]))


def _saved_number(plain: Mapping[str, Any], variables: Variables) -> Number:
    variable, *others = (variables[name] for name in plain["columns"])
    if others or not isinstance(variable, Number):
        raise ValueError(say("a term is invalid"))
    return variable


@dataclass(frozen=True)
class Main(Term):
    """A number as a straight line, or a category's levels."""

    kind = "main"
    variable: Variable

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.variable.column,)

    def part(self, values: Values) -> Part:
        variable = self.variable
        if isinstance(variable, Category):
            return Factor(values[variable.column], len(variable.levels))
        far = abs(variable.centre) > FAR * variable.scale
        numbers = variable.entered(values[variable.column])
        return Scaled(numbers[None], variable.centre, variable.scale, far)

    def slots(self) -> list[Slot]:
        return _slots(self.variable)

    @property
    def width(self) -> int:
        return _width(self.variable)


@dataclass(frozen=True)
class Bend(Term):
    """What a natural cubic spline adds to the straight line. Knots are in standardised units."""

    kind = "bend"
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

    def relearned(self, variables: Variables, values: Values, weights: np.ndarray) -> Self:
        """It keeps its knots if the rows would give another number of them."""
        bend = super().relearned(variables, values, weights)
        knots = self.learn(bend.variable, values[bend.variable.column], weights).knots
        return replace(bend, knots=knots) if len(knots) == len(self.knots) else bend

    def to_plain(self) -> dict[str, Any]:
        return super().to_plain() | {"knots": self.knots}

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any], variables: Variables) -> Self:
        variable, knots = _saved_number(plain, variables), tuple(map(float, plain["knots"]))
        if not (np.isfinite(knots).all() and (np.diff(knots) > 0).all()):
            raise ValueError(say("knots are invalid"))
        return cls(variable, knots)


def natural_spline(x: np.ndarray, knots: tuple[float, ...]) -> np.ndarray:
    """The restricted cubic basis, (knots − 2, rows): zero below the knots, straight above."""
    if len(knots) < 3:
        return np.empty((0, len(x)))
    positions = np.array(knots)[:, None]
    past = np.maximum(x - positions, 0)
    cubes = past * past * past
    rises = (cubes[:-1] - cubes[-1]) / (positions[-1] - positions[:-1])
    return (rises[:-1] - rises[-1]) / (knots[-1] - knots[0])


@dataclass(frozen=True)
class Gap(Term):
    """Whether a number was missing, and so filled in."""

    kind = "gap"
    variable: Number

    @classmethod
    def learn(cls, variable: Variable, values: np.ndarray) -> "Gap | None":
        """None unless some of the values are filled in."""
        if isinstance(variable, Number) and variable.fill is not None and np.isnan(values).any():
            return cls(variable)
        return None

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.variable.column,)

    def part(self, values: Values) -> Part:
        return Factor(np.isnan(values[self.variable.column]).view(np.int8), 2)

    def slots(self) -> list[Slot]:
        return _level_slots(self.variable.column, ("(present)", MISSING), "(present)")

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any], variables: Variables) -> Self:
        return cls(_saved_number(plain, variables))


@dataclass(frozen=True)
class Interaction(Term):
    """Each design column of `first` times each of `second`."""

    kind = "interaction"
    first: Variable
    second: Variable

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.first.column, self.second.column)

    def part(self, values: Values) -> Part:
        first, second = self.first, self.second
        if isinstance(first, Category) and isinstance(second, Category):
            cells = values[first.column].astype(np.int32) * _width(second) + values[second.column]
            return Factor(cells, self.width)
        left, right = (_dense(variable, values[variable.column]) for variable in (first, second))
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

    @property
    def width(self) -> int:
        return _width(self.first) * _width(self.second)

    @property
    def label(self) -> str:
        first, second = map(column, self.columns)
        return say("{first} × {second}", first=first, second=second)


def _dense(variable: Variable, values: np.ndarray) -> np.ndarray:
    """The variable's design columns, (columns, rows)."""
    if isinstance(variable, Number):
        return variable.standardised(values)[None]
    return values == np.arange(len(variable.levels))[:, None]


def _crossed(one: Key, other: Key) -> Key:
    if INTERCEPT in (one, other):
        return other if one == INTERCEPT else one
    levels = [level for level in (one.level, other.level) if level is not None]
    return Key(f"{one.column} × {other.column}", " × ".join(levels) if levels else None)


@dataclass(frozen=True, eq=False)
class AsGiven(Term):
    """Numbers in their own units, less `centres`, from a dense or sparse array (rows, columns).

    The estimators' term. One covers a whole array, which the matrix can then read in place.
    """

    name: str
    centres: np.ndarray  # (columns,)

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.name,)

    def part(self, values: Values) -> Part:
        array = values[self.name]
        if sparse.issparse(array):
            return Sparse(sparse.csr_array(array), self.centres)
        if np.count_nonzero(self.centres):
            return Scaled(array.T, self.centres[:, None], far=True)
        return array.T

    def slots(self) -> list[Slot]:
        centres = {Key(self.name, str(at)): centre for at, centre in enumerate(self.centres)}
        return [Slot(key, {INTERCEPT: -centre, key: 1.0}) for key, centre in centres.items()]

    @property
    def width(self) -> int:
        return len(self.centres)

    def references(self) -> list[int]:
        return []


SAVED_TERMS: dict[str, type[Term]] = {term.kind: term for term in (Main, Bend, Gap, Interaction)}
