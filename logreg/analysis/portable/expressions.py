"""A small language of expressions, and the part of spelling it that all targets share.

A value can be *unknown*: NULL in SQL, #N/A in a spreadsheet, NaN in JavaScript. Arithmetic passes
it on, and only `otherwise` ends it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

Expression: TypeAlias = "Node | float"

MOST_TERMS = 30  # In one sum. SQLite limits an expression's depth, and Excel a formula's length.
# Each operator's precedence, which is the same in all of the targets.
INFIX = {"<": 0, "<=": 0, ">": 0, "+": 1, "-": 1, "*": 2, "/": 2}


class Node:
    """Nodes compare by identity, so that a step that is used twice is computed once."""

    operands: tuple[Expression, ...] = ()

    def __add__(self, other: Expression) -> "Node":
        return self._shifted(other) if isinstance(other, float | int) else Call("+", self, other)

    def __radd__(self, other: float) -> "Node":
        return Call("+", other, self) if other else self

    def __sub__(self, other: Expression) -> "Node":
        return self._shifted(-other) if isinstance(other, float | int) else Call("-", self, other)

    def __rsub__(self, other: float) -> "Node":
        return Call("-", other, self)

    def __mul__(self, other: Expression) -> "Node":
        return self if other == 1 else Call("*", self, other)

    def __rmul__(self, other: float) -> "Node":
        return self if other == 1 else Call("*", other, self)

    def __truediv__(self, other: Expression) -> "Node":
        return Call("/", self, other)

    def __rtruediv__(self, other: float) -> "Node":
        return Call("/", other, self)

    def __lt__(self, other: Expression) -> "Node":
        return Call("<", self, other)

    def __le__(self, other: Expression) -> "Node":
        return Call("<=", self, other)

    def __gt__(self, other: Expression) -> "Node":
        return Call(">", self, other)

    def __abs__(self) -> "Node":
        return Call("abs", self)

    def _shifted(self, amount: float) -> "Node":
        return Call("+" if amount > 0 else "-", self, abs(amount)) if amount else self


class Call(Node):
    """An operator of `INFIX`, or one of a `Language`'s functions."""

    def __init__(self, function: str, *operands: Expression) -> None:
        self.function, self.operands = function, operands


class Lookup(Node):
    """The table's value for the key, or unknown. Its keys are all text, or all numbers."""

    def __init__(self, key: Node, table: Mapping, any_case: bool = False) -> None:
        self.operands, self.table, self.any_case = (key,), table, any_case


class Bands(Node):
    """How many of the rising `cuts` a number reaches."""

    def __init__(self, number: Node, cuts: Sequence[float]) -> None:
        self.operands, self.cuts = (number,), cuts


class Step(Node):
    """A result with a name: a column of a query or a sheet, or a constant of a script."""

    def __init__(self, role: str, column: str, expression: Expression) -> None:
        self.role, self.column, self.operands = role, column, (expression,)


@dataclass(frozen=True, eq=False)
class Input(Node):
    column: str


UNKNOWN = Call("unknown")


def when(condition: Node, then: Expression, other: Expression = UNKNOWN) -> Node:
    """Where `condition` is unknown, `other` must be too: the targets differ on which they give."""
    return Call("when", condition, then, other)


def otherwise(first: Node, *others: Expression) -> Node:
    """The first that is known."""
    for other in others:
        first = Call("otherwise", first, other)
    return first


def clipped(number: Node, low: float, high: float) -> Node:
    return when(number < low, low, when(number > high, high, number))


def total(terms: Iterable[Expression], role: str, column: str = "") -> Step:
    terms = list(terms)
    if len(terms) > MOST_TERMS:
        starts = range(0, len(terms), MOST_TERMS)
        return total([total(terms[at : at + MOST_TERMS], "sum", column) for at in starts], role)
    return Step(role, column, sum(terms[1:], terms[0]))


def used_by(expression: Expression) -> Iterator[Step]:
    """The steps that an expression names itself."""
    for operand in expression.operands if isinstance(expression, Node) else ():
        yield from [operand] if isinstance(operand, Step) else used_by(operand)


def steps_of(*results: Expression) -> dict[Step, int]:
    """The steps behind these results, each after those that it uses, and each with its depth."""
    depths: dict[Step, int] = {}

    def depth(step: Step) -> int:
        if step not in depths:
            depths[step] = 1 + max(map(depth, used_by(step)), default=-1)
        return depths[step]

    for step in used_by(Call("all", *results)):
        depth(step)
    return depths


class Language(ABC):
    """Spells expressions."""

    functions: ClassVar[Mapping[str, str]]  # Templates, with {0} for the first operand.

    def spell(self, expression: Expression, precedence: int = 0) -> str:
        match expression:
            case Step():
                return self.name(expression)
            case Input():
                return self.input(expression.column)
            case Lookup():
                return self.lookup(self.spell(expression.operands[0]), expression)
            case Bands():
                return self.bands(self.spell(expression.operands[0]), expression.cuts)
            case Call(function=operator, operands=(left, right)) if operator in INFIX:
                own = INFIX[operator]
                text = f"{self.spell(left, own)} {operator} {self.spell(right, own + 1)}"
                return f"({text})" if own < precedence else text
            case Call():
                operands = map(self.spell, expression.operands)
                return self.functions[expression.function].format(*operands)
        # A whole number is a level's position. A float keeps its point, so that it divides as one.
        assert not isinstance(expression, Node)
        return str(expression) if isinstance(expression, int) else repr(float(expression))

    def definition(self, step: Step) -> str:
        return self.spell(step.operands[0])

    @abstractmethod
    def name(self, step: Step) -> str: ...

    @abstractmethod
    def input(self, column: str) -> str: ...

    def lookup(self, key: str, lookup: Lookup) -> str:
        raise NotImplementedError

    def bands(self, number: str, cuts: Sequence[float]) -> str:
        raise NotImplementedError
